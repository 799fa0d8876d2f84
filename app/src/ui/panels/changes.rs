//! The Changes panel: how the log differs from the passing run.

use leptos::prelude::*;
use whyred_engine::view::RowKey;
use whyred_parser::words;

use super::entry::{Entry, list, more, note};
use crate::state::Reading;
use crate::ui::widgets::span;
use whyred_engine::queries::compare::{Change, ChangeList};
use whyred_engine::reader::Spot;

/// Short, so that one long list does not hide the five others.
const FIRST_LIMIT: usize = 8;
const UNRELATED: &str = "These logs have little in common, so a list of differences would say nothing.";

pub fn changes(reading: Reading) -> AnyView {
    let limit = RwSignal::new(FIRST_LIMIT);
    let found = reading.logs.changes(limit);
    let contents = move || {
        let (Some(compared), Some(changes)) = (reading.logs.compared(), found.get().flatten()) else {
            return Vec::new();
        };
        if compared.has_little_in_common {
            return vec![note(UNRELATED)];
        }
        let mut parts = Vec::from_iter(changes.durations.map(|(before, now)| {
            let (now, before) = (words::duration(now), words::duration(before));
            note(format!("This run took {now}, and the {} {before}.", compared.baseline_name()))
        }));
        if changes.lists.iter().all(|list| list.listed.is_empty()) {
            parts.push(note("No line is new, and no version or section changed."));
        }
        parts.extend(changes.lists.into_iter().map(|ChangeList { title, listed, left }| {
            list(title, listed.into_iter().map(|change| entry(reading, change)).chain(more(left, limit)).collect())
        }));
        parts
    };
    view! { <div class="changes">{contents}</div> }.into_any()
}

fn entry(reading: Reading, Change { text, figure, details, place }: Change) -> AnyView {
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
        is_current: Signal::derive(move || reading.cursor.get() == Some(key)),
        press: Box::new(move || reading.go_to(key, spot)),
    }
    .draw()
}
