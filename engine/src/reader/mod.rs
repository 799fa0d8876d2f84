//! The reader's place in the shown log: cursor, selection, search and filter.
//!
//! The page turns each key and click into an [`Action`], sends the worker what [`Reader::next_request`] gives, and
//! hands the answer back. Nothing here knows a pixel, so any sequence of keys is a quick test.

mod filtering;
mod landing;
mod linking;
mod moving;
mod requests;
mod selecting;
mod sticking;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use whyred_parser::units::{LineNo, LineRange};

pub use requests::{Aim, Request, Sight};

use crate::queries::status::LogState;
use crate::view::{Change, Filter, FoldBase, Folds, Matches, Pattern, Row, RowKey, Sought, TaskKey, TextPoint, Window};
use landing::Landing;
use moving::Move;

/// The public fields are for reading. Only methods change them.
#[derive(Default)]
pub struct Reader {
    pub pattern: Pattern,
    pub filter: Filter,
    pub is_filter_open: bool,
    /// The rows that are drawn, with the folds they were made from.
    pub window: Arc<Window>,
    /// Of the current pattern: its count, or why it is refused.
    pub matches: Option<Result<Matches, String>>,
    /// Which of the matching lines the cursor was last sent to, from 1.
    pub match_position: Option<u64>,
    pub selected: Option<LineRange>,
    /// From where the mouse went down to where it is, in either order.
    pub selected_text: Option<(TextPoint, TextPoint)>,
    /// The row that keys act on.
    pub cursor: Option<RowKey>,
    /// The line last jumped to, until something is selected. A link opens there.
    pub jumped_to: Option<LineNo>,
    /// The lines on screen, folded ones included.
    pub visible: Option<LineRange>,
    /// What the timeline is zoomed to: milliseconds from its start, or lines if there is no clock. `None` is the whole.
    pub zoom: Option<(i64, i64)>,
    /// Whether the analysed log is drawn, at the cause or where the reader asked.
    pub has_landed: bool,
    /// Whether the reader has scrolled, clicked or jumped, so that the view may no longer move by itself.
    pub has_moved: bool,
    /// Counts the moves of the cursor that the reader asked for, also those to where it is.
    pub cursor_moves: u32,
    /// Counts the selections of lines, each of which ends a selection of text.
    pub line_selections: u32,
    /// To be said once.
    pub message: Option<String>,
    log: LogState,
    /// Counts the changes to the view.
    revision: u32,
    /// `None` until the log has been read through and its findings are here.
    landing: Option<Landing>,
    /// What the cursor's row showed or hid when it was last drawn.
    cursor_lines: Option<LineRange>,
    /// The lines of the row where the selection began, once it has been extended.
    anchor: Option<LineRange>,
    changes: Vec<Change>,
    destination: Option<Destination>,
    /// Moves that start where the one before ends, and so wait their turn.
    moves: VecDeque<Move>,
    progress: requests::Progress,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Search(Pattern),
    /// An edit in the filter's own controls.
    Filter(Filter),
    /// Opening the filter narrows the log to the search's matches, and closing it shows everything again.
    ToggleFilter,
    OnlyNew(bool),
    Within(Option<LineRange>),
    OnlyTask(Option<TaskKey>),
    Toggle(RowKey),
    /// Opens what hides a row, without going there.
    Reveal(RowKey),
    FoldAll(FoldBase),
    /// The next or previous match, problem or section.
    Seek {
        sought: Sought,
        is_backward: bool,
    },
    /// Moves the cursor by this many rows.
    Step {
        rows: i64,
        is_extending: bool,
    },
    /// Moves the cursor to the first or the last row.
    Edge {
        is_end: bool,
        is_extending: bool,
    },
    GoTo(RowKey, Spot),
    /// By its rank, from 0.
    GoToCause(usize),
    /// Shows a row, counted from 0, and leaves the cursor alone.
    ScrollTo(u64, Spot),
    /// The reader has scrolled by hand.
    Scrolled,
    /// That has brought the last row into sight.
    ScrolledToEnd,
    /// A click on a row's text.
    Point(RowKey),
    /// A click on a row's number.
    Pick {
        key: RowKey,
        is_extending: bool,
    },
    /// Selects lines, and shows the first.
    Select(LineRange),
    SelectAll,
    SelectText(Option<(TextPoint, TextPoint)>),
    ClearSelection,
    Zoom(Option<(i64, i64)>),
}

/// Where on the screen a row is put.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spot {
    Top,
    Bottom,
    /// Above the middle, unless it is on screen already.
    InSight,
    /// Low enough to show the diagnostic from this line on.
    AfterStartOf(LineNo),
    /// As little scrolling as shows it.
    Nearest,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Destination {
    pub place: Place,
    pub spot: Spot,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// Opens what hides the row, and waits for it if the log is still being read.
    Key(RowKey),
    /// Counted from 0 among the rows of the view.
    Row(u64),
    /// As `Row`, and the cursor goes there too.
    CursorRow { row: u64, is_extending: bool },
}

impl Action {
    pub fn go_to_line(line: LineNo) -> Self {
        Self::GoTo(RowKey::line(line), Spot::InSight)
    }

    pub fn next(sought: Sought) -> Self {
        Self::Seek { sought, is_backward: false }
    }
}

impl Reader {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Search(pattern) => self.search(pattern),
            Action::Filter(filter) => {
                self.is_filter_open = true;
                self.set_filter(filter);
            }
            Action::ToggleFilter => self.toggle_filter(),
            Action::OnlyNew(is_on) => self.show_only_new(is_on),
            Action::Within(lines) => self.set_filter(Filter { lines, ..self.filter.clone() }),
            Action::OnlyTask(task) => self.set_filter(Filter { task, ..self.filter.clone() }),
            Action::Toggle(key) => {
                self.point_at(key);
                self.change(Change::Toggle(key));
            }
            Action::Reveal(key) => self.change(Change::Reveal(key)),
            Action::FoldAll(base) => self.change(Change::Folds(Folds::all(base))),
            Action::Seek { sought, is_backward } => self.queue(Move::Seek { sought, is_backward }),
            Action::Step { rows, is_extending } => self.queue(Move::Step { rows, is_extending }),
            Action::Edge { is_end: true, is_extending: false } if self.is_running() => self.return_to_end(),
            Action::Edge { is_end, is_extending } => self.go_to_edge(is_end, is_extending),
            Action::GoTo(key, spot) => {
                self.moves.clear();
                self.jump(key, spot);
            }
            Action::GoToCause(rank) => self.go_to_cause(rank),
            Action::ScrollTo(row, spot) => self.go(Place::Row(row), spot),
            Action::Scrolled => self.has_moved = true,
            Action::ScrolledToEnd => self.stick(),
            Action::Point(key) => self.point_at(key),
            Action::Pick { key, is_extending } => self.pick(key, is_extending),
            Action::Select(lines) => self.select_and_show(lines),
            Action::SelectAll => self.select(Some(LineRange::new(LineNo::FIRST, LineNo(self.log.lines)))),
            Action::SelectText(text) => self.selected_text = text,
            Action::ClearSelection => self.select(None),
            Action::Zoom(zoom) => self.zoom = zoom,
        }
    }

    /// For another log. The search and the filter's terms carry over, since one looks for the same in each.
    pub fn turn_to(&mut self, log: LogState) {
        let filter = Filter { lines: None, task: None, only_new: false, ..self.filter.clone() };
        let (pattern, is_filter_open) = (self.pattern.clone(), self.is_filter_open);
        *self = Self { log, is_filter_open, revision: self.revision + 1, ..Self::default() };
        self.changes = vec![Change::Search(pattern.clone()), Change::Filter(filter.clone())];
        (self.pattern, self.filter) = (pattern, filter);
    }

    /// For a new opening. Only the search's switches stay.
    pub fn forget_search(&mut self) {
        self.pattern.text.clear();
        (self.filter, self.is_filter_open) = (Filter::default(), false);
    }

    /// The drawn row that has the cursor.
    pub fn cursor_row(&self) -> Option<&Row> {
        self.drawn(self.cursor?)
    }

    /// The line that "here" means: the cursor's, or else the first on screen.
    pub fn here(&self) -> Option<LineNo> {
        self.cursor.map(|cursor| cursor.line).or(self.visible.map(|lines| lines.first))
    }

    fn drawn(&self, key: RowKey) -> Option<&Row> {
        self.window.rows.iter().find(|row| row.key == key)
    }

    fn change(&mut self, change: Change) {
        if !matches!(change, Change::Toggle(_) | Change::Reveal(_)) {
            self.changes.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&change));
        }
        self.changes.push(change);
        self.revision += 1;
    }
}
