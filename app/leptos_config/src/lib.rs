//! Only the names that Leptos needs in order to compile its server-side components.
//!
//! The real crate turns on every feature of `regex`. Cargo shares features, so the viewer would carry Unicode
//! tables and engines that it does not want.

use std::sync::Arc;

pub struct LeptosOptions {
    pub output_name: Arc<str>,
    pub site_root: Arc<str>,
    pub site_pkg_dir: Arc<str>,
    pub hash_file: Arc<str>,
    pub hash_files: bool,
    pub reload_port: u32,
    pub reload_external_port: Option<u32>,
    pub reload_ws_protocol: ReloadWSProtocol,
}

pub enum ReloadWSProtocol {
    WS,
    WSS,
}
