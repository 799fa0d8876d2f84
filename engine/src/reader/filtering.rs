//! The search and the filter.

use super::Reader;
use super::moving::Move;
use crate::view::{Change, Filter, Pattern, Sought};

const CONTEXT_OF_NEW_LINES: u8 = 3;

impl Reader {
    /// A filter that is on always has its controls in sight. A comparison has a switch of its own for new lines.
    pub fn shows_filter(&self) -> bool {
        let has_switch = self.filter.only_new && self.landing.as_ref().is_some_and(|landing| landing.has_new_lines);
        let switched = Filter { only_new: true, context: self.filter.context, ..Filter::default() };
        self.is_filter_open || !(self.filter == Filter::default() || has_switch && self.filter == switched)
    }

    pub(super) fn search(&mut self, pattern: Pattern) {
        if pattern != self.pattern {
            let was_narrowed = self.is_narrowed();
            self.moves.retain(|waiting| !matches!(waiting, Move::Seek { sought: Sought::Match, .. }));
            (self.pattern, self.matches, self.match_position) = (pattern.clone(), None, None);
            self.change(Change::Search(pattern));
            self.keep_place_if_widened(was_narrowed);
        }
    }

    pub(super) fn set_filter(&mut self, filter: Filter) {
        if filter != self.filter {
            let was_narrowed = self.is_narrowed();
            self.filter = filter.clone();
            self.change(Change::Filter(filter));
            self.keep_place_if_widened(was_narrowed);
        }
    }

    pub(super) fn toggle_filter(&mut self) {
        self.is_filter_open = !self.shows_filter();
        let opened = Filter { only_matches: true, ..self.filter.clone() };
        self.set_filter(if self.is_filter_open { opened } else { Filter::default() });
    }

    pub(super) fn show_only_new(&mut self, only_new: bool) {
        let context = match only_new {
            // In an open filter bar, the context is the reader's own.
            _ if self.is_filter_open || only_new == self.filter.only_new => self.filter.context,
            true => CONTEXT_OF_NEW_LINES,
            false => 0,
        };
        self.set_filter(Filter { only_new, context, ..self.filter.clone() });
    }

    pub fn is_narrowed(&self) -> bool {
        self.filter.narrows(&self.pattern)
    }

    /// A filtered view has no sections, so the line being read may be inside one that is closed.
    fn keep_place_if_widened(&mut self, was_narrowed: bool) {
        if was_narrowed && !self.is_narrowed() {
            self.land_or_stay();
        }
    }
}
