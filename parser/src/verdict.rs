//! Passed, failed or unknown: the outcome at every level.

use serde::{Deserialize, Serialize};

/// How a log or one of its sections ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    Failed,
    Passed,
    #[default]
    Unknown,
}

impl Verdict {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Passed => "passed",
            Self::Unknown => "unknown",
        }
    }
}
