//! Learns the baseline's shapes, then picks out the lines of the log that have another.

use foldhash::HashMap;

use super::memo::{Memo, State};
use super::routine::is_routine;
use super::versions::{VersionChange, Versions};
use crate::shape::{Shape, quick};
use crate::text::Line;
use crate::units::{LineNo, LineRange};

/// Keeps a side's exact keys apart from the other's, since each must note its own versions.
const SALTS: [u64; 2] = [0x5851_f42d_4c95_7f2d, 0x1405_7b7e_f767_814f];
const BASELINE: usize = 0;
const LOG: usize = 1;

pub struct Lines {
    memo: Memo,
    shapes: HashMap<Shape, State>,
    versions: [Versions; 2],
    baseline_shapes: u64,
    shared_shapes: u64,
    new_lines: Vec<LineRange>,
    /// The last line with text that was not new.
    last_old: LineNo,
}

impl Lines {
    pub fn for_bytes(bytes: u64) -> Self {
        Self {
            memo: Memo::for_bytes(bytes),
            shapes: HashMap::default(),
            versions: Default::default(),
            baseline_shapes: 0,
            shared_shapes: 0,
            new_lines: Vec::new(),
            last_old: LineNo(0),
        }
    }

    #[inline]
    pub fn learn(&mut self, line: &Line) {
        let Some(text) = content(line) else { return };
        if let (key, shape, None) = self.look_up(text, line.number, BASELINE) {
            self.baseline_shapes += u64::from(self.shapes.insert(shape, State::Learnt).is_none());
            self.memo.put(key, shape, State::Learnt);
        }
    }

    /// Call it once the whole baseline is learnt.
    #[inline]
    pub fn check(&mut self, line: &Line) {
        let Some(text) = content(line) else { return };
        let (key, shape, state) = self.look_up(text, line.number, LOG);
        let state = state.filter(|&state| state != State::Learnt).unwrap_or_else(|| {
            let state = self.shapes.entry(shape).or_insert(State::New);
            if *state == State::Learnt {
                *state = State::Old;
                self.shared_shapes += 1;
            }
            let state = if *state == State::New && is_routine(line, text) { State::Old } else { *state };
            self.memo.put(key, shape, state);
            state
        });
        match (state, self.new_lines.last_mut()) {
            // Blank lines between new ones belong to the same message.
            (State::New, Some(run)) if run.last > self.last_old => run.last = line.number,
            (State::New, _) => self.new_lines.push(LineRange::single(line.number)),
            _ => self.last_old = line.number,
        }
    }

    /// Whether the baseline printed a line like this one.
    pub fn is_in_baseline(&self, text: &str) -> bool {
        self.shapes.get(&Shape::of(text.trim_ascii())).is_some_and(|&state| state != State::New)
    }

    pub fn overlap(&self) -> f64 {
        let log_shapes = self.shapes.len() as u64 - self.baseline_shapes + self.shared_shapes;
        self.shared_shapes as f64 / log_shapes.min(self.baseline_shapes).max(1) as f64
    }

    pub fn changed_versions(&self) -> Vec<VersionChange> {
        self.versions[LOG].changes_since(&self.versions[BASELINE])
    }

    pub fn take_new_lines(&mut self) -> Vec<LineRange> {
        std::mem::take(&mut self.new_lines)
    }

    /// The line's key in the memo, its shape, and its state if the memo has it.
    #[inline]
    fn look_up(&mut self, text: &str, number: LineNo, side: usize) -> (u64, Shape, Option<State>) {
        let loose = quick::without_digits(text);
        if let Some((shape, state)) = self.memo.get(loose) {
            return (loose, shape, Some(state));
        }
        let exact = quick::exact(text) ^ SALTS[side];
        if let Some((shape, state)) = self.memo.get(exact) {
            return (exact, shape, Some(state));
        }
        let (shape, do_digits_count) = Shape::with_digits(text);
        let has_version = self.versions[side].note(text, number);
        (if do_digits_count || has_version { exact } else { loose }, shape, None)
    }
}

/// `None` for a blank line. A very long line is known by its first part.
#[inline]
pub fn content<'a>(line: &Line<'a>) -> Option<&'a str> {
    Some(line.text.trim_ascii()).filter(|text| !text.is_empty() && !line.is_continuation())
}
