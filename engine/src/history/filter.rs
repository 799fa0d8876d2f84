//! The runs that a filter lets through, and those whose records the dashboard needs.

use whyred_parser::history::{self, Run};

use super::board::SHOWN_RUNS;
use crate::link::RunFilter;

/// States and slowdowns are worked out from this many runs, so that a long history costs no more than a short one.
const READ_RUNS: usize = 100;

impl RunFilter {
    /// All the runs on the branch, out of a series in order.
    pub(super) fn on_branch<'a>(&self, runs: &[&'a Run]) -> Vec<&'a Run> {
        let trunk = history::trunk(runs.iter().copied());
        let is_wanted = |run: &&Run| self.branch.is_empty() || run.branch.as_deref().or(trunk) == Some(&self.branch);
        runs.iter().copied().filter(is_wanted).collect()
    }

    /// How many of them are not after `until`.
    pub(super) fn end(&self, runs: &[&Run]) -> usize {
        runs.iter().rposition(|run| run.name == self.until).map_or(runs.len(), |last| last + 1)
    }

    /// The runs whose records are needed: the latest, and enough of the trunk, however busy the other branches are.
    pub fn needs<'a>(&self, runs: &[&'a Run]) -> Vec<&'a Run> {
        let (trunk, mut runs) = (history::trunk(runs.iter().copied()), self.on_branch(runs));
        runs.truncate(self.end(&runs));
        let latest = runs.split_off(runs.len().saturating_sub(READ_RUNS));
        let is_on_trunk = |run: &&Run| run.branch.as_deref().or(trunk) == trunk;
        let lacking = SHOWN_RUNS.saturating_sub(latest.iter().copied().filter(is_on_trunk).count());
        runs.retain(is_on_trunk);
        [&runs[runs.len().saturating_sub(lacking)..], &latest].concat()
    }
}
