//! The address bar: which logs to open, and the lines to show.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use whyred_parser::units::{LineNo, LineRange};

use super::rules;
use crate::state::{App, Input, Request};

pub fn connect(app: App) {
    let search = window().location().search().unwrap_or_default();
    let logs = values(&search, "log");
    app.is_opening.set(!logs.is_empty());
    spawn_local(async move {
        if let Err(message) = open(app, &search, &logs).await {
            app.is_opening.set(false);
            app.fail(message);
        }
    });
    super::listen(&window(), "hashchange", move |_: web_sys::Event| follow_fragment(app));
    Effect::new(move |was_open: Option<bool>| {
        let is_open = app.shown.read().is_some();
        if is_open && was_open != Some(true) {
            follow_fragment(app);
        }
        is_open
    });
    Effect::new(move || {
        if let Some(lines) = app.reader.selected.get() {
            _ = window()
                .history()
                .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&fragment(lines))));
        }
    });
}

async fn open(app: App, search: &str, logs: &[String]) -> Result<(), String> {
    let rules = match values(search, "rules").pop() {
        Some(url) => Some(rules::from_address(&url).await),
        None => None,
    };
    let inputs = logs.iter().map(|url| Input::url(url)).collect::<Result<_, _>>()?;
    let baseline = values(search, "baseline").pop().map(|url| Input::url(&url)).transpose()?;
    let request = Request { format: values(search, "format").pop(), baseline, ..Request::of(inputs) };
    app.open_with_rules((!logs.is_empty()).then_some(request), rules);
    Ok(())
}

/// What a line number links to.
pub fn fragment(lines: LineRange) -> String {
    if lines.len() == 1 { format!("#L{}", lines.first.0) } else { format!("#L{}-L{}", lines.first.0, lines.last.0) }
}

fn follow_fragment(app: App) {
    let hash = window().location().hash().unwrap_or_default();
    let mut ends =
        hash.trim_start_matches('#').split('-').filter_map(|end| end.strip_prefix('L')?.parse().ok().map(LineNo));
    if let Some(first) = ends.next() {
        app.reader.select(LineRange::new(first, ends.next().unwrap_or(first)));
    }
}

fn values(search: &str, name: &str) -> Vec<String> {
    let pairs = search.trim_start_matches('?').split('&').filter_map(|pair| pair.split_once('='));
    let decoded = |value: &str| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned();
    pairs.filter(|(key, _)| *key == name).map(|(_, value)| decoded(value)).collect()
}
