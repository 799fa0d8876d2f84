//! Moving among logs: the Files list, a failure report's jobs, and the text before a repair.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::workspace::LogId;
use whyred_parser::triage::Job;

use super::{App, Input, Request};
use crate::queries::files::{OpenOriginal, ReadFiles};

/// The failure report that a job's log was opened from.
#[derive(PartialEq)]
pub struct Referrer {
    pub job: String,
    request: Request,
    report: Option<LogId>,
}

impl App {
    /// Unlike a watched answer, the list stays when another log is shown, and so do its scroll and focus.
    pub(super) fn keep_files(self) {
        let stamp = Memo::new(move |_| {
            let status = self.status.read();
            let logs = || status.entries.iter().flatten();
            let compared = logs().filter(|log| log.baseline.is_some()).count();
            let counts = [status.entries.len(), logs().filter(|log| log.is_analysed).count(), compared];
            (counts.map(|count| if status.is_idle { count } else { coarse(count) }), status.is_idle)
        });
        let found = self.watch(move || {
            stamp.with(|_| ());
            self.log().map(|_| ReadFiles)
        });
        Effect::new(move || {
            if let Some(files) = found.get().filter(|files| *files != *self.files.read_untracked()) {
                self.files.set(files);
            }
        });
    }

    /// The shown log, or the one whose original text is shown.
    pub fn listed_log(self) -> Option<LogId> {
        self.overview.read().as_ref().and_then(|overview| overview.repaired).or(self.log())
    }

    /// Goes from a repaired log to its original text, or back.
    pub fn toggle_original(self) {
        let (Some(shown), Some(listed)) = untrack(|| (self.log(), self.listed_log())) else { return };
        if shown != listed {
            return self.choose(listed);
        }
        spawn_local(async move {
            if let Some(original) = self.ask(OpenOriginal(shown)).await {
                self.choose(original);
            }
        });
    }

    /// The report stays on screen if the log cannot be fetched.
    pub fn open_job(self, job: &Job) {
        let (Some(url), Some(opened)) = (&job.log_url, self.opened.get_untracked()) else { return };
        let referrer = Referrer { job: job.name.clone(), request: opened.request, report: untrack(|| self.log()) };
        match Input::url(url) {
            Ok(input) => self.open(Request { referrer: Some(Rc::new(referrer)), ..Request::of(vec![input]) }),
            Err(message) => self.fail(message),
        }
    }

    pub fn referrer(self) -> Option<Rc<Referrer>> {
        self.opened.read().as_ref()?.request.referrer.clone()
    }

    pub fn return_to_report(self) {
        if let Some(referrer) = untrack(|| self.referrer()) {
            self.open_at(referrer.request.clone(), referrer.report);
        }
    }
}

/// Keeps a count's first three binary digits, so that a long list is drawn anew only when it has grown by a good part.
fn coarse(count: usize) -> usize {
    let dropped = count.max(1).ilog2().saturating_sub(2);
    count >> dropped << dropped
}
