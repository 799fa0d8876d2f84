//! Opens bytes as the hosts do.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use whyred_engine::workspace::{Activity, Entry, NoLog, Options, Workspace};
use whyred_parser::intake::Limits;
use whyred_parser::log::Log;
use whyred_parser::store::MemoryStore;
use whyred_parser::units::LineRange;
use whyred_parser::{Report, report};

pub const GITHUB: &str = include_str!("fixtures/github.log");
pub const MOCK: &str = include_str!("fixtures/mock.log");

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn workspace(limits: Limits) -> Workspace {
    Workspace::with_limits(Arc::new(MemoryStore::default()), Options::default(), limits)
}

pub fn open(bytes: impl AsRef<[u8]>) -> Workspace {
    open_within(bytes, Limits::default())
}

pub fn open_within(bytes: impl AsRef<[u8]>, limits: Limits) -> Workspace {
    let mut workspace = workspace(limits);
    workspace.add("input", bytes.as_ref().to_vec().into());
    workspace.run();
    assert_eq!(workspace.step(1), Activity::Idle);
    workspace
}

/// As a download that arrives in chunks of these sizes, over and over, with work in between.
pub fn download(mut bytes: &[u8], sizes: &[usize], budget: u64, limits: Limits) -> Workspace {
    let mut workspace = workspace(limits);
    let mut spool = workspace.spool();
    workspace.add("input", spool.bytes());
    for &size in sizes.iter().cycle() {
        let Some(chunk) = bytes.split_off(..size.min(bytes.len())).filter(|chunk| !chunk.is_empty()) else { break };
        spool.write(chunk).unwrap();
        while workspace.step(budget) == Activity::Working {}
        let progress = workspace.progress();
        assert!(progress.done <= progress.total, "{progress:?}");
    }
    drop(spool);
    workspace.run();
    workspace
}

pub fn only_log(workspace: &Workspace) -> &Log {
    let logs: Vec<&Log> = workspace.logs().map(|(_, log)| log).collect();
    assert_eq!(logs.len(), 1, "{:?}", entries(workspace));
    logs[0]
}

pub fn report(bytes: impl AsRef<[u8]>) -> Report {
    report::of(only_log(&open(bytes))).unwrap()
}

pub fn reports(workspace: &Workspace) -> Vec<Report> {
    workspace.logs().map(|(_, log)| report::of(log).unwrap()).collect()
}

/// The log's bytes, once unpacked and repaired.
pub fn content(log: &Log) -> String {
    String::from_utf8_lossy(&log.text.bytes.head(usize::MAX).unwrap()).into_owned()
}

/// The text as the viewer shows it.
pub fn shown(log: &Log) -> String {
    let mut text = String::new();
    let read = log.text.read(LineRange::ALL, |line| {
        text.extend([line.text, if line.is_last_part { "\n" } else { "" }]);
        ControlFlow::Continue(())
    });
    read.map(|()| text).unwrap()
}

/// One line for each entry, with its notices or its message.
pub fn entries(workspace: &Workspace) -> Vec<String> {
    let describe = |entry: &Entry| match entry {
        Entry::Log(log) => [std::slice::from_ref(&log.path), log.intake_notices()].concat().join(": "),
        Entry::NoLog(NoLog::Skipped { path, message }) => format!("skipped {path}: {message}"),
        Entry::NoLog(NoLog::Unreadable { path, message }) => format!("unreadable {path}: {message}"),
    };
    workspace.entries().iter().map(describe).collect()
}

/// Each entry starts with its expected text.
#[track_caller]
pub fn assert_entries(workspace: &Workspace, expected: &[&str]) {
    let found = entries(workspace);
    let is_alike = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| found == expected || expected.contains(": ") && found.starts_with(expected));
    assert!(is_alike && found.len() == expected.len(), "{found:#?}");
}

/// Lines that compress about as well as a real log's.
pub fn varied(lines: u64) -> String {
    (0..lines).map(|line| format!("unit {line} has digest {:x}\n", line.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect()
}
