//! The page's dealings with the browser around it: start-up, the address, storage, the clipboard and files.

pub mod address;
pub mod clipboard;
mod embed;
pub mod fetch;
pub mod files;
pub mod one_file;
pub mod preferences;
pub mod rules;
pub mod save;
pub mod session;

use std::time::Duration;

use js_sys::ArrayBuffer;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::state::App;
use crate::ui;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

#[wasm_bindgen]
pub fn start_page(worker_url: String, wasm: ArrayBuffer) {
    report_panics();
    session::prepare(worker_url, wasm);
    leptos::mount::mount_to_body(|| {
        let app = App::new(preferences::load());
        preferences::keep(app);
        address::connect(app);
        embed::connect(app);
        files::listen(app);
        clipboard::listen(app);
        Effect::new(move || set_on_root("data-state", app.page_state()));
        ui::page(app)
    });
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// Listens for as long as the page lives.
pub fn listen<E: JsCast + 'static>(target: &web_sys::EventTarget, name: &str, listener: impl Fn(E) + 'static) {
    let listener = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| listener(event.unchecked_into()));
    _ = target.add_event_listener_with_callback(name, listener.into_js_value().unchecked_ref());
}

pub async fn sleep(millis: u64) {
    let (wake, woken) = futures_channel::oneshot::channel();
    set_timeout(move || _ = wake.send(()), Duration::from_millis(millis));
    _ = woken.await;
}

/// Whether the event comes from a field that takes typing.
pub fn is_typing(event: &web_sys::Event) -> bool {
    let element = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let fields = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";
    element.is_some_and(|element| element.matches(fields).unwrap_or(false))
}

fn set_on_root(name: &str, value: &str) {
    if let Some(root) = document().document_element() {
        _ = root.set_attribute(name, value);
    }
}
