//! Keys that move the cursor row by row, and act on its row.

use web_sys::KeyboardEvent;
use whyred_engine::reader::Action;
use whyred_engine::view::{Row, RowKind};
use whyred_engine::viewport::ROW_PX;

use super::row;
use crate::browser::closest;
use crate::state::Reading;
use crate::ui::{focus, widgets};

pub const KEYS: &[(&[&str], &str)] = &[
    (&["↓", "↑", "j", "k"], "Next, previous row"),
    (&["PgDn", "PgUp"], "Next, previous screen"),
    (&["Home", "End"], "First, last row"),
    (&["Enter", "Space"], "Open or close a fold or a long line"),
    (&["→", "←"], "Open, close a fold"),
    (&["x"], "Select this line, for a link"),
    (&["Shift"], "With a key that moves: select more lines"),
    (&["Ctrl+A"], "Select every line"),
    (&["Ctrl+C"], "Copy the selection"),
    (&["o"], "Open this row's link"),
    (&["Esc"], "Clear the selection"),
];

/// Returns whether the key was ours. Keys that other controls use are left to them.
pub fn handle_key(reading: Reading, event: &KeyboardEvent) -> bool {
    let (key, is_extending) = (event.key(), event.shift_key());
    let is_elsewhere = closest(event, "#log").is_none() && closest(event, "body *").is_some();
    if (is_elsewhere && !["j", "k", "J", "K", "x", "o"].contains(&key.as_str())) || event.alt_key() {
        return false;
    }
    let page = widgets::find("#log").map_or(1, |log| (f64::from(log.client_height()) / ROW_PX) as i64 - 2).max(1);
    let (is_command, row) = (event.ctrl_key() || event.meta_key(), reading.peek(|reader| reader.cursor_row().cloned()));
    let is_open = row.as_ref().and_then(Row::is_open);
    let step = |rows| reading.act(Action::Step { rows, is_extending });
    match (key.as_str(), row) {
        ("Home" | "End", _) => reading.act(Action::Edge { is_end: key == "End", is_extending }),
        ("a", _) if is_command => reading.act(Action::SelectAll),
        _ if is_command => return false,
        ("ArrowDown" | "j" | "J", _) => step(1),
        ("ArrowUp" | "k" | "K", _) => step(-1),
        ("PageDown", _) => step(page),
        ("PageUp", _) => step(-page),
        ("Enter" | " ", Some(row)) if is_open.is_some() => reading.act(Action::Toggle(row.key)),
        ("Enter", Some(row)) if row.record.is_some() => click_in(&row, "summary"),
        ("ArrowRight", Some(row)) if is_open == Some(false) && row.kind != RowKind::Line => {
            reading.act(Action::Toggle(row.key));
        }
        ("ArrowLeft", Some(row)) if is_open == Some(true) => reading.act(Action::Toggle(row.key)),
        ("x", Some(row)) => reading.act(Action::Pick { key: row.key, is_extending: false }),
        ("o", Some(row)) => click_in(&row, ".text a"),
        ("Escape", _) => reading.act(Action::ClearSelection),
        _ => return false,
    }
    focus::on_log();
    true
}

fn click_in(row: &Row, selector: &str) {
    if let Some(element) = widgets::find(&format!("#{} {selector}", row::id(row.key))) {
        element.click();
    }
}
