//! Errors and notices.

use leptos::prelude::*;
use whyred_parser::words;

use super::widgets::{button, link_button};
use crate::state::{Logs, Messages, Opening, Reading, Sharing};

pub fn error(messages: Messages) -> impl IntoView {
    move || {
        let message = messages.error.get()?;
        Some(view! {
            <div class="banner error">
                <p role="alert">{message}</p>
                {button("Dismiss", "", move || messages.dismiss())}
            </div>
        })
    }
}

/// What the page waits for while a log is open. It lies over the page, and shows only once the wait is felt.
pub fn waiting(opening: Opening) -> impl IntoView {
    let awaited = Memo::new(move |_| opening.awaited());
    move || Some(banner("waiting", "status", awaited.get()?, vec![button("Cancel", "", move || opening.cancel())]))
}

/// What was mended or left out in the shown log, and the inputs beside it that could not be read.
pub fn notices(reading: Reading, opening: Opening, sharing: Sharing, dismissed: Dismissed) -> Vec<AnyView> {
    let logs = reading.logs;
    let failures = Memo::new(move |_| match logs.status.read().failures.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        [first, rest @ ..] => {
            Some(format!("{first} ({} could not be read either.)", words::count(rest.len() as u64, "other file")))
        }
    });
    let failures = move || dismissed.banner("", "alert", failures.get()?, Vec::new());
    let referrer = move || {
        let back = link_button("Back to the report", "", move || opening.return_to_report());
        Some(banner("plain", "status", format!("The log of {}", opening.referrer()?.job), vec![back]))
    };
    let link = move || {
        let (_, sentence) = sharing.notice.get().filter(|(shown, _)| logs.shown.get() == Some(*shown))?;
        dismissed.banner("", "status", sentence, Vec::new())
    };
    vec![link.into_any(), referrer.into_any(), failures.into_any(), (move || about_log(reading, dismissed)).into_any()]
}

pub fn banner(class: &'static str, role: &'static str, sentence: String, actions: Vec<AnyView>) -> AnyView {
    view! { <div class=format!("banner {class}")><p role=role>{sentence}</p>{actions}</div> }.into_any()
}

/// The sentences that the reader has closed. One that many logs share is closed for them all.
#[derive(Clone, Copy)]
pub struct Dismissed(RwSignal<Vec<String>>);

impl Dismissed {
    pub fn new(logs: Logs) -> Self {
        let (sentences, opening) = (RwSignal::default(), Memo::new(move |_| logs.shown.get().map(|it| it.opening)));
        Effect::new(move || opening.with(|_| sentences.set(Vec::new())));
        Self(sentences)
    }

    pub fn banner(
        self,
        class: &'static str,
        role: &'static str,
        sentence: String,
        mut actions: Vec<AnyView>,
    ) -> Option<AnyView> {
        if self.0.read().contains(&sentence) {
            return None;
        }
        let closed = sentence.clone();
        let close = move |_| self.0.write().push(closed.clone());
        actions.push(
            view! { <button type="button" class="quiet close" aria-label="Close this notice" on:click=close>"✕"</button> }
                .into_any(),
        );
        Some(banner(class, role, sentence, actions))
    }
}

fn about_log(reading: Reading, dismissed: Dismissed) -> Vec<AnyView> {
    let overview = reading.logs.overview.read();
    let Some(overview) = overview.as_ref() else { return Vec::new() };
    let toggle = |label| vec![link_button(label, "", move || reading.toggle_original())];
    let mut banners = Vec::new();
    if overview.repaired.is_some() {
        let sentence = "This is the original text, without repairs.".into();
        banners.push(banner("plain", "status", sentence, toggle("Show the repaired log")));
    } else if !overview.repairs.is_empty() {
        let actions = if overview.has_original { toggle("Show the original") } else { Vec::new() };
        banners.extend(dismissed.banner("", "status", overview.repairs.join(" "), actions));
    }
    // A failure report's summary heads its table.
    let is_told = |notice: &String| overview.jobs.as_ref().is_some_and(|table| table.summary == *notice);
    let notices = overview.notices.iter().filter(|notice| !is_told(notice));
    banners.extend(notices.filter_map(|notice| dismissed.banner("", "status", notice.clone(), Vec::new())));
    banners
}
