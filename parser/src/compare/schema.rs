//! The comparison's part of the report. Fields are only ever added.

use serde::Serialize;

/// How a log differs from its baseline.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The baseline's path.
    pub baseline: String,
    pub baseline_duration_s: Option<f64>,
    /// The share of line shapes that both logs have, out of those of the log with fewer: 0 to 1.
    pub overlap: f64,
    /// True when the logs are so unlike that the rest says little.
    pub little_in_common: bool,
    /// The first and last line of each run of lines whose shape the baseline lacks.
    pub new_lines: Vec<[u64; 2]>,
    pub versions: Vec<ChangedVersion>,
    /// The first 100 sections that only the log has.
    pub added_sections: Vec<UnmatchedSection>,
    /// The first 100 sections that only the baseline has. Their lines are the baseline's.
    pub missing_sections: Vec<UnmatchedSection>,
    /// The 100 sections whose duration changed most, either way, largest change first.
    pub timings: Vec<SectionTiming>,
    /// The 100 tests that got slower by most, each with its id for a title.
    pub slower_tests: Vec<SectionTiming>,
}

/// Something that both runs used, in different versions.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangedVersion {
    pub name: String,
    /// `package`, `tool`, `image` or `action`. An open set.
    pub kind: String,
    /// The versions that only the baseline names. Never empty.
    pub from: Vec<String>,
    /// The versions that only the log names. Never empty.
    pub to: Vec<String>,
    pub line: u64,
    pub baseline_line: u64,
}

/// A section that only one of the runs has.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnmatchedSection {
    pub title: String,
    pub line: u64,
    pub duration_s: Option<f64>,
}

/// How long a section or a test took in each run.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SectionTiming {
    pub title: String,
    pub line: u64,
    pub baseline_line: u64,
    pub duration_s: f64,
    pub baseline_duration_s: f64,
}
