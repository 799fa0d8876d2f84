//! What the command adds when a person is looking: colour and a progress bar.

pub mod colour;
pub mod progress;
