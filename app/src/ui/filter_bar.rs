//! The controls that narrow the log.

use leptos::prelude::*;
use whyred_engine::reader::Action;
use whyred_engine::view::Filter;
use whyred_parser::diagnose::Severity;
use whyred_parser::words;

use super::widgets::{button, checkbox, choice, styled_button};
use crate::state::Reading;

const SEVERITIES: [(Option<Severity>, &str); 3] =
    [(None, "All lines"), (Some(Severity::Warning), "Warnings and errors"), (Some(Severity::Error), "Errors")];
const CONTEXTS: [u8; 7] = [0, 1, 2, 3, 5, 10, 25];

pub fn filter_bar(reading: Reading) -> AnyView {
    (move || reading.shows_filter.get().then(|| untrack(|| controls(reading)))).into_any()
}

fn controls(reading: Reading) -> AnyView {
    let filter = reading.filter;
    let edit = move |change: &dyn Fn(&mut Filter)| {
        let mut edited = filter.get_untracked();
        change(&mut edited);
        reading.act(Action::Filter(edited));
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
        Some(styled_button("chip", label, "Show all lines again", Box::new(move || reading.act(Action::Within(None)))))
    };
    let task = move || {
        let label = format!("Task {} ✕", words::clip(&filter.read().task.as_ref()?.name, 40));
        Some(styled_button(
            "chip",
            label,
            "Show the other tasks too",
            Box::new(move || reading.act(Action::OnlyTask(None))),
        ))
    };
    let only_new = move || {
        let clear = Box::new(move || reading.act(Action::OnlyNew(false)));
        filter.read().only_new.then(|| styled_button("chip", "New lines ✕".into(), "Show old lines too", clear))
    };
    view! {
        <div class="filter-bar" role="group" aria-label="Filter">
            {range}
            {task}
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
            {button("Clear", "Show every line again (f)", move || reading.act(Action::ToggleFilter))}
        </div>
    }
    .into_any()
}

fn split(typed: &str) -> Vec<String> {
    typed.split(',').map(str::trim).filter(|term| !term.is_empty()).map(str::to_owned).collect()
}
