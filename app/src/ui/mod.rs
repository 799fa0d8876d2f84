//! The components. They draw what `state` holds, and pass on what the reader does.

mod banners;
mod filter_bar;
mod go_to_line;
mod header;
mod job_table;
mod keyboard;
mod log;
mod panels;
mod search_box;
mod status_bar;
mod timeline;
mod verdict;
mod view_menu;
mod welcome;
mod widgets;

use leptos::prelude::*;

use crate::state::App;

pub fn page(app: App) -> impl IntoView {
    keyboard::listen(app);
    let is_open = Memo::new(move |_| app.shown.read().is_some());
    view! {
        <div class="page" class:dragged-over=app.is_dragged_over>
            {header::header(app, is_open)}
            <main>
                {banners::error(app)}
                {move || if is_open.get() { untrack(|| reading(app)) } else { untrack(|| welcome::welcome(app)) }}
            </main>
            {status_bar::status_bar(app)}
            {keyboard::help(app)}
            {go_to_line::dialog(app)}
            <div class="toast" role="status">{app.toast}</div>
        </div>
    }
}

fn reading(app: App) -> AnyView {
    view! {
        {verdict::verdict(app)}
        {banners::notices(app)}
        {timeline::timeline(app)}
        <div class="workbench">
            {panels::side_panel(app)}
            {log::log(app)}
        </div>
    }
    .into_any()
}
