//! Open logs as a series of runs, and the past of the shown log's failures.

use serde::{Deserialize, Serialize};
use whyred_parser::history::{self, Past, Run};

use super::{Handler, Query, handler};
use crate::engine::Engine;
use crate::history::board::Board;
use crate::history::hindsight::Hindsight;
use crate::history::opened::{self, Progress};
use crate::link::RunFilter;
use crate::workspace::LogId;

pub const HANDLERS: &[Handler] = &[handler::<ReadSeries>(), handler::<Recall>(), handler::<Remember>()];

/// Ask again until it is done.
#[derive(Serialize, Deserialize)]
pub struct ReadSeries(pub RunFilter);

#[derive(Serialize, Deserialize)]
pub enum Series {
    /// The open logs are none.
    None,
    Percent(usize),
    Done(Box<Board>),
}

impl Query for ReadSeries {
    type Answer = Series;

    fn answer(self, engine: &mut Engine) -> Result<Series, String> {
        Ok(match engine.series.step(&engine.workspace) {
            Progress::NoSeries => Series::None,
            Progress::Percent(percent) => Series::Percent(percent),
            Progress::Records(mut records) => {
                let mut runs: Vec<Run> = records.iter().map(Run::of).collect();
                history::order(&mut runs, |run| run);
                let runs: Vec<&Run> = runs.iter().collect();
                let needed = self.0.needs(&runs);
                records.retain(|record| needed.iter().any(|run| run.name == record.name));
                Series::Done(Box::new(Board::of(&runs, records, &self.0)))
            }
        })
    }
}

/// What the other open logs say of this one, once [`ReadSeries`] is done.
#[derive(Serialize, Deserialize)]
pub struct Recall(pub LogId);

impl Query for Recall {
    type Answer = Option<Hindsight>;

    fn answer(self, engine: &mut Engine) -> Result<Option<Hindsight>, String> {
        let Progress::Records(records) = engine.series.step(&engine.workspace) else { return Ok(None) };
        Ok(Hindsight::of(records, false, &opened::place_of(&engine.workspace, self.0)))
    }
}

/// Gives a log the past of its failures, which reorders its findings.
#[derive(Serialize, Deserialize)]
pub struct Remember(pub LogId, pub Vec<Past>);

impl Query for Remember {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        engine.workspace.log_mut(self.0).into_iter().for_each(|log| log.remember(self.1.clone()));
        Ok(())
    }
}
