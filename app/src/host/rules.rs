//! A team's rule file, dropped or fetched. Only one that is valid becomes a [`RuleFile`].

use js_sys::{Promise, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;
use whyred_parser::evidence::rules::{self, Rules};

use super::fetch;
use crate::queries::open::RuleFile;

/// A larger `.toml` file is no rule file, and opens as text.
const LARGEST_BYTES: f64 = 4e6;

pub fn is_rule_file(path: &str, blob: &Blob) -> bool {
    path.to_ascii_lowercase().ends_with(".toml") && blob.size() < LARGEST_BYTES
}

pub async fn from_file(name: String, blob: &Blob) -> Result<RuleFile, String> {
    check(name, Some(blob.array_buffer())).await
}

pub async fn from_address(written: &str) -> Result<RuleFile, String> {
    let url = fetch::absolute(written)?;
    let response = fetch::response(window().fetch_with_str(&url), &url).await;
    check(written.into(), response.map_err(|why| format!("{written}: {why}"))?.array_buffer().ok()).await
}

async fn check(name: String, buffer: Option<Promise>) -> Result<RuleFile, String> {
    let text = async {
        let buffer = async { JsFuture::from(buffer?).await.ok() }.await.ok_or("The file could not be read.")?;
        let text = rules::decode(&Uint8Array::new(&buffer).to_vec())?;
        Rules::with_file(&text).map(|_| text)
    };
    match text.await {
        Ok(text) => Ok(RuleFile { name, text }),
        Err(message) => Err(format!("{name}: {message}")),
    }
}
