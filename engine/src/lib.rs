//! Open logs and the questions about them. It builds natively, and knows no file, network or DOM.

pub mod baseline;
pub mod engine;
pub mod excerpt;
pub mod export;
pub mod files;
pub mod gutter;
pub mod history;
pub mod jobs;
pub mod link;
pub mod live;
pub mod noise;
pub mod palette;
pub mod preferences;
pub mod queries;
pub mod reader;
pub mod timeline;
pub mod verdict_bar;
pub mod view;
pub mod viewport;
pub mod workspace;

#[cfg(test)]
mod testing;

pub const SAMPLE_LOG: &str = include_str!("../../static/sample.log");
