//! Preferences in `localStorage`. Where that is blocked, they last as long as the page.

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::window;
use serde_json::Value;
use whyred_engine::preferences::Preferences;

const KEY: &str = "whyred.preferences";

pub fn load() -> Preferences {
    Preferences::read(&stored().unwrap_or_default())
}

pub fn store(preferences: &Preferences) {
    if let Some(stored) = stored() {
        _ = LocalStorage::set(KEY, preferences.written_over(stored));
    }
}

/// `None` where storage is blocked, which gloo takes for a fault of the program.
fn stored() -> Option<Value> {
    window().local_storage().ok()??;
    Some(LocalStorage::get(KEY).unwrap_or_default())
}
