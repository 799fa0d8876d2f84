//! The page's logic that needs no browser, and is tested without one.

pub mod baseline;
pub mod excerpt;
pub mod gutter;
pub mod jobs;
pub mod link;
pub mod palette;
pub mod preferences;
pub mod timeline;
pub mod viewport;

/// Property tests give the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
