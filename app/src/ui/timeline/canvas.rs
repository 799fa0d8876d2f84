//! Keeps the canvas in step with the timeline, its size, the theme and the screen.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, MediaQueryList, ResizeObserver};

use super::paint::Scene;
use super::pen::{Pen, Theme};
use crate::browser;
use crate::state::Timeline;
use whyred_engine::timeline::{Bar, Range, Target};

struct Surface {
    canvas: HtmlCanvasElement,
    /// With the query that stops matching when the system's theme or the screen's pixels change.
    theme: RefCell<Option<(Theme, Option<MediaQueryList>)>>,
    is_frame_due: Cell<bool>,
}

pub fn attach(timeline: Timeline, canvas: HtmlCanvasElement, pointed: Memo<Option<Bar>>) {
    let measured = canvas.clone();
    let resized = Closure::<dyn Fn()>::new(move || {
        let area = measured.get_bounding_client_rect();
        timeline.size.try_set((area.width(), area.height()));
    });
    _ = ResizeObserver::new(resized.into_js_value().unchecked_ref()).map(|observer| observer.observe(&canvas));
    let surface = Rc::new(Surface { canvas, theme: RefCell::default(), is_frame_due: Cell::new(false) });
    let screen_changes = RwSignal::new(0_u32);
    Effect::new(move |earlier| {
        let looks = (timeline.shell.preferences.read().theme, screen_changes.get());
        if earlier != Some(looks) {
            surface.theme.take();
        }
        _ = (timeline.layout(), timeline.selection(), timeline.places.track(), timeline.pointer.track());
        _ = (pointed.track(), timeline.logs.overview.track());
        if !surface.is_frame_due.replace(true) {
            let surface = surface.clone();
            request_animation_frame(move || {
                surface.is_frame_due.set(false);
                if !screen_changes.is_disposed() {
                    untrack(|| surface.paint(timeline, pointed.get(), screen_changes));
                }
            });
        }
        looks
    });
}

impl Surface {
    fn paint(&self, timeline: Timeline, pointed: Option<Bar>, screen_changes: RwSignal<u32>) -> Option<()> {
        let mut theme = self.theme.borrow_mut();
        if theme.is_none() {
            *theme = Some((Theme::read(&self.canvas)?, watch_screen(screen_changes)));
        }
        let pen = Pen::new(&self.canvas, &theme.as_ref()?.0, timeline.size.get())?;
        timeline.with(|chart, layout| {
            let place = |index: usize| -> Option<Range> { Some(timeline.places.get()?[index]?.moved(chart.origin?)) };
            timeline.with_timing(|timing| {
                let scene = Scene {
                    pen: &pen,
                    chart,
                    layout,
                    timing,
                    shown: timeline.logs.log().map(Target::Log),
                    on_screen: place(0),
                    cursor: place(1),
                    selection: timeline.selection(),
                    pointer_x: timeline.pointer.get().map(|at| at.0),
                    pointed: pointed.as_ref(),
                };
                scene.paint();
            });
        })
    }
}

fn watch_screen(changes: RwSignal<u32>) -> Option<MediaQueryList> {
    let query = |text: &str| window().match_media(text).ok()?;
    let scheme = if query("(prefers-color-scheme: dark)")?.matches() { "dark" } else { "light" };
    let ratio = window().device_pixel_ratio();
    let screen = query(&format!("(prefers-color-scheme: {scheme}) and (resolution: {ratio}dppx)"))?;
    browser::listen(&screen, "change", move |_: &web_sys::Event| _ = changes.try_update(|changes| *changes += 1));
    Some(screen)
}
