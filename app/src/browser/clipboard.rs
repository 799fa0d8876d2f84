//! Writing to the clipboard.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_file::Blob;
use js_sys::{Array, Object, Promise, Reflect};
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Clipboard, ClipboardEvent, ClipboardItem, HtmlDocument};

const PLAIN: &str = "text/plain";

thread_local! {
    /// What `execCommand("copy")` is to copy.
    static OUTGOING: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Calls `listener` for each copy that the reader asks for.
pub fn on_copy(listener: impl Fn(&ClipboardEvent) + 'static) {
    super::listen(&document(), "copy", move |event: &ClipboardEvent| match OUTGOING.take() {
        Some(text) => put(event, &text),
        None => listener(event),
    });
}

pub fn put(event: &ClipboardEvent, text: &str) {
    event.prevent_default();
    event.clipboard_data().map(|data| data.set_data(PLAIN, text));
}

/// Copies text that may be yet to come. Gives its size, or `Err` if the browser refused; `None` if no text came.
///
/// Safari allows a copy only while it handles a key or a click, so this call itself hands over a promise of the text.
pub fn copy<T>(text: T) -> impl Future<Output = Option<Result<usize, ()>>> + use<T>
where
    T: Future<Output = Option<String>> + 'static,
{
    let arrived = Rc::new(Cell::new(None));
    let keep = arrived.clone();
    let blob = future_to_promise(async move {
        let text = text.await.ok_or(JsValue::NULL)?;
        let blob = Blob::new_with_options(text.as_str(), Some(PLAIN));
        keep.set(Some(text));
        Ok(blob.into())
    });
    let (promised, blob) = (promise(&blob), JsFuture::from(blob));
    async move {
        _ = blob.await;
        let text = arrived.take()?;
        let bytes = text.len();
        let is_copied = succeeds(promised).await
            || succeeds(clipboard().map(|clipboard| clipboard.write_text(&text).into())).await
            || copy_by_command(text);
        Some(if is_copied { Ok(bytes) } else { Err(()) })
    }
}

/// `None` before Firefox 127, which has no `ClipboardItem`.
fn promise(blob: &Promise) -> Option<JsFuture> {
    let types = Object::new();
    Reflect::set(&types, &PLAIN.into(), blob).ok()?;
    let item = ClipboardItem::new_with_record_from_str_to_blob_promise(&types).ok()?;
    Some(clipboard()?.write(&Array::of1(&item)).into())
}

/// Plain HTTP has none, and a sandbox refuses it.
fn clipboard() -> Option<Clipboard> {
    Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined())
}

async fn succeeds(write: Option<JsFuture>) -> bool {
    if let Some(write) = write { write.await.is_ok() } else { false }
}

fn copy_by_command(text: String) -> bool {
    OUTGOING.set(Some(text));
    _ = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    OUTGOING.take().is_none()
}
