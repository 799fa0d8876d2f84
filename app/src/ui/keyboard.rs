//! Keys that work anywhere on the page, and the list of all keys.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent};
use whyred_engine::reader::Action;
use whyred_engine::view::{FoldBase, Sought};

use super::{focus, go_to_line, log, share, timeline, widgets};
use crate::browser;
use crate::state::{Reading, Shell};

pub const HELP_ID: &str = "shortcuts";

struct Shortcut {
    /// As `KeyboardEvent.key` names them. The action is told which one was pressed.
    keys: &'static [&'static str],
    does: &'static str,
    act: fn(Shell, Reading, usize),
}

const SHORTCUTS: &[Shortcut] = &[
    Shortcut { keys: &["/"], does: "Search; Ctrl+F too", act: |_, _, _| focus_search() },
    Shortcut { keys: &["n", "N"], does: "Next, previous match", act: |_, it, key| seek(it, Sought::Match, key) },
    Shortcut { keys: &["e", "E"], does: "Next, previous problem", act: |_, it, key| seek(it, Sought::Problem, key) },
    Shortcut { keys: &["]", "["], does: "Next, previous section", act: |_, it, key| seek(it, Sought::Section, key) },
    Shortcut { keys: &["d", "D"], does: "Next, previous new lines", act: |_, it, key| seek(it, Sought::NewLine, key) },
    Shortcut { keys: &["c"], does: "Go to the cause", act: |_, reading, _| reading.act(Action::GoToCause(0)) },
    Shortcut { keys: &["C"], does: "Copy the cause", act: |_, reading, _| reading.copy_cause() },
    Shortcut { keys: &["s"], does: "Share", act: |shell, _, _| shell.open_dialog(share::ID) },
    Shortcut { keys: &["g"], does: "Go to line", act: |shell, _, _| shell.open_dialog(go_to_line::ID) },
    Shortcut { keys: &["f"], does: "Filter", act: |_, reading, _| reading.act(Action::ToggleFilter) },
    Shortcut { keys: &["z"], does: "Fold or unfold this section", act: |_, reading, _| reading.fold_here() },
    Shortcut {
        keys: &["-", "+", "0"],
        does: "Fold all, unfold all, fold as at first",
        act: |_, it, key| it.act(Action::FoldAll([FoldBase::Closed, FoldBase::Open, FoldBase::Automatic][key])),
    },
    Shortcut { keys: &["w"], does: "Wrap long lines", act: |shell, _, _| shell.prefer(|it| it.wrap ^= true) },
    Shortcut {
        keys: &["t"],
        does: "Change the time in the gutter",
        act: |shell, _, _| shell.prefer(|it| it.time = it.time.next()),
    },
    Shortcut {
        keys: &["T"],
        does: "Show or hide the timeline",
        act: |shell, _, _| shell.prefer(|it| it.timeline ^= true),
    },
    Shortcut { keys: &["p"], does: "Show or hide the side panel", act: |shell, _, _| shell.toggle_panel() },
];

pub fn listen(shell: Shell, reading: Reading) {
    browser::listen(&document(), "keydown", move |event: &KeyboardEvent| {
        if !event.default_prevented() && untrack(|| handle(shell, reading, event)) {
            event.prevent_default();
        }
    });
}

/// Returns whether the key was ours.
fn handle(shell: Shell, reading: Reading, event: &KeyboardEvent) -> bool {
    let (key, is_open) = (event.key(), reading.logs.is_open.get());
    // AltGr reports as Ctrl+Alt, and many layouts need it for brackets.
    let is_command = (event.ctrl_key() || event.meta_key() || event.alt_key()) && !event.get_modifier_state("AltGraph");
    let is_plain_command = is_command && !event.alt_key() && !event.shift_key();
    match key.as_str() {
        _ if browser::closest(event, "dialog").is_some() => return false,
        "o" if is_plain_command => widgets::choose_files(),
        "f" if is_plain_command && is_open => focus_search(),
        "F3" if is_open => reading.act(Action::Seek { sought: Sought::Match, is_backward: event.shift_key() }),
        _ if browser::is_typing(event) => return false,
        "?" if !is_command => shell.open_dialog(HELP_ID),
        _ if !is_open => return false,
        _ => {
            let pressed =
                |shortcut: &Shortcut| Some((shortcut.act, shortcut.keys.iter().position(|known| *known == key)?));
            match SHORTCUTS.iter().find_map(pressed).filter(|_| !is_command) {
                Some((act, index)) => act(shell, reading, index),
                None => return log::handle_key(reading, event),
            }
        }
    }
    true
}

fn seek(reading: Reading, sought: Sought, key: usize) {
    reading.act(Action::Seek { sought, is_backward: key == 1 });
    focus::on_log();
}

fn focus_search() {
    if let Some(field) = widgets::find("#search") {
        _ = field.focus();
        field.unchecked_into::<HtmlInputElement>().select();
    }
}

pub fn help(shell: Shell) -> AnyView {
    widgets::dialog(shell, HELP_ID, "Keyboard shortcuts", || {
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
