//! The open logs, and which of them is shown.

use leptos::prelude::*;
use whyred_engine::queries::compare::Compared;
use whyred_engine::queries::files::{Files, ReadFiles};
use whyred_engine::queries::overview::{Overview, ReadOverview, Summary};
use whyred_engine::queries::status::{LogState, Status};
use whyred_engine::workspace::LogId;

use super::field::Field;
use super::messages::Messages;
use super::request::Request;
use crate::browser::{self, session::Session};

#[derive(Clone, Copy)]
pub struct Logs {
    /// What is open. It changes only once a new opening has a line to show.
    pub request: Field<Option<Request>>,
    pub status: Field<Status>,
    pub shown: Field<Option<Shown>>,
    pub is_open: Memo<bool>,
    /// The shown log's.
    pub state: Memo<LogState>,
    pub overview: Field<Option<Overview>>,
    pub files: Field<Files>,
    pub(super) messages: Messages,
    pub(super) session: StoredValue<Option<Session>, LocalStorage>,
    /// Whether the reader picked the shown log, so that a failed one may no longer take its place.
    pub(super) has_chosen: StoredValue<bool>,
    /// Changes when there are new findings to fetch.
    findings_stamp: Memo<Option<(Shown, LogState)>>,
}

/// Which log of which opening is on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shown {
    pub opening: u32,
    pub log: LogId,
}

impl Logs {
    pub(super) fn new(messages: Messages) -> Self {
        let (status, shown) = (Field::<Status>::default(), Field::<Option<Shown>>::default());
        let state = Memo::new(move |_| shown.get().and_then(|shown| status.read().log(shown.log)).unwrap_or_default());
        let is_pressed = RwSignal::new(false);
        for (name, is_down) in
            [("pointerdown", true), ("pointerup", false), ("pointercancel", false), ("contextmenu", false)]
        {
            browser::listen(&window(), name, move |_: &web_sys::Event| is_pressed.set(is_down));
        }
        let findings_stamp = Memo::new(move |earlier: Option<&Option<(Shown, LogState)>>| {
            let state: LogState = state.get();
            // A button that is drawn anew while it is pressed gets no click.
            if state.is_followed && is_pressed.get() {
                return earlier.copied().flatten().filter(|(earlier, _)| shown.get() == Some(*earlier));
            }
            // New text alone changes no finding.
            Some((shown.get()?, LogState { lines: 0, bytes: 0, ..state })).filter(|_| state.is_analysed)
        });
        let logs = Self {
            request: Field::default(),
            status,
            shown,
            is_open: Memo::new(move |_| shown.read().is_some()),
            state,
            overview: Field::default(),
            files: Field::default(),
            messages,
            session: StoredValue::new_local(None),
            has_chosen: StoredValue::new(false),
            findings_stamp,
        };
        logs.watch_into(logs.overview, move || {
            findings_stamp.with(|_| ());
            logs.log().map(ReadOverview)
        });
        logs.keep_files();
        logs
    }

    /// The shown log.
    pub fn log(self) -> Option<LogId> {
        self.shown.get().map(|shown| shown.log)
    }

    /// The shown log, once it has been read through. What calls this runs again when the findings change.
    pub fn analysed_log(self) -> Option<LogId> {
        self.findings_stamp.get().map(|(shown, _)| shown.log)
    }

    /// The shown log, or the one whose original text is shown.
    pub fn listed_log(self) -> Option<LogId> {
        self.with_overview(|overview| overview.repaired).flatten().or(self.log())
    }

    pub fn with_overview<T>(self, read: impl FnOnce(&Overview) -> T) -> Option<T> {
        self.overview.read().as_ref().map(read)
    }

    pub fn with_summary<T>(self, read: impl FnOnce(&Summary) -> T) -> Option<T> {
        self.overview.read().as_ref()?.summary.as_ref().map(read)
    }

    /// The shown log's comparison.
    pub fn compared(self) -> Option<Compared> {
        self.overview.read().as_ref()?.compared.clone()
    }

    /// What to call the run that the shown log is compared with.
    pub fn baseline_name(self) -> &'static str {
        self.compared().map_or("passing run", |compared| compared.baseline_name())
    }

    /// Unlike a watched answer, the list stays when another log is shown, and so do its scroll and focus.
    fn keep_files(self) {
        let stamp = Memo::new(move |_| self.status.read().files_stamp());
        let found = self.watch(move || {
            stamp.with(|_| ());
            self.log().map(|_| ReadFiles)
        });
        Effect::new(move || found.get().into_iter().for_each(|files| self.files.set_if_new(files)));
    }
}
