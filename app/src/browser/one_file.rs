//! The page that holds its logs: reading this one, and the parts of a new one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::{Array, Function, Reflect, Uint8Array};
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, ReadableStream, Response};
use whyred_engine::export::page::{self, Manifest, Packed};
use whyred_engine::export::{self, Unread};

use super::input::Input;

const DAMAGED: &str = "This page is damaged, so the logs in it cannot be opened. Ask for the file again.";
const NEWER: &str = "This page was written by a newer whyred than the viewer that shows it.";

#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> CompressionStream;

    type DecompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> DecompressionStream;

    type Stream;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Stream, transform: &JsValue) -> ReadableStream;
}

/// The default for a page that has none.
pub fn manifest() -> Result<Manifest, &'static str> {
    if let Some(waiting) = document().get_element_by_id(page::WAITING_ID) {
        waiting.remove();
    }
    let json = document().get_element_by_id(page::MANIFEST_ID).and_then(|element| element.text_content());
    let read = json.map_or(Ok(Manifest::default()), |json| export::read_stored(&json, page::VERSION));
    read.map_err(|fault| if fault == Unread::Newer { NEWER } else { DAMAGED })
}

/// Takes the logs and the passing run out of the page, so it works once.
pub async fn unpack(manifest: &Manifest) -> Result<(Vec<Input>, Option<Input>), &'static str> {
    let mut files = files().await.ok_or(DAMAGED)?.into_iter();
    let mut input = |Packed { path, members, .. }: Packed| match members {
        Some(members) => {
            let files = members.into_iter().map(|member| Some((member, files.next()?))).collect::<Option<_>>()?;
            Some(Input::Folder { path, files })
        }
        None => Some(Input::File { path, blob: files.next()? }),
    };
    let inputs = manifest.inputs.iter().cloned().map(&mut input).collect::<Option<_>>().ok_or(DAMAGED)?;
    let baseline = manifest.baseline.clone().map(|packed| input(packed).ok_or(DAMAGED)).transpose()?;
    Ok((inputs, baseline))
}

async fn files() -> Option<Vec<Blob>> {
    let (elements, mut files) = (document().query_selector_all("script[data-file]").ok()?, Vec::new());
    for index in 0..elements.length() {
        let element: Element = elements.get(index)?.unchecked_into();
        let file: usize = element.get_attribute("data-file")?.parse().ok()?;
        let gzip = STANDARD.decode(element.text_content()?).ok()?;
        element.set_text_content(None);
        if file == files.len() {
            files.push(Array::new());
        }
        let part = transformed(&gzip, &DecompressionStream::new("gzip")).ok()?.blob().ok()?;
        let part = JsFuture::from(part).await.ok()?;
        files.get(file)?.push(&part);
    }
    files.iter().map(|parts| Blob::new_with_blob_sequence(parts).ok()).collect()
}

fn transformed(bytes: &[u8], transform: &JsValue) -> Result<Response, JsValue> {
    let stream = Blob::from(gloo_file::Blob::new(bytes)).stream();
    Response::new_with_opt_readable_stream(Some(&stream.unchecked_into::<Stream>().pipe_through(transform)))
}

/// A blob, so that it leaves the page's memory.
pub async fn packed(file: usize, bytes: &[u8]) -> Result<Blob, JsValue> {
    let gzip = JsFuture::from(transformed(bytes, &CompressionStream::new("gzip"))?.array_buffer()?).await?;
    Ok(gloo_file::Blob::new(page::part(file, &Uint8Array::new(&gzip).to_vec()).as_str()).into())
}

/// The build wraps the whole viewer in one function, whose source the browser keeps.
pub fn own_script() -> Result<String, JsValue> {
    let viewer: Function = Reflect::get(&js_sys::global(), &"whyred".into())?.dyn_into()?;
    Ok(format!("{}\nwhyred();\n", String::from(viewer.to_string())))
}
