//! The timeline's contents and geometry. The worker makes a [`Chart`] of what the pixels can show, and the page draws it.

pub mod chart;
pub mod labels;
pub mod lanes;
pub mod layout;
pub mod ruler;
pub mod scale;
mod stack;
mod tasks;
#[cfg(test)]
mod tests;

use crate::view::RowKey;
use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::compare::is_notable_change;
use whyred_parser::units::{LineNo, LineRange, Micros};

pub use scale::Range;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// One log, in microseconds from its first stamp.
    #[default]
    Time,
    /// One log, where line `n` reaches from `n - 1` to `n`.
    Lines,
    /// Every log that has a clock, in microseconds from the first to start.
    Logs,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub mode: Mode,
    pub whole: Range,
    /// The part of `whole` that has a scale. The rest stands for output before or after the clock.
    pub measured: Range,
    /// Where the shown log's time zero is. `None` when it is not on the chart.
    pub origin: Option<f64>,
    /// The same at every zoom.
    pub rows: u16,
    /// In the order of painting.
    pub bars: Vec<Bar>,
    /// Lines printed in each of the equal slices of `density_range`.
    pub density: Vec<f32>,
    pub density_range: Range,
    /// How to read the axis, where that is not plain.
    pub note: String,
}

/// Anything on the chart that can be pointed at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub kind: Kind,
    pub status: Verdict,
    /// `None` in the strip below the rows.
    pub row: Option<u16>,
    pub range: Range,
    pub title: String,
    pub lines: LineRange,
    /// Only ever what the log says.
    pub duration: Option<Micros>,
    /// Whether the clock saw only part of it, so that `duration` is a lower bound.
    pub is_partial: bool,
    /// Of its own log, from 0 to 1.
    pub share: f32,
    /// How many things it stands for that are too small to draw apart.
    pub count: u32,
    pub target: Target,
    /// How long the same section took in the run that this one is compared with.
    pub twin_duration: Option<Micros>,
    /// Whether the baseline has no such section.
    pub is_added: bool,
    /// Where the steps of a whole log begin.
    pub steps: Vec<f64>,
    /// Where the log before it in its lane ends, and where the next begins. Its name may be written in between.
    pub neighbours: [Option<f64>; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Section,
    Task,
    Baseline,
    Log,
    Silence,
    Untimed,
    /// What followed the last stamp of a run that was stopped.
    Unknown,
    Warning,
    HarmlessError,
    Error,
}

/// Where a click leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Header(RowKey),
    Line(LineNo),
    Log(LogId),
    /// The line under the pointer.
    Pointer,
    Nowhere,
}

impl Bar {
    fn new(kind: Kind, range: Range, lines: LineRange, target: Target) -> Self {
        Self {
            kind,
            status: Verdict::Unknown,
            row: None,
            range,
            title: String::new(),
            lines,
            duration: None,
            is_partial: false,
            share: 0.0,
            count: 1,
            target,
            twin_duration: None,
            is_added: false,
            steps: Vec::new(),
            neighbours: [None; 2],
        }
    }

    /// How much slower the section was than in the baseline, where that is more than runs usually differ.
    pub fn change(&self) -> Option<Micros> {
        let (own, twin) = self
            .duration
            .zip(self.twin_duration.or(self.is_added.then_some(0)))
            .filter(|_| self.kind == Kind::Section)?;
        Some(own - twin).filter(|&change| !self.is_partial && is_notable_change(change, twin))
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.kind, Kind::Warning | Kind::HarmlessError | Kind::Error)
    }
}

/// What the page is about to show.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub mode: Mode,
    /// `None` for the whole.
    pub view: Option<Range>,
    pub pixels: f64,
}

/// The stretch that a chart covers, and how much of the axis one pixel is.
#[derive(Clone, Copy)]
struct Reach {
    range: Range,
    pixel: f64,
}

impl Frame {
    /// It takes in a screen on either side, so that a pan has something to draw before the next chart comes.
    fn reach(self, whole: Range) -> Reach {
        let view = self.view.map_or(whole, |view| view.within(whole, self.mode));
        let range = Range::new((view.from - view.len()).max(whole.from), (view.to + view.len()).min(whole.to));
        Reach { range, pixel: view.len() / self.pixels.max(1.0) }
    }
}
