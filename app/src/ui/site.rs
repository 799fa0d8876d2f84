//! A site's index page.

use leptos::prelude::*;
use whyred_engine::export::index::Index;
use whyred_parser::triage::Job;

use super::job_table::job_table;
use crate::model::link::{Link, Wanted};
use crate::state::App;

pub fn index(app: App, index: Index) -> AnyView {
    let table = index.table();
    let summary = if table.groups.is_empty() { "This site has no logs yet.".into() } else { table.summary.clone() };
    let open = move |job: &Job| {
        if let Some((file, log)) = job.log.and_then(|place| index.logs().nth(place.0 as usize)) {
            let wanted = Wanted { logs: vec![file.url.clone()], ..app.sharing.wanted.get_value() };
            let link = Link { file: log.member.clone(), ..Link::default() };
            _ = window().location().assign(&(wanted.query() + &link.fragment()));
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
pub fn way_back(app: App) -> Option<AnyView> {
    let has_index = app.sharing.manifest.read_value().index.is_some();
    let is_away = app.shown.read().is_some() || !app.sharing.wanted.read_value().logs.is_empty();
    (has_index && is_away)
        .then(|| view! { <a class="way-back" href=crate::host::address::page()>"All logs"</a> }.into_any())
}
