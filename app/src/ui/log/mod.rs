//! The log itself: a virtual list of rows, with its bar and ruler.

mod bar;
mod cursor;
mod placing;
mod row;
mod ruler;
mod scroller;
mod text_selection;

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;
use leptos::tachys::view::keyed::keyed;
use web_sys::MouseEvent;
use whyred_engine::reader::Action;
use whyred_engine::view::Row;

pub use cursor::{KEYS, handle_key};

use super::{filter_bar, focus};
use crate::browser::{self, closest};
use crate::state::{Following, Reading, Sharing, Shell};
use scroller::Scroller;
use whyred_engine::gutter::TimeMode;

pub fn log(shell: Shell, reading: Reading, following: Following, sharing: Sharing) -> AnyView {
    let (state, scroller) = (reading.logs.state, Scroller::new(reading));
    reading.feed(scroller);
    text_selection::follow(scroller);
    row::keep_marked(reading);
    let drawn_cursor = move || {
        let cursor = reading.cursor.get()?;
        reading.window.read().rows.iter().any(|row| row.key == cursor).then(|| row::id(cursor))
    };
    view! {
        <section class="log" aria-label="Log">
            {bar::bar(shell, reading, following)}
            {filter_bar::filter_bar(reading)}
            <div class="log-body">
                <div
                    id="log"
                    class="scroller"
                    class:wrap=move || shell.preferences.read().wrap
                    node_ref=scroller.element
                    role="treegrid"
                    aria-label="Log lines"
                    aria-readonly="true"
                    aria-multiselectable="true"
                    aria-rowcount=move || state.get().lines
                    aria-activedescendant=drawn_cursor
                    tabindex="0"
                    style=("--number-width", move || format!("{}ch", state.get().lines.max(100).ilog10() + 1))
                    style=("--time-width", move || format!("{}ch", time_width(shell, reading)))
                    on:scroll=move |_| scroller.on_scroll()
                    on:click=move |event| _ = click(scroller, &event)
                >
                    <div class="extent" role="presentation" node_ref=scroller.extent>
                        <div node_ref=scroller.gap></div>
                        <div class="rows" role="rowgroup" node_ref=scroller.rows>
                            {rows(shell, reading, sharing)}
                        </div>
                    </div>
                </div>
                {ruler::ruler(reading)}
            </div>
        </section>
    }
    .into_any()
}

/// Not `<For>`, which keeps an owner for every row ever drawn. A row is drawn again when anything in it changes.
fn rows(shell: Shell, reading: Reading, sharing: Sharing) -> impl IntoView {
    let log = Memo::new(move |_| sharing.link_to_log());
    let draw = move |index: usize, (_, time): (u64, String)| {
        (drop, untrack(|| row::row(reading, &reading.window.read().rows[index], time, log.get())))
    };
    let identify = move |row: &Row| {
        let (mut hasher, time) = (DefaultHasher::new(), row::time(shell, reading.logs, row));
        (row, &time, log.read().fragment()).hash(&mut hasher);
        (hasher.finish(), time)
    };
    move || keyed(reading.window.read().rows.iter().map(identify).collect::<Vec<_>>(), |(identity, _)| *identity, draw)
}

/// In characters, with the space before it. A log with no clock has no such column.
fn time_width(shell: Shell, reading: Reading) -> usize {
    let window = reading.window.read();
    let duration = reading.logs.with_summary(|summary| summary.duration).flatten();
    let has_clock = duration.is_some() || window.rows.iter().any(|row| row.time.is_some());
    match shell.preferences.read().time {
        _ if !has_clock => 0,
        TimeMode::Hidden => 0,
        TimeMode::Elapsed => duration.map_or(5, |duration| whyred_parser::words::stopwatch(duration).len()) + 2,
        TimeMode::Written => window.rows.iter().map(|row| row.written_time.len()).max().unwrap_or(0) + 2,
        _ => 10,
    }
}

/// One listener serves every row.
fn click(scroller: Scroller, event: &MouseEvent) -> Option<()> {
    let (reading, index) = (scroller.reading, scroller.index_of(&closest(event, ".row")?)?);
    let row = reading.window.read_untracked().rows.get(index)?.clone();
    let is_on = |selector| closest(event, selector).is_some();
    if is_on(".number") {
        // With a modifier the browser opens the link in a new tab.
        if !event.ctrl_key() && !event.meta_key() {
            event.prevent_default();
            reading.act(Action::Pick { key: row.key, is_extending: event.shift_key() });
            focus::on_log();
        }
    } else if is_on(".expand") || (row.is_fold_open().is_some() && !browser::has_selected_text() && !is_on("a")) {
        reading.act(Action::Toggle(row.key));
    } else if !event.shift_key() {
        reading.act(Action::Point(row.key));
    }
    Some(())
}
