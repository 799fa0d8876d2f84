//! The search field, its switches and its count.

use leptos::prelude::*;
use web_sys::KeyboardEvent;
use whyred_engine::reader::Action;
use whyred_engine::view::{Matches, Pattern, Sought};
use whyred_parser::words;

use super::focus;
use super::widgets::switch;
use crate::state::Reading;

pub fn search_box(reading: Reading) -> AnyView {
    let seek = move |is_backward| reading.act(Action::Seek { sought: Sought::Match, is_backward });
    let edit = move |change: &dyn Fn(&mut Pattern)| {
        let mut pattern = reading.pattern.get_untracked();
        change(&mut pattern);
        reading.act(Action::Search(pattern));
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => seek(event.shift_key()),
        "Escape" => {
            // The browser would empty the field, and the matches are still wanted for `n`.
            event.prevent_default();
            focus::on_log();
        }
        _ => {}
    };
    let flag = move |label, name, field: fn(&mut Pattern) -> &mut bool| {
        let is_on = Signal::derive(move || *field(&mut reading.pattern.get()));
        switch(label, name, is_on, Box::new(move || edit(&|pattern| *field(pattern) ^= true)))
    };
    let has_text = move || !reading.pattern.read().text.is_empty();
    let refusal = move || reading.matches.get().and_then(Result::err);
    let matches = move || reading.matches.get().and_then(Result::ok);
    let count = move || {
        let matches = matches()?;
        let more = if matches.is_complete { "" } else { "…" };
        Some(match reading.match_position.get() {
            Some(position) => format!("{} of {}{more}", words::number(position), words::number(matches.lines)),
            None => format!("{}{more}", words::count(matches.lines, "line")),
        })
    };
    let hint = move || match matches().filter(|matches| matches.is_complete)? {
        Matches { is_in_markers: true, .. } => Some("Found in the CI system's markers, which are not shown."),
        Matches { lines: 0, .. } => Some("No line matches. Timestamps and colour codes are not searched."),
        _ => None,
    };
    let step = move |glyph: &'static str, name: &'static str, is_backward: bool| {
        view! {
            <button type="button" class="switch" title=name aria-label=name hidden=move || !has_text()
                on:click=move |_| seek(is_backward)>{glyph}</button>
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
                prop:value=move || reading.pattern.read().text.clone()
                on:input=move |event| edit(&|pattern| pattern.text = event_target_value(&event))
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
            {switch("Filter", "Filter", reading.shows_filter.into(), Box::new(move || reading.act(Action::ToggleFilter)))}
            {move || hint().map(|hint| view! { <div class="hint" role="note">{hint}</div> })}
            {move || refusal().map(|message| view! { <div class="refusal" role="alert">{message}</div> })}
        </div>
    }
    .into_any()
}
