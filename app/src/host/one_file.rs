//! The page that holds its logs: reading this one, and saving a new one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::{Array, Function, Reflect, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, ReadableStream, Response};
use whyred_engine::export::page::{self, Manifest, Packed};
use whyred_engine::export::{self, Secrets, Unread};
use whyred_parser::words;

use super::save::{download, text_blob};
use super::session::{Fault, Session};
use crate::model::link::Link;
use crate::queries::sharing::{ContinueExport, Exported, StartExport};
use crate::state::{App, Input, Request};

const DAMAGED: &str = "This page is damaged, so the logs in it cannot be opened. Ask for the file again.";
const NEWER: &str = "This page was written by a newer whyred than the viewer that shows it.";
const REFUSED: &str =
    "The browser could not make the file, perhaps for lack of space. `whyred html` writes the same page.";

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

/// Takes the logs out of the page, so it works once.
pub async fn unpack(manifest: &Manifest) -> Result<Request, &'static str> {
    let mut files = files().await.ok_or(DAMAGED)?.into_iter();
    let mut input = |Packed { path, members }: Packed| match members {
        Some(members) => {
            let files = members.into_iter().map(|member| Some((member, files.next()?))).collect::<Option<_>>()?;
            Some(Input::Folder { path, files })
        }
        None => Some(Input::File { path, blob: files.next()? }),
    };
    let inputs = manifest.inputs.iter().cloned().map(&mut input).collect::<Option<_>>().ok_or(DAMAGED)?;
    let baseline = manifest.baseline.clone().map(|packed| input(packed).ok_or(DAMAGED)).transpose()?;
    Ok(Request { baseline, ..Request::of(inputs) })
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
    let stream = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?.stream();
    Response::new_with_opt_readable_stream(Some(&stream.unchecked_into::<Stream>().pipe_through(transform)))
}

fn start(app: App, is_masked: bool) -> Option<(Session, StartExport)> {
    let (request, shown) = untrack(|| app.request().zip(app.log()))?;
    Some((app.session()?, StartExport { is_masked, shown, baseline_member: request.baseline_member }))
}

/// The likely secrets in what [`save`] would write. It stops once `goes_on`, given the percent done, returns false.
pub async fn secrets(app: App, goes_on: &dyn Fn(u64) -> bool) -> Option<Secrets> {
    let (session, start) = start(app, false)?;
    session.ask(start).await.ok()?;
    let mut percent = 0;
    while goes_on(percent) {
        match session.ask(ContinueExport { wants_bytes: false }).await {
            Ok(Exported::Part { progress, .. }) => percent = progress.done * 100 / progress.total.max(1),
            Ok(Exported::End(secrets)) => return Some(secrets),
            Err(Fault::Refused(message)) => {
                app.dialog.set(None);
                app.fail(message);
                break;
            }
            Err(Fault::Ended) => break,
        }
    }
    None
}

/// Saves the viewer, the open logs and the view as one page.
pub async fn save(app: App, is_masked: bool) {
    app.sharing.saving.set(Some(0));
    let saved = write(app, is_masked).await;
    app.sharing.saving.set(None);
    app.dialog.set(None);
    match saved {
        Ok(message) => app.say(message),
        Err(Fault::Refused(message)) => app.fail(message),
        Err(Fault::Ended) => app.say("Another log was opened, so nothing was saved."),
    }
}

async fn write(app: App, is_masked: bool) -> Result<String, Fault> {
    let refused = |_| Fault::Refused(REFUSED.into());
    let (session, start) = start(app, is_masked).ok_or(Fault::Ended)?;
    let (request, rules) = (untrack(|| app.request()).unwrap_or_default(), app.rules.get_untracked());
    let mut view = app.sharing.link.get_untracked().unwrap_or_default().view();
    let contents = session.ask(start).await?;
    view.baseline = contents.baseline_member;
    view.input = (contents.inputs.len() > 1).then_some(contents.shown_input);
    let name = contents.inputs.first().map_or("logs", |first| last_name(&first.path));
    let name = format!("{}.html", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let manifest = Manifest {
        inputs: contents.inputs,
        baseline: contents.baseline,
        format: request.format,
        rules: rules.map(|file| (last_name(&file.name).into(), file.text)),
        view: Some(Link::fragment(&if is_masked { view.without_secrets() } else { view })),
        ..Manifest::default()
    };
    let script = own_script().map_err(refused)?;
    let parts = Array::of1(&page::head(&manifest, &script).into());
    let secrets = loop {
        match session.ask(ContinueExport { wants_bytes: true }).await? {
            Exported::Part { file, bytes, progress } => {
                parts.push(&packed(file, &bytes.0).await.map_err(refused)?.into());
                app.sharing.saving.set(Some(progress.done * 100 / progress.total.max(1)));
            }
            Exported::End(secrets) => break secrets.count,
        }
    };
    parts.push(&page::tail(&script).into());
    download(&name, "text/html", &parts).map_err(refused)?;
    Ok(match secrets {
        0 => format!("Saved {name}"),
        _ => format!(
            "Saved {name}, with {} {}",
            words::count(secrets, "likely secret"),
            if is_masked { "masked" } else { "in it" }
        ),
    })
}

/// A blob, so that it leaves the page's memory.
async fn packed(file: usize, bytes: &[u8]) -> Result<Blob, JsValue> {
    let gzip = JsFuture::from(transformed(bytes, &CompressionStream::new("gzip"))?.array_buffer()?).await?;
    text_blob(&page::part(file, &Uint8Array::new(&gzip).to_vec()))
}

/// The build wraps the whole viewer in one function, whose source the browser keeps.
fn own_script() -> Result<String, JsValue> {
    let viewer: Function = Reflect::get(&js_sys::global(), &"whyred".into())?.dyn_into()?;
    Ok(format!("{}\nwhyred();\n", String::from(viewer.to_string())))
}

/// Of a path, or of an address, whose query may be a secret.
fn last_name(path: &str) -> &str {
    path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}
