//! The worker: it answers the page's queries, and reads in short slices between them.

mod blob;
mod download;
mod following;
mod helpers;
mod read_ahead;
mod store;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use js_sys::{Array, Date, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};
use whyred_engine::engine::Engine;
use whyred_engine::queries::status::Status;
use whyred_engine::queries::{self, STATUS_ID};
use whyred_parser::store::Bytes;

use crate::browser;
use blob::BlobSource;
use store::BlobStore;

/// How long a query may have to wait.
const SLICE_MS: f64 = 12.0;
const STATUS_INTERVAL_MS: u32 = 200;
/// A page that sticks to the end of a log draws all its rows anew for each status.
const FLOODED_INTERVAL_MS: u32 = 1000;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(Arc::new(BlobStore::default())));
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
    static IS_STATUS_DUE: Cell<bool> = const { Cell::new(false) };
    static LAST_STATUS: RefCell<Status> = RefCell::default();
    static TURNS: MessageChannel = MessageChannel::new().unwrap_throw();
}

#[wasm_bindgen]
pub fn start_worker(start_helper: Function, cores: u32) {
    browser::report_panics();
    browser::session::start_workers_with(start_helper);
    helpers::CORES.set(cores);
    // The start-up script's own listener has had its one message.
    scope().set_onmessage(None);
    browser::listen(&scope(), "message", |event: &MessageEvent| receive(&event.data().unchecked_into()));
}

/// A message is an id, the query's name, the query, and the blobs or bytes that go with it.
fn receive(message: &Array) {
    let name = message.get(1).as_string().unwrap_or_default();
    let query = message.get(2).unchecked_into::<Uint8Array>().to_vec();
    let returned = Array::new();
    let source = |source: JsValue| match source.dyn_into::<Uint8Array>() {
        Ok(array) => {
            returned.push(&array.buffer());
            array.to_vec().into()
        }
        Err(blob) => Bytes::whole(Arc::new(BlobSource::new(blob.unchecked_into()))),
    };
    let (answer, downloads) = ENGINE.with_borrow_mut(|engine| {
        engine.sources = message.get(3).unchecked_into::<Array>().iter().map(source).collect();
        (queries::answer(engine, &name, &query), std::mem::take(&mut engine.downloads))
    });
    if !downloads.is_empty() {
        spawn_local(download::all(downloads, |awaited_bytes| {
            ENGINE.with_borrow_mut(|engine| engine.awaited_bytes = awaited_bytes);
            wake();
        }));
    }
    following::start();
    post(&message.get(0), &answer, &returned);
    wake();
}

/// Call this whenever there may be new work.
fn wake() {
    if !IS_WORKING.replace(true) {
        spawn_local(work());
    }
}

async fn work() {
    let mut slice_end = Date::now() + SLICE_MS;
    // A followed log may end within one step.
    let mut has_news = ENGINE.with_borrow(|engine| !engine.is_idle || engine.workspace.is_following());
    while helpers::lend_search().is_some() || ENGINE.with_borrow_mut(Engine::step) {
        has_news = true;
        helpers::lend_log();
        report_status(LAST_STATUS.with_borrow(|last| last.suggested.is_none()));
        read_ahead::fill().await;
        if Date::now() >= slice_end {
            give_way().await;
            slice_end = Date::now() + SLICE_MS;
        }
    }
    IS_WORKING.set(false);
    if ENGINE.with_borrow(|engine| engine.is_idle) {
        helpers::end();
    }
    if ENGINE.with_borrow(|engine| engine.workspace.is_following()) {
        report_status(following::snapshot());
    } else if has_news {
        report_status(ENGINE.with_borrow(|engine| engine.is_idle));
    }
}

/// Lets waiting messages in. A timer would be held back by 4 ms, and by far more in a hidden tab.
async fn give_way() {
    let turn = Promise::new(&mut |resolve, _| {
        TURNS.with(|turns| {
            turns.port1().set_onmessage(Some(resolve.unchecked_ref()));
            _ = turns.port2().post_message(&JsValue::NULL);
        });
    });
    _ = JsFuture::from(turn).await;
}

fn report_status(is_urgent: bool) {
    if is_urgent {
        send_status();
    } else if !IS_STATUS_DUE.replace(true) {
        let is_flooded = ENGINE.with_borrow(|engine| engine.workspace.is_flooded());
        browser::later(if is_flooded { FLOODED_INTERVAL_MS } else { STATUS_INTERVAL_MS }, || {
            IS_STATUS_DUE.set(false);
            send_status();
        });
    }
}

fn send_status() {
    let status = ENGINE.with_borrow(Status::of);
    if LAST_STATUS.with_borrow(|last| *last != status) {
        post(&STATUS_ID.into(), &queries::encode(&status), &Array::new());
        LAST_STATUS.set(status);
    }
}

/// A reply is an id, the answer, and any buffers that came with the query.
fn post(id: &JsValue, bytes: &[u8], returned: &Array) {
    let bytes = Uint8Array::from(bytes);
    let (message, moved) = (Array::of2(id, &bytes).concat(returned), Array::of1(&bytes.buffer()).concat(returned));
    _ = scope().post_message_with_transfer(&message, &moved);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
