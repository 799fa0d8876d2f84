//! The components. They draw what `state` holds, and pass on what the reader does.

mod banners;
mod compare;
mod excerpt;
mod filter_bar;
mod go_to_line;
mod header;
mod job_table;
mod keyboard;
mod log;
mod panels;
mod search_box;
mod share;
mod site;
mod status_bar;
mod timeline;
mod triage;
mod verdict;
mod view_menu;
mod welcome;
mod widgets;

use std::time::Duration;

use leptos::prelude::*;

use crate::host::session;
use crate::state::App;

/// After this, the reading view is built out of sight and the worker warms up, so that a first log waits for neither.
const FIRST_SCREEN: Duration = Duration::from_millis(100);

pub fn page(app: App) -> impl IntoView {
    keyboard::listen(app);
    let is_open = Memo::new(move |_| app.shown.read().is_some());
    let has_waited = RwSignal::new(false);
    let use_wait = move || {
        // A log from the address is on its way already, and needs the cores.
        if !app.sharing.is_restoring.get_untracked() {
            session::warm_up();
            has_waited.set(true);
        }
    };
    set_timeout(use_wait, FIRST_SCREEN);
    let is_built = Memo::new(move |_| has_waited.get() || is_open.get());
    view! {
        <div class="page" class:dragged-over=app.is_dragged_over>
            {header::header(app, is_open)}
            <main>
                {banners::error(app)}
                {move || (!is_open.get()).then(|| untrack(|| welcome::welcome(app)))}
                <div class="reading" hidden=move || !is_open.get()>
                    {move || is_built.get().then(|| untrack(|| reading(app)))}
                </div>
            </main>
            {status_bar::status_bar(app)}
            {keyboard::help(app)}
            {go_to_line::dialog(app)}
            {compare::dialog(app)}
            {share::dialog(app)}
            <div class="toast" role="status">{app.toast}</div>
        </div>
    }
}

fn reading(app: App) -> AnyView {
    let (report, back_to_report) = triage::triage(app);
    view! {
        {verdict::verdict(app)}
        {banners::notices(app)}
        {back_to_report}
        {compare::drop_zone()}
        {timeline::timeline(app)}
        <div class="workbench">
            {panels::side_panel(app)}
            {report}
            {log::log(app)}
        </div>
    }
    .into_any()
}
