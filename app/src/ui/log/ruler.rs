//! The marks beside the scrollbar.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};
use whyred_engine::reader::{Action, Spot};
use whyred_engine::view::Ruler;

use crate::state::Reading;

/// Drawn in this order, each from its left edge to its right.
const MARKS: [(u8, &str, u8, u8); 4] = [
    (Ruler::NEW, "new", 0, 3),
    (Ruler::WARNING, "warning", 4, 10),
    (Ruler::ERROR, "error", 2, 10),
    (Ruler::MATCH, "match", 0, 6),
];

pub fn ruler(reading: Reading) -> AnyView {
    let bands = Memo::new(move |_| reading.window.read().ruler.0.clone());
    let marks = move |(flag, class, left, right): (u8, &'static str, u8, u8)| {
        let path = move || {
            let bands = bands.read();
            let marked = bands.iter().enumerate().filter(|(_, flags)| *flags & flag != 0);
            marked
                .map(|(band, _)| format!("M{left} {}H{right}", (band * 2 + 1) * 500 / bands.len()))
                .collect::<String>()
        };
        view! { <path class=class d=path /> }
    };
    let jump = move |event: MouseEvent| {
        let Some(ruler) = event.current_target() else { return };
        let area = ruler.unchecked_into::<Element>().get_bounding_client_rect();
        let share = (f64::from(event.client_y()) - area.top()) / area.height();
        let row = (share * reading.window.read_untracked().total_rows as f64) as u64;
        reading.act(Action::ScrollTo(row, Spot::InSight));
    };
    view! {
        <svg class="ruler" aria-hidden="true" viewBox="0 0 10 1000" preserveAspectRatio="none" on:click=jump>
            {MARKS.map(marks).into_iter().collect_view()}
        </svg>
    }
    .into_any()
}
