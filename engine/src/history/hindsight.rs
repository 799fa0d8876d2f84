//! What a series says of one open log: the past of each failure, and the last run that passed.

use serde::{Deserialize, Serialize};
use whyred_parser::history::{self, History, Job, Past, Record, Run};

use super::board::LogPlace;
use crate::link::unescape;

/// Before a log's address, it asks whyred's own server for a list of [`Hindsight`].
pub const SERVED: &str = "whyred-history/";
/// Twice what a flaky failure is counted in, so that most streaks are seen from their start.
const READ_RUNS: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Hindsight {
    /// The log's path inside its input.
    pub member: Option<String>,
    pub pasts: Vec<Past>,
    pub last_green: Option<(Run, LogPlace)>,
}

impl Hindsight {
    /// The runs whose records are needed for the log at `url` on a site, and whether earlier ones are left out.
    pub fn needs<'a>(runs: &[&'a Run], url: &str) -> (Vec<&'a Run>, bool) {
        let named = |path: &str| {
            let name = unescape(path.split('/').next().unwrap_or_default());
            let find = |name: &str| runs.iter().rposition(|run| run.name == name);
            find(&name).or_else(|| find(name.strip_suffix(".txt")?))
        };
        let Some(own) = url.strip_prefix("logs/").and_then(named).or_else(|| named(url)) else {
            return Default::default();
        };
        let branches = [runs[own].branch.as_deref(), history::trunk(runs.iter().copied()), None];
        let mut related = runs[..=own].iter().rev().copied().filter(|run| branches.contains(&run.branch.as_deref()));
        (related.by_ref().take(READ_RUNS).collect(), related.next().is_some())
    }

    /// `None` when no record has a log at that place.
    pub fn of(records: Vec<Record>, is_partial: bool, place: &LogPlace) -> Option<Self> {
        let position = |record: &Record| {
            let mut in_file = record.jobs.iter().enumerate().filter(|(_, job)| job.url == place.url);
            let (first, _) = in_file.clone().next()?;
            // A masked copy of a file that held one job holds it as a member.
            in_file
                .find(|(_, job)| job.member == place.member)
                .map(|(job, _)| job)
                .or((record.jobs.len() == 1).then_some(first))
        };
        let (record, job) = records.iter().find_map(|record| position(record).map(|job| (record.clone(), job)))?;
        Some(Self::of_last_run(&History { is_partial, ..History::up_to(records, record) }).swap_remove(job))
    }

    /// One for each of its jobs.
    pub fn of_last_run(history: &History) -> Vec<Self> {
        let of_job = |(job, pasts): (&Job, _)| {
            let last_green = history.last_green(&job.head.name).map(|(run, job)| (run.clone(), LogPlace::of(job)));
            Self { member: job.member.clone(), pasts, last_green }
        };
        history.records.last().into_iter().flat_map(|record| &record.jobs).zip(history.pasts()).map(of_job).collect()
    }
}
