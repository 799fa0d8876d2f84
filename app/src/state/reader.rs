//! The reader's place in the shown log, and the orders that the log view carries out.

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::view::{
    Change, Extract, Filter, FoldBase, Folds, Matches, Pattern, Row, RowKey, Sought, TextPoint, Window,
};
use whyred_parser::units::{LineNo, LineRange};

use super::App;
use crate::host;
use crate::queries::reading::{Found, Seek};

const SEEK_RETRY_MS: u64 = 50;

#[derive(Clone, Copy)]
pub struct Reader {
    pub pattern: RwSignal<Pattern>,
    pub filter: RwSignal<Filter>,
    pub is_filter_open: RwSignal<bool>,
    /// The rows that are drawn, with the folds they were made from.
    pub window: RwSignal<Window>,
    /// Of the current pattern: its count, or why it is refused.
    pub matches: RwSignal<Option<Result<Matches, String>>>,
    /// Which of the matching lines the cursor was last sent to, from 1.
    pub match_position: RwSignal<Option<u64>>,
    /// The lines that a link names.
    pub selected: RwSignal<Option<LineRange>>,
    /// From where the mouse went down to where it is, in either order.
    pub selected_text: RwSignal<Option<(TextPoint, TextPoint)>>,
    /// The row that keys act on.
    pub cursor: RwSignal<Option<RowKey>>,
    /// The lines on screen, folded ones included.
    pub visible: RwSignal<Option<LineRange>>,
    /// Whether the analysed log is drawn, at the cause or where the reader asked.
    pub has_landed: RwSignal<bool>,
    /// Whether the reader has scrolled or jumped, so that the view may no longer move by itself.
    pub has_moved: StoredValue<bool>,
    pub orders: RwSignal<Orders>,
    /// False while rows are being fetched.
    pub is_drawn: StoredValue<bool>,
}

#[derive(Default)]
pub struct Orders {
    pub changes: Vec<Change>,
    pub destination: Option<Destination>,
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.destination.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Destination {
    /// Opens what hides the row, and waits for it if the log is still being read.
    Reveal(RowKey, Spot),
    /// Counted from 0 among the rows of the view.
    Row(u64, Spot),
    /// As `Row`, and the cursor goes there too.
    CursorRow(u64, Spot),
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

impl Reader {
    pub(super) fn new() -> Self {
        Self {
            pattern: RwSignal::default(),
            filter: RwSignal::default(),
            is_filter_open: RwSignal::default(),
            window: RwSignal::default(),
            matches: RwSignal::default(),
            match_position: RwSignal::default(),
            selected: RwSignal::default(),
            selected_text: RwSignal::default(),
            cursor: RwSignal::default(),
            visible: RwSignal::default(),
            has_landed: RwSignal::default(),
            has_moved: StoredValue::default(),
            orders: RwSignal::default(),
            is_drawn: StoredValue::default(),
        }
    }

    /// For another log. The search and the filter's terms carry over, since one looks for the same in each.
    pub(super) fn reset(self) {
        self.window.set(Window::default());
        self.selected.set(None);
        self.selected_text.set(None);
        self.cursor.set(None);
        self.visible.set(None);
        self.has_landed.set(false);
        self.has_moved.set_value(false);
        self.orders.set(Orders::default());
        self.pattern.notify();
        self.filter.update(|filter| (filter.lines, filter.only_new) = (None, false));
    }

    pub(super) fn forget_search(self) {
        self.pattern.write().text.clear();
        self.filter.set(Filter::default());
        self.is_filter_open.set(false);
    }

    pub fn change(self, change: Change) {
        let mut orders = self.orders.write();
        if !matches!(change, Change::Toggle(_) | Change::Reveal(_)) {
            orders.changes.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&change));
        }
        orders.changes.push(change);
    }

    pub fn go(self, destination: Destination) {
        self.has_moved.set_value(true);
        self.orders.write().destination = Some(destination);
    }

    /// Puts the cursor on a row, and shows it.
    pub fn go_to(self, key: RowKey, spot: Spot) {
        self.cursor.set(Some(key));
        self.go(Destination::Reveal(key, spot));
    }

    pub fn go_to_line(self, line: LineNo) {
        self.go_to(RowKey::line(line), Spot::InSight);
    }

    /// Selects lines, and shows the first.
    pub fn select(self, lines: LineRange) {
        self.selected.set(Some(lines));
        self.go_to_line(lines.first);
    }

    /// A click on a line number. With shift, the selection runs from the cursor.
    pub fn pick(self, key: RowKey, lines: LineRange, is_extending: bool) {
        let from = self.cursor.get_untracked().filter(|_| is_extending).map(|cursor| cursor.line);
        let lines = from
            .map_or(LineRange::single(lines.first), |from| LineRange::new(from.min(lines.first), from.max(lines.last)));
        if from.is_none() {
            self.cursor.set(Some(key));
        }
        self.selected.set(Some(lines));
        self.clear_text_selection();
    }

    pub fn clear_text_selection(self) {
        self.selected_text.set(None);
        window().get_selection().ok().flatten().map(|selection| selection.remove_all_ranges());
    }

    pub fn toggle(self, key: RowKey) {
        self.has_moved.set_value(true);
        self.cursor.set(Some(key));
        self.change(Change::Toggle(key));
    }

    pub fn fold_all(self, base: FoldBase) {
        self.change(Change::Folds(Folds::all(base)));
    }

    /// The drawn row that has the cursor.
    pub fn cursor_row(self) -> Option<Row> {
        let cursor = self.cursor.get_untracked()?;
        self.window.read_untracked().rows.iter().find(|row| row.key == cursor).cloned()
    }

    /// What a copy takes: the selected text, or else the selected lines.
    pub fn to_copy(self) -> Option<Extract> {
        match self.selected_text.get() {
            Some((anchor, focus)) => {
                Some(Extract { from: anchor.min(focus), to: anchor.max(focus), obeys_filter: true })
            }
            None => self.selected.get().map(|lines| Extract::lines(lines, true)),
        }
    }

    /// Where "next" starts: the cursor while it is on screen or on its way there, or else the edge of the screen.
    fn start(self, is_backward: bool) -> RowKey {
        let visible = self.visible.get_untracked().unwrap_or(LineRange::single(LineNo::FIRST));
        let is_travelling = self.orders.read_untracked().destination.is_some();
        let edge = if is_backward { RowKey::header(visible.last + 1, 0) } else { RowKey::line(visible.first - 1) };
        self.cursor.get_untracked().filter(|cursor| is_travelling || visible.contains(cursor.line)).unwrap_or(edge)
    }
}

impl App {
    /// Goes to the next or previous match, problem or section.
    pub fn seek(self, sought: Sought, is_backward: bool) {
        let (reader, Some(log)) = (self.reader, untrack(|| self.log())) else { return };
        let (pattern, from) = (reader.pattern.get_untracked(), reader.start(is_backward));
        spawn_local(async move {
            while *reader.pattern.read_untracked() == pattern {
                match self.ask(Seek { log, pattern: pattern.clone(), sought, from, is_backward }).await {
                    Some(Found::Row(key, position)) => {
                        reader.match_position.set((sought == Sought::Match).then_some(position));
                        return reader.go_to(key, Spot::InSight);
                    }
                    Some(Found::NotYet) => host::sleep(SEEK_RETRY_MS).await,
                    Some(Found::Nothing) => return self.say(nothing(sought)),
                    None => return,
                }
            }
        });
    }

    /// Goes to the cause of this rank, from 0.
    pub fn go_to_cause(self, rank: usize) {
        let cause =
            untrack(|| self.with_summary(|summary| summary.causes.get(rank).map(|placed| placed.cause.clone())));
        if let Some(cause) = cause.flatten() {
            self.reader.go_to(RowKey::line(cause.line), Spot::AfterStartOf(cause.block.first));
        }
    }
}

fn nothing(sought: Sought) -> &'static str {
    match sought {
        Sought::Match => "No line matches",
        Sought::Problem | Sought::Occurrence(_) => "No errors or warnings were found",
        Sought::Section => "This log has no sections",
        Sought::NewLine => "No line is marked as new",
    }
}
