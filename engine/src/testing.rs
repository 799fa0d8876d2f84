//! Helpers for unit tests.

use std::rc::Rc;

use proptest::test_runner::{Config, RngSeed};

use crate::workspace::{Options, Workspace};
use whyred_parser::log::Log;
use whyred_parser::store::{Bytes, MemoryStore};

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A workspace that has read `bytes` to the end.
pub fn read(bytes: impl AsRef<[u8]>) -> Workspace {
    let mut workspace = Workspace::new(Rc::new(MemoryStore::default()), Options::default());
    workspace.add("test.log", Bytes::from(bytes.as_ref().to_vec()));
    workspace.run();
    workspace
}

/// The first log in a workspace.
pub fn first_log(workspace: &Workspace) -> &Log {
    workspace.logs().next().expect("the input should hold a log").1
}
