//! Comparing with a passing run. The open [`Request`](super::request::Request) names it once the worker has taken it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::compare::{NameBaseline, ReadOffer, SetBaseline};
use whyred_engine::reader::Action;
use whyred_engine::workspace::LogId;

use super::asking::Answer;
use super::field::Field;
use super::logs::Logs;
use super::reading::Reading;
use super::shell::Shell;
use crate::browser::input::Input;

/// The id of the dialog. While it is open, what is dropped or pasted is the passing run.
pub const COMPARE_DIALOG: &str = "compare";

#[derive(Clone, Copy)]
pub struct Comparing {
    pub(super) asked: Field<Option<Asked>>,
    logs: Logs,
    reading: Reading,
    shell: Shell,
}

/// A baseline that the worker has yet to take or refuse.
pub(super) struct Asked {
    ticket: u32,
    pub input: Option<Input>,
    member: Option<String>,
}

impl Comparing {
    pub(super) fn new(reading: Reading, shell: Shell) -> Self {
        Self { asked: Field::default(), logs: reading.logs, reading, shell }
    }

    pub fn with_listed(self, log: LogId) {
        spawn_local(async move {
            if let Some(name) = self.logs.ask(NameBaseline(log)).await {
                self.change(None, Some(name));
            }
        });
    }

    pub fn stop(self) {
        self.reading.act(Action::OnlyNew(false));
        self.change(None, None);
    }

    /// Two open logs that look like runs of one job, while nothing is compared.
    pub fn offer(self) -> Answer<ReadOffer> {
        let is_wanted = Memo::new(move |_| {
            let status = self.logs.status.read();
            let is_compared = status.entries.iter().flatten().any(|log| log.baseline.is_some());
            self.logs.files.read().log_count() == 2 && status.is_idle && !is_compared
        });
        self.logs.watch(move || is_wanted.get().then_some(ReadOffer))
    }

    pub(super) fn change(self, input: Option<Input>, member: Option<String>) {
        self.logs.has_chosen.set_value(true);
        self.logs.messages.dismiss();
        self.shell.close_dialog();
        if input.is_some() || member.is_some() {
            self.shell.choose_tab("changes");
        }
        self.ask_for(input, member);
    }

    pub(super) fn ask_for(self, input: Option<Input>, member: Option<String>) {
        let Some(session) = self.logs.session.get_value() else { return };
        let earlier = self.asked.read_untracked().as_ref().map(|asked| asked.ticket);
        let ticket = earlier.unwrap_or(self.logs.status.read_untracked().baseline.ticket) + 1;
        let (mut origins, blobs) = Input::pack(input.as_slice());
        let query = SetBaseline { ticket, input: origins.pop(), member: member.clone() };
        self.asked.set(Some(Asked { ticket, input, member }));
        spawn_local(async move { _ = session.ask_with(query, &blobs).await });
    }

    /// Call this when the status has changed.
    pub(super) fn settle(self) {
        let settled = self.logs.status.read_untracked().baseline.clone();
        let asked = self.asked.write().take_if(|asked| asked.ticket == settled.ticket);
        let Some(Asked { input, member, .. }) = asked else { return };
        if let Some(refusal) = settled.refusal {
            self.logs.messages.fail(refusal);
        } else if let Some(request) = self.logs.request.write().as_mut() {
            (request.baseline, request.baseline_member) = (input, member);
        }
    }
}
