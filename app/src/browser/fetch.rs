//! Requests, with messages that say what to do when they fail.

use gloo_net::http::{Request, Response};
use js_sys::{Map, Promise};
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestCache, Url};

/// Resolves `url` against the page's address.
pub fn absolute(url: &str) -> Result<String, String> {
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    match Url::new_with_base(url, &base).or_else(|_| Url::new(url)) {
        Ok(url) if ["http:", "https:"].contains(&url.protocol().as_str()) => Ok(url.href()),
        Ok(parsed) if parsed.protocol() == "file:" => {
            Err(format!("{url}: A page cannot read a local file by its address. Drop the file here, or choose it."))
        }
        _ => Err(format!("{url}: That is not a web address. It must start with https:// or http://.")),
    }
}

/// Fetches a small file in the page. A site's files change under one name, so the server is always asked.
pub async fn bytes(url: &str) -> Result<Vec<u8>, String> {
    let found = send(&absolute(url)?, RequestCache::NoCache).await.map_err(|why| format!("{url}: {why}"))?;
    found.binary().await.map_err(|_| format!("{url}: The download broke off. Reload to try again."))
}

#[wasm_bindgen]
extern "C" {
    /// What `static/boot.js` asked for before the module came: promises, by address.
    #[wasm_bindgen(thread_local_v2, js_name = earlyResponses)]
    static EARLY_RESPONSES: Map;
}

/// In the worker. `url` is absolute.
pub async fn get(url: &str) -> Result<Response, String> {
    match early(url).await {
        Some(response) => accept(response.into()),
        None => send(url, RequestCache::Default).await,
    }
}

async fn early(url: &str) -> Option<web_sys::Response> {
    let promise: Promise = EARLY_RESPONSES.with(|early| early.get(&url.into())).dyn_into().ok()?;
    EARLY_RESPONSES.with(Map::clear);
    JsFuture::from(promise).await.ok()?.dyn_into().ok()
}

async fn send(url: &str, cache: RequestCache) -> Result<Response, String> {
    accept(Request::get(url).cache(cache).send().await.map_err(|_| unreachable(url))?)
}

fn accept(response: Response) -> Result<Response, String> {
    if response.ok() { Ok(response) } else { Err(refusal(&response)) }
}

/// What to say of an answer that is no success.
pub fn refusal(response: &Response) -> String {
    let header = |name| response.headers().get(name);
    let is_limited = header("x-ratelimit-remaining").as_deref() == Some("0") || header("retry-after").is_some();
    let advice = match response.status() {
        status @ (403 | 429) if is_limited || status == 429 => "Its rate limit was reached. Try again later.",
        404 => "Check the address. A job that is still running may have no log yet, and old logs are deleted.",
        410 => "The log has expired, and was deleted.",
        401 | 403 => "The link has expired or needs a sign-in. Download the log, and drop the file here.",
        _ => "Try again later, or download the log and drop the file here.",
    };
    let status = format!("{} {}", response.status(), response.status_text());
    format!("The server answered {}. {advice}", status.trim_end())
}

/// A browser does not say whether the network or the cross-origin rule stopped a request.
pub fn unreachable(url: &str) -> String {
    let here = js_sys::Reflect::get(&js_sys::global(), &"origin".into()).ok().and_then(|origin| origin.as_string());
    if Url::new(url).ok().map(|url| url.origin()) == here {
        return "The server could not be reached. Check your connection, and reload.".into();
    }
    "The server could not be reached, or does not let other sites read its files (CORS). \
     Download the log and drop the file here, or have the server send Access-Control-Allow-Origin."
        .into()
}
