//! A log that is still being written: how to fetch what is new, and what to say about the run meanwhile.
//!
//! Times here are milliseconds on the host's wall clock. The workspace's `follow` does the reading.

mod download;
mod pace;
mod running;
#[cfg(test)]
mod tests;

pub use download::{Ages, Download, Reply};
pub use pace::Pace;
pub use running::{Pulse, Running};

pub type Millis = u64;
