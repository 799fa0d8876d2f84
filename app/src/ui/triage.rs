//! A failure report as a table of jobs. It takes the log's place until the reader asks for a line of its text.

use leptos::html::Section;
use leptos::prelude::*;
use whyred_parser::triage::Table;

use super::banners;
use super::job_table::job_table;
use super::widgets::{button, link_button};
use crate::state::{Logs, Opening, Reading};

/// The table, and the banner that leads back to it.
pub fn triage(reading: Reading, opening: Opening) -> (AnyView, AnyView) {
    let (logs, is_text) = (reading.logs, RwSignal::new(false));
    let table = Memo::new(move |_| logs.with_overview(|overview| overview.jobs.clone()).flatten());
    Effect::new(move |earlier| {
        let (shown, is_narrowed) =
            (logs.shown.get(), reading.shows_filter.get() | !reading.pattern.read().text.is_empty());
        let is_wanted = (reading.cursor_moves.get() > 0) | is_narrowed;
        if is_wanted || earlier != Some(shown) {
            is_text.set(is_wanted);
        }
        shown
    });
    let is_table = Memo::new(move |_| table.read().is_some() && !is_text.get());
    let back = move || {
        let action = || vec![link_button("Show the table", "", move || is_text.set(false))];
        (table.read().is_some() && is_text.get())
            .then(|| banners::banner("plain", "status", "This is the report as text.".into(), action()))
    };
    let jobs = Memo::new(move |_| table.get().unwrap_or_default());
    ((move || is_table.get().then(|| report(logs, opening, jobs, is_text))).into_any(), back.into_any())
}

fn report(logs: Logs, opening: Opening, table: Memo<Table>, is_text: RwSignal<bool>) -> AnyView {
    let element = NodeRef::<Section>::new();
    // With the focus nowhere, the keys that scroll would go to the hidden log.
    Effect::new(move || {
        let is_nowhere = document().active_element().is_none_or(|active| active.matches("body, #log") == Ok(true));
        element.get().filter(|_| is_nowhere).map(|element| element.focus());
    });
    view! {
        <section class="triage" node_ref=element tabindex="-1" class:alone=move || logs.files.read().log_count() < 2 aria-label="Failure report">
            <div class="triage-heading">
                <div>
                    <h2>{move || table.read().title.clone().unwrap_or_else(|| "Jobs".into())}</h2>
                    <p>{move || table.read().summary.clone()}</p>
                </div>
                {button("Show as text", "", move || is_text.set(true))}
            </div>
            {job_table(table.into(), Signal::stored(None), Box::new(move |job| opening.open_job(job)))}
        </section>
    }
    .into_any()
}
