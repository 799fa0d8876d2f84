//! Copying and saving text. It comes from the worker, never from the rows on screen, which are only a part of it.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyred_engine::queries::findings::ReadMarkdown;
use whyred_engine::queries::reading::{ReadShortText, ReadText};
use whyred_engine::reader::Reader;
use whyred_engine::view::Extract;
use whyred_parser::words;

use super::messages::Messages;
use super::reading::Reading;
use crate::browser::{self, Sleep, clipboard, files};

/// Browsers and the programs that one pastes into stall on more.
const MOST_COPIED_BYTES: usize = 128_000_000;
const QUICKLY_MASKED_BYTES: u64 = 50_000_000;
const RETRY_MS: u32 = 50;

pub fn listen(reading: Reading) {
    // A copy event must be answered at once, so the selection's text is fetched before it is wanted.
    let wanted = Memo::new(move |_| reading.reader.with(|it| Some((it.to_copy()?, it.text_stamp()?))));
    let fetched = reading.logs.watch(move || {
        let (extract, stamp) = wanted.get()?;
        Some(ReadShortText { log: reading.logs.log()?, extract, stamp })
    });
    clipboard::on_copy(move |event| {
        let (extract, stamp, has_text) = reading.peek(|it| (it.to_copy(), it.text_stamp(), it.selected_text.is_some()));
        // Selected lines give way to text that is selected anywhere else.
        let is_ours = !browser::is_typing(event) && (has_text || !browser::has_selected_text());
        let Some(extract) = extract.filter(|_| is_ours) else { return };
        match &*fetched.read_untracked() {
            Some((asked, Some(text))) if (asked.extract, Some(asked.stamp)) == (extract, stamp) => {
                clipboard::put(event, text);
            }
            _ => {
                event.prevent_default();
                let text = reading.text_to_copy(extract);
                reading.logs.messages.copy(text, |bytes| format!("Copied {}", words::size(bytes as u64)));
            }
        }
    });
}

impl Messages {
    /// Copies text, and says `done` of its size, or why not. Call it while the click or key is being handled.
    pub fn copy(
        self,
        text: impl Future<Output = Option<String>> + 'static,
        done: impl FnOnce(usize) -> String + 'static,
    ) {
        let copied = clipboard::copy(text);
        spawn_local(async move {
            match copied.await {
                Some(Ok(bytes)) => self.say(done(bytes)),
                Some(Err(())) => self.say("The browser refused to copy. Try again."),
                None => {}
            }
        });
    }
}

impl Reading {
    pub fn copy_cause(self) {
        if let Some(log) = untrack(|| self.logs.log()) {
            if self.logs.state.get_untracked().bytes > QUICKLY_MASKED_BYTES {
                self.logs.messages.say("Looking through the log for secrets to mask, before it is copied…");
            }
            let markdown = self.logs.ask(ReadMarkdown { log, cause: 0, link: None });
            self.logs.messages.copy(markdown, |_| "Copied the cause as Markdown".into());
        }
    }

    /// Saves clean text under the log's name, with `suffix` after its stem.
    pub fn save(self, extract: Extract, suffix: &str) {
        let name = untrack(|| self.logs.with_overview(|overview| overview.name.clone())).unwrap_or_default();
        let name = format!("{}{suffix}.txt", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
        let messages = self.logs.messages;
        messages.say("Saving…");
        spawn_local(async move {
            // Each part leaves the page's memory as it arrives.
            let parts = Array::new();
            let mut keep = |text: &str| {
                parts.push(gloo_file::Blob::new(text).as_ref());
                Ok(())
            };
            match self.read_text(extract, &mut keep).await {
                Ok(()) if files::save(&name, "text/plain", &parts).is_ok() => messages.say("Saved"),
                Ok(()) => messages.say("The browser refused to save."),
                Err(why) => messages.say(format!("Nothing was saved: {why}")),
            }
        });
    }

    async fn text_to_copy(self, extract: Extract) -> Option<String> {
        let mut text = String::new();
        let mut keep = |part: &str| {
            text.push_str(part);
            let limit = words::size(MOST_COPIED_BYTES as u64);
            let refusal = || format!("that is more than the {limit} that can be copied. Use Save in the View menu.");
            if text.len() <= MOST_COPIED_BYTES { Ok(()) } else { Err(refusal()) }
        };
        let read = self.read_text(extract, &mut keep).await;
        read.map(|()| text).map_err(|why| self.logs.messages.say(format!("Nothing was copied: {why}"))).ok()
    }

    /// Gives `take` all of the text in parts, or says why it could not.
    async fn read_text(self, extract: Extract, take: &mut dyn FnMut(&str) -> Result<(), String>) -> Result<(), String> {
        let narrowing = |reader: &Reader| reader.narrowing().filter(|_| extract.obeys_filter);
        let (shown, asked) = (self.logs.shown.get_untracked(), self.peek(narrowing));
        let mut rest = Some(extract);
        while let Some(extract) = rest {
            let log = shown.filter(|_| self.logs.shown.get_untracked() == shown).ok_or("another log was opened.")?.log;
            if self.peek(narrowing) != asked {
                return Err("the filter changed meanwhile.".into());
            }
            let part = match self.peek(Reader::text_stamp) {
                Some(_) => self.logs.ask(ReadText { log, extract }).await.ok_or("the log could not be read.")?,
                None => None,
            };
            match part {
                Some((text, more)) => rest = take(&text).map(|()| more)?,
                None => {
                    self.logs.messages.toast.set_if_new("Waiting until the log has been read and searched…".into());
                    Sleep::new(RETRY_MS).await;
                }
            }
        }
        Ok(())
    }
}
