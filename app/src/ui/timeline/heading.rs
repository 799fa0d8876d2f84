//! The line above the chart: where the time went in words, and the controls.

use leptos::prelude::*;
use web_sys::MouseEvent;
use whyred_parser::timing::{Highlight, Interrupted, short_name};
use whyred_parser::units::SECOND;
use whyred_parser::words;

use super::keys::ZOOM_STEP;
use crate::state::{Reading, Sharing, Timeline};
use crate::ui::widgets::{span, styled_button, switch};
use whyred_engine::queries::overview::Summary;
use whyred_engine::timeline::Mode;

pub fn heading(timeline: Timeline) -> AnyView {
    let Timeline { logs, shell, .. } = timeline;
    let is_open = Memo::new(move |_| shell.preferences.read().timeline);
    let offered = Memo::new(move |_| (timeline.own_mode(), logs.status.read().timed_logs > 1, is_open.get()));
    let note = Memo::new(move |_| match timeline.mode.get() {
        _ if !is_open.get() => String::new(),
        Mode::Lines if timeline.own_mode() == Mode::Lines => "No clock: drawn by lines".into(),
        _ => timeline.with(|chart, _| chart.note.clone()).unwrap_or_default(),
    });
    view! {
        <div class="timeline-heading">
            <button
                type="button"
                class="twisty"
                aria-label="Timeline"
                title="Show or hide the timeline (T)"
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| shell.prefer(|it| it.timeline ^= true)
            ></button>
            <p class="time-told">{move || logs.with_summary(|summary| told(timeline, summary))}</p>
            <span class="axis-note">{note}</span>
            {move || is_open.get().then(|| depth(timeline))}
            {move || controls(timeline, offered.get())}
        </div>
    }
    .into_any()
}

/// What the verdict bar has not said about the time.
fn told(timeline @ Timeline { reading, sharing, shell, .. }: Timeline, summary: &Summary) -> Vec<AnyView> {
    let (timing, mut parts) = (&summary.timing, Vec::new());
    if !summary.leads_with_time() && summary.duration.is_some() {
        parts.push(span("", format!("{} ", timing.summary)));
        parts.extend(timing.highlights.iter().map(|highlight| sentence(reading, sharing, highlight)));
    }
    parts.extend(timing.interrupted.iter().flat_map(|interrupted| stopped(timeline, interrupted, summary)));
    parts.extend(timing.caveat.iter().map(|caveat| span("aside-note", caveat)));
    if parts.is_empty() {
        parts.push(span("aside-note caption", "Timeline"));
        let hint = match timeline.mode.get() {
            Mode::Logs => " · click a lane to open its log, double-click for its sections",
            _ => " · click to go to the line, drag to filter the log, scroll to zoom",
        };
        parts.extend(shell.preferences.read().timeline.then(|| span("aside-note hint", hint)));
    }
    parts
}

fn stopped(Timeline { reading, sharing, .. }: Timeline, interrupted: &Interrupted, summary: &Summary) -> Vec<AnyView> {
    let running = interrupted.running.last().map(|running| {
        let name = Some(short_name(&running.title));
        sentence(reading, sharing, &Highlight { words: "Still running:".into(), name, line: running.line })
    });
    let after = match interrupted.silent_for {
        Some(silent) if silent >= SECOND => Some(format!("Silent for the last {}. ", words::duration(silent))),
        Some(_) => None,
        None => summary.duration.map(|_| "The time after the last line is unknown. ".into()),
    };
    running.into_iter().chain(after.map(|after| span("", after))).collect()
}

/// The name in it is set as code, and leads to its line.
pub fn sentence(reading: Reading, sharing: Sharing, highlight: &Highlight) -> AnyView {
    let Highlight { words, name, line } = highlight.clone();
    let lead = format!("{words}{}", if name.is_some() { " " } else { "" });
    let stop = if name.as_ref().is_some_and(|name| name.ends_with(['.', '…'])) { " " } else { ". " };
    let go = move |event: MouseEvent| {
        event.prevent_default();
        reading.go_to_line(line);
    };
    // A button could not be broken across lines.
    let link = |name| view! { <a class="named" href=move || sharing.link_to_log().at(line) on:click=go><code>{name}</code></a> };
    view! { <span>{lead}{name.map(link)}{stop}</span> }.into_any()
}

/// Offers the rows that are scrolled out of sight, since many systems show no scroll bar.
fn depth(timeline: Timeline) -> AnyView {
    let label = Memo::new(move |_| match timeline.with(|chart, layout| layout.hidden_rows(chart.rows))? {
        _ if timeline.shows_all_rows.get() => Some("Fewer rows".into()),
        0 => None,
        hidden => Some(words::count(hidden.into(), "more row")),
    });
    view! {
        <button type="button" class="quiet" hidden=move || label.read().is_none()
            on:click=move |_| *timeline.shows_all_rows.write() ^= true>{label}</button>
    }
    .into_any()
}

fn controls(timeline: Timeline, (own, has_lanes, is_open): (Mode, bool, bool)) -> AnyView {
    let modes = [
        (Mode::Logs, "All logs", "All logs as lanes", has_lanes),
        (Mode::Time, "Time", "Time in this log", own == Mode::Time),
        (Mode::Lines, "Lines", "Lines of this log", own == Mode::Time || has_lanes),
    ];
    let mode = move |(mode, label, name, _)| {
        let chosen = if mode == own { Mode::Time } else { mode };
        let is_on = Signal::derive(move || timeline.mode.get() == mode);
        switch(label, name, is_on, Box::new(move || untrack(|| timeline.choose(chosen))))
    };
    let zoom = move |label: &str, title, factor: f64| {
        styled_button("quiet", label.into(), title, Box::new(move || untrack(|| timeline.zoom_by(factor, None))))
    };
    let is_zoomed = Memo::new(move |_| timeline.zoom.read().is_some());
    let reset = move || {
        let press = move || {
            untrack(|| timeline.show(None));
            crate::ui::focus::on(".plot");
        };
        is_zoomed.get().then(|| styled_button("chip", "Reset zoom".into(), "Show the whole (0)", Box::new(press)))
    };
    let controls = move || {
        view! {
            {reset}
            {modes.into_iter().filter(|mode| mode.3).map(mode).collect_view()}
            {zoom("−", "Zoom out (s)", ZOOM_STEP)}
            {zoom("+", "Zoom in (w, or the wheel)", 1.0 / ZOOM_STEP)}
        }
    };
    is_open.then(controls).into_any()
}
