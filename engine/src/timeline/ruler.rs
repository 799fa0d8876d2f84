//! Between one log's lines and places on its axis.

use std::io;

use whyred_parser::Verdict;
use whyred_parser::log::{Analysis, Log};
use whyred_parser::outline::{Ending, Outline, Section, Span};
use whyred_parser::units::{LineNo, LineRange, Micros};

use super::{Mode, Range};

/// The width of a margin, as a share of the measured time. It stands for no duration.
const MARGIN: f64 = 0.12;

pub struct Ruler<'a> {
    pub outline: &'a Outline,
    pub log: &'a Log,
    pub is_timed: bool,
    pub measured: Range,
    /// Output before the clock starts, and after it stops, where that is worth showing.
    pub margins: [Option<Margin>; 2],
    /// Whether the run was stopped at a time that the log does not give.
    pub is_end_unknown: bool,
}

/// Lines spread evenly beside the measured time.
#[derive(Clone, Copy)]
pub struct Margin {
    pub lines: LineRange,
    pub range: Range,
}

impl<'a> Ruler<'a> {
    /// `None` until the log has been read through.
    pub fn new(log: &'a Log, mode: Mode) -> Option<Self> {
        let (Analysis { outline, diagnosis, .. }, text) = (log.analysis()?, &log.text);
        let measured = Range::new(0.0, text.line_count().max(1) as f64);
        let by_lines = Self { outline, log, is_timed: false, measured, margins: [None; 2], is_end_unknown: false };
        let (Some(duration), Some(first), Some(last), false) =
            (clocked(outline), outline.ticks.first(), outline.ticks.last(), mode == Mode::Lines)
        else {
            return Some(by_lines);
        };
        let is_stopped = matches!(diagnosis.ending, Some(Ending::TimedOut | Ending::Killed | Ending::Cancelled));
        let is_end_unknown = is_stopped && outline.outcome.is_some_and(|outcome| outcome.line > last.line);
        let margin = |lines: LineRange, from: f64, is_needed: bool| {
            let is_much = outline.is_untimed(lines.first) && lines.len() > text.line_count() / 50;
            let range = Range::new(from * duration as f64, (from + MARGIN) * duration as f64);
            (mode == Mode::Time && (is_needed || is_much)).then_some(Margin { lines, range })
        };
        let margins = [
            margin(LineRange::new(LineNo::FIRST, first.line - 1), -MARGIN, false),
            margin(LineRange::new(last.line + 1, text.lines().last), 1.0, is_end_unknown),
        ];
        Some(Self { is_timed: true, measured: Range::new(0.0, duration as f64), margins, is_end_unknown, ..by_lines })
    }

    pub fn whole(&self) -> Range {
        let [before, after] = self.margins.map(|margin| margin.map_or(self.measured, |margin| margin.range));
        Range::new(before.from, after.to)
    }

    /// Where some lines are, as nearly as the clock's samples say.
    pub fn place(&self, lines: LineRange) -> Range {
        Range::new(self.edge(lines.first, 0.0), self.edge(lines.last, 1.0))
    }

    /// The start of a line when `side` is 0, and its end when it is 1.
    fn edge(&self, line: LineNo, side: f64) -> f64 {
        match self.in_margin(line, side) {
            Some(position) => position,
            None if self.is_timed => self.outline.time_near(line).unwrap_or(0) as f64,
            None => (line.0 as f64 - 1.0 + side).min(self.measured.to),
        }
    }

    fn in_margin(&self, line: LineNo, side: f64) -> Option<f64> {
        let Margin { lines, range } = self.margins.into_iter().flatten().find(|margin| margin.lines.contains(line))?;
        Some(range.at(((line.0 - lines.first.0) as f64 + side) / lines.len() as f64))
    }

    /// `None` when the clock saw nothing of it, since any width would be a duration made up.
    pub fn section(&self, section: &Section) -> Option<Range> {
        let Section { lines, timed, status, .. } = *section;
        if !self.is_timed {
            return Some(self.place(lines));
        }
        let from = self.in_margin(lines.first, 0.0).or(timed.map(|span| span.start as f64));
        let to = self.in_margin(lines.last, 1.0).or(timed.map(|span| span.end as f64));
        match (from, to) {
            (Some(from), Some(to)) => Some(Range::new(from, to)),
            _ => (status == Verdict::Failed).then(|| self.place(LineRange::single(lines.last))),
        }
    }

    pub fn line_at(&self, position: f64) -> io::Result<LineNo> {
        let last = self.log.text.lines().last.max(LineNo::FIRST);
        Ok(match self.margin_line(position) {
            Some(line) => line,
            None if self.is_timed => self.outline.line_at(&self.log.text, position as Micros)?.unwrap_or_default(),
            None => (LineNo::FIRST + position as u64).min(last),
        })
    }

    fn margin_line(&self, position: f64) -> Option<LineNo> {
        let side = [position < self.measured.from, position > self.measured.to].iter().position(|&is_out| is_out)?;
        let Margin { lines, range } = self.margins[side]?;
        Some((lines.first + (range.share(position) * lines.len() as f64) as u64).min(lines.last))
    }

    pub fn lines_in(&self, range: Range) -> io::Result<LineRange> {
        let span = Span { start: range.from as Micros, end: range.to as Micros };
        let timed = if self.is_timed { self.outline.lines_in(&self.log.text, span)? } else { None };
        let Some(timed) = timed else { return Ok(LineRange::new(self.line_at(range.from)?, self.line_at(range.to)?)) };
        let last = self.margin_line(range.to).unwrap_or(timed.last);
        Ok(LineRange::new(self.margin_line(range.from).unwrap_or(timed.first).min(last), last))
    }
}

/// The duration of a log whose clock moves. Any other is drawn by lines.
pub fn clocked(outline: &Outline) -> Option<Micros> {
    outline.duration.filter(|&duration| duration > 0)
}
