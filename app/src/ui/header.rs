//! The top bar: what is open, search, and the menus.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::{button, choose_files, file_field, menu, styled_button};
use super::{search_box, share, site, view_menu};
use crate::state::{COMPARE_DIALOG, Logs, Opening, Reading, Sharing, Shell};

pub fn header(shell: Shell, reading: Reading, opening: Opening, sharing: Sharing) -> AnyView {
    let logs = reading.logs;
    let name = move || logs.overview.read().as_ref().map(|overview| overview.name.clone());
    let path = move || logs.overview.read().as_ref().map(|overview| overview.path.clone());
    let tools = move || {
        view! {
            {search_box::search_box(reading)}
            <div class="actions">
                {button("Open", "Open other logs (Ctrl+O)", choose_files)}
                {button("Compare", "Compare with a passing run", move || shell.open_dialog(COMPARE_DIALOG))}
                {menu(shell, "view-menu", "View", move || view_menu::body(shell, reading, opening))}
                {styled_button("primary", "Share".into(), "Share a link, Markdown or one file (s)", Box::new(move || shell.open_dialog(share::ID)))}
            </div>
        }
    };
    view! {
        <header class="top">
            <h1 class="brand">"why"<b>"red"</b></h1>
            {file_field("choose-files", "Open logs", opening)}
            {move || site::way_back(logs, sharing)}
            <div class="identity">
                {move || log_count(shell, logs)}
                <span class="name" title=path>{name}</span>
                <span class="facts">{move || facts(logs)}</span>
            </div>
            {move || logs.is_open.get().then(|| untrack(tools))}
            {progress(logs, opening)}
        </header>
    }
    .into_any()
}

fn log_count(shell: Shell, logs: Logs) -> Option<AnyView> {
    let count = Some(logs.files.read().log_count() as u64).filter(|&count| count > 1)?;
    Some(styled_button("chip", words::count(count, "log"), "List them", Box::new(move || shell.show_tab("files"))))
}

fn facts(logs: Logs) -> Option<String> {
    let format = logs.overview.read().as_ref()?.format_title.clone();
    let duration = logs.with_summary(|summary| summary.duration).flatten().map(words::duration);
    let facts = [Some(format), duration, Some(words::count(logs.state.get().lines, "line"))];
    Some(facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn progress(logs: Logs, opening: Opening) -> impl IntoView {
    let is_loading = Memo::new(move |_| opening.is_loading());
    let percent = move || {
        let progress = opening.progress.get().unwrap_or_else(|| logs.status.read().progress);
        (progress.done * 100 / progress.total.max(1)).min(100)
    };
    move || {
        is_loading.get().then(|| {
            view! {
                <div class="progress" role="progressbar" aria-label="Reading" aria-valuenow=percent>
                    <div style:width=move || format!("{}%", percent().max(2))></div>
                </div>
            }
        })
    }
}
