//! The Changes panel: how the log differs from the passing run.

use leptos::prelude::*;
use whyred_engine::view::RowKey;
use whyred_parser::words;

use super::entry::{Entry, list, more, note};
use crate::queries::compare::{Change, ChangeList, ReadChanges};
use crate::state::{App, Spot};
use crate::ui::widgets::span;

/// Short, so that one long list does not hide the five others.
const FIRST_LIMIT: usize = 8;
const UNRELATED: &str = "These logs have little in common, so a list of differences would say nothing.";

pub fn changes(app: App) -> AnyView {
    let limit = RwSignal::new(FIRST_LIMIT);
    let found = app.watch(move || Some(ReadChanges { log: app.analysed_log()?, limit: limit.get() }));
    let contents = move || {
        let (Some(compared), Some(changes)) = (app.compared(), found.get().flatten()) else { return Vec::new() };
        if compared.has_little_in_common {
            return vec![note(UNRELATED)];
        }
        let mut parts = Vec::from_iter(changes.durations.map(|(before, now)| {
            note(format!("This run took {}, and the passing run {}.", words::duration(now), words::duration(before)))
        }));
        if changes.lists.iter().all(|list| list.listed.is_empty()) {
            parts.push(note("No line is new, and no version or section changed."));
        }
        parts.extend(changes.lists.into_iter().map(|ChangeList { title, listed, left }| {
            list(title, listed.into_iter().map(|change| entry(app, change)).chain(more(left, limit)).collect())
        }));
        parts
    };
    view! { <div class="changes">{contents}</div> }.into_any()
}

fn entry(app: App, Change { text, figure, details, place }: Change) -> AnyView {
    let Some(key) = place else {
        return view! { <li class="absent">{vec![span("entry-text", text), span("entry-figure", figure)]}</li> }
            .into_any();
    };
    let spot = if key == RowKey::line(key.line) { Spot::InSight } else { Spot::Top };
    Entry {
        icon: ().into_any(),
        text,
        figure,
        details: vec![details],
        is_current: Signal::derive(move || app.reader.cursor.get() == Some(key)),
        press: Box::new(move || app.reader.go_to(key, spot)),
    }
    .draw()
}
