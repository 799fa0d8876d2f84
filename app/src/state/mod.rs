//! What the page knows and what the reader can ask for. Components read these signals and call these methods.

mod asking;
mod comparing;
mod listing;
mod opening;
mod reader;
mod sharing;

use std::time::Duration;

use leptos::prelude::*;
use whyred_engine::workspace::{LogId, Progress};

pub use comparing::COMPARE_DIALOG;
pub use opening::{Input, Opened, Request};
pub use reader::{Destination, Reader, Spot};
pub use sharing::{Front, Sharing};

use crate::host::session::Session;
use crate::model::preferences::Preferences;
use crate::queries::files::Files;
use crate::queries::open::RuleFile;
use crate::queries::overview::{Overview, ReadOverview, Summary};
use crate::queries::status::{LogState, Status};

/// A set of handles, so it is `Copy`.
#[derive(Clone, Copy)]
pub struct App {
    /// What is open. It changes only once a new opening has a line to show.
    pub opened: RwSignal<Option<Opened>, LocalStorage>,
    pub status: RwSignal<Status>,
    pub shown: RwSignal<Option<Shown>>,
    /// The shown log's.
    pub log_state: Memo<LogState>,
    pub overview: RwSignal<Option<Overview>>,
    pub files: RwSignal<Files>,
    pub reader: Reader,
    pub sharing: Sharing,
    /// Counts the calls of [`Self::open`].
    pub openings: StoredValue<u32>,
    /// What the timeline is zoomed to: milliseconds from its start, or lines if there is no clock. `None` is the whole.
    pub time_range: RwSignal<Option<(i64, i64)>>,
    /// Whether an opening has yet to show a line, and how far it is.
    pub is_opening: RwSignal<bool>,
    pub opening_progress: RwSignal<Progress>,
    pub rules: RwSignal<Option<RuleFile>>,
    pub preferences: RwSignal<Preferences>,
    pub error: RwSignal<Option<String>>,
    pub toast: RwSignal<String>,
    pub is_dragged_over: RwSignal<bool>,
    /// Whether the side panel covers the log, on a phone.
    pub is_drawer_open: RwSignal<bool>,
    /// The id of the open dialog or menu.
    pub dialog: RwSignal<Option<&'static str>>,
    /// The id of the side panel's tab. Empty until the reader chooses one.
    pub tab: RwSignal<&'static str>,
    incoming: StoredValue<Option<(Session, Request)>, LocalStorage>,
    /// Whether the reader picked the shown log, so that a failed one may no longer take its place.
    has_chosen: StoredValue<bool>,
    /// The log to show again when inputs are read anew.
    resumed: StoredValue<Option<LogId>>,
    asked_baseline: RwSignal<Option<comparing::AskedBaseline>, LocalStorage>,
    /// Changes when there are new findings to fetch.
    findings_stamp: Memo<Option<(Shown, Option<LogId>)>>,
}

/// Which log of which opening is on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shown {
    pub opening: u32,
    pub log: LogId,
}

impl App {
    pub fn new(preferences: Preferences) -> Self {
        let (status, shown) = (RwSignal::new(Status::default()), RwSignal::new(None::<Shown>));
        let log_state =
            Memo::new(move |_| shown.get().and_then(|shown| status.read().log(shown.log)).unwrap_or_default());
        let findings_stamp = Memo::new(move |_| {
            let state: LogState = log_state.get();
            Some((shown.get()?, state.baseline)).filter(|_| state.is_analysed)
        });
        let app = Self {
            opened: RwSignal::new_local(None),
            status,
            shown,
            log_state,
            overview: RwSignal::new(None),
            files: RwSignal::default(),
            reader: Reader::new(),
            sharing: Sharing::default(),
            openings: StoredValue::new(0),
            time_range: RwSignal::new(None),
            is_opening: RwSignal::new(false),
            opening_progress: RwSignal::default(),
            rules: RwSignal::new(None),
            preferences: RwSignal::new(preferences),
            error: RwSignal::new(None),
            toast: RwSignal::default(),
            is_dragged_over: RwSignal::new(false),
            is_drawer_open: RwSignal::new(false),
            dialog: RwSignal::new(None),
            tab: RwSignal::new(""),
            incoming: StoredValue::new_local(None),
            has_chosen: StoredValue::new(false),
            resumed: StoredValue::new(None),
            asked_baseline: RwSignal::new_local(None),
            findings_stamp,
        };
        app.watch_into(app.overview, move || {
            findings_stamp.with(|_| ());
            app.log().map(ReadOverview)
        });
        app.keep_files();
        app.follow_first_cause();
        app
    }

    /// The shown log.
    pub fn log(self) -> Option<LogId> {
        self.shown.get().map(|shown| shown.log)
    }

    /// The shown log, once it has been read through. What calls this runs again when the findings change.
    pub fn analysed_log(self) -> Option<LogId> {
        self.findings_stamp.get().map(|(shown, _)| shown.log)
    }

    pub fn with_summary<T>(self, read: impl FnOnce(&Summary) -> T) -> Option<T> {
        self.overview.read().as_ref()?.summary.as_ref().map(read)
    }

    /// Shows another log of this opening.
    pub fn choose(self, log: LogId) {
        self.has_chosen.set_value(true);
        if let Some(shown) = self.shown.get_untracked() {
            self.show(Shown { log, ..shown });
        }
    }

    pub fn has_chosen(self) -> bool {
        self.has_chosen.get_value()
    }

    fn show(self, shown: Shown) {
        if self.shown.get_untracked() != Some(shown) {
            self.overview.set(None);
            self.reader.reset();
            self.time_range.set(None);
            self.shown.set(Some(shown));
        }
    }

    pub fn is_loading(self) -> bool {
        let is_working = !self.status.read().is_idle || self.asked_baseline.read().is_some();
        self.is_opening.get() || (self.shown.read().is_some() && is_working)
    }

    /// The value of `<html data-state>`.
    pub fn page_state(self) -> &'static str {
        match () {
            () if self.error.read().is_some() => "error",
            () if self.is_loading() || self.sharing.is_restoring.get() => "loading",
            () if self.shown.read().is_none() && *self.sharing.front.read() != Front::Welcome => "ready",
            () if self.shown.read().is_none() => "empty",
            () if self.reader.has_landed.get() => "ready",
            () => "loading",
        }
    }

    /// Shows an error until it is dismissed. What is open stays open.
    pub fn fail(self, message: impl Into<String>) {
        self.error.set(Some(message.into()));
    }

    /// Shows and announces a short message for a moment.
    pub fn say(self, message: impl Into<String>) {
        let message = message.into();
        let reading_time = Duration::from_millis(1800 + 50 * message.len() as u64);
        self.toast.set(message.clone());
        let clear = move || {
            if *self.toast.read_untracked() == message {
                self.toast.set(String::new());
            }
        };
        set_timeout(clear, reading_time);
    }
}
