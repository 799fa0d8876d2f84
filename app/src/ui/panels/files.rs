//! The Files panel: every open log by verdict and cause, and what was left out.

use leptos::prelude::*;
use whyred_parser::words;

use super::entry::{PAGE, list, more};
use crate::state::{Logs, Reading};
use crate::ui::job_table::job_table;
use crate::ui::widgets::span;

pub fn is_offered(logs: Logs) -> bool {
    let files = logs.files.read();
    files.log_count() + files.skipped.len() + files.unreadable.len() > 1
}

pub fn files(reading: Reading) -> AnyView {
    let logs = reading.logs;
    let table = Memo::new(move |_| logs.files.read().table.clone());
    let current = Memo::new(move |_| logs.listed_log());
    let limit = RwSignal::new(PAGE);
    let summary = move || {
        let skipped = logs.files.read().skipped.len() as u64;
        let skipped = (skipped > 0).then(|| format!(" Skipped {} with no log.", words::count(skipped, "file")));
        table.read().summary.clone() + &skipped.unwrap_or_default()
    };
    let left_out = move || {
        let files = logs.files.read();
        vec![reasons("Could not be read", &files.unreadable, limit), reasons("Skipped", &files.skipped, limit)]
    };
    view! {
        <p class="note files-summary">{summary}</p>
        {job_table(table.into(), current.into(), Box::new(move |job| job.log.into_iter().for_each(|log| reading.choose(log))))}
        {left_out}
    }
    .into_any()
}

fn reasons(title: &str, files: &[(String, String)], limit: RwSignal<usize>) -> AnyView {
    let item = |(path, reason): &(String, String)| {
        view! { <li class="left-out">{vec![span("", path.clone()), span("about", reason.clone())]}</li> }.into_any()
    };
    let items = files.iter().take(limit.get()).map(item).chain(more(files.len().saturating_sub(limit.get()), limit));
    list(format!("{title} · {}", words::number(files.len() as u64)), items.collect())
}
