//! Which runs and failures the dashboard shows. It stands in the query on a site, and else in the fragment.

use serde::{Deserialize, Serialize};
use whyred_parser::history::State;

use super::{escape, unescape};

/// An empty field lets everything through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunFilter {
    pub branch: String,
    pub job: String,
    pub state: Option<State>,
    /// A part of a failure's name.
    pub text: String,
    /// The name of the newest run to show.
    pub until: String,
}

impl RunFilter {
    pub fn read(query: &str) -> Self {
        let value = |key: &str| {
            let raw = query
                .trim_start_matches(['?', '#'])
                .split('&')
                .find_map(|part| part.strip_prefix(key)?.strip_prefix('='));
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
}
