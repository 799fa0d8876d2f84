//! The mouse, the wheel and fingers on the timeline.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::prelude::*;
use web_sys::{HtmlCanvasElement, MouseEvent, PointerEvent, WheelEvent};

use crate::browser::{later, listen};
use crate::state::Timeline;
use whyred_engine::timeline::layout::{self, AXIS_PX, ROW_PX};
use whyred_engine::timeline::{Bar, Kind, Mode, Range};

/// A press that moves less than this is a click.
const CLICK_PX: f64 = 4.0;
const TAP_PX: f64 = 10.0;
const DOUBLE_CLICK_MS: f64 = 500.0;
/// This much of the wheel doubles the scale. A pinch on a touchpad comes as far smaller turns, with Ctrl.
const WHEEL_PX: f64 = 240.0;
const PINCH_PX: f64 = 80.0;
/// A finger leaves no hover behind, so its tip stays for a moment.
const TIP_AFTER_TAP_MS: u32 = 3000;

type Point = (f64, f64);

#[derive(Default)]
struct Gesture {
    /// Each pointer that is down, and where it was last.
    pointers: Vec<(i32, Point)>,
    start: Point,
    is_panning: bool,
    has_moved: bool,
    last_click: Option<Click>,
}

/// Opening another log may move the chart, so the second half of a double click goes by what the first hit.
struct Click {
    bar: Option<Bar>,
    on_screen: (i32, i32),
    time_ms: f64,
}

pub fn attach(timeline: Timeline, canvas: &HtmlCanvasElement) {
    let gesture = Rc::new(RefCell::new(Gesture::default()));
    let on = |name, handle: fn(&mut Gesture, Timeline, &PointerEvent)| {
        let gesture = gesture.clone();
        listen(canvas, name, move |event: &PointerEvent| {
            untrack(|| handle(&mut gesture.borrow_mut(), timeline, event))
        });
    };
    on("pointerdown", press);
    on("pointermove", drag);
    on("pointerup", release);
    on("pointercancel", |gesture, timeline, _| {
        gesture.pointers.clear();
        timeline.dragged.set(None);
    });
    on("pointerleave", |_, timeline, event| {
        if !is_touch(event) {
            timeline.pointer.try_set(None);
        }
    });
    listen(canvas, "dblclick", move |event: &MouseEvent| {
        let bar = gesture.borrow_mut().last_click.take().and_then(|click| click.bar);
        untrack(|| double_click(timeline, bar, point(event)));
    });
    listen(canvas, "wheel", move |event: &WheelEvent| untrack(|| _ = wheel(timeline, event)));
}

fn point(event: &MouseEvent) -> Point {
    (event.offset_x().into(), event.offset_y().into())
}

fn is_touch(event: &PointerEvent) -> bool {
    event.pointer_type() == "touch"
}

fn press(gesture: &mut Gesture, timeline: Timeline, event: &PointerEvent) {
    let Some(layout) = timeline.layout().filter(|_| event.button() <= 1) else { return };
    _ = event_target::<HtmlCanvasElement>(event).set_pointer_capture(event.pointer_id());
    if event.is_primary() {
        let start = point(event);
        let is_zoomed = timeline.zoom.read().is_some();
        let is_handle = start.1 < AXIS_PX || (is_touch(event) && start.1 < layout.strip_top());
        let is_panning = event.button() == 1 || event.shift_key() || (is_zoomed && is_handle);
        *gesture = Gesture { start, is_panning, last_click: gesture.last_click.take(), ..Gesture::default() };
    } else {
        (gesture.is_panning, gesture.has_moved) = (true, true);
        timeline.dragged.set(None);
    }
    gesture.pointers.push((event.pointer_id(), point(event)));
    timeline.focused.set(None);
}

fn drag(gesture: &mut Gesture, timeline: Timeline, event: &PointerEvent) {
    let (at, Some(layout)) = (point(event), timeline.layout()) else { return };
    let Some(index) = gesture.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else {
        return timeline.pointer.set(Some(at));
    };
    let reach = if is_touch(event) { TAP_PX } else { CLICK_PX };
    gesture.has_moved |= (at.0 - gesture.start.0).abs() >= reach;
    gesture.has_moved |= gesture.is_panning && (at.1 - gesture.start.1).abs() >= reach;
    if !gesture.has_moved {
        return;
    }
    let was = std::mem::replace(&mut gesture.pointers[index].1, at);
    timeline.pointer.set(None);
    if let Some(&(_, other)) = gesture.pointers.iter().find(|(id, _)| *id != event.pointer_id()) {
        let spread = |from: Point| (from.0 - other.0).abs().max(2.0 * TAP_PX);
        timeline.zoom_by(spread(was) / spread(at), Some(other.0));
    } else if gesture.is_panning {
        timeline.pan_by(was.0 - at.0);
        timeline.scroll_to(layout.scroll + was.1 - at.1);
    } else {
        let position = |x: f64| layout.position(x.min(layout.width).max(0.0));
        timeline.dragged.set(Some(Range::new(position(gesture.start.0), position(at.0))));
    }
}

fn release(gesture: &mut Gesture, timeline: Timeline, event: &PointerEvent) {
    let Some(index) = gesture.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
    gesture.pointers.remove(index);
    let (at, Some(layout)) = (point(event), timeline.layout()) else { return };
    if let Some(range) = timeline.dragged.get() {
        timeline.dragged.set(None);
        timeline.filter(range);
    } else if !gesture.has_moved && event.button() == 0 {
        let click = Click {
            bar: timeline.bar_at(at),
            on_screen: (event.client_x(), event.client_y()),
            time_ms: event.time_stamp(),
        };
        if !gesture.last_click.as_ref().is_some_and(|last| click.repeats(last)) {
            timeline.go(click.bar.as_ref(), layout.position(at.0));
            gesture.last_click = Some(click);
        }
        timeline.pointer.set(Some(at));
        if is_touch(event) {
            later(TIP_AFTER_TAP_MS, move || _ = timeline.pointer.try_update(|now| now.take_if(|now| *now == at)));
        }
    }
}

impl Click {
    fn repeats(&self, last: &Self) -> bool {
        let moved = (self.on_screen.0 - last.on_screen.0).abs().max((self.on_screen.1 - last.on_screen.1).abs());
        f64::from(moved) < CLICK_PX && self.time_ms - last.time_ms < DOUBLE_CLICK_MS
    }
}

fn double_click(timeline: Timeline, bar: Option<Bar>, at: Point) {
    match bar {
        Some(bar) if bar.kind == Kind::Log => timeline.choose(Mode::Time),
        Some(bar) if bar.is_mark() => timeline.zoom_by(0.25, Some(at.0)),
        Some(bar) => timeline.zoom_to(bar.range),
        None => timeline.show(None),
    }
}

fn wheel(timeline: Timeline, event: &WheelEvent) -> Option<()> {
    let (layout, rows) = timeline.with(|chart, layout| (layout, chart.rows))?;
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 2.0 * ROW_PX };
    let (across, down, (x, y)) = (event.delta_x() * unit, event.delta_y() * unit, point(event));
    let is_long_list = layout.mode == Mode::Logs && layout::height(rows, layout.mode) > layout.height && y >= AXIS_PX;
    match () {
        () if across.abs() > down.abs() => timeline.pan_by(across),
        () if event.shift_key() => timeline.pan_by(down),
        () if event.ctrl_key() || event.meta_key() => {
            timeline.zoom_by((down / PINCH_PX).clamp(-0.5, 0.5).exp2(), Some(x))
        }
        () if is_long_list => return None,
        () => timeline.zoom_by((down / WHEEL_PX).exp2(), Some(x)),
    }
    event.prevent_default();
    Some(())
}
