//! The tests that a log names, whatever ran them.

mod recorder;
pub mod rerun;

use serde::{Deserialize, Serialize};

pub use recorder::{MOST_FAILED, Mention, Recorder, Runner};

use crate::outline::tasks::{TaskId, Tasks};
use crate::units::{LineNo, LineRange, Micros};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestCases {
    /// In line order. Past the limit it holds those that failed or were flaky, and the slowest of the rest.
    pub all: Vec<Test>,
    /// Those that were running when their step or the log ended. They have failed only if the run has.
    pub unfinished: Vec<Test>,
    /// Whether the log names every test that ran, as a JUnit file does.
    pub is_complete: bool,
    /// Of all the tests named, kept or not, and without the suites.
    pub passed: u64,
    pub failed: u64,
    /// Of the failed, those that there was no room for.
    pub unlisted_failures: u64,
    /// How many passed on a retry that their runner counted without naming them.
    pub unnamed_flaky: u64,
    /// What tests that passed printed, with the task whose prefix it has. In order.
    harmless: Vec<(Option<TaskId>, LineRange)>,
    /// What a harness such as CTest passed on from its tests that failed. In order.
    relayed: Vec<LineRange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// Its full name: `tests/test_cart.py::test_total`.
    pub id: String,
    pub outcome: TestOutcome,
    pub duration: Option<Micros>,
    /// The line that gives its result. For a flaky test, that of the attempt that failed.
    pub line: LineNo,
    /// From the start of its output to its result.
    pub lines: LineRange,
    pub task: Option<TaskId>,
    /// Whether it is a file, a class or a package of tests. Many runners name only these when they pass.
    pub is_suite: bool,
    /// The command that runs it alone. Only for a test that failed or was flaky.
    pub reproduce: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestOutcome {
    Passed,
    Failed,
    Skipped,
    /// It failed, and passed on a retry.
    Flaky,
}

impl TestOutcome {
    pub fn of_success(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }

    pub fn has_ever_failed(self) -> bool {
        matches!(self, Self::Failed | Self::Flaky)
    }
}

impl TestCases {
    /// Without the suites.
    pub fn with(&self, outcome: TestOutcome) -> impl Iterator<Item = &Test> {
        self.all.iter().filter(move |test| test.outcome == outcome && !test.is_suite)
    }

    /// Named or not.
    pub fn flaky_count(&self) -> u64 {
        self.with(TestOutcome::Flaky).count() as u64 + self.unnamed_flaky
    }

    /// Slowest first, suites among them.
    pub fn slowest(&self, most: usize) -> Vec<&Test> {
        let mut timed: Vec<&Test> = self.all.iter().filter(|test| test.duration > Some(0)).collect();
        timed.sort_by_key(|test| (std::cmp::Reverse(test.duration), test.line));
        timed.truncate(most);
        timed
    }

    /// Whether `line` is of a runner inside a harness, which counts for itself, and is heard only when it fails.
    pub fn is_relayed(&self, line: LineNo) -> bool {
        LineRange::any_contains(&self.relayed, line)
    }

    /// Whether a test that passed printed `line`.
    pub fn is_cleared(&self, tasks: &Tasks, line: LineNo) -> bool {
        if self.harmless.is_empty() {
            return false;
        }
        let owner = tasks.prefixed_at(line);
        let started = self.harmless.partition_point(|&(task, lines)| (task, lines.first) <= (owner, line));
        self.harmless[..started].last().is_some_and(|&(task, lines)| task == owner && lines.contains(line))
    }
}
