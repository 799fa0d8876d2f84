//! What a series of runs says: which failures are new, lasting, flaky or fixed, and what became slower.
//!
//! Each run leaves a [`Record`], and everything else here is a function of records alone.

mod blame;
mod failures;
pub mod json;
mod past;
mod record;
mod recording;
mod series;
mod slowdowns;
#[cfg(test)]
mod tests;
pub mod words;

pub use crate::log::{Past, State};
pub use failures::{Sighting, Trend};
pub use record::{Failure, Job, Record, Run, Timed};
pub use series::{is_series, order, trunk};
pub use slowdowns::{Course, Level, Slowdown, courses, median};

/// Runs are named by their places in `runs`.
pub struct History {
    /// Oldest first.
    pub runs: Vec<Run>,
    pub records: Vec<Record>,
    /// New ones first, then broken, flaky and fixed ones.
    pub failures: Vec<Trend>,
    /// The largest first.
    pub slower: Vec<Slowdown>,
    /// Whether there are earlier runs that were not read. The caller knows.
    pub is_partial: bool,
}

impl History {
    pub fn of(records: Vec<Record>) -> Self {
        let (mut runs, records): (Vec<Run>, Vec<Record>) = in_order(records).into_iter().unzip();
        put_on_trunk(&mut runs);
        Self {
            failures: failures::trends(&runs, &records),
            slower: slowdowns::find(&runs, &records),
            runs,
            records,
            is_partial: false,
        }
    }

    pub fn has_branches(&self) -> bool {
        self.runs.iter().any(|run| run.branch != self.runs[0].branch)
    }
}

fn in_order(records: Vec<Record>) -> Vec<(Run, Record)> {
    let mut pairs = records.into_iter().map(|record| (Run::of(&record), record.without_gates())).collect();
    order(&mut pairs, |(run, _)| run);
    pairs
}

/// A run that names no branch, as one that failed before its checkout, is taken to be on the trunk.
fn put_on_trunk(runs: &mut [Run]) {
    let trunk = trunk(&*runs).map(String::from);
    runs.iter_mut().filter(|run| run.branch.is_none()).for_each(|run| run.branch.clone_from(&trunk));
}
