//! What the page takes from the browser. Nothing here knows the page's state.

pub mod clipboard;
pub mod fetch;
pub mod files;
pub mod input;
pub mod one_file;
pub mod preferences;
pub mod services;
pub mod session;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, Selection};

pub use gloo_timers::future::TimeoutFuture as Sleep;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// Listens for as long as the target lives.
pub fn listen<E: JsCast>(target: &EventTarget, name: &'static str, listener: impl Fn(&E) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, name, options, move |event| listener(event.unchecked_ref())).forget();
}

/// Milliseconds on the wall clock, which the page and its worker share.
pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

pub fn later(millis: u32, then: impl FnOnce() + 'static) {
    Timeout::new(millis, then).forget();
}

/// The event's target, or its nearest ancestor, that matches `selector`.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Whether the event comes from a field that takes typing.
pub fn is_typing(event: &Event) -> bool {
    closest(event, "textarea, select, input:not([type=checkbox], [type=radio], [type=file])").is_some()
}

pub fn selection() -> Option<Selection> {
    window().get_selection().ok()?
}

pub fn has_selected_text() -> bool {
    selection().is_some_and(|selection| !selection.is_collapsed())
}

pub fn set_on_root(name: &str, value: &str) {
    if let Some(root) = document().document_element() {
        _ = root.set_attribute(name, value);
    }
}

/// The query of the page's address, with its `?`.
pub fn query() -> String {
    window().location().search().unwrap_or_default()
}

/// The page's address, without its query and fragment.
pub fn page() -> String {
    let whole = window().location().href().unwrap_or_default();
    whole.split(['?', '#']).next().unwrap_or_default().into()
}
