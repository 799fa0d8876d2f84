//! A log beside a passing run: what is new, what changed and what got slower.

mod cache;
mod head_start;
pub(crate) mod lines;
mod routine;
mod runs;
pub mod schema;
pub(crate) mod sections;
mod slower_tests;
mod versions;
pub mod words;

use serde::{Deserialize, Serialize};

pub use head_start::HeadStart;
pub use sections::{SectionChanges, SectionMatch, Span, is_notable_change};
pub use slower_tests::{SlowerTest, slower_tests};
pub use versions::{VersionChange, VersionKind, Versions};

use crate::units::{LineRange, Micros, seconds};

/// Logs that share a smaller part of their shapes have little in common.
const LEAST_OVERLAP: f64 = 0.2;
/// The report lists this many of each kind of change to sections.
const MOST_REPORTED: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The baseline's path.
    pub baseline: String,
    pub baseline_duration: Option<Micros>,
    pub has_baseline_failed: bool,
    /// Lines whose shape the baseline lacks, in order.
    pub new_lines: Vec<LineRange>,
    /// The share of shapes that both logs have, out of those of the log with fewer: 0 to 1.
    pub overlap: f64,
    /// In the order of the log.
    pub versions: Vec<VersionChange>,
    pub sections: SectionChanges,
    pub slower_tests: Vec<SlowerTest>,
}

impl Comparison {
    pub fn has_little_in_common(&self) -> bool {
        self.overlap < LEAST_OVERLAP
    }

    pub fn new_line_count(&self) -> u64 {
        self.new_lines.iter().map(|lines| lines.len()).sum()
    }

    pub fn report(&self) -> schema::Comparison {
        let unmatched = |span: &Span| schema::UnmatchedSection {
            title: span.title.clone(),
            line: span.line.0,
            duration_s: span.duration.map(seconds),
        };
        let timing = |pair: &SectionMatch| {
            Some(schema::SectionTiming {
                title: pair.log.title.clone(),
                line: pair.log.line.0,
                baseline_line: pair.baseline.line.0,
                duration_s: seconds(pair.log.duration?),
                baseline_duration_s: seconds(pair.baseline.duration?),
            })
        };
        let slower_test = |test: &SlowerTest| schema::SectionTiming {
            title: test.id.clone(),
            line: test.line.0,
            baseline_line: test.baseline_line.0,
            duration_s: seconds(test.duration),
            baseline_duration_s: seconds(test.baseline_duration),
        };
        schema::Comparison {
            baseline: self.baseline.clone(),
            baseline_duration_s: self.baseline_duration.map(seconds),
            overlap: (self.overlap * 1000.0).round() / 1000.0,
            little_in_common: self.has_little_in_common(),
            new_lines: self.new_lines.iter().map(|lines| [lines.first.0, lines.last.0]).collect(),
            versions: self.versions.iter().map(VersionChange::report).collect(),
            added_sections: self.sections.added.iter().take(MOST_REPORTED).map(unmatched).collect(),
            missing_sections: self.sections.missing.iter().take(MOST_REPORTED).map(unmatched).collect(),
            timings: self.sections.matched.iter().filter_map(timing).take(MOST_REPORTED).collect(),
            slower_tests: self.slower_tests.iter().map(slower_test).collect(),
        }
    }
}
