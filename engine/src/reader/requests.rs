//! What to ask the worker next, and taking its answer. One request is under way at a time.

use std::ops::Range;
use std::sync::Arc;

use whyred_parser::units::LineRange;
use whyred_parser::words;

use super::moving::Move;
use super::{Destination, Place, Reader};
use crate::queries::reading::{ReadWindow, Seek, WindowRead};
use crate::view::{Change, Row, RowKey, Target, Window};
use crate::viewport::{Need, Screen};
use crate::workspace::LogId;

/// What the page sees of the drawn rows.
pub struct Sight {
    pub screen: Screen,
    /// Indices into the window's rows.
    pub on_screen: Range<usize>,
    pub need: Option<Need>,
}

pub enum Request {
    /// Its answer goes to [`Reader::take_rows`].
    Rows(ReadWindow, Aim),
    /// Its answer goes to [`Reader::take_found`].
    Seek(Seek),
}

/// How to place the rows that come.
#[derive(Debug, Clone, Copy)]
pub enum Aim {
    Jump(Destination),
    /// The scrollbar was dragged into a gap.
    Scrolled(Need),
    /// The row with this index stays still if it is pinned, and else the first row on screen that is still there.
    Hold {
        index: usize,
        is_pinned: bool,
        is_change: bool,
    },
}

#[derive(Default)]
pub(super) struct Progress {
    /// Whether the worker has read or found more since the rows were fetched.
    pub is_stale: bool,
    /// Whether the next seek can be answered only once the search has read on.
    pub awaits_search: bool,
    pub heading_for: Option<Destination>,
    /// The reader's `revision` and `cursor_moves` when the seek under way was sent.
    pub seeking: Option<(u32, u32)>,
    /// Whether the log was seen while its build ran.
    pub has_run: bool,
    /// Whether the rows under way were asked for only to stay at the end.
    is_sticking: bool,
    /// After a fault, asking again at every scroll would only repeat it.
    has_failed: bool,
    had_landing: bool,
    has_sent_search: bool,
}

impl Reader {
    /// Whether the worker has been sent every change, and nothing waits to be asked.
    pub fn is_settled(&self) -> bool {
        self.changes.is_empty() && self.destination.is_none() && self.moves.is_empty()
    }

    pub fn next_request(&mut self, log: LogId, sight: Sight) -> Option<Request> {
        // The rows are folded now, and where to land in them is not known yet.
        if self.log.is_analysed && self.landing.is_none() {
            return None;
        }
        self.take_steps();
        // Quick presses pass their matches without drawing each, so that a held key never builds up a backlog.
        if let (Some(Place::Key(from)), true) = (self.destination.map(|to| to.place), self.changes.is_empty())
            && let Some(seek) = self.next_seek(log, Some(from))
        {
            return Some(seek);
        }
        let state = self.log;
        let destination = self.destination.take_if(|destination| match destination.place {
            Place::Key(key) => state.is_analysed || key.line.0 <= state.lines,
            _ => true,
        });
        let end = self.end_to_show().filter(|_| destination.is_none());
        self.progress.is_sticking = end.is_some();
        let destination = destination.or(end);
        let (mut changes, is_stale) = (std::mem::take(&mut self.changes), std::mem::take(&mut self.progress.is_stale));
        self.progress.awaits_search &= !is_stale && changes.is_empty();
        let (target, aim) = match (destination, sight.need.filter(|_| !self.progress.has_failed)) {
            (Some(destination), _) => match destination.place {
                Place::Key(key) => {
                    changes.push(Change::Reveal(key));
                    self.revision += 1;
                    (Target::Key(key), Aim::Jump(destination))
                }
                Place::Row(row) | Place::CursorRow { row, .. } => (Target::Row(row), Aim::Jump(destination)),
            },
            (None, Some(need @ (Need::TopAt(row) | Need::BottomAt(row)))) => (Target::Row(row), Aim::Scrolled(need)),
            (None, None) if changes.is_empty() && !is_stale => return self.next_seek(log, None),
            (None, _) => self.hold(sight.on_screen, &changes),
        };
        self.progress.heading_for = destination;
        self.progress.had_landing = self.landing.is_some();
        self.progress.has_sent_search = changes.iter().any(|change| matches!(change, Change::Search(_)));
        let reach = sight.screen.reach(!matches!(aim, Aim::Hold { .. }) || self.window.rows.is_empty());
        Some(Request::Rows(ReadWindow { log, changes, target, reach }, aim))
    }

    fn next_seek(&mut self, log: LogId, from: Option<RowKey>) -> Option<Request> {
        let next = self.moves.front().filter(|_| !self.progress.awaits_search);
        let &Move::Seek { sought, is_backward } = next? else { return None };
        self.progress.seeking = Some((self.revision, self.cursor_moves));
        Some(Request::Seek(Seek { log, sought, from: from.unwrap_or(self.seek_start(is_backward)), is_backward }))
    }

    /// A change keeps still the row that it reveals, or else the cursor's, when that is on screen.
    fn hold(&self, on_screen: Range<usize>, changes: &[Change]) -> (Target, Aim) {
        let is_change = !changes.is_empty();
        let key_at = |index: usize| self.window.rows.get(index).map(|row| row.key);
        let kept = if let Some(&Change::Reveal(key)) = changes.last() { Some(key) } else { self.cursor };
        let pinned = on_screen.clone().find(|&index| is_change && key_at(index) == kept);
        let is_at_top = self.window.first_row == 0 && on_screen.start == 0;
        let middle = on_screen.start.midpoint(on_screen.end);
        let index = pinned.unwrap_or(if is_change || is_at_top { on_screen.start } else { middle });
        (Target::Key(key_at(index).unwrap_or_default()), Aim::Hold { index, is_pinned: pinned.is_some(), is_change })
    }

    /// The request could not be answered.
    pub fn take_fault(&mut self) {
        self.moves.clear();
        (self.progress.has_failed, self.progress.heading_for, self.progress.seeking) = (true, None, None);
    }

    /// Returns whether the rows are to be drawn.
    pub fn take_rows(&mut self, WindowRead { window, refusal, is_analysed }: WindowRead) -> bool {
        let destination = self.progress.heading_for.take();
        self.progress.has_failed = false;
        self.count_matches(&window, refusal);
        if is_analysed && !self.progress.had_landing {
            self.log.is_analysed = true;
            self.progress.is_stale = true;
            self.destination = self.destination.or(destination);
            return false;
        }
        // The reader has scrolled away meanwhile.
        if self.progress.is_sticking && self.has_moved {
            self.progress.is_stale = true;
            return false;
        }
        self.window = Arc::new(window);
        let reached = self.window.rows.get(self.window.target).map(|row| row.key);
        match (destination.map(|destination| destination.place), reached) {
            (Some(Place::Key(key)), Some(reached)) if self.cursor == Some(key) => self.arrive(key, reached),
            (Some(Place::CursorRow { is_extending, .. }), Some(reached)) if self.destination.is_none() => {
                self.put_cursor(reached, is_extending);
            }
            _ => {}
        }
        // While a filter reads on, its last fold stands for lines that it has yet to judge.
        let is_lasting = |row: &&Row| !(self.window.is_busy && row.key.is_fold());
        self.cursor_lines = self.cursor_row().filter(is_lasting).map(Row::lines).or(self.cursor_lines);
        true
    }

    /// Call this when the rows have been drawn and placed.
    pub fn note_drawn(&mut self) {
        self.has_landed |= self.progress.had_landing;
    }

    /// Call this whenever other rows may be on screen.
    pub fn see(&mut self, on_screen: Range<usize>) {
        let rows = self.window.rows.get(on_screen).unwrap_or_default();
        if let Some((first, last)) = rows.first().zip(rows.last()) {
            self.visible = Some(LineRange::new(first.key.line, last.lines().last));
        }
    }

    fn arrive(&mut self, wanted: RowKey, reached: RowKey) {
        self.cursor = Some(reached);
        if wanted.line.0 > self.log.lines {
            let (line, lines) = (words::number(wanted.line.0), words::count(self.log.lines, "line"));
            self.message = Some(format!("There is no line {line}: the log has {lines}"));
        }
    }

    fn count_matches(&mut self, window: &Window, refusal: Option<String>) {
        let is_outdated = self.changes.iter().any(|change| matches!(change, Change::Search(_)));
        let is_still_refused = !self.progress.has_sent_search && matches!(self.matches, Some(Err(_)));
        if !is_outdated && !is_still_refused {
            self.matches = refusal.map(Err).or(window.matches.clone().map(Ok));
        }
    }
}
