//! What the first pass remembers of the clock, in bounded memory: jumps, samples and untimed stretches.

use super::{Gap, Outline, Span, Tick, Untimed};
use crate::largest::keep_largest;
use crate::text::Line;
use crate::text::clock::Clock;
use crate::units::{LineNo, LineRange, Micros};

const MOST_GAPS: usize = 100;
const MOST_TICKS: usize = 16_384;
const MOST_UNTIMED: usize = 1000;
/// Fewer lines without a stamp are the rest of a message, not a stretch with no clock.
pub const FEW_LINES: u64 = 20;

#[derive(Clone, Default)]
pub struct Pace {
    /// The last line with a time.
    pub latest: Option<Tick>,
    /// The last line whose stamp the clock did not take.
    doubted: LineNo,
    gaps: Vec<Gap>,
    shortest_kept_gap: Micros,
    ticks: Vec<Tick>,
    /// A tick is kept once the log has gone this far since the last, in lines or in time.
    line_grain: u64,
    time_grain: Micros,
    next_tick_line: u64,
    next_tick_time: Micros,
    untimed: Vec<Untimed>,
    timed_lines: u64,
}

impl Pace {
    #[inline(always)]
    pub fn line(&mut self, line: &Line) {
        let Some(time) = line.time else {
            if !line.written_time.is_empty() {
                self.doubted = line.number;
            }
            return;
        };
        if self.doubted + 1 > self.latest.map_or(LineNo::END, |latest| latest.line + 1) {
            self.confirm(&line.place.clock, time);
        }
        self.tick(Tick { line: line.number, time });
    }

    /// A leap that proved real belongs to the line that made it.
    #[cold]
    fn confirm(&mut self, clock: &Clock, now: Micros) {
        if let Some(time) = clock.unconfirmed().filter(|&time| time <= now) {
            self.tick(Tick { line: self.doubted, time });
        }
    }

    #[inline(always)]
    fn tick(&mut self, tick: Tick) {
        self.timed_lines += 1;
        let before = self.latest.replace(tick);
        match before {
            Some(Tick { line, time })
                if tick.time - time <= self.shortest_kept_gap && tick.line.0 - line.0 <= FEW_LINES => {}
            _ => self.note_jump(before, tick),
        }
        if tick.line.0 >= self.next_tick_line || tick.time >= self.next_tick_time {
            self.keep_tick(before, tick);
        }
    }

    fn note_jump(&mut self, before: Option<Tick>, tick: Tick) {
        let lines = LineRange::new(before.map_or(LineNo::FIRST, |before| before.line + 1), tick.line - 1);
        self.keep_untimed(lines, before.map(|before| Span { start: before.time, end: tick.time }));
        let Some(before) = before else { return };
        let duration = tick.time - before.time;
        if duration > self.shortest_kept_gap {
            let gap = Gap { line: lines.last, start: before.time, duration, untimed_lines: lines.len() };
            keep_largest(&mut self.gaps, MOST_GAPS, gap, |gap| gap.duration);
            self.shortest_kept_gap = self.gaps.get(MOST_GAPS - 1).map_or(0, |gap| gap.duration);
        }
    }

    fn keep_untimed(&mut self, lines: LineRange, between: Option<Span>) {
        if lines.len() > FEW_LINES {
            self.untimed.push(Untimed { lines, between });
            if self.untimed.len() >= 2 * MOST_UNTIMED {
                self.keep_longest_untimed();
            }
        }
    }

    fn keep_longest_untimed(&mut self) {
        let mut lengths: Vec<u64> = self.untimed.iter().map(|stretch| stretch.lines.len()).collect();
        lengths.sort();
        if let Some(surplus) = lengths.len().checked_sub(MOST_UNTIMED + 1) {
            self.untimed.retain(|stretch| stretch.lines.len() > lengths[surplus]);
        }
    }

    fn keep_tick(&mut self, before: Option<Tick>, tick: Tick) {
        // Both sides of a jump are kept, so that the lines before it are not spread across it.
        let jumped_from = before.filter(|before| tick.time - before.time > self.time_grain);
        self.ticks.extend(jumped_from.filter(|before| self.ticks.last() != Some(before)));
        self.ticks.push(tick);
        if self.ticks.len() >= MOST_TICKS {
            self.thin(tick);
        }
        self.next_tick_line = tick.line.0 + self.line_grain + 1;
        self.next_tick_time = tick.time + self.time_grain + 1;
    }

    /// Leaves under half of the ticks: an eighth for the lines, and up to a quarter for the time.
    fn thin(&mut self, latest: Tick) {
        let parts = MOST_TICKS as u64 / 8;
        (self.line_grain, self.time_grain) = (latest.line.0 / parts + 1, latest.time / parts as Micros + 1);
        let all = std::mem::take(&mut self.ticks);
        for (index, &tick) in all.iter().enumerate() {
            let is_far = |other: &Tick| (tick.time - other.time).abs() > self.time_grain;
            let is_due = |kept: &Tick| is_far(kept) || tick.line.0 - kept.line.0 > self.line_grain;
            if self.ticks.last().is_none_or(is_due) || all.get(index + 1).is_none_or(is_far) {
                self.ticks.push(tick);
            }
        }
    }

    /// Takes a leap on the last stamp, which nothing is left to confirm or to contradict.
    pub fn settle(&mut self, clock: &Clock) {
        if self.latest.is_some_and(|latest| latest.line < self.doubted) {
            self.confirm(clock, Micros::MAX);
        }
    }

    pub fn finish(mut self, last_line: LineNo, outline: &mut Outline) {
        // One stamp is a date, not a clock.
        let Some(latest) = self.latest.filter(|latest| self.timed_lines > 1 || latest.time > 0) else { return };
        self.keep_untimed(LineRange::new(latest.line + 1, last_line), None);
        self.keep_longest_untimed();
        if self.ticks.last() != Some(&latest) {
            self.ticks.push(latest);
        }
        (outline.duration, outline.timed_lines) = (Some(latest.time), self.timed_lines);
        (outline.gaps, outline.ticks, outline.untimed) = (self.gaps, self.ticks, self.untimed);
    }
}
