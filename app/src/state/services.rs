//! Addresses of runs, and the tokens for them. A token is kept in memory only, by the origin that it is for.

use std::collections::HashMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_connect::{Client, FaultKind, Service};

use super::field::Field;
use super::opening::Opening;
use crate::browser::Sleep;
use crate::browser::input::Input;
use crate::browser::services::{self, Fetch, Sought};

pub const SIGN_IN_DIALOG: &str = "sign-in";
/// As the address of a baseline: the last run that passed.
pub const AUTO: &str = "auto";

#[derive(Clone, Copy, Default)]
pub struct Tokens {
    /// What the dialog asks for.
    pub wanted: Field<Option<Wanted>>,
    given: Field<HashMap<String, String>>,
}

#[derive(Clone)]
pub struct Wanted {
    pub service: Service,
    /// Where the token will go.
    pub origin: String,
    pub why: String,
    /// What does the same outside the page.
    pub command: String,
}

impl Opening {
    /// Replaces each address of a run with its logs. `None` if the reader cancels, or gives no token.
    pub(super) async fn fetch_runs(self, inputs: Vec<Input>, is_baseline: bool) -> Option<Result<Vec<Input>, String>> {
        let mut fetched = Vec::new();
        for input in inputs {
            match self.fetch_run(input, is_baseline).await? {
                Ok(input) => fetched.push(input),
                Err(message) => return Some(Err(message)),
            }
        }
        Some(Ok(fetched))
    }

    async fn fetch_run(self, input: Input, is_baseline: bool) -> Option<Result<Input, String>> {
        let Input::Url { url, .. } = &input else { return Some(Ok(input)) };
        while let Some(client) = self.client(url) {
            let address = &client.address;
            let (service, link, origin) = (address.service(), address.link(), address.api().origin());
            self.logs.messages.dismiss();
            self.shell.close_dialog();
            let token = self.token(&origin);
            let sought = if is_baseline { Sought::LogsSoFar } else { Sought::Logs { url, token: token.as_deref() } };
            let words = format!("Fetching from {}…", service.title());
            let fault = match self.fetch(words, services::fetch(&client, sought)).await? {
                Ok(logs) => return Some(Ok(Input::Fetched { url: url.clone(), link, logs: Box::new(logs) })),
                Err(fault) => fault,
            };
            let (why, command) = (fault.message.trim_end().to_owned(), whyred_connect::command_for(&link));
            match fault.kind {
                FaultKind::Denied | FaultKind::NotFound if address.may_sign_in() => {
                    self.ask_for_token(Wanted { service, origin, why, command }).await?;
                }
                FaultKind::Other => return Some(Err(format!("{}: {why}", address.label()))),
                _ => return Some(Err(format!("{why} This command opens it from your computer:\n{command}"))),
            }
        }
        Some(Ok(input))
    }

    /// It waits for the answer, so that a link still leads to its line afterwards. `None` if none is given.
    async fn ask_for_token(self, wanted: Wanted) -> Option<()> {
        self.shell.tokens.wanted.set(Some(wanted));
        self.shell.open_dialog(SIGN_IN_DIALOG);
        while self.shell.dialog.get_untracked() == Some(SIGN_IN_DIALOG) {
            Sleep::new(100).await;
        }
        self.shell.tokens.wanted.read_untracked().is_none().then_some(())
    }

    fn client(self, url: &str) -> Option<Client<Fetch>> {
        services::client(url, &|origin| self.token(origin))
    }

    fn token(self, origin: &str) -> Option<String> {
        self.shell.tokens.given.read_untracked().get(origin).cloned()
    }

    /// Whether the open logs are a run, whose service knows the runs before it.
    pub fn has_run(self) -> bool {
        self.logs.request.read().as_ref().is_some_and(|request| run_among(&request.inputs).is_some())
    }

    pub fn compare_open_with_last_passed(self) {
        self.shell.close_dialog();
        self.logs.request.get_untracked().into_iter().for_each(|open| self.compare_with_last_passed(open.inputs));
    }

    /// For inputs that are open, or being opened. They are read meanwhile.
    pub(super) fn compare_with_last_passed(self, inputs: Vec<Input>) {
        spawn_local(async move {
            if let Some(passed) = self.fetch_last_passed(&inputs).await {
                self.add_baseline(&inputs, passed);
            }
        });
    }

    /// Where a run has none, it says so, and the logs open without.
    pub(super) async fn fetch_last_passed(self, inputs: &[Input]) -> Option<Input> {
        let client = self.client(run_among(inputs)?)?;
        let fetch = services::fetch(&client, Sought::LastPassed);
        let fetched = self.fetch("Fetching the last run that passed…".into(), fetch).await?;
        let logs = fetched.map_err(|fault| self.logs.messages.say(format!("Nothing is compared. {fault}"))).ok()?;
        Some(Input::Fetched { url: AUTO.into(), link: AUTO.into(), logs: Box::new(logs) })
    }

    pub fn sign_in(self, token: String) {
        let tokens = self.shell.tokens;
        tokens.given.write().extend(tokens.wanted.write().take().map(|wanted| (wanted.origin, token)));
        self.shell.close_dialog();
    }
}

/// The address of the first run.
pub(super) fn run_among(inputs: &[Input]) -> Option<&str> {
    inputs.iter().find_map(|input| if let Input::Fetched { url, .. } = input { Some(url.as_str()) } else { None })
}
