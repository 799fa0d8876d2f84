//! Downloads logs into spools, one after another, so that the first can be read while the rest arrive.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult};
use whyred_parser::store::Spool;
use whyred_parser::words;

use crate::browser::fetch;

/// `tell` is called whenever there is news, with what is still to come of the download under way, where that is known.
pub async fn all(wanted: Vec<(String, Spool)>, tell: fn(u64)) {
    for (url, mut spool) in wanted {
        match copy(&url, &mut spool, tell).await {
            Ok(()) => drop(spool),
            Err(message) => spool.fail(message),
        }
        tell(0);
    }
}

async fn copy(url: &str, spool: &mut Spool, tell: fn(u64)) -> Result<(), String> {
    let response = fetch::get(url).await?;
    let Some(body) = response.body() else { return Ok(()) };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let expected: u64 = response.headers().get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    let (mut received, mut buffer) = (0, Vec::new());
    loop {
        let Ok(result) = JsFuture::from(reader.read()).await else {
            return Err(format!("The download broke off after {}. Reload to try again.", words::size(received)));
        };
        let Ok(chunk) = result.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>() else {
            return Ok(());
        };
        buffer.resize(chunk.length() as usize, 0);
        chunk.copy_to(&mut buffer);
        if let Err(error) = spool.write(&buffer) {
            _ = JsFuture::from(reader.cancel()).await;
            return Err(format!("The download stopped after {}: {error}", words::size(received)));
        }
        received += buffer.len() as u64;
        tell(expected.saturating_sub(received));
    }
}
