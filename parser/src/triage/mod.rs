//! Many jobs at once: which failed, and which failed in the same way.

pub(crate) mod diagnosis;
pub(crate) mod drci;
mod grouping;
mod mend;

use serde::{Deserialize, Serialize};

pub(crate) use grouping::table;

use crate::report::schema::Verdict;
use crate::units::{LineNo, Micros};
use crate::workspace::{LogId, Workspace};

/// The Files list: every listed log, also those still being read.
pub fn files(workspace: &Workspace) -> Table {
    let jobs = workspace.logs().map(|(id, log)| {
        let analysis = log.analysis();
        let cause = analysis.and_then(|analysis| analysis.diagnosis.causes.first());
        Job {
            name: log.job().or(log.member.as_deref()).unwrap_or(&log.path).to_owned(),
            verdict: analysis.map_or(Verdict::Unknown, |analysis| analysis.diagnosis.verdict),
            failure: cause.map(|cause| cause.text.clone()),
            is_wrapper: cause.is_some_and(|cause| cause.is_wrapper),
            line: cause.map(|cause| cause.line),
            log: Some(id),
            is_pending: analysis.is_none(),
            duration: analysis.and_then(|analysis| analysis.outline.duration),
            ended: analysis.and_then(|it| it.outline.epoch?.micros.checked_add(it.outline.duration?)),
            ..Job::default()
        }
    });
    grouping::table(None, jobs.collect())
}

/// Jobs grouped by how they failed: the Files list, or a failure report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The title above a failure report.
    pub title: Option<String>,
    /// Sentences for the reader: how many failed, and how many show only a wrapper.
    pub summary: String,
    /// Failed first, the largest and then the earliest first; then those with no verdict, then those that passed.
    pub groups: Vec<Group>,
}

/// Jobs with one verdict and one cause. Those with no cause are one group for each verdict.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub verdict: Verdict,
    /// The cause, in the words of the first job.
    pub failure: Option<String>,
    /// Whether the cause says only that a command failed, so that the answer is in the job's log.
    pub is_wrapper: bool,
    /// Words that all these jobs' names hold. No other job's name holds them all.
    pub shared: Vec<String>,
    /// In the order of the input. Never empty.
    pub jobs: Vec<Job>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub name: String,
    pub verdict: Verdict,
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

impl Table {
    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.groups.iter().flat_map(|group| &group.jobs)
    }

    /// The log to open first.
    pub fn first_failed(&self) -> Option<LogId> {
        self.jobs().find(|job| job.verdict == Verdict::Failed)?.log
    }
}
