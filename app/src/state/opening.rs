//! Opening logs. The old ones stay on screen until the new have a line to show, so bad input loses nothing.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;
use whyred_engine::workspace::{LogId, Progress};

use super::listing::Referrer;
use super::{App, Shown};
use crate::host::fetch;
use crate::host::session::{Event, Fault, Session};
use crate::queries::files::Files;
use crate::queries::open::{Open, Origin, RuleFile};
use crate::queries::status::Status;

const MOST_FAILURES_SHOWN: usize = 5;

#[derive(Clone, PartialEq)]
pub enum Input {
    File {
        path: String,
        blob: Blob,
    },
    Folder {
        path: String,
        files: Vec<(String, Blob)>,
    },
    /// `written` is as the reader gave it, and `url` is absolute.
    Url {
        written: String,
        url: String,
    },
}

#[derive(Clone, Default, PartialEq)]
pub struct Request {
    pub inputs: Vec<Input>,
    /// Overrides detection.
    pub format: Option<String>,
    /// A passing run to compare with. Its logs are not listed.
    pub baseline: Option<Input>,
    /// Or else the passing run is a log among `inputs`: its member, or its path where that alone tells it apart.
    pub baseline_member: Option<String>,
    pub referrer: Option<Rc<Referrer>>,
}

#[derive(Clone)]
pub struct Opened {
    pub session: Session,
    pub request: Request,
}

impl Input {
    pub fn url(written: &str) -> Result<Self, String> {
        Ok(Self::Url { written: written.into(), url: fetch::absolute(written)? })
    }

    pub(super) fn into_files(self) -> Vec<(String, Blob)> {
        match self {
            Self::File { path, blob } => vec![(path, blob)],
            Self::Folder { path, files } => {
                files.into_iter().map(|(inner, blob)| (format!("{path}/{inner}"), blob)).collect()
            }
            Self::Url { .. } => Vec::new(),
        }
    }

    /// Splits inputs into what a query can hold and the blobs that go beside it.
    pub fn pack(inputs: &[Self]) -> (Vec<Origin>, Vec<Blob>) {
        let mut blobs = Vec::new();
        let origins = inputs.iter().map(|input| match input.clone() {
            Self::File { path, blob } => {
                blobs.push(blob);
                Origin::File { path }
            }
            Self::Folder { path, files } => {
                let (files, contents): (Vec<String>, Vec<Blob>) = files.into_iter().unzip();
                blobs.extend(contents);
                Origin::Folder { path, files }
            }
            Self::Url { written, url } => {
                // The query of a signed address is a secret, and no part of the log's name.
                let path = written.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
                Origin::Url { path: percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned(), url }
            }
        });
        (origins.collect(), blobs)
    }
}

impl Request {
    pub fn of(inputs: Vec<Input>) -> Self {
        Self { inputs, ..Self::default() }
    }
}

impl App {
    pub fn open(self, request: Request) {
        self.open_at(request, None);
    }

    /// `log` is from an earlier opening of the same inputs.
    pub(super) fn open_at(self, request: Request, log: Option<LogId>) {
        *self.openings.write_value() += 1;
        self.cancel_opening();
        self.resumed.set_value(log);
        self.error.set(None);
        let session = match Session::start(move |session, event| self.hear(session, event)) {
            Ok(session) => session,
            Err(message) => return self.fail(message),
        };
        let (inputs, blobs) = Input::pack(&request.inputs);
        let open = Open { inputs, format: request.format.clone(), rules: self.rules.get_untracked() };
        self.incoming.set_value(Some((session.clone(), request)));
        self.opening_progress.set(Progress::default());
        self.is_opening.set(true);
        spawn_local(async move {
            if let Err(Fault::Refused(message)) = session.ask_with(open, &blobs).await {
                self.give_up(message);
            }
        });
    }

    /// Reads the open inputs again from the start.
    pub fn reload(self) {
        if let Some(opened) = self.opened.get_untracked() {
            self.open_at(opened.request, untrack(|| self.listed_log()));
        }
    }

    /// Reads the open inputs again as this format, or with `None` detects it.
    pub fn use_format(self, format: Option<&str>) {
        if let Some(opened) = self.opened.get_untracked() {
            self.open_at(
                Request { format: format.map(str::to_owned), ..opened.request },
                untrack(|| self.listed_log()),
            );
        }
    }

    /// Rules apply to `request` or else to what is open, and to all that is opened later. Bad ones are only reported.
    pub fn open_with_rules(self, request: Option<Request>, rules: Option<Result<RuleFile, String>>) {
        let has_new_rules = matches!(rules, Some(Ok(_)));
        if let Some(Ok(file)) = &rules {
            self.say(format!("Using the rules in {}", file.name));
            self.error.set(None);
            self.rules.set(Some(file.clone()));
        }
        match request {
            Some(request) => self.open(request),
            None if has_new_rules => self.reload(),
            None => {}
        }
        if let Some(Err(message)) = rules {
            self.fail(message);
        }
    }

    pub fn drop_rules(self) {
        self.rules.set(None);
        self.reload();
    }

    pub fn cancel_opening(self) {
        if let Some((session, _)) = self.incoming.write_value().take() {
            session.end();
        }
        self.resumed.set_value(None);
        self.is_opening.set(false);
    }

    fn give_up(self, message: String) {
        self.cancel_opening();
        self.fail(message);
    }

    fn hear(self, session: &Session, event: Event) {
        let is_incoming = self.incoming.read_value().as_ref().is_some_and(|(incoming, _)| incoming == session);
        match event {
            Event::Crashed(message) if is_incoming => self.give_up(message.into()),
            Event::Crashed(message) => {
                self.status.write().is_idle = true;
                self.asked_baseline.set(None);
                self.fail(message);
            }
            Event::Status(status) if !is_incoming => self.follow(status),
            Event::Status(status) if self.is_resumed_awaited(&status) => self.opening_progress.set(status.progress),
            Event::Status(status) if status.suggested.is_some() => self.take_in(status),
            Event::Status(status) if status.is_idle => self.give_up(failures(&status)),
            Event::Status(status) => self.opening_progress.set(status.progress),
        }
    }

    fn is_resumed_awaited(self, status: &Status) -> bool {
        !status.is_idle && self.resumed.get_value().is_some_and(|log| status.log(log).is_none())
    }

    fn take_in(self, status: Status) {
        let resumed = self.resumed.write_value().take().filter(|&log| status.log(log).is_some());
        let (Some((session, request)), Some(log)) = (self.incoming.write_value().take(), resumed.or(status.suggested))
        else {
            return;
        };
        let (baseline, baseline_member) = (request.baseline.clone(), request.baseline_member.clone());
        if let Some(old) = self.opened.write().replace(Opened { session, request }) {
            old.session.end();
        }
        self.has_chosen.set_value(resumed.is_some());
        self.is_opening.set(false);
        self.tab.set("");
        self.status.set(status);
        self.files.set(Files::default());
        self.asked_baseline.set(None);
        if baseline.is_some() || baseline_member.is_some() {
            self.ask_for_baseline(baseline, baseline_member);
        }
        self.reader.forget_search();
        self.show(Shown { opening: self.shown.get_untracked().map_or(0, |shown| shown.opening + 1), log });
    }

    fn follow(self, status: Status) {
        let is_free = !self.has_chosen.get_value() && !self.reader.has_moved.get_value();
        let next = self.shown.get_untracked().zip(status.suggested).filter(|_| is_free);
        self.status.set(status);
        self.settle_baseline();
        if let Some((shown, log)) = next {
            self.show(Shown { log, ..shown });
        }
    }
}

fn failures(status: &Status) -> String {
    let mut lines: Vec<String> = status.failures.iter().take(MOST_FAILURES_SHOWN).cloned().collect();
    match status.failures.len() {
        0 => lines.push("There is no log in that. Drop a text file, or an archive or folder that holds one.".into()),
        count if count > MOST_FAILURES_SHOWN => lines.push(format!("And {} more.", count - MOST_FAILURES_SHOWN)),
        _ => {}
    }
    lines.join("\n")
}
