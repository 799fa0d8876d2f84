//! The bottom bar.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::styled_button;
use crate::state::App;

pub fn status_bar(app: App) -> AnyView {
    let quiet = |label: String, title, press: Box<dyn Fn()>| styled_button("quiet", label, title, press);
    let place = move || match (app.reader.selected.get(), app.reader.cursor.get()) {
        (Some(lines), _) if lines.len() > 1 => format!("{} selected", words::count(lines.len(), "line")),
        (_, Some(cursor)) => format!("Line {}", words::number(cursor.line.0)),
        _ => "Go to line".into(),
    };
    let is_open = Memo::new(move |_| app.shown.read().is_some());
    let controls = move || {
        view! {
            <button type="button" class="quiet" title="Go to line (g)" on:click=move |_| app.dialog.set(Some(super::go_to_line::ID))>
                {place}
            </button>
            <button type="button" class="quiet" title="Change the time in the gutter (t)"
                on:click=move |_| app.preferences.update(|preferences| preferences.time = preferences.time.next())>
                {move || app.preferences.read().time.label()}
            </button>
        }
    };
    view! {
        <footer class="status-bar">
            <span class="promise">"Read in this tab. Nothing is uploaded."</span>
            {move || is_open.get().then(controls)}
            {quiet("? Shortcuts".into(), "", Box::new(move || app.dialog.set(Some(super::keyboard::HELP_ID))))}
        </footer>
    }
    .into_any()
}
