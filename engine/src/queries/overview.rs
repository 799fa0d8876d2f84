//! What the top of the page says about one log.

use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::intake::Repair;
use whyred_parser::log::{Analysis, Log};
use whyred_parser::outline::{Ending, Outcome};
use whyred_parser::text::clock::Epoch;
use whyred_parser::timing::Timing;
use whyred_parser::triage::Table;
use whyred_parser::units::Micros;

use super::compare::Compared;
use super::findings::PlacedCause;
use super::{Handler, Query, handler, timeline};
use crate::engine::Engine;
use crate::live::Running;
use crate::timeline::chart;

pub const HANDLERS: &[Handler] = &[handler::<ReadOverview>()];

#[derive(Serialize, Deserialize)]
pub struct ReadOverview(pub LogId);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub id: LogId,
    pub name: String,
    pub path: String,
    pub member: Option<String>,
    pub format_title: String,
    /// Sentences for the reader.
    pub repairs: Vec<String>,
    pub notices: Vec<String>,
    /// Whether a repair changed the text, so that there is an original to show.
    pub has_original: bool,
    /// The listed log, when this is its original text.
    pub repaired: Option<LogId>,
    /// The jobs of a failure report.
    pub jobs: Option<Table>,
    pub compared: Option<Compared>,
    /// `None` until the log has been read through.
    pub summary: Option<Summary>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    pub ending: Option<Ending>,
    pub outcome: Option<Outcome>,
    pub duration: Option<Micros>,
    pub epoch: Option<Epoch>,
    /// Where the time went, in a sentence or two.
    pub headline: String,
    pub timing: Timing,
    /// The rows that the timeline wants for the baseline and the log. They come early, so that the log never jumps.
    pub chart_rows: (u16, u16),
    pub causes: Vec<PlacedCause>,
    /// While this is there, all the rest is only what is known so far.
    pub running: Option<Running>,
    pub has_tasks: bool,
    pub has_tests: bool,
}

impl Summary {
    /// Whether the verdict bar has no failure to explain, and so tells where the time went.
    pub fn leads_with_time(&self) -> bool {
        self.verdict != Verdict::Failed && self.causes.is_empty() && self.duration.is_some()
    }
}

impl Query for ReadOverview {
    type Answer = Overview;

    fn answer(self, engine: &mut Engine) -> Result<Overview, String> {
        let log = engine.log(self.0)?;
        Ok(Overview {
            id: self.0,
            name: log.name.clone(),
            path: log.path.clone(),
            member: log.member.clone(),
            format_title: log.text.format.full_title(),
            // Every current GitLab log has continued lines, and a banner on each would only be in the way.
            repairs: (log.repairs.iter().filter(|&&repair| repair != Repair::ContinuedLines))
                .map(|repair| repair.explanation().into())
                .collect(),
            notices: log.notices(),
            has_original: log.has_original(),
            repaired: engine.workspace.reopened_from(self.0),
            jobs: log.jobs().cloned(),
            compared: log.comparison().map(Compared::of),
            summary: log.analysis().map(|analysis| Summary {
                running: engine.running(self.0),
                ..summary(log, analysis, timeline::baseline(engine, self.0))
            }),
        })
    }
}

pub fn summary(log: &Log, analysis: &Analysis, baseline: Option<&Log>) -> Summary {
    let Analysis { outline, diagnosis, .. } = analysis;
    // A file that can no longer be read is reported where its rows are.
    let timing = Timing::of(log).unwrap_or_default();
    Summary {
        verdict: diagnosis.verdict,
        ending: diagnosis.ending,
        outcome: outline.outcome,
        duration: outline.duration,
        epoch: outline.epoch,
        headline: timing.headline(),
        timing,
        running: None,
        chart_rows: chart::wanted_rows(log, baseline),
        causes: diagnosis.causes.iter().map(|cause| PlacedCause::new(cause, analysis, log.past_of(cause))).collect(),
        has_tasks: outline.tasks.all.len() > 1,
        has_tests: super::tasks::has_tests(analysis),
    }
}
