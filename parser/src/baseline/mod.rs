//! Finds the passing run for a log, and compares the two.

mod job;
mod pairing;

pub use job::{Job, head_start_against, run};
pub use pairing::{best_baseline, is_baseline_for};

#[cfg(test)]
mod tests;
