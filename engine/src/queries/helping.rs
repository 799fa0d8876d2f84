//! What a worker asks of the workers that help it with a run's jobs, or a long search.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyred_parser::evidence::rules::Rules;
use whyred_parser::log::{Findings, ReadCopy};

use super::{Handler, Query, handler};
use crate::SAMPLE_LOG;
use crate::engine::Engine;
use crate::view::{Hits, SearchCopy};
use crate::workspace::Options;

pub const HANDLERS: &[Handler] = &[handler::<Prepare>(), handler::<ReadCopy>(), handler::<SearchCopy>()];

/// A helper's first query, with the text of a team's rules.
#[derive(Serialize, Deserialize)]
pub struct Prepare(pub Option<String>);

impl Query for Prepare {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        let rules = Arc::new(self.0.as_deref().map(Rules::with_file).transpose()?.unwrap_or_default());
        engine.set_options(Options { rules, ..Options::default() });
        // This builds the built-in rules, so that no job waits for that.
        engine.workspace.add("sample.log", Vec::from(SAMPLE_LOG).into());
        engine.workspace.run();
        Ok(())
    }
}

/// The log's text comes with the query.
impl Query for ReadCopy {
    type Answer = Findings;

    fn answer(self, engine: &mut Engine) -> Result<Findings, String> {
        let rules = engine.workspace.options().rules.clone();
        engine.sources.pop_front().and_then(|text| self.run(text, rules)).ok_or_else(String::new)
    }
}

/// The stretch's text comes with the query.
impl Query for SearchCopy {
    type Answer = Hits;

    fn answer(self, engine: &mut Engine) -> Result<Hits, String> {
        engine.sources.pop_front().and_then(|text| self.run(text, &mut engine.finder)).ok_or_else(String::new)
    }
}
