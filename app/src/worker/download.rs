//! Downloads logs into spools, one after another, so that the first can be read while the rest arrive.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, Response};
use whyred_parser::store::Spool;
use whyred_parser::words;

use crate::host::fetch;

#[derive(Default, Clone)]
pub struct Downloads {
    awaited_bytes: Rc<Cell<u64>>,
}

impl Downloads {
    /// What is still to come of the download under way, where its server said.
    pub fn awaited_bytes(&self) -> u64 {
        self.awaited_bytes.get()
    }

    pub fn start(&self, wanted: Vec<(String, Spool)>) {
        let downloads = self.clone();
        spawn_local(async move {
            for (url, mut spool) in wanted {
                match downloads.copy(&url, &mut spool).await {
                    Ok(()) => drop(spool),
                    Err(message) => spool.fail(message),
                }
                downloads.awaited_bytes.set(0);
                super::wake();
            }
        });
    }

    async fn copy(&self, url: &str, spool: &mut Spool) -> Result<(), String> {
        let response = fetch::response(super::scope().fetch_with_str(url), url).await?;
        let Some(body) = response.body() else { return Ok(()) };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let (expected, mut received, mut buffer) = (declared_size(&response), 0, Vec::new());
        loop {
            let Ok(result) = JsFuture::from(reader.read()).await else {
                return Err(format!("The download broke off after {}. Reload to try again.", words::size(received)));
            };
            let Ok(chunk) = result.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>()
            else {
                return Ok(());
            };
            buffer.resize(chunk.length() as usize, 0);
            chunk.copy_to(&mut buffer);
            if let Err(error) = spool.write(&buffer) {
                _ = JsFuture::from(reader.cancel()).await;
                return Err(format!("The download stopped after {}: {error}", words::size(received)));
            }
            received += buffer.len() as u64;
            self.awaited_bytes.set(expected.saturating_sub(received));
            super::wake();
        }
    }
}

fn declared_size(response: &Response) -> u64 {
    response.headers().get("content-length").ok().flatten().and_then(|length| length.parse().ok()).unwrap_or(0)
}
