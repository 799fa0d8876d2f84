//! Keys that work anywhere on the page, and the list of all keys.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent};
use whyred_engine::view::{FoldBase, Sought};

use super::{filter_bar, go_to_line, header, log, panels, timeline, verdict, widgets};
use crate::host;
use crate::state::App;

pub const HELP_ID: &str = "shortcuts";

struct Shortcut {
    /// As `KeyboardEvent.key` names them. The action is told which one was pressed.
    keys: &'static [&'static str],
    does: &'static str,
    act: fn(App, usize),
}

const SHORTCUTS: &[Shortcut] = &[
    Shortcut { keys: &["/"], does: "Search; Ctrl+F too", act: |_, _| focus_search() },
    Shortcut { keys: &["n", "N"], does: "Next, previous match", act: |app, key| seek(app, Sought::Match, key) },
    Shortcut { keys: &["e", "E"], does: "Next, previous problem", act: |app, key| seek(app, Sought::Problem, key) },
    Shortcut { keys: &["]", "["], does: "Next, previous section", act: |app, key| seek(app, Sought::Section, key) },
    Shortcut { keys: &["d", "D"], does: "Next, previous new lines", act: |app, key| seek(app, Sought::NewLine, key) },
    Shortcut { keys: &["c"], does: "Go to the cause", act: |app, _| app.go_to_cause(0) },
    Shortcut { keys: &["C"], does: "Copy the cause", act: |app, _| verdict::copy_cause(app, 0) },
    Shortcut { keys: &["s"], does: "Share", act: |app, _| app.dialog.set(Some(super::share::ID)) },
    Shortcut { keys: &["g"], does: "Go to line", act: |app, _| app.dialog.set(Some(go_to_line::ID)) },
    Shortcut { keys: &["f"], does: "Filter", act: |app, _| filter_bar::toggle(app) },
    Shortcut { keys: &["z"], does: "Fold or unfold this section", act: |app, _| log::fold_here(app) },
    Shortcut {
        keys: &["-", "+", "0"],
        does: "Fold all, unfold all, fold as at first",
        act: |app, key| app.reader.fold_all([FoldBase::Closed, FoldBase::Open, FoldBase::Automatic][key]),
    },
    Shortcut { keys: &["w"], does: "Wrap long lines", act: |app, _| app.preferences.write().wrap ^= true },
    Shortcut {
        keys: &["t"],
        does: "Change the time in the gutter",
        act: |app, _| app.preferences.update(|preferences| preferences.time = preferences.time.next()),
    },
    Shortcut {
        keys: &["T"],
        does: "Show or hide the timeline",
        act: |app, _| app.preferences.write().timeline ^= true,
    },
    Shortcut { keys: &["p"], does: "Show or hide the side panel", act: |app, _| panels::toggle(app) },
];

pub fn listen(app: App) {
    host::listen(&document(), "keydown", move |event: KeyboardEvent| {
        if !event.default_prevented() && untrack(|| handle(app, &event)) {
            event.prevent_default();
        }
    });
}

/// Returns whether the key was ours.
fn handle(app: App, event: &KeyboardEvent) -> bool {
    let (key, is_open) = (event.key(), app.shown.read().is_some());
    // AltGr reports as Ctrl+Alt, and many layouts need it for brackets.
    let is_command = (event.ctrl_key() || event.meta_key() || event.alt_key()) && !event.get_modifier_state("AltGraph");
    let is_plain_command = is_command && !event.alt_key() && !event.shift_key();
    match key.as_str() {
        _ if widgets::closest(event, "dialog").is_some() => return false,
        "o" if is_plain_command => header::choose_files(),
        "f" if is_plain_command && is_open => focus_search(),
        "F3" if is_open => app.seek(Sought::Match, event.shift_key()),
        _ if host::is_typing(event) => return false,
        "?" if !is_command => app.dialog.set(Some(HELP_ID)),
        _ if !is_open => return false,
        _ => {
            let pressed =
                |shortcut: &Shortcut| Some((shortcut.act, shortcut.keys.iter().position(|known| *known == key)?));
            match SHORTCUTS.iter().find_map(pressed).filter(|_| !is_command) {
                Some((act, index)) => act(app, index),
                None => return log::handle_key(app, event),
            }
        }
    }
    true
}

fn seek(app: App, sought: Sought, key: usize) {
    app.seek(sought, key == 1);
    log::focus();
}

fn focus_search() {
    if let Some(field) = widgets::find("#search") {
        _ = field.focus();
        field.unchecked_into::<HtmlInputElement>().select();
    }
}

pub fn help(app: App) -> AnyView {
    widgets::dialog(app, HELP_ID, "Keyboard shortcuts", |_| {
        let anywhere: Vec<_> = SHORTCUTS.iter().map(|shortcut| (shortcut.keys, shortcut.does)).collect();
        view! { <div class="shortcuts">{key_list("Anywhere", &anywhere)}{key_list("In the log", log::KEYS)}{key_list("In the timeline", timeline::KEYS)}</div> }
            .into_any()
    })
}

fn key_list(title: &'static str, keys: &[(&'static [&'static str], &'static str)]) -> AnyView {
    let entry = |&(keys, does): &(&'static [&'static str], &'static str)| {
        view! { <dt>{keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{does}</dd> }
    };
    view! { <section><h3>{title}</h3><dl>{keys.iter().map(entry).collect_view()}</dl></section> }.into_any()
}
