//! The top bar: what is open, search, and the menus.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::HtmlInputElement;
use whyred_parser::words;

use super::widgets::{button, find, menu, styled_button};
use super::{compare, panels, search_box, view_menu};
use crate::host::files;
use crate::state::App;

pub fn header(app: App, is_open: Memo<bool>) -> AnyView {
    let chosen = move |event: web_sys::Event| {
        let input: HtmlInputElement = event_target(&event);
        spawn_local(files::open(app, files::chosen(input.files())));
        // Choosing the same file again must read it again.
        input.set_value("");
    };
    let name = move || app.overview.read().as_ref().map(|overview| overview.name.clone());
    let path = move || app.overview.read().as_ref().map(|overview| overview.path.clone());
    Effect::new(move || document().set_title(&name().map_or("whyred".into(), |name| format!("{name} · whyred"))));
    let tools = move || {
        view! {
            {search_box::search_box(app)}
            <div class="actions">
                {button("Open", "Open other logs (Ctrl+O)", choose_files)}
                {compare::open_button(app)}
                {menu(app, "view-menu", "View", view_menu::body)}
                {styled_button("primary", "Share".into(), "Share a link, Markdown or one file (s)", Box::new(move || app.dialog.set(Some(super::share::ID))))}
            </div>
        }
    };
    view! {
        <header class="top">
            <h1 class="brand">"why"<b>"red"</b></h1>
            <input type="file" id="choose-files" multiple hidden aria-label="Open logs" on:change=chosen />
            {move || super::site::way_back(app)}
            <div class="identity">
                {move || log_count(app)}
                <span class="name" title=path>{name}</span>
                <span class="facts">{move || facts(app)}</span>
            </div>
            {move || is_open.get().then(|| untrack(tools))}
            {progress(app)}
        </header>
    }
    .into_any()
}

pub fn choose_files() {
    if let Some(input) = find("#choose-files") {
        input.click();
    }
}

fn log_count(app: App) -> Option<AnyView> {
    let count = Some(app.files.read().log_count() as u64).filter(|&count| count > 1)?;
    Some(styled_button("chip", words::count(count, "log"), "List them", Box::new(move || panels::show(app, "files"))))
}

fn facts(app: App) -> Option<String> {
    let format = app.overview.read().as_ref()?.format_title.clone();
    let duration = app.with_summary(|summary| summary.duration).flatten().map(words::duration);
    let facts = [Some(format), duration, Some(words::count(app.log_state.get().lines, "line"))];
    Some(facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn progress(app: App) -> impl IntoView {
    let is_loading = Memo::new(move |_| app.is_loading());
    let percent = move || {
        let progress = if app.is_opening.get() { app.opening_progress.get() } else { app.status.read().progress };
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
