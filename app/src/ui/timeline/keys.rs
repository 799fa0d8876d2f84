//! The keys that work while the timeline has the focus.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::state::Timeline;
use whyred_engine::reader::Action;
use whyred_engine::timeline::layout::Direction;
use whyred_engine::timeline::{Bar, Kind};

pub const ZOOM_STEP: f64 = 2.0;
/// As a share of the width.
const PAN_STEP: f64 = 0.2;

pub const KEYS: &[(&[&str], &str)] = &[
    (&["←", "→", "↑", "↓"], "Move among the bars"),
    (&["Enter"], "Go to the bar, as a click does"),
    (&["w", "s"], "Zoom in, out; + and - or the wheel too"),
    (&["a", "d"], "Pan; Shift with the wheel or a drag too"),
    (&["z"], "Zoom to the bar, as a double click does"),
    (&["0"], "Show the whole"),
    (&["f"], "Filter the log to the bar, as a drag does"),
    (&["Esc"], "Drop that filter"),
];

/// Returns whether the key was ours.
pub fn handle(timeline: Timeline, event: &KeyboardEvent) -> bool {
    let is_command = event.ctrl_key() || event.meta_key() || event.alt_key();
    let Some(layout) = timeline.layout().filter(|_| !is_command) else { return false };
    let (bar, reading) = (timeline.focused.get(), timeline.reading);
    match (event.key().as_str(), bar) {
        ("w" | "+" | "=", _) => timeline.zoom_by(1.0 / ZOOM_STEP, timeline.pointer.get().map(|at| at.0)),
        ("s" | "-", _) => timeline.zoom_by(ZOOM_STEP, timeline.pointer.get().map(|at| at.0)),
        ("a", _) => timeline.pan_by(-PAN_STEP * layout.width),
        ("d", _) => timeline.pan_by(PAN_STEP * layout.width),
        ("0", _) => timeline.show(None),
        ("ArrowLeft", bar) => step(timeline, bar, Direction::Left),
        ("ArrowRight", bar) => step(timeline, bar, Direction::Right),
        ("ArrowUp", bar) => step(timeline, bar, Direction::Up),
        ("ArrowDown", bar) => step(timeline, bar, Direction::Down),
        ("Enter" | " ", Some(bar)) => timeline.go(Some(&bar), bar.range.from),
        ("z", Some(bar)) => timeline.zoom_to(bar.range),
        ("f", Some(bar)) if bar.kind == Kind::Section => reading.act(Action::Within(Some(bar.lines))),
        ("f", Some(bar)) => timeline.filter(bar.range),
        ("f", None) if timeline.zoom.read().is_some() => timeline.filter(layout.view),
        ("Escape", _) if reading.filter.get().lines.is_some() => reading.act(Action::Within(None)),
        ("Escape", Some(_)) => timeline.focused.set(None),
        _ => return false,
    }
    true
}

fn step(timeline: Timeline, from: Option<Bar>, direction: Direction) {
    let found =
        timeline.with(|chart, layout| Some((layout.neighbour(chart, from.as_ref(), direction)?.clone(), layout)));
    let Some((bar, layout)) = found.flatten() else { return };
    if !bar.range.touches(layout.view) {
        let near_end = if bar.range.from > layout.view.to { bar.range.from } else { bar.range.to };
        timeline.pan_by(layout.x(near_end) - layout.width / 2.0);
    }
    if let Some(row) = bar.row {
        timeline.scroll_to(layout.scroll_to(row));
    }
    timeline.pointer.set(None);
    timeline.focused.set(Some(bar));
}
