//! The viewer. One module runs twice: in the page, which draws, and in a worker, which reads.

pub mod model;

#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod queries;
#[cfg(target_arch = "wasm32")]
mod state;
#[cfg(target_arch = "wasm32")]
mod ui;
#[cfg(target_arch = "wasm32")]
mod worker;

#[cfg(target_arch = "wasm32")]
const SAMPLE_LOG: &str = include_str!("../../static/sample.log");
