//! The side panel and its tabs.

mod changes;
mod entry;
mod files;
mod outline;
mod problems;
mod slowest;
mod tasks;
mod tests;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::focus;
use crate::state::{App, Logs, Shell};

const NARROWEST_PX: u32 = 200;
const WIDEST_PX: u32 = 900;
const KEY_STEP_PX: i32 = 24;

struct Tab {
    id: &'static str,
    label: &'static str,
    is_offered: fn(Logs) -> bool,
    body: fn(App) -> AnyView,
}

const TABS: &[Tab] = &[
    Tab { id: "files", label: "Files", is_offered: files::is_offered, body: |app| files::files(app.reading) },
    Tab { id: "problems", label: "Problems", is_offered: |_| true, body: |app| problems::problems(app.reading) },
    Tab {
        id: "tests",
        label: "Tests",
        is_offered: tests::is_offered,
        body: |app| tests::tests(app.reading, app.messages),
    },
    Tab { id: "tasks", label: "Tasks", is_offered: tasks::is_offered, body: |app| tasks::tasks(app.reading) },
    Tab { id: "outline", label: "Outline", is_offered: |_| true, body: |app| outline::outline(app.reading) },
    Tab { id: "slowest", label: "Slowest", is_offered: |_| true, body: |app| slowest::slowest(app.reading) },
    Tab {
        id: "changes",
        label: "Changes",
        is_offered: |logs| logs.compared().is_some(),
        body: |app| changes::changes(app.reading),
    },
];

/// The tab that shows until the reader chooses one.
fn first_tab(logs: Logs) -> &'static str {
    let is_about_time = logs.with_summary(|summary| {
        summary.running.is_none() && summary.leads_with_time() && slowest::has_entries(&summary.timing)
    });
    if is_about_time == Some(true) { "slowest" } else { "problems" }
}

pub fn side_panel(app: App) -> AnyView {
    let App { shell, logs, reading, .. } = app;
    let offered =
        Memo::new(move |_| (0..TABS.len()).filter(|&index| (TABS[index].is_offered)(logs)).collect::<Vec<_>>());
    let current = Memo::new(move |_| {
        let named = |id: &str| offered.get().into_iter().find(|&index| TABS[index].id == id);
        let first = if logs.files.read().log_count() > 1 { "files" } else { first_tab(logs) };
        named(shell.tab.get()).or_else(|| named(first)).unwrap_or(offered.read()[0])
    });
    // On a phone, going to a line is the end of using the panel.
    Effect::new(move || {
        _ = (reading.cursor_moves.get(), logs.shown.get());
        shell.close_drawer();
    });
    let tab = move |index: usize| {
        let Tab { id, label, .. } = TABS[index];
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{id}")
                aria-controls="panel-body"
                aria-selected=move || (current.get() == index).to_string()
                tabindex=move || if current.get() == index { 0 } else { -1 }
                on:click=move |_| shell.choose_tab(id)
            >
                {label}
            </button>
        }
    };
    let arrows = move |event: KeyboardEvent| {
        let offered = offered.get_untracked();
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => offered.len() - 1,
            _ => return,
        };
        let at = offered.iter().position(|&index| index == current.get_untracked()).unwrap_or(0);
        let id = TABS[offered[(at + step) % offered.len()]].id;
        event.prevent_default();
        shell.choose_tab(id);
        focus::on(&format!("#tab-{id}"));
    };
    view! {
        <section
            class="panel"
            aria-label="Side panel"
            class:collapsed=move || !shell.preferences.read().panel
            class:drawer-open=move || shell.is_drawer_open.get()
            style=("--panel-width", move || format!("{}px", width(shell)))
        >
            <div class="tabs" role="tablist" on:keydown=arrows>{move || offered.get().into_iter().map(tab).collect_view()}</div>
            <div id="panel-body" class="panel-body" role="tabpanel" aria-labelledby=move || format!("tab-{}", TABS[current.get()].id)>
                {move || {
                    let body = TABS[current.get()].body;
                    untrack(|| body(app))
                }}
            </div>
            {splitter(shell)}
        </section>
    }
    .into_any()
}

fn width(shell: Shell) -> u32 {
    shell.preferences.read().panel_px.clamp(NARROWEST_PX, WIDEST_PX)
}

fn splitter(shell: Shell) -> AnyView {
    let resize = move |px: i32| shell.prefer(|it| it.panel_px = (px.max(0) as u32).clamp(NARROWEST_PX, WIDEST_PX));
    let handle = |event: &PointerEvent| event.target().map(JsCast::unchecked_into::<Element>);
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        handle(&event).map(|handle| handle.set_pointer_capture(event.pointer_id()));
    };
    let drag = move |event: PointerEvent| {
        if handle(&event).is_some_and(|handle| handle.has_pointer_capture(event.pointer_id())) {
            resize(event.client_x());
        }
    };
    let arrows = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" => -KEY_STEP_PX,
            "ArrowRight" => KEY_STEP_PX,
            _ => return,
        };
        event.prevent_default();
        resize(untrack(|| width(shell)) as i32 + step);
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label="Width of the side panel"
            aria-orientation="vertical"
            aria-valuemin=NARROWEST_PX
            aria-valuemax=WIDEST_PX
            aria-valuenow=move || width(shell)
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=arrows
        ></div>
    }
    .into_any()
}
