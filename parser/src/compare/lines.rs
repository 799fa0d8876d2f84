//! Learns the baseline's shapes, then picks out the lines of the log that have another.
//!
//! Most lines of a big log differ from an earlier one only in their digits, and most lines of a log are in its
//! baseline. So a line is first looked up by a quick hash, and only one that is missed has its shape worked out.

use foldhash::{HashMap, HashSet};

use super::cache::Cache;
use super::routine::is_routine;
use super::runs::Runs;
use super::versions::{Noted, VersionChange, Versions};
use crate::evidence::SEEN_BYTES;
use crate::shape::{Shape, quick};
use crate::text::Line;
use crate::units::{LineNo, LineRange};

const MOST_CUT_SHAPES: usize = 900_000;
/// A shape with more spellings holds an id, so that its keys would never come again.
const MOST_KEYS_OF_A_SHAPE: u8 = 24;

#[derive(Clone, Copy)]
enum Side {
    Baseline,
    Log,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// So far only the baseline has it.
    Learnt,
    Old,
    New,
}

#[derive(Clone)]
struct Known {
    state: State,
    keys: u8,
}

/// What a line's quick hash leads to.
enum Found<'a> {
    Before(&'a mut (Shape, State)),
    /// With no key, the same line must be looked at again.
    Now {
        shape: Shape,
        key: Option<u64>,
    },
}

#[derive(Clone, Default)]
pub struct Lines {
    shapes: HashMap<Shape, Known>,
    /// The baseline's long lines of trouble, cut as the diagnosis sees them.
    cut_shapes: HashSet<Shape>,
    recent: Recent,
    baseline_shapes: u64,
    shared_shapes: u64,
    runs: Runs,
}

#[derive(Clone, Default)]
struct Recent {
    by_key: Cache<(Shape, State)>,
    versions: [Versions; 2],
}

impl Lines {
    #[inline]
    pub fn learn(&mut self, line: &Line) {
        let Some(text) = content(line) else { return };
        if let Found::Now { shape, key } = self.recent.look_up(text, line.number, Side::Baseline) {
            let known = self.shapes.entry(shape).or_insert(Known { state: State::Learnt, keys: 0 });
            self.recent.keep(key, shape, State::Learnt, known);
            self.baseline_shapes = self.shapes.len() as u64;
            if line.text.len() > SEEN_BYTES && speaks_of_trouble(line) && self.cut_shapes.len() < MOST_CUT_SHAPES {
                self.cut_shapes.insert(Shape::of(&line.text[..line.text.floor_char_boundary(SEEN_BYTES)]));
            }
        }
    }

    /// Call it once the whole baseline is learnt.
    #[inline]
    pub fn check(&mut self, line: &Line) {
        let Some(text) = content(line) else { return };
        let mut meet = |known: &mut Known| {
            if known.state == State::Learnt {
                known.state = State::Old;
                self.shared_shapes += 1;
            }
        };
        let is_new = match self.recent.look_up(text, line.number, Side::Log) {
            Found::Before((shape, state @ State::Learnt)) => {
                self.shapes.entry(*shape).and_modify(meet);
                *state = State::Old;
                false
            }
            Found::Before((_, state)) => *state == State::New,
            Found::Now { shape, key } => {
                let known = self.shapes.entry(shape).or_insert(Known { state: State::New, keys: 0 });
                meet(known);
                let is_new = known.state == State::New && !is_routine(line, text);
                self.recent.keep(key, shape, if is_new { State::New } else { State::Old }, known);
                is_new
            }
        };
        self.runs.line(line, is_new);
    }

    /// Whether the baseline printed a line like this one.
    pub fn is_in_baseline(&self, text: &str) -> bool {
        let shape = Shape::of(text);
        self.shapes.get(&shape).is_some_and(|known| known.state != State::New) || self.cut_shapes.contains(&shape)
    }

    pub fn is_in_both(&self, text: &str) -> bool {
        self.shapes.get(&Shape::of(text)).is_some_and(|known| known.state == State::Old)
    }

    pub fn overlap(&self) -> f64 {
        let log_shapes = self.shapes.len() as u64 - self.baseline_shapes + self.shared_shapes;
        self.shared_shapes as f64 / log_shapes.min(self.baseline_shapes).max(1) as f64
    }

    pub fn changed_versions(&self) -> Vec<VersionChange> {
        let [baseline, log] = &self.recent.versions;
        log.changes_since(baseline)
    }

    pub fn take_new_lines(&mut self) -> Vec<LineRange> {
        std::mem::take(&mut self.runs).finish()
    }
}

impl Recent {
    /// A line that was not seen before has its versions noted.
    #[inline]
    fn look_up(&mut self, text: &str, number: LineNo, side: Side) -> Found<'_> {
        let mut loose = quick::without_digits(text);
        if self.by_key.find(loose) {
            return Found::Before(self.by_key.found());
        }
        // Where digits matter the key is exact, and differs by side so that each notes its own versions.
        let key = quick::exact(text).wrapping_add(1 + side as u64);
        let mut is_found = self.by_key.find(key);
        if !is_found && let Some(looser) = quick::without_ids(text) {
            (loose, is_found) = (looser, self.by_key.find(looser));
        }
        if is_found {
            return Found::Before(self.by_key.found());
        }
        let (shape, do_digits_count) = Shape::with_digits(text);
        let key = match self.versions[side as usize].note(text, number) {
            Noted::Nothing if !do_digits_count => Some(loose),
            Noted::Nothing | Noted::Version => Some(key),
            Noted::InContext => None,
        };
        Found::Now { shape, key }
    }

    #[inline]
    fn keep(&mut self, key: Option<u64>, shape: Shape, state: State, known: &mut Known) {
        if let Some(key) = key.filter(|_| known.keys < MOST_KEYS_OF_A_SHAPE) {
            known.keys += 1;
            self.by_key.insert(key, (shape, state));
        }
    }
}

/// Few lines are asked, so a comparison's own passes spare the prefilter, and all their lines count as triggered.
pub fn speaks_of_trouble(line: &Line) -> bool {
    line.is_triggered && whyred_scan::first_trigger(line.text.as_bytes()).is_some()
}

/// `None` for a blank line. A very long line is known by its first part.
#[inline]
pub fn content<'a>(line: &Line<'a>) -> Option<&'a str> {
    Some(line.text.trim_ascii()).filter(|text| !text.is_empty() && !line.is_continuation())
}
