//! Open logs and the questions about them. It builds natively, and knows no file, network or DOM.

pub mod export;
pub mod files;
pub mod live;
pub mod noise;
pub mod view;
pub mod workspace;

#[cfg(test)]
mod testing;
