//! What the targets share. `docs/performance.md` says how to run them.

use std::sync::Arc;

use whyred_engine::workspace::{Options, Workspace};
use whyred_parser::intake::Limits;
use whyred_parser::report::{self, markdown};
use whyred_parser::store::MemoryStore;

/// Reads `bytes` and writes every report.
pub fn read(bytes: &[u8], options: Options) -> Workspace {
    // A small limit keeps a compression bomb from counting as a hang.
    let limits = Limits { log_bytes: 1 << 20, unpacked_bytes: 1 << 20, ..Limits::default() };
    let mut workspace = Workspace::with_limits(Arc::new(MemoryStore::default()), options, limits);
    workspace.add("input", bytes.to_vec().into());
    workspace.run();
    for (_, log) in workspace.logs() {
        let report = report::of(log).expect("the log is read through");
        assert!(report.causes.iter().all(|cause| (1..=report.lines).contains(&cause.line)));
        assert_inert(&(report::text::of(log) + &markdown::of(log, markdown::Options::default())));
    }
    workspace
}

/// What whyred writes must hold no control character that a terminal would obey.
pub fn assert_inert(written: &str) {
    assert!(!written.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')));
}
