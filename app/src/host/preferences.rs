//! Preferences in `localStorage`. Where that is blocked, they last as long as the page.

use leptos::prelude::*;
use web_sys::Storage;

use crate::model::preferences::{Preferences, Theme};
use crate::state::App;

const KEY: &str = "whyred.preferences";

pub fn load() -> Preferences {
    Preferences::read(&stored())
}

pub fn keep(app: App) {
    Effect::new(move |earlier: Option<()>| {
        let preferences = app.preferences.read();
        let theme = match preferences.theme {
            Theme::System => "system",
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        super::set_on_root("data-theme", theme);
        if let Some(storage) = earlier.and(storage()) {
            _ = storage.set_item(KEY, &preferences.written_over(&stored()));
        }
    });
}

fn stored() -> String {
    storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default()
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
