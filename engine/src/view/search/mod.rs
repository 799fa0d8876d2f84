//! Searches the text as it is shown, in slices, folded or not.

mod finder;
mod lending;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use whyred_parser::text::{Cursor, Pause, Text};
use whyred_parser::units::LineNo;

use super::line_set::LineSet;
pub use finder::{Finder, Hits, Pattern};
pub use lending::{SearchCopy, SearchLoan};

/// How many lines have matched so far.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    pub lines: u64,
    pub is_complete: bool,
    /// No line matched as it is shown, so these are the lines that match with their marker, such as `##[error]`.
    pub is_in_markers: bool,
}

pub struct Search {
    pub finder: Finder,
    /// `None` once it has reached the end.
    cursor: Option<Cursor>,
    /// What lies behind the cursor and is not in `found` yet, since the first of it is still lent.
    waiting: VecDeque<Stretch>,
    /// The first line that `found` does not speak for.
    undecided: LineNo,
    pub found: LineSet,
    /// They take the place of `found` if that stays empty. `None` once that is settled, and for a filter's terms.
    with_markers: Option<LineSet>,
    is_in_markers: bool,
    /// Why the search ended early.
    pub fault: Option<String>,
    /// Whether the log is followed, so that to have caught up with it is to be complete.
    pub is_live: bool,
    has_caught_up: bool,
}

struct Stretch {
    hits: Arc<OnceLock<Hits>>,
    next_line: LineNo,
}

impl Search {
    pub fn for_pattern(pattern: &Pattern, text: &Text) -> Result<Option<Self>, String> {
        Ok(Finder::of_pattern(pattern)?.map(|finder| Self::new(finder, text)))
    }

    pub fn for_terms(include: &[String], exclude: &[String], text: &Text) -> Result<Option<Self>, String> {
        Ok(Finder::of_terms(include, exclude)?.map(|finder| Self::new(finder, text)))
    }

    fn new(finder: Finder, text: &Text) -> Self {
        Self {
            with_markers: finder.pattern.is_some().then(LineSet::default),
            finder,
            cursor: Some(text.cursor_at(LineNo::FIRST).without_triggers().patient()),
            waiting: VecDeque::new(),
            undecided: LineNo::FIRST,
            found: LineSet::default(),
            is_in_markers: false,
            fault: None,
            is_live: false,
            has_caught_up: false,
        }
    }

    /// Returns whether it got any further.
    pub fn step(&mut self, budget: u64) -> bool {
        self.read(budget) | self.take_in()
    }

    fn read(&mut self, budget: u64) -> bool {
        let Some(cursor) = &mut self.cursor else { return false };
        let (start, mut hits) = (cursor.place().offset, Hits::default());
        let pause = self.finder.read(cursor, budget, &mut hits);
        let end = *cursor.place();
        if end.offset > start {
            self.waiting.push_back(Stretch { hits: Arc::new(hits.into()), next_line: end.line });
        }
        match pause {
            Ok(Pause::Finished) => self.cursor = None,
            Ok(Pause::Starved) if self.is_live && !self.has_caught_up => self.has_caught_up = true,
            Ok(_) => return end.offset > start,
            Err(error) => (self.cursor, self.fault) = (None, Some(error.to_string())),
        }
        true
    }

    /// Takes the stretches that are back, in their order.
    fn take_in(&mut self) -> bool {
        let before = self.waiting.len();
        while let Some(stretch) = self.waiting.front()
            && let Some(hits) = stretch.hits.get()
        {
            hits.lines.iter().for_each(|&line| self.found.push(line));
            self.with_markers.take_if(|_| !hits.lines.is_empty());
            if let Some(lines) = &mut self.with_markers {
                hits.with_markers.iter().for_each(|&line| lines.push(line));
            }
            self.undecided = stretch.next_line;
            self.waiting.pop_front();
        }
        if self.has_ended()
            && let Some(lines) = self.with_markers.take().filter(|lines| lines.count() > 0 && self.fault.is_none())
        {
            (self.found, self.is_in_markers) = (lines, true);
        }
        self.waiting.len() < before
    }

    fn has_ended(&self) -> bool {
        self.cursor.is_none() && self.waiting.is_empty()
    }

    /// Whether `found` will stay as it is, up to and with this line.
    pub fn has_passed(&self, line: LineNo) -> bool {
        let may_be_replaced = self.with_markers.is_some() && !self.is_live;
        // The last line of a followed log may stay unfinished for as long as its build is silent.
        let line = line - u64::from(self.is_live);
        self.has_ended() || self.undecided > line && !may_be_replaced
    }

    pub fn matches(&self) -> Matches {
        Matches {
            lines: self.found.count(),
            is_complete: self.has_ended() || self.has_caught_up,
            is_in_markers: self.is_in_markers,
        }
    }
}
