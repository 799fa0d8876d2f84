//! Measures the drawn rows and keeps them where they belong. The sums are in the engine's `viewport`.

use std::ops::Range;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ResizeObserver};
use whyred_engine::reader::Action;
use whyred_engine::viewport::{Geometry, Need, Screen};

use crate::state::Reading;

/// After this long with no scroll event, the gaps may be set right without breaking off an animation.
const SCROLL_REST_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Scroller {
    pub reading: Reading,
    pub element: NodeRef<Div>,
    /// As tall as the whole view, within the browser's limit.
    pub extent: NodeRef<Div>,
    /// It stands for the rows above those that are drawn.
    pub gap: NodeRef<Div>,
    pub rows: NodeRef<Div>,
    state: StoredValue<State, LocalStorage>,
}

#[derive(Default)]
struct State {
    geometry: Geometry,
    /// What must stay still when rows change height.
    anchor: Option<Anchor>,
    /// As last set or seen, to tell the reader's scrolling from ours.
    scroll_top: f64,
    resting: Option<Timeout>,
}

/// A drawn row, and how far below the top of the screen it starts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Anchor {
    pub index: usize,
    pub y: f64,
}

impl Scroller {
    pub fn new(reading: Reading) -> Self {
        let (element, extent, gap, rows) = Default::default();
        let scroller = Self { reading, element, extent, gap, rows, state: StoredValue::default() };
        // The log view is never taken down once it is there, so the observer lives as long as the page.
        Effect::new(move |_| {
            let (element, rows) = (element.get()?, rows.get()?);
            let resized = Closure::<dyn Fn()>::new(move || scroller.hold_anchor()).into_js_value();
            let observer = ResizeObserver::new(resized.unchecked_ref()).ok()?;
            observer.observe(&element);
            observer.observe(&rows);
            // On a busy machine Chromium may hold back the scroll event until something else needs a frame, and so
            // leave the screen blank. A wheel listener asks for that frame. It is passive, so scrolling does not wait.
            EventListener::new(&element, "wheel", move |_| scroller.on_scroll()).forget();
            Some(())
        });
        Effect::new(move || {
            reading.logs.shown.track();
            scroller.state.set_value(State::default());
            scroller.element.get_untracked().inspect(|element| element.set_scroll_top(0));
        });
        scroller
    }

    pub fn on_scroll(self) {
        let (top, earlier) = (self.screen().top, self.state.read_value().scroll_top);
        if (top - earlier).abs() < 1.0 {
            return;
        }
        // The browser scrolls by itself when the screen grows past the last row.
        if top > earlier || !self.is_at_end() {
            self.reading.act(Action::Scrolled);
        }
        if top > earlier && self.is_at_end() {
            self.reading.act(Action::ScrolledToEnd);
        }
        let rest = move || {
            self.state.write_value().resting = None;
            self.hold_anchor();
        };
        self.state.write_value().resting = Some(Timeout::new(SCROLL_REST_MS, rest));
        self.observe();
    }

    pub fn screen(self) -> Screen {
        let measure =
            |element: HtmlElement| Screen { top: scroll_top(&element), height: element.client_height().into() };
        self.element.get_untracked().map(|element| measure(element.into())).unwrap_or_default()
    }

    pub fn need(self) -> Option<Need> {
        self.state.read_value().geometry.need(self.screen())
    }

    pub fn row(self, index: usize) -> Option<HtmlElement> {
        Some(self.rows.get_untracked()?.children().item(index as u32)?.unchecked_into())
    }

    pub fn index_of(self, row: &Element) -> Option<usize> {
        (0..self.drawn()).find(|&index| self.row(index).is_some_and(|drawn| *drawn == *row))
    }

    /// Where a drawn row starts and ends, measured from the first.
    pub fn extent_of(self, index: usize) -> Range<f64> {
        self.row(index).map_or(0.0..0.0, |row| row.offset_top().into()..(row.offset_top() + row.offset_height()).into())
    }

    pub fn anchor_at(self, index: usize) -> Anchor {
        Anchor { index, y: self.state.read_value().geometry.above_px + self.extent_of(index).start - self.screen().top }
    }

    /// The drawn rows that are on screen. Empty when the screen is in a gap.
    pub fn on_screen(self) -> Range<usize> {
        let (screen, indices): (_, Vec<usize>) = (self.screen(), (0..self.drawn()).collect());
        let top = screen.top - self.state.read_value().geometry.above_px;
        let first = indices.partition_point(|&index| self.extent_of(index).end <= top + 1.0);
        first..indices.partition_point(|&index| self.extent_of(index).start < top + screen.height)
    }

    /// Lays the gaps around the drawn rows, with `anchor` in its place.
    pub fn put(self, anchor: Anchor, is_jump: bool) {
        let [Some(element), Some(extent), Some(gap), Some(rows)] =
            [self.element, self.extent, self.gap, self.rows].map(|node| node.get_untracked())
        else {
            return;
        };
        let (row_top, top) = (self.extent_of(anchor.index).start, scroll_top(&element));
        let mut geometry = self.reading.window.with_untracked(|window| Geometry {
            rows_above: window.first_row,
            rows_drawn: window.rows.len() as u64,
            rows_below: window.total_rows - window.first_row - window.rows.len() as u64,
            drawn_px: rows.offset_height().into(),
            above_px: 0.0,
        });
        geometry.above_px = geometry.true_above_px();
        if !is_jump && self.state.read_value().resting.is_some() {
            geometry.keep_above((top + anchor.y - row_top).round());
        }
        _ = HtmlElement::style(&extent).set_property("height", &format!("{}px", geometry.height()));
        _ = HtmlElement::style(&gap).set_property("height", &format!("{}px", geometry.above_px));
        // The rows stick to the screen rather than leave any of it bare, so a fling shows them until the next ones come.
        _ = HtmlElement::style(&rows)
            .set_property("inset-block", &format!("min(0px, 100cqh - {}px)", geometry.drawn_px));
        let wanted = geometry.above_px + row_top - anchor.y;
        if (wanted - scroll_top(&element)).abs() >= 1.0 {
            element.set_scroll_top(wanted.round() as i32);
        }
        self.state.write_value().geometry = geometry;
        self.observe();
    }

    /// Scrolls sideways to a row's first match, or back to the start of the line.
    pub fn show_start_of(self, index: usize) -> Option<()> {
        const MARGIN_PX: i32 = 200;
        let (element, found) = (self.element.get_untracked()?, self.row(index)?.query_selector(".match").ok()?);
        let left = found.map_or(0, |found| found.unchecked_into::<HtmlElement>().offset_left());
        let is_in_sight = left + MARGIN_PX / 2 < element.client_width();
        element.set_scroll_left(if is_in_sight { 0 } else { left - element.client_width() / 2 });
        Some(())
    }

    fn hold_anchor(self) {
        // A scroll whose event is still to come has made the anchor stale.
        if !self.is_at_end() {
            self.on_scroll();
        }
        // The browser scrolls no further than the end.
        let end = self
            .reading
            .peek(|reader| reader.is_sticking())
            .then(|| Anchor { index: self.drawn().saturating_sub(1), y: 0.0 });
        let anchor = end.or(self.state.read_value().anchor);
        match anchor {
            Some(anchor) => self.put(anchor, false),
            None => self.reading.see(self.on_screen()),
        }
    }

    fn is_at_end(self) -> bool {
        self.element.get_untracked().is_some_and(|it| it.scroll_height() - it.client_height() <= it.scroll_top() + 1)
    }

    /// Notes what is on screen now.
    fn observe(self) {
        let (shown, scroll_top) = (self.on_screen(), self.screen().top);
        let anchor = (!shown.is_empty()).then(|| self.anchor_at(shown.start));
        self.state.update_value(|state| (state.anchor, state.scroll_top) = (anchor, scroll_top));
        self.reading.see(shown);
    }

    fn drawn(self) -> usize {
        self.rows.get_untracked().map_or(0, |rows| rows.child_element_count() as usize)
    }
}

/// With its fraction, which a zoomed page has.
fn scroll_top(element: &HtmlElement) -> f64 {
    js_sys::Reflect::get(element, &"scrollTop".into()).ok().and_then(|top| top.as_f64()).unwrap_or(0.0)
}
