//! Keeps a mouse selection as places in the log, so that it stays when the rows that it started in are gone.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Selection};
use whyred_engine::reader::Action;
use whyred_engine::view::{Row, TextPoint};

use super::row::drawn_body;
use super::scroller::Scroller;
use crate::browser::{self, selection};

type Ends = (Option<TextPoint>, Option<TextPoint>);

thread_local! {
    /// The ends that the browser's selection stands for after [`restore`]. An end still there has not been moved.
    static DRAWN: Cell<Ends> = const { Cell::new((None, None)) };
}

pub fn follow(scroller: Scroller) {
    Effect::new(move || {
        if scroller.reading.line_selections.get() > 0 {
            // A field keeps its caret: the search box may have the focus while a link is followed.
            let is_in_field =
                document().active_element().is_some_and(|active| active.matches("input, textarea") == Ok(true));
            selection().filter(|_| !is_in_field).map(|selection| selection.remove_all_ranges());
        }
    });
    browser::listen(&document(), "selectionchange", move |_: &web_sys::Event| {
        let Some(selection) = selection() else { return };
        let (now, drawn, kept) =
            (ends(scroller, &selection), DRAWN.get(), scroller.reading.selected_text.get_untracked());
        if kept.is_some() && now == drawn {
            return;
        }
        let anchor = kept.filter(|_| now.0 == drawn.0 && !selection.is_collapsed()).map(|(anchor, _)| anchor).or(now.0);
        // The mouse may be past the rows, and then the selection ends where it last did.
        let focus = now.1.or(kept.map(|(_, focus)| focus));
        let selected = anchor.zip(focus).filter(|(anchor, focus)| anchor != focus);
        DRAWN.set(now);
        if selected != kept {
            scroller.reading.act(Action::SelectText(selected));
        }
    });
}

/// Draws the selection on the rows that are there now. An end that is not among them goes to their edge.
pub fn restore(scroller: Scroller) -> Option<()> {
    let ((anchor, focus), selection) = (scroller.reading.selected_text.get()?, selection()?);
    if ends(scroller, &selection) != (Some(anchor), Some(focus)) {
        let ((anchor, anchor_offset), (focus, focus_offset)) =
            (place_of(scroller, anchor)?, place_of(scroller, focus)?);
        selection.set_base_and_extent(&anchor, anchor_offset, &focus, focus_offset).ok()?;
    }
    DRAWN.set(ends(scroller, &selection));
    Some(())
}

fn ends(scroller: Scroller, selection: &Selection) -> Ends {
    let point = |node: Option<Node>, offset| point_at(scroller, &node?, offset);
    (point(selection.anchor_node(), selection.anchor_offset()), point(selection.focus_node(), selection.focus_offset()))
}

fn point_at(scroller: Scroller, node: &Node, offset: u32) -> Option<TextPoint> {
    let window = scroller.reading.window.read_untracked();
    if scroller.rows.get_untracked()?.is_same_node(Some(node)) {
        return window.rows.get(offset as usize).map(start_of).or_else(|| window.rows.last().map(end_of));
    }
    let inside = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    let element = inside
        .closest(".row")
        .ok()?
        .filter(|_| inside.closest(".record, .label").is_ok_and(|found| found.is_none()) || !is_one_row())?;
    let row = window.rows.get(scroller.index_of(&element)?)?;
    let (Some(body), Some(text)) = (drawn_body(row), element.query_selector(".text").ok()?) else {
        return Some(start_of(row));
    };
    let before = document().create_range().ok()?;
    before.set_start(&text, 0).and_then(|()| before.set_end(node, offset)).ok()?;
    let bytes = String::from(before.to_string()).len().min(body.text().len());
    Some(TextPoint { line: row.key.line, byte: body.before + bytes as u64 })
}

/// Text within one label or record is no text of the log's lines, and the browser copies it by itself.
fn is_one_row() -> bool {
    selection().is_some_and(|selection| selection.anchor_node() == selection.focus_node())
}

fn place_of(scroller: Scroller, point: TextPoint) -> Option<(Node, u32)> {
    let window = scroller.reading.window.read_untracked();
    let index = window.rows.partition_point(|row| end_of(row) < point);
    let in_text = || {
        let (row, text) = (window.rows.get(index)?, scroller.row(index)?.query_selector(".text").ok()??);
        let body = drawn_body(row).filter(|_| row.key.line == point.line)?;
        let mut bytes = usize::try_from(point.byte.checked_sub(body.before)?).ok()?;
        for (segment, nth) in body.segments.iter().zip(0..) {
            if let Some(before) = segment.text.get(..bytes) {
                return Some((text.children().item(nth)?.first_child()?, before.encode_utf16().count() as u32));
            }
            bytes = bytes.checked_sub(segment.text.len())?;
        }
        None
    };
    in_text().or_else(|| Some((scroller.rows.get_untracked()?.unchecked_into(), index as u32)))
}

fn start_of(row: &Row) -> TextPoint {
    TextPoint { line: row.key.line, byte: row.body.as_ref().map_or(0, |body| body.before) }
}

fn end_of(row: &Row) -> TextPoint {
    match &row.body {
        _ if row.lines().len() > 1 => TextPoint { line: row.lines().last, byte: u64::MAX },
        Some(body) => TextPoint { line: row.key.line, byte: body.before + body.text().len() as u64 },
        None => TextPoint { line: row.key.line - 1, byte: u64::MAX },
    }
}
