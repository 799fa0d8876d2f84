//! The controls that narrow the log.

use leptos::prelude::*;
use whyred_engine::view::Filter;
use whyred_parser::diagnose::Severity;
use whyred_parser::words;

use super::widgets::{button, checkbox, choice, styled_button};
use crate::state::App;

const SEVERITIES: [(Option<Severity>, &str); 3] =
    [(None, "All lines"), (Some(Severity::Warning), "Warnings and errors"), (Some(Severity::Error), "Errors")];
const CONTEXTS: [u8; 7] = [0, 1, 2, 3, 5, 10, 25];

/// A filter that is on always has its controls in sight.
pub fn is_shown(app: App) -> Signal<bool> {
    Memo::new(move |_| is_on(app)).into()
}

fn is_on(app: App) -> bool {
    let filter = app.reader.filter.get();
    // The comparison's strip has a switch of its own.
    let is_switched = filter.only_new && app.compared().is_some_and(|compared| compared.has_new_lines);
    let rest = if is_switched { Filter { only_new: false, context: 0, ..filter } } else { filter };
    app.reader.is_filter_open.get() || rest != Filter::default()
}

/// Opening it narrows the log to the search's matches, and closing it shows everything again.
pub fn toggle(app: App) {
    let is_opening = !untrack(|| is_on(app));
    app.reader.is_filter_open.set(is_opening);
    app.reader
        .filter
        .update(|filter| if is_opening { filter.only_matches = true } else { *filter = Filter::default() });
}

pub fn filter_bar(app: App) -> AnyView {
    let is_shown = is_shown(app);
    (move || is_shown.get().then(|| untrack(|| controls(app)))).into_any()
}

fn controls(app: App) -> AnyView {
    let filter = app.reader.filter;
    let edit = move |change: &dyn Fn(&mut Filter)| {
        app.reader.is_filter_open.set(true);
        change(&mut filter.write());
    };
    let terms = move |label: &'static str, field: fn(&mut Filter) -> &mut Vec<String>| {
        // The text is replaced only when the terms were changed from elsewhere, so that typing keeps its commas.
        let typed = RwSignal::new(String::new());
        Effect::new(move || {
            let terms = field(&mut filter.get()).clone();
            if terms != split(&typed.read_untracked()) {
                typed.set(terms.join(", "));
            }
        });
        let retype = move |event| {
            typed.set(event_target_value(&event));
            edit(&|filter| *field(filter) = split(&typed.read_untracked()));
        };
        view! {
            <label class="choice">
                <span>{label}</span>
                <input type="text" placeholder="term, term" spellcheck="false" prop:value=typed on:input=retype />
            </label>
        }
    };
    let severity = move || SEVERITIES.iter().position(|(severity, _)| *severity == filter.read().severity).unwrap_or(0);
    let context = move || CONTEXTS.iter().rposition(|&lines| lines <= filter.read().context).unwrap_or(0);
    let range = move || {
        let lines = filter.read().lines?;
        let label = format!("Lines {} to {} ✕", words::number(lines.first.0), words::number(lines.last.0));
        Some(styled_button("chip", label, "Show all lines again", Box::new(move || filter.write().lines = None)))
    };
    let only_new = move || {
        let clear = Box::new(move || app.show_only_new(false));
        filter.read().only_new.then(|| styled_button("chip", "New lines ✕".into(), "Show old lines too", clear))
    };
    view! {
        <div class="filter-bar" role="group" aria-label="Filter">
            {range}
            {only_new}
            {checkbox(
                "Search matches only",
                Signal::derive(move || filter.read().only_matches),
                Box::new(move |is_on| edit(&|filter| filter.only_matches = is_on)),
            )}
            {terms("Include", |filter| &mut filter.include)}
            {terms("Exclude", |filter| &mut filter.exclude)}
            {choice(
                "Severity",
                SEVERITIES.map(|(_, label)| label.into()).into(),
                Signal::derive(severity),
                Box::new(move |index| edit(&|filter| filter.severity = SEVERITIES[index].0)),
            )}
            {choice(
                "Context",
                CONTEXTS.map(|lines| lines.to_string()).into(),
                Signal::derive(context),
                Box::new(move |index| edit(&|filter| filter.context = CONTEXTS[index])),
            )}
            {button("Clear", "Show every line again (f)", move || toggle(app))}
        </div>
    }
    .into_any()
}

fn split(typed: &str) -> Vec<String> {
    typed.split(',').map(str::trim).filter(|term| !term.is_empty()).map(str::to_owned).collect()
}
