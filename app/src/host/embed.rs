//! The messages with which another page opens a log here and learns its report.

use js_sys::{Array, ArrayBuffer, JSON, Object, Reflect};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Window};
use whyred_engine::view::is_web_address;

use super::session::Fault;
use super::sleep;
use crate::queries::sharing::ReadReport;
use crate::state::{App, Input, Request};

const VERSION: u32 = 1;
const POLL_MS: u64 = 20;
const REPLACED: &str = "Another log was opened before this one had been read.";

pub fn connect(app: App) {
    let parent = window().parent().ok().flatten().map(JsValue::from).filter(|parent| !Object::is(parent, &window()));
    let opener = window().opener().ok().filter(JsValue::is_object);
    let hosts: Vec<JsValue> = parent.into_iter().chain(opener).collect();
    for host in &hosts {
        _ = host.unchecked_ref::<Window>().post_message(&message("ready", &[]), "*");
    }
    super::listen(&window(), "message", move |event: MessageEvent| {
        let host = event.source().map(JsValue::from).filter(|source| hosts.contains(source));
        if let Some(host) = host.filter(|_| !field(&event.data(), "whyred").is_undefined()) {
            spawn_local(answer(app, host.unchecked_into(), event));
        }
    });
}

async fn answer(app: App, host: Window, event: MessageEvent) {
    let (sent, origin) = (event.data(), event.origin());
    let outcome = match (field(&sent, "whyred").as_f64(), field(&sent, "type").as_string().as_deref()) {
        // Another viewer's messages need no answer, and two viewers must not trade errors for ever.
        (_, Some("ready" | "report" | "error")) => return,
        (Some(1.0), Some("open")) => open(app, &sent).await,
        (Some(1.0), _) => Err("This viewer knows only the message type \"open\".".into()),
        _ => Err(format!("This viewer knows only messages with whyred: {VERSION}.")),
    };
    let id = ("id", field(&sent, "id"));
    let reply = match outcome {
        Ok(report) => message("report", &[id, ("report", report)]),
        Err(why) => message("error", &[id, ("message", why.into())]),
    };
    let is_opaque = origin == "null" || origin.starts_with("file:");
    _ = host.post_message(&reply, if is_opaque { "*" } else { &origin });
}

async fn open(app: App, sent: &JsValue) -> Result<JsValue, String> {
    let data = field(sent, "data");
    let is_data =
        data.is_string() || data.has_type::<Blob>() || data.has_type::<ArrayBuffer>() || ArrayBuffer::is_view(&data);
    let blob = is_data.then(|| Blob::new_with_blob_sequence(&Array::of1(&data)).ok()).flatten();
    let blob = blob.ok_or("The message's data must be a Blob, an ArrayBuffer or a string.")?;
    let path = field(sent, "name").as_string().filter(|name| !name.is_empty()).unwrap_or("log".into());
    let (input, url) = (Input::File { path, blob }, field(sent, "url").as_string());
    // The address may still be fetching rules, which this log needs too.
    while app.sharing.is_restoring.get_untracked() && app.sharing.wanted.read_value().logs.is_empty() {
        sleep(POLL_MS).await;
    }
    app.sharing.handed.set_value(url.filter(|url| is_web_address(url)).map(|url| (input.clone(), url)));
    let request = Request { format: app.sharing.wanted.get_value().format, ..Request::of(vec![input]) };
    app.open(request.clone());

    // The host may learn of its own log only, so nothing is told once anything else has been opened.
    let opening = app.openings.get_value();
    while app.openings.get_value() == opening && untrack(|| app.is_loading()) {
        sleep(POLL_MS).await;
    }
    if app.openings.get_value() != opening {
        return Err(REPLACED.into());
    }
    let is_open = untrack(|| app.request()) == Some(request);
    let Some((session, log)) = app.session().zip(app.status.read_untracked().suggested).filter(|_| is_open) else {
        return Err(app.error.get_untracked().unwrap_or(REPLACED.into()));
    };
    match session.ask(ReadReport(log)).await {
        Ok(json) => JSON::parse(&json).or(Err("The report is too large for the browser.".into())),
        Err(Fault::Refused(why)) => Err(why),
        Err(Fault::Ended) => Err(REPLACED.into()),
    }
}

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn message(kind: &str, fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in [("whyred", VERSION.into()), ("type", kind.into())].iter().chain(fields) {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}
