//! Addresses of runs, and the tokens for them. A token is kept in memory only, by the origin that it is for.

use std::collections::HashMap;

use leptos::prelude::*;
use whyred_connect::{Address, Environment, FaultKind, Service};

use super::field::Field;
use super::opening::Opening;
use crate::browser::input::Input;
use crate::browser::services;

pub const SIGN_IN_DIALOG: &str = "sign-in";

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
    written: String,
    is_baseline: bool,
}

impl Opening {
    /// Replaces each address of a run with its logs. `None` if the reader cancels, or is asked for a token.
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
        let Some(mut address) = Address::parse(url, Environment::EMPTY).ok().filter(|address| !address.is_text())
        else {
            return Some(Ok(input));
        };
        let (tokens, service, origin) = (self.shell.tokens, address.service(), address.api().origin());
        if let Some(token) = tokens.given.read_untracked().get(&origin) {
            address.sign_in(token, "the token");
        }
        address.advise("");
        let (label, written, may_sign_in) = (address.label(), address.link(), address.may_sign_in());
        self.logs.messages.dismiss();
        self.shell.close_dialog();
        let fault = match self.fetch(format!("Fetching from {}…", service.title()), services::fetch(address)).await? {
            Ok(logs) => return Some(Ok(Input::Fetched { url: written, logs: Box::new(logs) })),
            Err(fault) => fault,
        };
        let (why, command) = (fault.message.trim_end().to_owned(), whyred_connect::command_for(&written));
        match fault.kind {
            FaultKind::Denied | FaultKind::NotFound if may_sign_in => {
                tokens.wanted.set(Some(Wanted { service, origin, why, command, written, is_baseline }));
                self.shell.open_dialog(SIGN_IN_DIALOG);
                None
            }
            FaultKind::Other => Some(Err(format!("{label}: {why}"))),
            _ => Some(Err(format!("{why} This command opens it from your computer:\n{command}"))),
        }
    }

    /// Tries the address that asked for a token again.
    pub fn sign_in(self, token: String) {
        let tokens = self.shell.tokens;
        let Some(Wanted { origin, written, is_baseline, .. }) = tokens.wanted.get_untracked() else { return };
        tokens.given.write().insert(origin, token);
        self.take_later(std::future::ready(Input::url(&written).map(|input| vec![input])), is_baseline);
    }
}
