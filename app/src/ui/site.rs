//! A site's index page.

use leptos::prelude::*;
use whyred_engine::export::index::Index;
use whyred_parser::triage::Job;

use super::dashboard::on_plain_click;
use super::job_table::job_table;
use crate::state::{Logs, Sharing};
use whyred_engine::link::Link;

pub fn index(sharing: Sharing, index: Index) -> AnyView {
    let table = index.table();
    let summary = if table.groups.is_empty() { "This site has no logs yet.".into() } else { table.summary.clone() };
    let open = move |job: &Job| {
        if let Some((file, log)) = job.log.and_then(|place| index.logs().nth(place.0 as usize)) {
            let link = Link { file: log.member.clone(), ..Link::default() };
            sharing.visit(&sharing.site_address(Some((&file.url, link))));
        }
    };
    view! {
        <div class="site">
            <h2>{summary}</h2>
            {sharing.manifest.read_untracked().is_series.then(|| view! { <p class="way-over">{way_to(sharing, "runs", "History of the runs")}</p> })}
            {job_table(Signal::stored(table), Signal::stored(None), Box::new(open))}
        </div>
    }
    .into_any()
}

/// Leads to the site's other view.
pub fn way_to(sharing: Sharing, view: &str, label: &'static str) -> AnyView {
    let address = sharing.site_address(None);
    let address = format!("{address}{}view={view}", if address.contains('?') { '&' } else { '?' });
    view! { <a href=address.clone() on:click=on_plain_click(move || sharing.visit(&address))>{label}</a> }.into_any()
}

/// Leads from a site's log back to its index.
pub fn way_back(logs: Logs, sharing: Sharing) -> Option<AnyView> {
    let has_index = sharing.manifest.read().index.is_some();
    let is_away = logs.is_open.get() || !sharing.at_first.read().logs.is_empty();
    let go = on_plain_click(move || sharing.visit(&sharing.site_address(None)));
    let label = if sharing.manifest.read().is_series { "All runs" } else { "All logs" };
    let link = || view! { <a class="way-back" href=sharing.site_address(None) on:click=go>{label}</a> }.into_any();
    (has_index && is_away).then(link)
}
