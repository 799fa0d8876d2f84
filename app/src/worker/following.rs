//! Makes the requests for an address that is followed. The engine's `Download` decides what to ask, and when.

use std::cell::Cell;

use gloo_net::http::{Request, Response};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache};
use whyred_engine::live::{Ages, Download, Reply};

use super::{ENGINE, wake};
use crate::browser::{self, Sleep, fetch, now};

thread_local! {
    static STARTED: Cell<usize> = const { Cell::new(0) };
    static IS_SNAPSHOT_DUE: Cell<bool> = const { Cell::new(false) };
}

/// Starts on the addresses that the engine has been given since the last call.
pub fn start() {
    let count = ENGINE.with_borrow(|engine| engine.follows.len());
    (STARTED.replace(count)..count).for_each(|index| spawn_local(follow(index)));
}

/// Call this when there is no other work. Returns whether the page should hear of the logs at once.
pub fn snapshot() -> bool {
    let wait = ENGINE.with_borrow_mut(|engine| engine.snapshot(&now));
    if let Some(wait) = wait.filter(|_| !IS_SNAPSHOT_DUE.replace(true)) {
        browser::later(wait as u32, || {
            IS_SNAPSHOT_DUE.set(false);
            wake();
        });
    }
    wait.is_none()
}

fn with_download<T>(index: usize, work: impl FnOnce(&mut Download) -> T) -> T {
    ENGINE.with_borrow_mut(|engine| work(&mut engine.follows[index].download))
}

async fn follow(index: usize) {
    let (input, url) = ENGINE.with_borrow(|engine| (engine.follows[index].input, engine.follows[index].url.clone()));
    while !with_download(index, |download| download.is_over()) {
        let mut request = Request::get(&url).cache(RequestCache::NoStore);
        if let Some(range) = with_download(index, |download| download.range()) {
            request = request.header("Range", &range);
        }
        match request.send().await {
            Ok(response) => {
                let ages = response.headers().get(Ages::HEADER).and_then(|header| Ages::read(&header));
                let (reply, refusal) = (Reply { status: response.status(), ages }, fetch::refusal(&response));
                if with_download(index, |download| download.begin(reply, &refusal, now())) {
                    ENGINE.with_borrow_mut(|engine| engine.workspace.announce(input, ages.unwrap_or_default(), now()));
                    let is_whole = receive(index, &response).await.is_ok();
                    with_download(
                        index,
                        |download| if is_whole { download.end() } else { download.break_off("", now()) },
                    );
                }
            }
            Err(_) => with_download(index, |download| download.break_off(&fetch::unreachable(&url), now())),
        }
        wake();
        Sleep::new(with_download(index, |download| download.wait(now())) as u32).await;
    }
}

async fn receive(index: usize, response: &Response) -> Result<(), JsValue> {
    let Some(body) = response.body() else { return Ok(()) };
    let (reader, mut buffer) = (body.get_reader().unchecked_into::<ReadableStreamDefaultReader>(), Vec::new());
    // A log that is silent from the start is shown too.
    browser::later(100, wake);
    while !with_download(index, |download| download.is_over()) {
        let result: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
        let Ok(piece) = result.get_value().dyn_into::<Uint8Array>() else { return Ok(()) };
        buffer.resize(piece.length() as usize, 0);
        piece.copy_to(&mut buffer);
        with_download(index, |download| download.receive(&buffer, now()));
        wake();
    }
    JsFuture::from(reader.cancel()).await.map(drop)
}
