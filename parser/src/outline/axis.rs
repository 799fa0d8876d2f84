//! Between lines and times, for the timeline.

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Outline, Span};
use crate::text::Text;
use crate::units::{LineNo, LineRange, Micros};

/// The output in one slice of time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Density {
    pub lines: f32,
    /// Whether output with no clock was printed somewhere around here. Its lines are not in `lines`.
    pub is_untimed: bool,
}

impl Outline {
    /// Where a line sits on the time axis, from the samples alone: for markers and marks, never to show as a time.
    /// `None` for a log with no clock.
    pub fn time_near(&self, line: LineNo) -> Option<Micros> {
        let next = self.ticks.partition_point(|tick| tick.line <= line);
        let (before, after) = (self.ticks.get(next.saturating_sub(1))?, self.ticks.get(next));
        let Some(after) = after.filter(|_| next > 0) else { return Some(before.time) };
        let lines = after.line.0 - before.line.0;
        // The last lines of a message were printed with its first.
        if self.gaps.iter().any(|gap| gap.is_silence() && gap.line + 1 == after.line && gap.start == before.time) {
            return Some(before.time);
        }
        let share = (line.0 - before.line.0) as f64 / lines as f64;
        Some(before.time + (share * (after.time - before.time) as f64) as Micros)
    }

    /// The last line stamped at or before `time`, so a click in a silence lands on the line before it.
    /// It reads the few lines between two samples. `None` for a log with no clock.
    pub fn line_at(&self, text: &Text, time: Micros) -> io::Result<Option<LineNo>> {
        let next = self.ticks.partition_point(|tick| tick.time <= time);
        let Some(before) = self.ticks.get(next.saturating_sub(1)) else { return Ok(None) };
        let mut found = before.line;
        let Some(after) = self.ticks.get(next) else { return Ok(Some(found)) };
        text.skim(LineRange::new(before.line + 1, after.line - 1), &mut |line| {
            match line.time {
                Some(stamped) if stamped > time => return ControlFlow::Break(()),
                Some(_) => found = line.number,
                None if self.is_untimed(line.number) && self.untimed_end(line.number) + 1 >= after.line => {
                    return ControlFlow::Break(());
                }
                None => {}
            }
            ControlFlow::Continue(())
        })?;
        Ok(Some(found))
    }

    /// The lines that may have been printed in `span`. A span inside a silence gives the line before it.
    pub fn lines_in(&self, text: &Text, span: Span) -> io::Result<Option<LineRange>> {
        let (Some(before), Some(last)) = (self.line_at(text, span.start - 1)?, self.line_at(text, span.end)?) else {
            return Ok(None);
        };
        let is_from_start = self.ticks.first().is_some_and(|tick| span.start <= tick.time);
        let is_to_end = self.duration.is_some_and(|duration| span.end >= duration);
        let last = if is_to_end { text.lines().last } else { self.untimed_end(last + 1).max(last) };
        let first = if is_from_start { LineNo::FIRST } else { (before + 1).min(last) };
        Ok(Some(LineRange::new(first, last)))
    }

    /// Whether `line` is in a stretch of output with no clock.
    pub fn is_untimed(&self, line: LineNo) -> bool {
        self.untimed_end(line) >= line
    }

    /// The last line of the untimed stretch that holds `line`, or else the line before `line`.
    pub fn untimed_end(&self, line: LineNo) -> LineNo {
        let stretch = self.untimed.get(self.untimed.partition_point(|stretch| stretch.lines.last < line));
        stretch.filter(|stretch| stretch.lines.contains(line)).map_or(line - 1, |stretch| stretch.lines.last)
    }

    /// Cuts `span` into equal slices and counts the lines in each, as closely as the samples allow.
    pub fn density(&self, span: Span, slices: usize) -> Vec<Density> {
        let mut density = vec![Density::default(); slices];
        if slices == 0 || span.duration() <= 0 {
            return density;
        }
        let slice = |time: Micros| ((time - span.start) as f64 / span.duration() as f64 * slices as f64) as usize;
        let slice = |time: Micros| slice(time).min(slices - 1);
        let mut counted = self.ticks.first().map_or(0, |tick| tick.line.0 - 1);
        let mut untimed = self.untimed.iter().filter(|stretch| stretch.between.is_some()).peekable();
        let mut earlier = self.ticks.first().map_or(0, |tick| tick.time);
        for tick in &self.ticks {
            let since = Span { start: std::mem::replace(&mut earlier, tick.time), end: tick.time };
            let mut lines = tick.line.0 - std::mem::replace(&mut counted, tick.line.0);
            while let Some(stretch) = untimed.next_if(|stretch| stretch.lines.last < tick.line) {
                match stretch.between.filter(|between| slice(between.start) < slice(between.end)) {
                    Some(between) if between.start < span.end => {
                        density[slice(between.start)..=slice(between.end)].iter_mut().for_each(|d| d.is_untimed = true);
                        lines = lines.saturating_sub(stretch.lines.len());
                    }
                    _ => {}
                }
            }
            // The lines between two samples are spread over their time, or a close look would show them as bursts.
            let is_spread = lines > 1 && since.duration() > 0 && since.start < span.end && since.end > span.start;
            if is_spread {
                let (first, last) = (slice(since.start), slice(since.end));
                let seen = (since.end.min(span.end) - since.start.max(span.start)) as f32 / since.duration() as f32;
                density[first..=last]
                    .iter_mut()
                    .for_each(|d| d.lines += lines as f32 * seen / (last - first + 1) as f32);
            } else if (span.start..=span.end).contains(&tick.time) {
                density[slice(tick.time)].lines += lines as f32;
            }
        }
        density
    }
}
