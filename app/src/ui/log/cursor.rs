//! Keys that move the cursor row by row, and act on its row.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::KeyboardEvent;
use whyred_engine::view::{Row, RowKind};
use whyred_parser::units::{LineNo, LineRange};

use super::row;
use crate::model::viewport::ROW_PX;
use crate::queries::reading::Enclosing;
use crate::state::{App, Destination, Spot};
use crate::ui::widgets;

pub const KEYS: &[(&[&str], &str)] = &[
    (&["↓", "↑", "j", "k"], "Next, previous row"),
    (&["PgDn", "PgUp"], "Next, previous screen"),
    (&["Home", "End"], "First, last row"),
    (&["Enter", "Space"], "Open or close a fold or a long line"),
    (&["→", "←"], "Open, close a fold"),
    (&["x"], "Select this line, for a link"),
    (&["Shift+↓", "Shift+↑"], "Select more lines"),
    (&["Ctrl+A"], "Select every line"),
    (&["Ctrl+C"], "Copy the selection"),
    (&["o"], "Open this row's link"),
    (&["Esc"], "Clear the selection"),
];

/// Returns whether the key was ours. Keys that other controls use are left to them.
pub fn handle_key(app: App, event: &KeyboardEvent) -> bool {
    let (reader, key) = (app.reader, event.key());
    let is_elsewhere = widgets::closest(event, "#log").is_none() && widgets::closest(event, "body *").is_some();
    if (is_elsewhere && !["j", "k", "x", "o"].contains(&key.as_str())) || event.alt_key() {
        return false;
    }
    let page = widgets::find("#log").map_or(1, |log| (f64::from(log.client_height()) / ROW_PX) as i64 - 2).max(1);
    let (is_command, row) = (event.ctrl_key() || event.meta_key(), reader.cursor_row());
    let is_open = row.as_ref().and_then(is_open);
    match (key.as_str(), row) {
        ("Home", _) => reader.go(Destination::CursorRow(0, Spot::Top)),
        ("End", _) => reader.go(Destination::CursorRow(u64::MAX, Spot::Bottom)),
        ("a", _) if is_command => {
            reader.clear_text_selection();
            reader.selected.set(Some(LineRange::new(LineNo::FIRST, LineNo(app.log_state.get().lines))));
        }
        _ if is_command => return false,
        ("ArrowDown" | "j", _) => step(app, 1, event.shift_key()),
        ("ArrowUp" | "k", _) => step(app, -1, event.shift_key()),
        ("PageDown", _) => step(app, page, event.shift_key()),
        ("PageUp", _) => step(app, -page, event.shift_key()),
        ("Enter" | " ", Some(row)) if is_open.is_some() => reader.toggle(row.key),
        ("Enter", Some(row)) if row.record.is_some() => click_in(&row, "summary"),
        ("ArrowRight", Some(row)) if is_open == Some(false) && row.kind != RowKind::Line => reader.toggle(row.key),
        ("ArrowLeft", Some(row)) if is_open == Some(true) => reader.toggle(row.key),
        ("x", Some(row)) => reader.pick(row.key, row.lines(), false),
        ("o", Some(row)) => click_in(&row, ".text a"),
        ("Escape", _) => {
            reader.clear_text_selection();
            reader.selected.set(None);
        }
        _ => return false,
    }
    super::focus();
    true
}

/// `None` for a row that does not fold.
fn is_open(row: &Row) -> Option<bool> {
    match &row.kind {
        RowKind::Header(header) => Some(header.is_open),
        RowKind::Fold(fold) => Some(fold.is_open),
        RowKind::Piece => Some(true),
        RowKind::Line => row.body.as_ref().filter(|body| body.after > 0).map(|_| false),
    }
}

fn click_in(row: &Row, selector: &str) {
    if let Some(element) = widgets::find(&format!("#{} {selector}", row::id(row.key))) {
        element.click();
    }
}

/// A cursor that is off screen first comes to the top of it.
fn step(app: App, rows: i64, is_selecting: bool) {
    let (reader, window) = (app.reader, app.reader.window.get());
    let Some(visible) = reader.visible.get() else { return };
    let is_travelling = reader.orders.read().destination.is_some() || rows.abs() == 1 && reader.cursor_row().is_some();
    let cursor = reader.cursor.get().filter(|cursor| is_travelling || visible.contains(cursor.line));
    let from = cursor.and_then(|cursor| window.rows.iter().position(|row| row.key == cursor));
    let top = window.rows.partition_point(|row| row.lines().last < visible.first);
    let index = from.map_or(top as i64 + if rows.abs() > 1 { rows } else { 0 }, |from| from as i64 + rows);
    let row_number = window.first_row.saturating_add_signed(index).min(window.total_rows.saturating_sub(1));
    let Some(row) = row_number.checked_sub(window.first_row).and_then(|index| window.rows.get(index as usize)) else {
        return reader.go(Destination::CursorRow(row_number, Spot::Nearest));
    };
    if let Some(from) = from.filter(|_| is_selecting).map(|from| window.rows[from].lines()) {
        // The end of the selection that the cursor is not at stays where it is.
        let fixed = match reader.selected.get().filter(|selected| selected.overlaps(from)) {
            Some(selected) if selected.last == from.last => selected.first,
            Some(selected) => selected.last,
            None => from.first,
        };
        reader.selected.set(Some(LineRange::new(fixed.min(row.lines().first), fixed.max(row.lines().last))));
    }
    reader.cursor.set(Some(row.key));
    reader.go(Destination::Row(row_number, Spot::Nearest));
}

/// Folds the cursor's own row, or else the innermost section around it.
pub fn fold_here(app: App) {
    let reader = app.reader;
    if let Some(row) = reader.cursor_row().filter(|row| matches!(row.kind, RowKind::Header(_) | RowKind::Fold(_))) {
        return reader.toggle(row.key);
    }
    let line = reader.cursor_row().map(|row| row.key.line).or(reader.visible.get().map(|lines| lines.first));
    let (Some(log), Some(line)) = (app.analysed_log(), line) else { return };
    spawn_local(async move {
        if let Some(section) = app.ask(Enclosing { log, line }).await.and_then(|mut sections| sections.pop()) {
            reader.toggle(section.key);
            reader.go_to(section.key, Spot::InSight);
        }
    });
}
