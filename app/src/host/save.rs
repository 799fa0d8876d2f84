//! Hands files to the browser's downloads.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};
use whyred_engine::view::Extract;

use crate::state::App;

/// Saves clean text under the log's name, with `suffix` after its stem.
pub fn extract(app: App, extract: Extract, suffix: &str) {
    let name = app.overview.with_untracked(|overview| overview.as_ref().map(|overview| overview.name.clone()));
    let name = name.unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let name = format!("{stem}{suffix}.txt");
    app.say("Saving…");
    spawn_local(async move {
        // Each part leaves the page's memory as it arrives.
        let parts = Array::new();
        let mut keep = |text: &str| text_blob(text).map(|blob| parts.push(&blob)).is_ok();
        if app.read_text(extract, &mut keep).await {
            app.say(if download(&name, "text/plain", &parts).is_ok() {
                "Saved"
            } else {
                "The browser refused to save."
            });
        }
    });
}

pub fn text_blob(text: &str) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::of1(&js_sys::Uint8Array::from(text.as_bytes())))
}

/// `parts` are blobs or strings.
pub fn download(name: &str, media_type: &str, parts: &Array) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = Url::create_object_url_with_blob(&Blob::new_with_blob_sequence_and_options(parts, &options)?)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser may first ask where to put it.
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(120));
    Ok(())
}
