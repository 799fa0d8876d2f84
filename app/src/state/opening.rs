//! Opening logs. The old ones stay on screen until the new have a line to show, so bad input loses nothing.

use std::rc::Rc;

use futures_util::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::open::{Open, RuleFile};
use whyred_engine::queries::status::Status;
use whyred_engine::reader::Reader;
use whyred_engine::workspace::{LogId, Progress};
use whyred_parser::triage::Job;

use super::comparing::Comparing;
use super::field::Field;
use super::logs::{Logs, Shown};
use super::reading::Reading;
use super::request::{Referrer, Request};
use super::shell::Shell;
use crate::browser::input::Input;
use crate::browser::session::{Event, Fault, Session};

#[derive(Clone, Copy)]
pub struct Opening {
    /// How far an opening is that has yet to show a line.
    pub progress: Field<Option<Progress>>,
    /// They apply to all that is opened from now on.
    pub rules: Field<Option<RuleFile>>,
    /// Counts the openings that were begun.
    pub(super) count: StoredValue<u32>,
    pub(super) logs: Logs,
    pub(super) comparing: Comparing,
    pub(super) shell: Shell,
    reading: Reading,
    incoming: StoredValue<Option<Incoming>, LocalStorage>,
    /// A small file that is being fetched ahead of the logs, in words.
    fetching: Field<Option<(String, AbortHandle)>>,
}

struct Incoming {
    session: Session,
    request: Request,
    /// The log to show again, when the same inputs are read anew.
    resumed: Option<LogId>,
}

impl Opening {
    pub(super) fn new(reading: Reading, comparing: Comparing, shell: Shell) -> Self {
        let (progress, rules, count, fetching) = Default::default();
        let incoming = StoredValue::new_local(None);
        Self { progress, rules, count, logs: reading.logs, comparing, shell, reading, incoming, fetching }
    }

    pub fn is_opening(self) -> bool {
        self.progress.read().is_some()
    }

    pub fn is_loading(self) -> bool {
        let is_working = !self.logs.status.read().is_idle || self.comparing.asked.read().is_some();
        self.is_opening() || (self.logs.is_open.get() && is_working)
    }

    /// What the page waits for that [`Self::cancel`] would end, in words.
    pub fn awaited(self) -> Option<String> {
        let is_downloaded =
            self.comparing.asked.read().as_ref().is_some_and(|it| matches!(it.input, Some(Input::Url { .. })));
        match &*self.fetching.read() {
            Some((words, _)) => Some(words.clone()),
            None if self.is_opening() => Some("Opening…".into()),
            None => is_downloaded.then(|| "Fetching the passing run…".into()),
        }
    }

    pub fn cancel(self) {
        let fetching = self.fetching.write().take();
        match (fetching, self.logs.request.get_untracked()) {
            (Some((_, fetch)), _) => fetch.abort(),
            // Only the end of its worker ends a download.
            (None, Some(request)) if self.progress.read_untracked().is_none() => {
                let asked = self.comparing.asked.read_untracked().as_ref().and_then(|asked| asked.input.clone());
                let baseline = request.baseline.filter(|baseline| Some(baseline) != asked.as_ref());
                self.reopen(Request { baseline, ..request });
            }
            _ => self.abandon(),
        }
    }

    /// `None` if the reader cancels it.
    pub(super) async fn fetch<T>(self, words: String, fetch: impl Future<Output = T>) -> Option<T> {
        let (fetch, handle) = abortable(fetch);
        let earlier = self.fetching.write().replace((words, handle));
        earlier.inspect(|(_, earlier)| earlier.abort());
        fetch.await.ok().inspect(|_| self.fetching.set(None))
    }

    pub fn open_sample(self) {
        self.open(Request::of(vec![Input::text("sample.log", whyred_engine::SAMPLE_LOG)]));
    }

    /// The report stays on screen if the log cannot be fetched.
    pub fn open_job(self, job: &Job) {
        let (Some(url), Some(request)) = (&job.log_url, self.logs.request.get_untracked()) else { return };
        let referrer = Referrer { job: job.name.clone(), request, report: untrack(|| self.logs.log()) };
        match Input::url(url) {
            Ok(input) => self.open(Request { referrer: Some(Rc::new(referrer)), ..Request::of(vec![input]) }),
            Err(message) => self.logs.messages.fail(message),
        }
    }

    /// The failure report that the open log was opened from.
    pub fn referrer(self) -> Option<Rc<Referrer>> {
        self.logs.request.read().as_ref()?.referrer.clone()
    }

    pub fn return_to_report(self) {
        if let Some(referrer) = untrack(|| self.referrer()) {
            self.open_at(referrer.request.clone(), referrer.report);
        }
    }

    /// Reads the open inputs again as this format, or with `None` detects it.
    pub fn use_format(self, format: Option<&str>) {
        if let Some(request) = self.logs.request.get_untracked() {
            self.reopen(Request { format: format.map(str::to_owned), ..request });
        }
    }

    pub(super) fn open(self, request: Request) {
        self.open_at(request, None);
    }

    /// For the inputs that are open. The same log is shown again.
    pub(super) fn reopen(self, request: Request) {
        self.open_at(request, untrack(|| self.logs.listed_log()));
    }

    /// Does nothing if other inputs have taken the place of these.
    pub(super) fn add_baseline(self, inputs: &[Input], baseline: Input) {
        let is_open = self.logs.request.read_untracked().as_ref().is_some_and(|open| open.inputs == inputs);
        match &mut *self.incoming.write_value() {
            Some(Incoming { request, .. }) if request.inputs == inputs => request.baseline = Some(baseline),
            None if is_open => self.comparing.ask_for(Some(baseline), None),
            _ => {}
        }
    }

    fn open_at(self, mut request: Request, resumed: Option<LogId>) {
        request.is_followed |= request.inputs.iter().any(Input::is_running);
        *self.count.write_value() += 1;
        self.abandon();
        self.logs.messages.dismiss();
        let session = match Session::start(move |session, event| self.hear(session, event)) {
            Ok(session) => session,
            Err(message) => return self.logs.messages.fail(message),
        };
        let (inputs, blobs) = Input::pack(&request.inputs);
        let Request { is_followed, exit_code, .. } = request;
        let open =
            Open { inputs, format: request.format.clone(), rules: self.rules.get_untracked(), is_followed, exit_code };
        self.incoming.set_value(Some(Incoming { session: session.clone(), request, resumed }));
        self.progress.set(Some(Progress::default()));
        spawn_local(async move {
            if let Err(Fault::Refused(message)) = session.ask_with(open, &blobs).await {
                self.give_up(message);
            }
        });
    }

    /// Ends an opening that has yet to show a line.
    pub(super) fn abandon(self) {
        if let Some(incoming) = self.incoming.write_value().take() {
            incoming.session.end();
        }
        self.progress.set(None);
    }

    fn give_up(self, message: String) {
        self.abandon();
        self.logs.messages.fail(message);
    }

    fn hear(self, session: &Session, event: Event) {
        let incoming = self.incoming.read_value().as_ref().filter(|it| it.session == *session).map(|it| it.resumed);
        match (event, incoming) {
            (Event::Crashed(message), Some(_)) => self.give_up(message.into()),
            (Event::Crashed(message), None) => {
                self.logs.status.write().is_idle = true;
                self.comparing.asked.set(None);
                self.logs.messages.fail(message);
            }
            (Event::Status(status), None) => self.follow(status),
            (Event::Status(status), Some(resumed)) => match status.log_to_show(resumed) {
                Some(log) => self.take_in(status, log),
                None if status.is_idle => self.give_up(status.why_nothing_opened()),
                None => self.progress.set(Some(status.progress)),
            },
        }
    }

    fn take_in(self, status: Status, log: LogId) {
        let (logs, incoming) = (self.logs, self.incoming.write_value().take());
        let Some(Incoming { session, request, resumed }) = incoming else { return };
        let (baseline, baseline_member) = (request.baseline.clone(), request.baseline_member.clone());
        if let Some(old) = logs.session.write_value().replace(session) {
            old.end();
        }
        logs.request.set(Some(request));
        logs.has_chosen.set_value(resumed == Some(log));
        logs.status.set(status);
        logs.files.set(Default::default());
        self.progress.set(None);
        self.shell.choose_tab("");
        self.comparing.asked.set(None);
        if baseline.is_some() || baseline_member.is_some() {
            self.comparing.ask_for(baseline, baseline_member);
        }
        self.reading.update(Reader::forget_search);
        self.reading.show(Shown { opening: logs.shown.get_untracked().map_or(0, |shown| shown.opening + 1), log });
    }

    fn follow(self, status: Status) {
        let is_free = !self.logs.has_chosen.get_value() && !self.reading.peek(|reader| reader.has_moved);
        let next = self.logs.shown.get_untracked().zip(status.suggested).filter(|_| is_free);
        self.logs.status.set(status);
        self.comparing.settle();
        if let Some((shown, log)) = next {
            self.reading.show(Shown { log, ..shown });
        }
    }
}
