//! Errors and notices.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::button;
use crate::state::App;

pub fn error(app: App) -> impl IntoView {
    move || {
        let message = app.error.get()?;
        Some(view! {
            <div class="banner error">
                <p role="alert">{message}</p>
                {button("Dismiss", "", move || app.error.set(None))}
            </div>
        })
    }
}

/// What was mended or left out in the shown log, and the inputs beside it that could not be read.
pub fn notices(app: App) -> AnyView {
    let sentences = Memo::new(move |_| {
        let overview = app.overview.read();
        overview
            .iter()
            .flat_map(|overview| overview.repairs.iter().chain(&overview.notices))
            .cloned()
            .collect::<Vec<_>>()
    });
    let failures = Memo::new(move |_| match app.status.read().failures.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        [first, rest @ ..] => {
            Some(format!("{first} ({} could not be read either.)", words::count(rest.len() as u64, "other file")))
        }
    });
    let notice = |sentence: String| view! { <div class="banner"><p role="status">{sentence}</p></div> };
    view! {
        {move || failures.get().map(|message| view! { <div class="banner"><p role="alert">{message}</p></div> })}
        {move || sentences.get().into_iter().map(notice).collect_view()}
    }
    .into_any()
}
