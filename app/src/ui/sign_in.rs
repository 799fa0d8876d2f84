//! Asks for a token, when a CI service wants one.

use leptos::prelude::*;
use web_sys::SubmitEvent;
use whyred_connect::Service;

use super::widgets;
use crate::state::{Opening, SIGN_IN_DIALOG, Shell};

pub fn dialog(shell: Shell, opening: Opening) -> AnyView {
    widgets::dialog(shell, SIGN_IN_DIALOG, "A token is needed", move || body(shell, opening))
}

fn body(shell: Shell, opening: Opening) -> AnyView {
    let Some(wanted) = shell.tokens.wanted.get_untracked() else { return ().into_any() };
    let token = StoredValue::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        opening.sign_in(token.get_value());
    };
    let label = if wanted.service == Service::Jenkins { "User and token, as user:token" } else { "Token" };
    let rights = wanted.service.rights();
    let rights = (!wanted.why.contains(rights)).then_some(rights);
    view! {
        <p>{format!("{} {}", wanted.why, rights.unwrap_or_default()).replace('`', "")}</p>
        <form class="inline-form" on:submit=submit>
            // Not a password field, which a browser would offer to store.
            <input
                type="text"
                required
                autofocus
                autocomplete="off"
                spellcheck="false"
                aria-label=label
                placeholder=label
                on:input=move |event| token.set_value(event_target_value(&event))
            />
            <button type="submit" class="primary">"Open"</button>
        </form>
        <p>"It goes only to "<b>{wanted.origin}</b>", and is forgotten when this page closes."</p>
        <p>"Or open it from your computer: "<code>{wanted.command}</code></p>
    }
    .into_any()
}
