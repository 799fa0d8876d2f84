//! The viewer. One module runs twice: in the page, which draws, and in a worker, which reads.

#![cfg(target_arch = "wasm32")]

mod browser;
mod state;
mod ui;
mod worker;

use js_sys::Function;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn start_page(start_worker: Function) {
    browser::report_panics();
    browser::session::prepare(start_worker);
    leptos::mount::mount_to_body(|| ui::page(state::App::start()));
}
