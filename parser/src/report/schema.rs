//! The report, as Rust types and as JSON. Fields are only ever added.
//!
//! Lines count from 1. What the log does not tell is `None`.

use serde::Serialize;

use crate::verdict::Verdict;

/// Everything that whyred concludes about one log. Serialising it gives `whyred report --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format: 1.
    pub version: u32,
    pub name: String,
    /// The input's path, followed by the path inside it for a log in an archive.
    pub path: String,
    /// The outermost format, such as `github-actions`. An open set.
    pub format: String,
    pub lines: u64,
    /// The web address of the repository that was built.
    pub repository: Option<String>,
    pub commit: Option<String>,
    pub verdict: Verdict,
    /// `exited`, `cancelled`, `timed-out`, `killed` or `cut-off`. An open set.
    pub ending: Option<String>,
    /// RFC 3339, without the `Z` when the log names no zone.
    pub started_at: Option<String>,
    pub duration_s: Option<f64>,
    /// What was mended to read the log: `line-breaks`, `json`, `encoding`, `escapes`, `layout`. An open set.
    pub repairs: Vec<String>,
    /// Sentences for the reader, such as that a limit was reached.
    pub notices: Vec<String>,
    /// Best first. Empty for a log that passed.
    pub causes: Vec<Cause>,
    /// Every group of like errors and warnings, causes included.
    pub problems: Vec<Problem>,
    pub tests: Option<Tests>,
    /// In the order of their first lines.
    pub tasks: Vec<Task>,
    pub sections: Vec<Section>,
    /// The 100 longest jumps of the clock, longest first.
    pub gaps: Vec<Gap>,
    /// Only for a failure report such as Dr. CI's. Jobs that failed in the same way are next to each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jobs: Option<Vec<Job>>,
    /// Only with a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<crate::compare::schema::Comparison>,
}

/// A likely reason for the failure.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The line that the headline mostly comes from.
    pub line: u64,
    /// The first and last lines of the diagnostic around it.
    pub block: [u64; 2],
    /// The headline: what went wrong and to what, in 200 characters at most.
    pub text: String,
    /// The block's text, at most 40 lines of it. `None` when the log can no longer be read.
    pub excerpt: Option<String>,
    pub count: u64,
    /// Such as `compile`, `test` or `dependency`. An open set.
    pub kind: String,
    /// One sentence on why it ranks here.
    pub why: String,
    /// True when it rests on general evidence, or is a first cause that is in doubt.
    pub guess: bool,
    /// True when it says only that something failed, and not why.
    pub wrapper: bool,
    /// Whether the baseline printed it too. The JSON has it only when true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_baseline: bool,
    /// `path:line`
    pub location: Option<String>,
    /// The id of the test that failed with it; the first, if several did.
    pub test: Option<String>,
    /// The name of the task that printed it.
    pub task: Option<String>,
    /// A command that repeats the failure, for a POSIX shell.
    pub reproduce: Option<String>,
    /// The titles of the sections that hold it, outermost first.
    pub section: Vec<String>,
    /// Only with `--history`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<FailureHistory>,
}

/// A group of like errors or warnings.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// `error` or `warning`. An open set.
    pub severity: String,
    /// The first occurrence.
    pub line: u64,
    pub text: String,
    pub count: u64,
    /// Whether the baseline printed it too. The JSON has it only when true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_baseline: bool,
}

/// The test runner's totals, and the tests that failed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tests {
    pub passed: Option<u64>,
    pub failed: Option<u64>,
    pub failures: Vec<FailedTest>,
    /// Those that passed on a retry.
    pub flaky: Vec<FlakyTest>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FailedTest {
    pub name: String,
    pub line: u64,
    /// Its full name, or `name` where the log gives no other.
    pub id: String,
    /// The command that runs it alone, for a POSIX shell.
    pub reproduce: Option<String>,
    /// Only with `--history`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<FailureHistory>,
}

/// What earlier runs say of a failure.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FailureHistory {
    /// `new`, `broken` or `flaky`. An open set.
    pub state: String,
    /// Such as `Failing on main since 4f2a91c`.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FlakyTest {
    /// Its full name.
    pub name: String,
    pub line: u64,
}

/// A named set of lines, not necessarily adjacent: a package's script, a container, a tox environment.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Task {
    pub name: String,
    pub status: Verdict,
    pub line: u64,
    pub end_line: u64,
    /// Seconds since the log's first timestamp.
    pub start_s: Option<f64>,
    pub duration_s: Option<f64>,
}

/// A step, a group, or a stretch of one tool's work.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Section {
    pub title: String,
    pub line: u64,
    pub end_line: u64,
    pub status: Verdict,
    /// Seconds since the log's first timestamp.
    pub start_s: Option<f64>,
    pub duration_s: Option<f64>,
    pub children: Vec<Section>,
}

/// A job that a failure report lists.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Job {
    pub name: String,
    /// As the report has it, such as `FAILED` or `FLAKY`. An open set.
    pub category: Option<String>,
    /// The job's page.
    pub url: Option<String>,
    /// The job's raw log.
    pub log_url: Option<String>,
    /// The line that the report gives as its failure.
    pub failure: Option<String>,
}

/// A jump of the clock.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gap {
    /// The last line before the next timestamp.
    pub line: u64,
    pub duration_s: f64,
    /// Lines without a timestamp inside the jump. With many of them it is no silence.
    pub untimed_lines: u64,
}
