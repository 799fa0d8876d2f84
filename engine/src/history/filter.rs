//! Which runs and failures the dashboard shows. It stands in the link's query.

use serde::{Deserialize, Serialize};
use whyred_parser::history::{self, Run, State};

use super::board::SHOWN_RUNS;
use crate::link::{escape, unescape};

/// States and slowdowns are worked out from this many runs, so that a long history costs no more than a short one.
const READ_RUNS: usize = 100;

/// An empty field lets everything through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub branch: String,
    pub job: String,
    pub state: Option<State>,
    /// A part of a failure's name.
    pub text: String,
    /// The name of the newest run to show.
    pub until: String,
}

impl Filter {
    pub fn read(query: &str) -> Self {
        let value = |key: &str| {
            let raw =
                query.trim_start_matches('?').split('&').find_map(|part| part.strip_prefix(key)?.strip_prefix('='));
            unescape(raw.unwrap_or_default())
        };
        let state = State::ALL.into_iter().find(|state| state.name() == value("state"));
        Self { branch: value("branch"), job: value("job"), state, text: value("failure"), until: value("until") }
    }

    /// Each `key=value`.
    pub fn pairs(&self) -> Vec<String> {
        let state = self.state.map_or("", State::name);
        let all = [
            ("branch", &*self.branch),
            ("job", &self.job),
            ("state", state),
            ("failure", &self.text),
            ("until", &self.until),
        ];
        all.into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| format!("{key}={}", escape(value)))
            .collect()
    }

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
