//! The timeline: a flame chart of the log, tied to it both ways.

mod canvas;
mod heading;
mod keys;
mod paint;
mod pen;
mod pointer;

use leptos::html::Canvas;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

pub use heading::sentence;
pub use keys::KEYS;

use super::widgets::span;
use crate::state::{Following, Sharing, Timeline};
use whyred_engine::timeline::layout::{self, ROW_PX};
use whyred_engine::timeline::{Bar, Mode, labels, lanes};

/// The log needs the room, so deeper sections are scrolled to until the reader makes the timeline taller.
const MOST_ROWS_AT_FIRST: u16 = 4;
const LOWEST_PX: u32 = 43;
const TALLEST_PX: u32 = 900;

pub fn timeline(sharing: Sharing, following: Following) -> AnyView {
    let timeline = Timeline::new(sharing, following);
    let Timeline { logs, shell, .. } = timeline;
    let pointed =
        Memo::new(move |_| timeline.pointer.get().map_or_else(|| timeline.focused.get(), |at| timeline.bar_at(at)));
    let height = Memo::new(move |_| height(timeline));
    let canvas = NodeRef::<Canvas>::new();
    let owner = Owner::current();
    Effect::new(move || {
        if let Some((canvas, owner)) = canvas.get().zip(owner.as_ref()) {
            pointer::attach(timeline, &canvas);
            owner.with(|| canvas::attach(timeline, canvas, pointed));
        }
    });
    let overflow = move || timeline.with(|chart, layout| layout::height(chart.rows, layout.mode) - layout.height);
    let keydown = move |event: KeyboardEvent| {
        if untrack(|| keys::handle(timeline, &event)) {
            event.prevent_default();
        }
    };
    let view = move || {
        let (from, to) = timeline.with(|_, layout| layout.view.to_link(layout.mode))?;
        Some(format!("{from} {to}"))
    };
    let marker = move || Some(timeline.places.get()?[0]?.to_link(timeline.mode.get()).0);
    // With neither a clock nor sections, it would show only what the log's own ruler does.
    let has_content = move || logs.with_summary(|summary| summary.duration > Some(0) || summary.chart_rows.1 > 0);
    let is_absent = move || logs.status.read().timed_logs < 2 && has_content() != Some(true);
    view! {
        <section class="timeline" class:lanes=move || timeline.mode.get() == Mode::Logs aria-label="Timeline" hidden=is_absent data-view=view data-marker=marker>
            {heading::heading(timeline)}
            <div class="chart" hidden=move || !shell.preferences.read().timeline>
                <div
                    class="plot"
                    node_ref=timeline.plot
                    role="application"
                    tabindex="0"
                    aria-label="Timeline chart. The arrow keys move among its bars, and ? lists more keys."
                    style:height=move || format!("{}px", height.get())
                    on:scroll=move |event| timeline.scroll.set(event_target::<Element>(&event).scroll_top().into())
                    on:keydown=keydown
                    on:blur=move |_| _ = timeline.focused.try_set(None)
                >
                    <canvas node_ref=canvas class:pointing=move || pointed.read().is_some()></canvas>
                    <div style:height=move || format!("{}px", overflow().unwrap_or(0.0) as u32)></div>
                </div>
                {tip(timeline, pointed)}
                {splitter(timeline, height)}
            </div>
        </section>
    }
    .into_any()
}

fn height(timeline: Timeline) -> u32 {
    let (Timeline { logs, shell, .. }, mode) = (timeline, timeline.mode.get());
    let rows = match mode {
        Mode::Logs => logs.status.read().timed_logs.min(lanes::ROWS_APART) as u16,
        _ => logs
            .with_summary(|summary| summary.chart_rows)
            .map_or(0, |(above, own)| above + own.min(MOST_ROWS_AT_FIRST)),
    };
    let all_rows = timeline.chart.read().as_ref().map(|chart| chart.rows).filter(|_| timeline.shows_all_rows.get());
    match (all_rows, shell.preferences.read().timeline_px) {
        (Some(_), _) | (_, 0) => layout::height(all_rows.unwrap_or(rows), mode) as u32,
        (_, chosen) => chosen.clamp(LOWEST_PX, TALLEST_PX),
    }
}

/// It hangs below the chart, so that it hides none of it. Screen readers hear it as the keys move.
fn tip(timeline: Timeline, pointed: Memo<Option<Bar>>) -> AnyView {
    let lines = Memo::new(move |_| {
        let bar = pointed.get()?;
        timeline.with(|chart, _| timeline.with_timing(|timing| labels::tip(&bar, chart, timing)))
    });
    let share = move || {
        let layout = timeline.layout()?;
        let x =
            timeline.pointer.get().map(|at| at.0).or_else(|| Some(layout.x(pointed.read().as_ref()?.range.at(0.5))))?;
        Some(format!("{}", ((x / layout.width).clamp(0.0, 1.0) * 1000.0) as u32))
    };
    view! {
        <div class="timeline-tip" aria-live="polite" style=("--per-mille", share)>
            {move || lines.get().into_iter().flatten().map(|line| span("", line)).collect_view()}
        </div>
    }
    .into_any()
}

fn splitter(timeline: Timeline, height: Memo<u32>) -> AnyView {
    let set_height = move |px| timeline.shell.prefer(|it| it.timeline_px = px);
    let resize = move |px: f64| {
        timeline.shows_all_rows.set(false);
        set_height((px as u32).clamp(LOWEST_PX, TALLEST_PX));
    };
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        let is_held = event_target::<Element>(&event).has_pointer_capture(event.pointer_id());
        if let Some(plot) = timeline.plot.get_untracked().filter(|_| is_held) {
            resize(f64::from(event.client_y()) - plot.get_bounding_client_rect().top());
        }
    };
    let keys = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowUp" => resize(timeline.size.get_untracked().1 - ROW_PX),
            "ArrowDown" => resize(timeline.size.get_untracked().1 + ROW_PX),
            "Enter" => set_height(0),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class="timeline-splitter"
            role="separator"
            tabindex="0"
            title="Drag to resize, double-click to fit"
            aria-label="Height of the timeline"
            aria-valuemin=0
            aria-valuemax=TALLEST_PX
            aria-valuenow=height
            on:pointerdown=grab
            on:pointermove=drag
            on:dblclick=move |_| set_height(0)
            on:keydown=keys
        ></div>
    }
    .into_any()
}
