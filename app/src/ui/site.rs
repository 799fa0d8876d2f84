//! A site's index page.

use leptos::prelude::*;
use web_sys::MouseEvent;
use whyred_engine::export::index::Index;
use whyred_parser::triage::Job;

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
            {job_table(Signal::stored(table), Signal::stored(None), Box::new(open))}
        </div>
    }
    .into_any()
}

/// Leads from a site's log back to its index.
pub fn way_back(logs: Logs, sharing: Sharing) -> Option<AnyView> {
    let has_index = sharing.manifest.read().index.is_some();
    let is_away = logs.is_open.get() || !sharing.at_first.read().logs.is_empty();
    let go = move |event: MouseEvent| {
        // With a modifier the browser opens the link in a new tab.
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            sharing.visit(&sharing.site_address(None));
        }
    };
    let link = || view! { <a class="way-back" href=sharing.site_address(None) on:click=go>"All logs"</a> }.into_any();
    (has_index && is_away).then(link)
}
