//! Makes the requests for an address that is followed. The engine's `Download` decides what to ask, and when, except
//! for a running job, whose service's client does.

use std::cell::Cell;
use std::io::{self, Write};
use std::pin::pin;

use futures_util::future::{Either, select};
use gloo_net::http::{Request, Response};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache};
use whyred_connect::{Client, Fault};
use whyred_engine::live::{Ages, Download, Reply};
use whyred_engine::workspace::InputId;

use super::{ENGINE, wake};
use crate::browser::services::{self, Fetch};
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
    let (input, url, job) = ENGINE.with_borrow(|engine| {
        let follow = &engine.follows[index];
        (follow.input, follow.url.clone(), follow.job.clone())
    });
    if let Some(client) = job.and_then(|job| services::client(&url, &|_| job.token.clone())) {
        return follow_job(index, input, &client).await;
    }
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

async fn follow_job(index: usize, input: InputId, client: &Client<Fetch>) {
    let stopped = async {
        while !with_download(index, |download| download.is_over()) {
            Sleep::new(1000).await;
        }
    };
    if let Either::Left((Err(fault), _)) = select(pin!(read_job(index, input, client)), pin!(stopped)).await {
        with_download(index, |download| download.break_off(&fault.message, now()));
    }
    with_download(index, Download::stop);
    wake();
}

async fn read_job(index: usize, input: InputId, client: &Client<Fetch>) -> Result<(), Fault> {
    let mut job = client.jobs(&client.runs().await?).await?.swap_remove(0);
    let started_ms = job.facts.started.map_or(0, |started| now().saturating_sub(started as u64 / 1000));
    let ages = Ages { started_ms, changed_ms: 0, will_end: true };
    ENGINE.with_borrow_mut(|engine| engine.workspace.announce(input, ages, now()));
    wake();
    let fault = client.follow(&mut job, &mut Receiver(index)).await;
    if let Some(conclusion) = job.facts.conclusion(None) {
        ENGINE.with_borrow_mut(|engine| engine.workspace.conclude(input, conclusion));
    }
    fault.map_or(Ok(()), Err)
}

/// Writes to the download of that index.
struct Receiver(usize);

impl Write for Receiver {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        with_download(self.0, |download| download.receive(bytes, now()));
        wake();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
