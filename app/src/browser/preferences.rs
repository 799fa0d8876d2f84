//! Preferences in `localStorage`. Where that is blocked, they last as long as the page.
//!
//! The local server has a new origin each time, so it keeps them itself, and sends them with the page.

use std::cell::{Cell, RefCell};

use gloo_net::http::Request;
use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::window;
use serde_json::Value;
use whyred_engine::preferences::Preferences;

const KEY: &str = "whyred.preferences";

thread_local! {
    static ON_SERVER: RefCell<Option<Value>> = RefCell::new(from_server());
    static IS_SENDING: Cell<bool> = const { Cell::new(false) };
}

pub fn load() -> Preferences {
    Preferences::read(&ON_SERVER.with_borrow(Clone::clone).or_else(stored).unwrap_or_default())
}

pub fn store(preferences: &Preferences) {
    if let Some(stored) = ON_SERVER.take() {
        ON_SERVER.set(Some(preferences.written_over(stored)));
        if !IS_SENDING.replace(true) {
            wasm_bindgen_futures::spawn_local(send());
        }
    } else if let Some(stored) = stored() {
        _ = LocalStorage::set(KEY, preferences.written_over(stored));
    }
}

fn from_server() -> Option<Value> {
    Some(serde_json::from_str(&super::one_file::manifest().ok()?.preferences?).unwrap_or_default())
}

/// One request at a time, so that the last change is the one that stays.
async fn send() {
    let mut sent = None;
    while let Some(latest) = ON_SERVER.with_borrow(Clone::clone).filter(|latest| Some(latest) != sent.as_ref()) {
        if let Ok(request) = Request::put("preferences").body(latest.to_string()) {
            _ = request.send().await;
        }
        sent = Some(latest);
    }
    IS_SENDING.set(false);
}

/// `None` where storage is blocked, which gloo takes for a fault of the program.
fn stored() -> Option<Value> {
    window().local_storage().ok()??;
    Some(LocalStorage::get(KEY).unwrap_or_default())
}
