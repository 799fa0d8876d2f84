//! Copying. The text comes from the worker, never from the rows on screen, which are only a part of it.

use std::cell::RefCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, HtmlDocument};
use whyred_engine::view::Extract;
use whyred_parser::words;

use crate::queries::reading::ReadShortText;
use crate::state::App;

/// Browsers and the programs that one pastes into stall on more.
const MOST_COPIED_BYTES: usize = 128_000_000;

thread_local! {
    /// What `execCommand("copy")` is to copy.
    static OUTGOING: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn listen(app: App) {
    // A copy event must be answered at once, so the selection's text is fetched before it is wanted.
    let fetched = app.watch(move || {
        app.reader.filter.track();
        Some(ReadShortText { extract: app.reader.to_copy()?, log: app.log()? })
    });
    super::listen(&document(), "copy", move |event: ClipboardEvent| {
        if let Some(text) = OUTGOING.take() {
            return put(&event, &text);
        }
        let Some(extract) = untrack(|| app.reader.to_copy()).filter(|_| is_about_the_log(app, &event)) else { return };
        match &*fetched.read_untracked() {
            Some((known, Some(text))) if *known == extract => put(&event, text),
            _ => {
                event.prevent_default();
                copy_extract(app, extract);
            }
        }
    });
}

/// Selected lines give way to text that is selected anywhere else.
fn is_about_the_log(app: App, event: &ClipboardEvent) -> bool {
    let has_other_text = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    !super::is_typing(event) && (app.reader.selected_text.read_untracked().is_some() || !has_other_text)
}

fn put(event: &ClipboardEvent, text: &str) {
    event.prevent_default();
    event.clipboard_data().map(|data| data.set_data("text/plain", text));
}

pub fn copy_extract(app: App, extract: Extract) {
    spawn_local(async move {
        let mut text = String::new();
        let mut take = |part: &str| {
            text.push_str(part);
            text.len() <= MOST_COPIED_BYTES
        };
        if app.read_text(extract, &mut take).await {
            let done = format!("Copied {}", words::size(text.len() as u64));
            copy(app, text, &done).await;
        } else if text.len() > MOST_COPIED_BYTES {
            let limit = words::size(MOST_COPIED_BYTES as u64);
            app.say(format!("That is more than the {limit} that can be copied. Use Save in the View menu."));
        }
    });
}

/// Copies `text`, and says `done` or why not.
pub async fn copy(app: App, text: String, done: &str) {
    // Plain HTTP has no `navigator.clipboard`, and a sandbox refuses it.
    let clipboard = window().navigator().clipboard();
    let mut is_copied = !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
    if !is_copied {
        OUTGOING.set(Some(text));
        _ = document().unchecked_into::<HtmlDocument>().exec_command("copy");
        is_copied = OUTGOING.take().is_none();
    }
    app.say(if is_copied { done } else { "The browser refused to copy. Try again." });
}
