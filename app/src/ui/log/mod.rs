//! The log itself: a virtual list of rows, with its bar and ruler.

mod bar;
mod cursor;
mod feed;
mod row;
mod ruler;
mod scroller;
mod text_selection;

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;
use leptos::tachys::view::keyed::keyed;
use web_sys::MouseEvent;
use whyred_engine::view::{Row, RowKind};

pub use cursor::{KEYS, fold_here, handle_key};

use super::{filter_bar, widgets};
use crate::model::gutter::TimeMode;
use crate::state::App;
use scroller::Scroller;

pub fn log(app: App) -> AnyView {
    let (reader, scroller) = (app.reader, Scroller::new(app));
    feed::connect(app, scroller);
    text_selection::follow(app, scroller);
    row::keep_marked(reader);
    let drawn_cursor = move || {
        let cursor = reader.cursor.get()?;
        reader.window.read().rows.iter().any(|row| row.key == cursor).then(|| row::id(cursor))
    };
    view! {
        <section class="log" aria-label="Log">
            {bar::bar(app)}
            {filter_bar::filter_bar(app)}
            <div class="log-body">
                <div
                    id="log"
                    class="scroller"
                    class:wrap=move || app.preferences.read().wrap
                    node_ref=scroller.element
                    role="treegrid"
                    aria-label="Log lines"
                    aria-readonly="true"
                    aria-multiselectable="true"
                    aria-rowcount=move || app.log_state.get().lines
                    aria-activedescendant=drawn_cursor
                    tabindex="0"
                    style=("--number-width", move || format!("{}ch", app.log_state.get().lines.max(100).ilog10() + 1))
                    style=("--time-width", move || format!("{}ch", time_width(app)))
                    on:scroll=move |_| scroller.on_scroll()
                    on:click=move |event| _ = click(app, scroller, &event)
                >
                    <div class="extent" role="presentation" node_ref=scroller.extent>
                        <div class="rows" role="rowgroup" node_ref=scroller.rows>
                            {rows(app)}
                        </div>
                    </div>
                </div>
                {ruler::ruler(app)}
            </div>
        </section>
    }
    .into_any()
}

/// Not `<For>`, which keeps an owner for every row ever drawn. A row is drawn again when anything in it changes.
fn rows(app: App) -> impl IntoView {
    let reader = app.reader;
    let log = Memo::new(move |_| app.link_to_log());
    let draw = move |index: usize, (_, time): (u64, String)| {
        (drop, untrack(|| row::row(reader, &reader.window.read().rows[index], time, log.get())))
    };
    let identify = move |row: &Row| {
        let (mut hasher, time) = (DefaultHasher::new(), row::time(app, row));
        (row, &time, log.read().fragment()).hash(&mut hasher);
        (hasher.finish(), time)
    };
    move || keyed(reader.window.read().rows.iter().map(identify).collect::<Vec<_>>(), |(identity, _)| *identity, draw)
}

pub fn focus() {
    widgets::focus("#log");
}

/// In characters, with the space before it. A log with no clock has no such column.
fn time_width(app: App) -> usize {
    let window = app.reader.window.read();
    let duration = app.with_summary(|summary| summary.duration).flatten();
    let has_clock = duration.is_some() || window.rows.iter().any(|row| row.time.is_some());
    match app.preferences.read().time {
        _ if !has_clock => 0,
        TimeMode::Hidden => 0,
        TimeMode::Elapsed => duration.map_or(5, |duration| whyred_parser::words::stopwatch(duration).len()) + 2,
        TimeMode::Written => window.rows.iter().map(|row| row.written_time.len()).max().unwrap_or(0) + 2,
        _ => 10,
    }
}

/// One listener serves every row.
fn click(app: App, scroller: Scroller, event: &MouseEvent) -> Option<()> {
    let reader = app.reader;
    let index = scroller.index_of(&widgets::closest(event, ".row")?)?;
    let row = reader.window.read_untracked().rows.get(index)?.clone();
    let is_on = |selector| widgets::closest(event, selector).is_some();
    let is_dragging = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    if is_on(".number") {
        // With a modifier the browser opens the link in a new tab.
        if !event.ctrl_key() && !event.meta_key() {
            event.prevent_default();
            reader.pick(row.key, row.lines(), event.shift_key());
            focus();
        }
    } else if is_on(".expand")
        || (matches!(row.kind, RowKind::Header(_) | RowKind::Fold(_)) && !is_dragging && !is_on("a"))
    {
        reader.toggle(row.key);
    } else if !event.shift_key() {
        reader.cursor.set(Some(row.key));
    }
    Some(())
}
