//! The engine's [`Reader`] as signals. The logic is there, where it is tested.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::files::OpenOriginal;
use whyred_engine::queries::reading::{CountKept, Enclosing};
use whyred_engine::reader::{Action, Reader, Spot};
use whyred_engine::view::{Filter, Matches, Pattern, RowKey, TextPoint, Window};
use whyred_engine::workspace::LogId;
use whyred_parser::units::{LineNo, LineRange};

use super::asking::Answer;
use super::logs::{Logs, Shown};

/// Each memo follows the [`Reader`]'s field of the same name.
#[derive(Clone, Copy)]
pub struct Reading {
    pub logs: Logs,
    pub pattern: Memo<Pattern>,
    pub filter: Memo<Filter>,
    pub shows_filter: Memo<bool>,
    pub window: Memo<Arc<Window>>,
    pub matches: Memo<Option<Result<Matches, String>>>,
    pub match_position: Memo<Option<u64>>,
    pub selected: Memo<Option<LineRange>>,
    pub selected_text: Memo<Option<(TextPoint, TextPoint)>>,
    pub cursor: Memo<Option<RowKey>>,
    pub visible: Memo<Option<LineRange>>,
    pub has_landed: Memo<bool>,
    pub cursor_moves: Memo<u32>,
    pub line_selections: Memo<u32>,
    pub(super) reader: RwSignal<Reader>,
    /// Whether rows are being fetched.
    pub(super) is_feeding: StoredValue<bool>,
}

impl Reading {
    pub(super) fn new(logs: Logs) -> Self {
        fn part<T: PartialEq + Send + Sync + 'static>(reader: RwSignal<Reader>, read: fn(&Reader) -> T) -> Memo<T> {
            Memo::new(move |_| reader.with(read))
        }
        let reader = RwSignal::<Reader>::default();
        let reading = Self {
            logs,
            pattern: part(reader, |it| it.pattern.clone()),
            filter: part(reader, |it| it.filter.clone()),
            shows_filter: part(reader, Reader::shows_filter),
            window: Memo::new_with_compare(
                move |_| reader.read().window.clone(),
                |old, new| old.map(Arc::as_ptr) != new.map(Arc::as_ptr),
            ),
            matches: part(reader, |it| it.matches.clone()),
            match_position: part(reader, |it| it.match_position),
            selected: part(reader, |it| it.selected),
            selected_text: part(reader, |it| it.selected_text),
            cursor: part(reader, |it| it.cursor),
            visible: part(reader, |it| it.visible),
            has_landed: part(reader, |it| it.has_landed),
            cursor_moves: part(reader, |it| it.cursor_moves),
            line_selections: part(reader, |it| it.line_selections),
            reader,
            is_feeding: StoredValue::new(false),
        };
        let news = Memo::new(move |_| (logs.state.get(), logs.shown.get(), logs.status.read().search_steps));
        Effect::new(move || {
            let (state, ..) = news.get();
            reading.update(|reader| reader.take_state(state));
        });
        Effect::new(move || logs.overview.with(|overview| reading.update(|it| it.take_overview(overview.as_ref()))));
        reading
    }

    pub fn act(self, action: Action) {
        self.update(|reader| reader.act(action));
    }

    pub fn go_to(self, key: RowKey, spot: Spot) {
        self.act(Action::GoTo(key, spot));
    }

    pub fn go_to_line(self, line: LineNo) {
        self.act(Action::go_to_line(line));
    }

    /// A look at the reader as it is now, which nothing follows.
    pub fn peek<T>(self, read: impl FnOnce(&Reader) -> T) -> T {
        self.reader.with_untracked(read)
    }

    pub(super) fn update<T>(self, change: impl FnOnce(&mut Reader) -> T) -> T {
        let mut reader = self.reader.write();
        let (result, message) = (change(&mut reader), reader.message.take());
        drop(reader);
        message.into_iter().for_each(|message| self.logs.messages.say(message));
        result
    }

    /// Shows another log of this opening.
    pub fn choose(self, log: LogId) {
        self.logs.has_chosen.set_value(true);
        if let Some(shown) = self.logs.shown.get_untracked() {
            self.show(Shown { log, ..shown });
        }
    }

    pub(super) fn show(self, shown: Shown) {
        if self.logs.shown.get_untracked() != Some(shown) {
            self.logs.overview.set(None);
            self.logs.shown.set(Some(shown));
            let state = self.logs.state.get_untracked();
            self.update(|reader| reader.turn_to(state));
        }
    }

    /// Goes from a repaired log to its original text, or back.
    pub fn toggle_original(self) {
        let (Some(shown), Some(listed)) = untrack(|| (self.logs.log(), self.logs.listed_log())) else { return };
        if shown != listed {
            return self.choose(listed);
        }
        spawn_local(async move {
            if let Some(original) = self.logs.ask(OpenOriginal(shown)).await {
                self.choose(original);
            }
        });
    }

    /// Folds the cursor's own row, or else the innermost section around it.
    pub fn fold_here(self) {
        let row = self.peek(|reader| reader.cursor_row().cloned());
        if let Some(row) = row.as_ref().filter(|row| row.is_fold_open().is_some()) {
            return self.act(Action::Toggle(row.key));
        }
        let line = row.map(|row| row.key.line).or(self.visible.get_untracked().map(|lines| lines.first));
        let (Some(log), Some(line)) = (untrack(|| self.logs.analysed_log()), line) else { return };
        spawn_local(async move {
            let sections = self.logs.ask(Enclosing { log, line }).await.unwrap_or_default();
            if let Some(section) = sections.iter().rfind(|section| section.lines.len() > 1) {
                self.act(Action::Toggle(section.key));
                self.go_to(section.key, Spot::InSight);
            }
        });
    }

    /// How many of the selected lines a copy would hold.
    pub fn selected_count(self) -> Answer<CountKept> {
        self.logs.watch(move || {
            let lines = self.selected.get()?;
            self.window.with(|_| ());
            Some(CountKept { log: self.logs.log()?, lines })
        })
    }
}
