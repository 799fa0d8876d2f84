//! A failure report as a table of jobs. It takes the log's place until the reader asks for a line of its text.

use leptos::html::Section;
use leptos::prelude::*;
use whyred_parser::triage::Table;

use super::job_table::job_table;
use super::widgets::{button, link_button};
use super::{banners, filter_bar};
use crate::state::App;

/// The table, and the banner that leads back to it.
pub fn triage(app: App) -> (AnyView, AnyView) {
    let table = Memo::new(move |_| app.overview.read().as_ref().and_then(|overview| overview.jobs.clone()));
    let (reader, is_text, is_filtered) = (app.reader, RwSignal::new(false), filter_bar::is_shown(app));
    Effect::new(move |earlier| {
        reader.cursor.track();
        let (shown, is_narrowed) = (app.shown.get(), is_filtered.get() | !reader.pattern.read().text.is_empty());
        let is_wanted = reader.has_moved.get_value() || is_narrowed;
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
    ((move || is_table.get().then(|| report(app, jobs, is_text))).into_any(), back.into_any())
}

fn report(app: App, table: Memo<Table>, is_text: RwSignal<bool>) -> AnyView {
    let element = NodeRef::<Section>::new();
    // With the focus nowhere, the keys that scroll would go to the hidden log.
    Effect::new(move || {
        let is_nowhere = document().active_element().is_none_or(|active| active.matches("body, #log") == Ok(true));
        element.get().filter(|_| is_nowhere).map(|element| element.focus());
    });
    view! {
        <section class="triage" node_ref=element tabindex="-1" class:alone=move || app.files.read().log_count() < 2 aria-label="Failure report">
            <div class="triage-heading">
                <div>
                    <h2>{move || table.read().title.clone().unwrap_or_else(|| "Jobs".into())}</h2>
                    <p>{move || table.read().summary.clone()}</p>
                </div>
                {button("Show as text", "", move || is_text.set(true))}
            </div>
            {job_table(table.into(), Signal::stored(None), Box::new(move |job| app.open_job(job)))}
        </section>
    }
    .into_any()
}
