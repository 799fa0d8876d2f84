//! The viewer that the binary carries.

use std::path::Path;
use std::{fs, io};

pub const PAGE: &str = include_str!("../../index.html");
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/whyred.js"));

/// Writes the viewer with no logs, for `./x build`.
pub fn unpack(folder: &Path) -> io::Result<bool> {
    let site = folder.join("site");
    fs::create_dir_all(&site)?;
    fs::write(site.join("index.html"), PAGE)?;
    fs::write(site.join("whyred.js"), SCRIPT)?;
    Ok(true)
}
