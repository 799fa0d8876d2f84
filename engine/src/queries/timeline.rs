//! What the timeline draws, and the way between its axis and the lines.

use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::units::{LineRange, Micros};

use super::{Handler, Query, handler, unreadable};
use crate::engine::Engine;
use crate::timeline::ruler::Ruler;
use crate::timeline::{Chart, Frame, Mode, Range, chart, lanes};

pub const HANDLERS: &[Handler] = &[handler::<ReadChart>(), handler::<PlaceLines>(), handler::<FindLines>()];

#[derive(Serialize, Deserialize)]
pub struct ReadChart {
    pub log: LogId,
    pub frame: Frame,
    /// How long a build that still runs has printed nothing.
    pub silence: Micros,
}

impl Query for ReadChart {
    type Answer = Chart;

    fn answer(self, engine: &mut Engine) -> Result<Chart, String> {
        if self.frame.mode == Mode::Logs {
            return Ok(lanes::of(&engine.workspace, self.log, self.frame));
        }
        let log = engine.log(self.log)?;
        let mut chart = chart::of(log, baseline(engine, self.log), self.frame).unwrap_or_default();
        if self.silence > 0 {
            chart::go_on(&mut chart, log, self.silence);
        }
        Ok(chart)
    }
}

/// The log that this one has been compared with.
pub fn baseline(engine: &Engine, log: LogId) -> Option<&Log> {
    engine.workspace.log(log)?.comparison()?;
    engine.workspace.log(engine.workspace.comparisons().baseline_of(log)?)
}

/// Where each of some runs of lines is, counted from the log's own zero.
#[derive(Serialize, Deserialize)]
pub struct PlaceLines {
    pub log: LogId,
    pub mode: Mode,
    pub lines: [Option<LineRange>; 3],
}

impl Query for PlaceLines {
    type Answer = [Option<Range>; 3];

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let ruler = Ruler::new(engine.log(self.log)?, self.mode);
        Ok(self.lines.map(|lines| Some(ruler.as_ref()?.place(lines?))))
    }
}

/// The lines in a stretch of the axis. For a point, it is the one line that was the latest by then.
#[derive(Serialize, Deserialize)]
pub struct FindLines {
    pub log: LogId,
    pub mode: Mode,
    pub range: Range,
}

impl Query for FindLines {
    type Answer = Option<LineRange>;

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let find = |ruler: Ruler| match self.range.len() {
            0.0 => ruler.line_at(self.range.from).map(LineRange::single),
            _ => ruler.lines_in(self.range),
        };
        Ruler::new(engine.log(self.log)?, self.mode).map(find).transpose().map_err(unreadable)
    }
}
