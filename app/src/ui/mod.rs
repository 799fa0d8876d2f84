//! The components. They draw what `state` holds, and pass on what the reader does.

mod banners;
mod compare;
mod dashboard;
mod excerpt;
mod filter_bar;
mod focus;
mod go_to_line;
mod header;
mod job_table;
mod keyboard;
mod log;
mod panels;
mod running;
mod search_box;
mod share;
mod sign_in;
mod site;
mod status_bar;
mod timeline;
mod triage;
mod verdict;
mod view_menu;
mod welcome;
mod widgets;

use leptos::prelude::*;

use crate::browser::{self, session};
use crate::state::App;

/// After this, the reading view is built out of sight and the worker warms up, so that a first log waits for neither.
const FIRST_SCREEN_MS: u32 = 100;

pub fn page(app: App) -> AnyView {
    let App { messages, shell, logs, reading, comparing, opening, sharing, .. } = app;
    running::keep_tab(reading, app.following);
    keyboard::listen(shell, reading);
    focus::keep_after_presses();
    let has_waited = RwSignal::new(false);
    browser::later(FIRST_SCREEN_MS, move || {
        // A log from the address is on its way already, and needs the cores.
        if !sharing.is_restoring.get_untracked() {
            session::warm_up();
            has_waited.set(true);
        }
    });
    // A link's reading view is built at once, since its log is on the way.
    let is_linked = !sharing.at_first.read_untracked().logs.is_empty();
    let is_built = Memo::new(move |_| is_linked || has_waited.get() || logs.is_open.get());
    view! {
        <div class="page" class:dragged-over=move || shell.is_dragged_over.get()>
            {header::header(shell, reading, opening, sharing)}
            <main>
                {banners::error(messages)}
                {move || (!logs.is_open.get()).then(|| untrack(|| welcome::welcome(opening, sharing, app.series)))}
                {dashboard::cover(app.series)}
                <div class="reading" hidden=move || !logs.is_open.get()>
                    {move || is_built.get().then(|| untrack(|| workbench(app)))}
                </div>
            </main>
            {status_bar::status_bar(shell, reading)}
            {keyboard::help(shell)}
            {go_to_line::dialog(shell, reading)}
            {compare::dialog(shell, logs, comparing, opening)}
            {sign_in::dialog(shell, opening)}
            {share::dialog(shell, logs, sharing, messages)}
            <div class="toast" role="status">{move || messages.toast.get()}</div>
        </div>
    }
    .into_any()
}

fn workbench(app: App) -> AnyView {
    let App { shell, reading, comparing, opening, sharing, .. } = app;
    let (report, back_to_report) = triage::triage(reading, opening);
    let dismissed = banners::Dismissed::new(reading.logs);
    view! {
        {banners::waiting(opening)}
        {verdict::verdict(reading, app.following, sharing)}
        <div class="banners">
            {banners::notices(reading, opening, sharing, dismissed)}
            {dashboard::strip(app.series, reading.logs)}
            {compare::offer(reading, comparing, dismissed)}
            {compare::strip(shell, reading, comparing)}
            {back_to_report}
        </div>
        {compare::drop_zone()}
        {timeline::timeline(sharing, app.following)}
        <div class="workbench">
            {panels::side_panel(app)}
            {report}
            {log::log(shell, reading, app.following, sharing)}
        </div>
    }
    .into_any()
}
