//! Comparing with a passing run. The open [`Request`](super::Request) names it once the worker has taken it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::workspace::LogId;

use super::{App, Input};
use crate::queries::compare::{Compared, NameBaseline, SetBaseline};

/// The id of the dialog. While it is open, what is dropped or pasted is the passing run.
pub const COMPARE_DIALOG: &str = "compare";
const CONTEXT_LINES: u8 = 3;

/// A baseline that the worker has yet to take or refuse.
pub struct AskedBaseline {
    ticket: u32,
    input: Option<Input>,
    member: Option<String>,
}

impl App {
    /// Several files count as one run.
    pub fn compare_with(self, mut inputs: Vec<Input>) {
        if inputs.len() > 1 {
            let files = inputs.drain(..).flat_map(Input::into_files).collect();
            inputs.push(Input::Folder { path: "Passing run".into(), files });
        }
        if let Some(input) = inputs.pop() {
            self.change_baseline(Some(input), None);
        }
    }

    pub fn compare_with_listed(self, log: LogId) {
        spawn_local(async move {
            if let Some(name) = self.ask(NameBaseline(log)).await {
                self.change_baseline(None, Some(name));
            }
        });
    }

    pub fn stop_comparing(self) {
        self.show_only_new(false);
        self.change_baseline(None, None);
    }

    /// The shown log's comparison.
    pub fn compared(self) -> Option<Compared> {
        self.overview.read().as_ref()?.compared.clone()
    }

    pub fn show_only_new(self, is_on: bool) {
        let mut filter = self.reader.filter.get_untracked();
        if filter.only_new != is_on {
            filter.only_new = is_on;
            // In an open filter bar, the context is the reader's own.
            if !self.reader.is_filter_open.get_untracked() {
                filter.context = if is_on { CONTEXT_LINES } else { 0 };
            }
            self.reader.filter.set(filter);
        }
    }

    fn change_baseline(self, input: Option<Input>, member: Option<String>) {
        self.has_chosen.set_value(true);
        self.error.set(None);
        self.dialog.set(None);
        if input.is_some() || member.is_some() {
            self.tab.set("changes");
        }
        self.ask_for_baseline(input, member);
    }

    pub(super) fn ask_for_baseline(self, input: Option<Input>, member: Option<String>) {
        let Some(session) = self.session() else { return };
        let earlier = self.asked_baseline.read_untracked().as_ref().map(|asked| asked.ticket);
        let ticket = earlier.unwrap_or(self.status.read_untracked().baseline.ticket) + 1;
        let (mut origins, blobs) = Input::pack(input.as_slice());
        let query = SetBaseline { ticket, input: origins.pop(), member: member.clone() };
        self.asked_baseline.set(Some(AskedBaseline { ticket, input, member }));
        spawn_local(async move { _ = session.ask_with(query, &blobs).await });
    }

    /// Call this when the status has changed.
    pub(super) fn settle_baseline(self) {
        let settled = self.status.read_untracked().baseline.clone();
        let asked = self.asked_baseline.write_untracked().take_if(|asked| asked.ticket == settled.ticket);
        let Some(AskedBaseline { input, member, .. }) = asked else { return };
        self.asked_baseline.notify();
        if let Some(refusal) = settled.refusal {
            self.fail(refusal);
        } else if let Some(opened) = self.opened.write().as_mut() {
            (opened.request.baseline, opened.request.baseline_member) = (input, member);
        }
    }

    /// A comparison may put another cause first. The view goes there, unless the reader has taken over.
    pub(super) fn follow_first_cause(self) {
        let first = Memo::new(move |_| self.with_summary(|summary| Some(summary.causes.first()?.cause.line)).flatten());
        Effect::new(move || {
            let is_free = !self.reader.has_moved.get_value() && self.reader.cursor.read_untracked().is_some();
            if first.read().is_some() && is_free {
                self.go_to_cause(0);
                self.reader.has_moved.set_value(false);
            }
        });
    }
}
