//! The comparison's part of the report. Fields are only ever added.

use serde::Serialize;

/// How a log differs from its baseline.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The first and last line of each run of lines whose shape the baseline lacks.
    pub new_lines: Vec<[u64; 2]>,
}
