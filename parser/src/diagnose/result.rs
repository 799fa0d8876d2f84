//! The result of a diagnosis.

use serde::{Deserialize, Serialize};

pub use crate::evidence::{Mark, Severity};
use crate::outline::Ending;
use crate::outline::tasks::TaskId;
use crate::outline::test_cases::Test;
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub verdict: Verdict,
    pub ending: Option<Ending>,
    /// Best first. Empty for a log that passed.
    pub causes: Vec<Cause>,
    /// Every group of like errors and warnings, causes included, in order of first occurrence.
    pub problems: Vec<Problem>,
    /// Occurrences of the problems, in line order, at most one for a line.
    pub marks: Vec<Mark>,
    pub tests: Option<Tests>,
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The line that says what went wrong.
    pub line: LineNo,
    /// The whole diagnostic around it.
    pub block: LineRange,
    pub text: String,
    pub count: u64,
    /// As in the JSON report: `compile`, `test`, `dependency`…
    pub kind: String,
    pub why: String,
    pub is_guess: bool,
    /// `path:line`
    pub location: Option<String>,
    /// Its index in [`Diagnosis::problems`].
    pub problem: u32,
    /// Whether it says only that something failed. The answer is then not in this log.
    pub is_wrapper: bool,
    /// The id of the test that failed with it; the first, if several did.
    pub test: Option<String>,
    /// The command that repeats the failure: the log's own, or the one that runs its test alone.
    pub reproduce: Option<String>,
}

impl Cause {
    /// At most `most` lines of its block, with its own line as near their middle as can be.
    pub fn lines_around(&self, most: u64) -> LineRange {
        let first = (self.line - most / 2).min(self.block.last - (most - 1)).max(self.block.first);
        LineRange::new(first, first + (most - 1)).intersection(self.block)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    /// The first occurrence.
    pub line: LineNo,
    pub text: String,
    pub count: u64,
    /// Whether it had no part in a failure: it is in a step that passed, or a retry worked.
    pub is_harmless: bool,
    /// Whether the baseline printed it too.
    pub is_in_baseline: bool,
}

/// The test runner's totals, and the tests that failed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tests {
    pub passed: Option<u64>,
    pub failed: Option<u64>,
    pub failures: Vec<FailedTest>,
    /// Those that passed on a retry, as far as the log names them.
    pub flaky: Vec<Test>,
    /// How many did at least, named or not.
    pub flaky_count: u64,
    /// The error that most of the failures end in, and how many do.
    pub shared_error: Option<(String, u64)>,
}

impl Tests {
    /// Never fewer than are listed. pytest's own figure leaves out the tests that could not be set up.
    pub fn failed_count(&self) -> u64 {
        self.failed.unwrap_or(0).max(self.failures.len() as u64)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedTest {
    /// As the log has it over the details.
    pub name: String,
    pub line: LineNo,
    /// Its full name, or `name` where the log gives no other.
    pub id: String,
    pub task: Option<TaskId>,
    pub reproduce: Option<String>,
    /// What it failed with, and a number that it shares with the tests that failed alike.
    pub error: Option<(String, u64)>,
}
