//! The worker: it answers the page's queries, and reads in short slices between them.

mod blob;
mod download;
mod following;
mod read_ahead;
mod store;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Date, Promise, Uint8Array};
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

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(Rc::new(BlobStore::default())));
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
    static IS_STATUS_DUE: Cell<bool> = const { Cell::new(false) };
    static LAST_STATUS: RefCell<Status> = RefCell::default();
    static TURNS: MessageChannel = MessageChannel::new().unwrap_throw();
}

#[wasm_bindgen]
pub fn start_worker() {
    browser::report_panics();
    // The start-up script's own listener has had its one message.
    scope().set_onmessage(None);
    browser::listen(&scope(), "message", |event: &MessageEvent| receive(&event.data().unchecked_into()));
}

/// A message is an id, the query's name, the query, and the blobs that go with it.
fn receive(message: &Array) {
    let name = message.get(1).as_string().unwrap_or_default();
    let query = message.get(2).unchecked_into::<Uint8Array>().to_vec();
    let source = |blob: JsValue| Bytes::whole(Rc::new(BlobSource::new(blob.unchecked_into())));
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
    post(&message.get(0), &answer);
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
    while ENGINE.with_borrow_mut(Engine::step) {
        has_news = true;
        report_status(LAST_STATUS.with_borrow(|last| last.suggested.is_none()));
        read_ahead::fill().await;
        if Date::now() >= slice_end {
            give_way().await;
            slice_end = Date::now() + SLICE_MS;
        }
    }
    IS_WORKING.set(false);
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
        browser::later(STATUS_INTERVAL_MS, || {
            IS_STATUS_DUE.set(false);
            send_status();
        });
    }
}

fn send_status() {
    let status = ENGINE.with_borrow(Status::of);
    if LAST_STATUS.with_borrow(|last| *last != status) {
        post(&STATUS_ID.into(), &queries::encode(&status));
        LAST_STATUS.set(status);
    }
}

fn post(id: &JsValue, bytes: &[u8]) {
    let bytes = Uint8Array::from(bytes);
    _ = scope().post_message_with_transfer(&Array::of2(id, &bytes), &Array::of1(&bytes.buffer()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
