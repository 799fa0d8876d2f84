//! Moving the focus, and keeping it when a pressed button leaves the page.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::prelude::document;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::widgets::find;
use crate::browser::{self, Sleep};

const LISTS: &str = "ul, tbody";
/// A list may have to ask the worker before it is drawn anew.
const WATCHES: u32 = 100;
const WATCH_MS: u32 = 20;

pub fn on(selector: &str) {
    find(selector).map(|element| element.focus());
}

pub fn on_log() {
    on("#log");
}

/// The focus goes to what took the button's place in a list, as after "Show more", and else to the log.
pub fn keep_after_presses() {
    let options = EventListenerOptions::run_in_capture_phase();
    let pressed = EventListener::new_with_options(&document(), "click", options, |event| {
        let Some(button) = browser::closest(event, "button") else { return };
        let place = place_of(&button);
        spawn_local(async move {
            for _ in 0..WATCHES {
                Sleep::new(WATCH_MS).await;
                if !button.is_connected() {
                    return refocus(place);
                }
            }
        });
    });
    pressed.forget();
}

/// A panel or table, which of its lists, and which of that list's buttons.
type Place = (Element, usize, usize);

fn place_of(button: &Element) -> Option<Place> {
    let (scope, list) = (button.closest(".panel-body, .jobs").ok()??, button.closest(LISTS).ok()??);
    let nth_list = all(&scope, LISTS).position(|other| *other == list)?;
    Some((scope, nth_list, all(&list, "button").position(|other| *other == *button)?))
}

fn refocus(place: Option<Place>) {
    if document().active_element().is_none_or(|active| active.tag_name() == "BODY") {
        match place.and_then(|(scope, list, button)| all(&*all(&scope, LISTS).nth(list)?, "button").nth(button)) {
            Some(successor) => _ = successor.focus(),
            None => on(".triage, .reading:not([hidden]) #log, .card button"),
        }
    }
}

fn all(scope: &Element, selector: &str) -> impl Iterator<Item = HtmlElement> + use<> {
    let found = scope.query_selector_all(selector).ok();
    (0..).map_while(move |index| Some(found.as_ref()?.get(index)?.unchecked_into()))
}
