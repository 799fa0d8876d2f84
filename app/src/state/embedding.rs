//! The messages with which another page opens a log here and learns its report.

use js_sys::{Array, ArrayBuffer, JSON, Object, Reflect};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Window};
use whyred_engine::queries::sharing::ReadReport;
use whyred_parser::words::is_web_address;

use super::request::Request;
use super::sharing::Sharing;
use crate::browser::input::Input;
use crate::browser::session::Fault;
use crate::browser::{self, Sleep};

const VERSION: u32 = 1;
const POLL_MS: u32 = 20;
const REPLACED: &str = "Another log was opened before this one had been read.";

pub fn connect(sharing: Sharing) {
    let parent = window().parent().ok().flatten().map(JsValue::from).filter(|parent| !Object::is(parent, &window()));
    let opener = window().opener().ok().filter(JsValue::is_object);
    let hosts: Vec<JsValue> = parent.into_iter().chain(opener).collect();
    for host in &hosts {
        _ = host.unchecked_ref::<Window>().post_message(&message("ready", &[]), "*");
    }
    browser::listen(&window(), "message", move |event: &MessageEvent| {
        let host = event.source().map(JsValue::from).filter(|source| hosts.contains(source));
        if let Some(host) = host.filter(|_| !field(&event.data(), "whyred").is_undefined()) {
            spawn_local(answer(sharing, host.unchecked_into(), event.clone()));
        }
    });
}

async fn answer(sharing: Sharing, host: Window, event: MessageEvent) {
    let (sent, origin) = (event.data(), event.origin());
    let outcome = match (field(&sent, "whyred").as_f64(), field(&sent, "type").as_string().as_deref()) {
        // Another viewer's messages need no answer, and two viewers must not trade errors for ever.
        (_, Some("ready" | "report" | "error")) => return,
        (Some(1.0), Some("open")) => open(sharing, &sent).await,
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

async fn open(sharing: Sharing, sent: &JsValue) -> Result<JsValue, String> {
    let (logs, opening, data) = (sharing.logs, sharing.opening, field(sent, "data"));
    let is_data =
        data.is_string() || data.has_type::<Blob>() || data.has_type::<ArrayBuffer>() || ArrayBuffer::is_view(&data);
    let blob = is_data.then(|| Blob::new_with_blob_sequence(&Array::of1(&data)).ok()).flatten();
    let blob = blob.ok_or("The message's data must be a Blob, an ArrayBuffer or a string.")?;
    let path = field(sent, "name").as_string().filter(|name| !name.is_empty()).unwrap_or("log".into());
    let (input, url) = (Input::File { path, blob }, field(sent, "url").as_string());
    // The address may still be fetching rules, which this log needs too.
    while sharing.is_restoring.get_untracked() && sharing.at_first.read_untracked().logs.is_empty() {
        Sleep::new(POLL_MS).await;
    }
    sharing.handed.set_value(url.filter(|url| is_web_address(url)).map(|url| (input.clone(), url)));
    let request = Request { format: sharing.at_first.get_untracked().format, ..Request::of(vec![input]) };
    opening.open(request.clone());

    // The host may learn of its own log only, so nothing is told once anything else has been opened.
    let own = opening.count.get_value();
    while opening.count.get_value() == own && untrack(|| opening.is_loading()) {
        Sleep::new(POLL_MS).await;
    }
    if opening.count.get_value() != own {
        return Err(REPLACED.into());
    }
    let is_open = logs.request.get_untracked() == Some(request);
    let Some((session, log)) = logs.session.get_value().zip(logs.status.read_untracked().suggested).filter(|_| is_open)
    else {
        return Err(logs.messages.error.get_untracked().unwrap_or(REPLACED.into()));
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
