//! The search field, its switches and its count.

use leptos::prelude::*;
use web_sys::KeyboardEvent;
use whyred_engine::view::{Pattern, Sought};
use whyred_parser::words;

use super::widgets::switch;
use super::{filter_bar, log};
use crate::state::App;

pub fn search_box(app: App) -> AnyView {
    let reader = app.reader;
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => app.seek(Sought::Match, event.shift_key()),
        "Escape" => {
            // The browser would empty the field, and the matches are still wanted for `n`.
            event.prevent_default();
            log::focus();
        }
        _ => {}
    };
    let flag = move |label, name, field: fn(&mut Pattern) -> &mut bool| {
        let is_on = Signal::derive(move || *field(&mut reader.pattern.get()));
        switch(label, name, is_on, Box::new(move || *field(&mut reader.pattern.write()) ^= true))
    };
    let has_text = move || !reader.pattern.read().text.is_empty();
    let refusal = move || reader.matches.get().and_then(Result::err);
    let matches = move || reader.matches.get().and_then(Result::ok);
    let count = move || {
        let matches = matches()?;
        let more = if matches.is_complete { "" } else { "…" };
        Some(match reader.match_position.get() {
            Some(position) => format!("{} of {}{more}", words::number(position), words::number(matches.lines)),
            None => format!("{}{more}", words::count(matches.lines, "line")),
        })
    };
    let step = move |glyph: &'static str, name: &'static str, is_backward: bool| {
        view! {
            <button type="button" class="switch" title=name aria-label=name hidden=move || !has_text()
                on:click=move |_| app.seek(Sought::Match, is_backward)>{glyph}</button>
        }
    };
    view! {
        <div class="search" role="search" class:refused=move || refusal().is_some()>
            <input
                type="search"
                id="search"
                placeholder="Search the whole log"
                aria-label="Search the whole log"
                aria-keyshortcuts="/ Control+F Meta+F"
                aria-invalid=move || refusal().map(|_| "true")
                autocomplete="off"
                spellcheck="false"
                prop:value=move || reader.pattern.read().text.clone()
                on:input=move |event| reader.pattern.write().text = event_target_value(&event)
                on:keydown=key
            />
            <span
                class="count"
                role="status"
                aria-busy=move || matches().filter(|matches| !matches.is_complete).map(|_| "true")
                data-matches=move || matches().filter(|matches| matches.is_complete).map(|matches| matches.lines)
            >
                {count}
            </span>
            {step("↑", "Previous match (Shift+Enter)", true)}
            {step("↓", "Next match (Enter)", false)}
            {flag("Aa", "Match case", |pattern| &mut pattern.is_case_sensitive)}
            {flag(".*", "Regular expression", |pattern| &mut pattern.is_regex)}
            {switch("Filter", "Filter", filter_bar::is_shown(app), Box::new(move || filter_bar::toggle(app)))}
            {move || refusal().map(|message| view! { <div class="refusal" role="alert">{message}</div> })}
        </div>
    }
    .into_any()
}
