//! The bottom bar.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::styled_button;
use super::{go_to_line, keyboard};
use crate::state::{Reading, Shell};

pub fn status_bar(shell: Shell, reading: Reading) -> AnyView {
    let quiet = |label: String, title, press: Box<dyn Fn()>| styled_button("quiet", label, title, press);
    let selected = |lines| format!("{} selected", words::count(lines, "line"));
    let kept = reading.selected_count();
    let place = move || match (reading.selected.get().filter(|lines| lines.len() > 1), reading.cursor.get()) {
        (Some(lines), _) if !reading.window.read().is_filtered => selected(lines.len()),
        (Some(_), _) => kept.get().map(selected).unwrap_or_default(),
        (_, Some(cursor)) => format!("Line {}", words::number(cursor.line.0)),
        _ => "Go to line".into(),
    };
    let controls = move || {
        view! {
            <button type="button" class="quiet" title="Go to line (g)" on:click=move |_| shell.open_dialog(go_to_line::ID)>
                {place}
            </button>
            <button type="button" class="quiet" title="Change the time in the gutter (t)"
                on:click=move |_| shell.prefer(|preferences| preferences.time = preferences.time.next())>
                {move || shell.preferences.read().time.label()}
            </button>
        }
    };
    view! {
        <footer class="status-bar">
            <span class="promise">"Read in this tab. Nothing is uploaded."</span>
            {move || reading.logs.is_open.get().then(controls)}
            {quiet("? Shortcuts".into(), "", Box::new(move || shell.open_dialog(keyboard::HELP_ID)))}
        </footer>
    }
    .into_any()
}
