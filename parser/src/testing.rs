//! Helpers for unit tests.

use proptest::test_runner::{Config, RngSeed};

use crate::analyze::read_all;
use crate::log::{Entry, Log, Options};

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// All that `bytes` holds, read to the end.
pub fn read(bytes: impl AsRef<[u8]>) -> Vec<Entry> {
    read_all("test.log", bytes.as_ref(), &Options::default())
}

pub fn first_log(entries: &[Entry]) -> &Log {
    entries.iter().find_map(Entry::log).expect("the input should hold a log")
}
