//! Many jobs at once: which failed, and which failed in the same way.

pub(crate) mod drci;
mod gates;
mod grouping;
mod likeness;
mod mend;

use serde::{Deserialize, Serialize};

pub use gates::GateSigns;
pub(crate) use gates::mark as mark_gates;
pub use grouping::table;
pub use likeness::Likeness;

use crate::units::{LineNo, Micros};
use crate::verdict::Verdict;
use crate::work::LogId;

/// Jobs grouped by how they failed: the Files list, or a failure report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The title above a failure report.
    pub title: Option<String>,
    /// Sentences for the reader: how many failed, and how many show only a wrapper.
    pub summary: String,
    /// Failed first, by role, and the most telling first; then those with no verdict, then those that passed.
    pub groups: Vec<Group>,
}

/// Jobs with one verdict and one cause. Those with no cause are one group for each verdict.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub verdict: Verdict,
    pub role: Role,
    /// The cause, with `…` for the words that its jobs do not share.
    pub failure: Option<String>,
    /// Whether the cause says only that a command failed, so that the answer is in the job's log.
    pub is_wrapper: bool,
    /// Words that all these jobs' names hold. No other job's name holds them all, or else none that passed.
    pub shared: Vec<String>,
    /// In the order of the input. Never empty.
    pub jobs: Vec<Job>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub name: String,
    pub verdict: Verdict,
    pub role: Role,
    pub gate_signs: Option<GateSigns>,
    /// Its first cause.
    pub failure: Option<String>,
    /// Whether that says only that a command failed.
    pub is_wrapper: bool,
    /// The cause's line: in its own log, or in the failure report.
    pub line: Option<LineNo>,
    /// Its log, when that is in the workspace.
    pub log: Option<LogId>,
    /// Whether its log is still being read.
    pub is_pending: bool,
    pub duration: Option<Micros>,
    /// The time of its log's end, since 1970.
    pub ended: Option<Micros>,
    /// A failure report's category, such as `FAILED` or `FLAKY`.
    pub category: Option<String>,
    /// As the report wrote it.
    pub finished_at: Option<String>,
    /// The job's page. Always `http` or `https`.
    pub url: Option<String>,
    /// The job's raw log. Always `http` or `https`.
    pub log_url: Option<String>,
}

/// What a failed job has to do with its run's failure, from most to least. Sites store this.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It has a reason of its own. Also for a job that did not fail.
    #[default]
    Own,
    /// Its run may pass all the same.
    Allowed,
    Cancelled,
    /// It only checks that the others passed.
    Gate,
}

impl Role {
    /// The heading of the jobs whose own causes say nothing about the run.
    pub fn bystanders(self) -> Option<&'static str> {
        match self {
            Self::Own | Self::Allowed => None,
            Self::Cancelled => Some("Cancelled"),
            Self::Gate => Some("Failed only because other jobs did"),
        }
    }
}

impl Table {
    /// How many jobs failed in this role.
    pub fn failed(&self, role: Role) -> usize {
        self.jobs().filter(|job| (job.verdict, job.role) == (Verdict::Failed, role)).count()
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.groups.iter().flat_map(|group| &group.jobs)
    }

    /// The log to open first.
    pub fn first_failed(&self) -> Option<LogId> {
        self.jobs().find(|job| job.verdict == Verdict::Failed)?.log
    }
}

#[cfg(test)]
mod tests;
