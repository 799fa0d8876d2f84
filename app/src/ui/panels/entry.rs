//! The lists that panels are made of.

use leptos::prelude::*;
use whyred_parser::words;

use crate::ui::widgets::styled_button;

/// How many entries a list starts with.
pub const PAGE: usize = 50;

/// One thing to click in a panel.
pub struct Entry {
    pub icon: AnyView,
    /// Words from the log.
    pub text: String,
    /// At the right: a count or a duration.
    pub figure: String,
    /// Joined into a quiet line below the text.
    pub details: Vec<String>,
    pub is_current: Signal<bool>,
    pub press: Box<dyn Fn()>,
}

impl Entry {
    pub fn draw(self) -> AnyView {
        let Self { icon, text, figure, details, is_current, press } = self;
        view! {
            <li>
                <button type="button" class="entry" aria-current=move || is_current.get().then_some("true") on:click=move |_| press()>
                    <span class="entry-icon">{icon}</span>
                    <span class="entry-text" title=text.clone()>{text.clone()}</span>
                    <span class="entry-figure">{figure}</span>
                    <span class="entry-details">{details.join(" · ")}</span>
                </button>
            </li>
        }
        .into_any()
    }
}

/// A titled list. Nothing is drawn for an empty one.
pub fn list(title: String, entries: Vec<AnyView>) -> AnyView {
    (!entries.is_empty()).then(|| view! { <h2>{title}</h2><ul>{entries}</ul> }).into_any()
}

/// The last item of a list that has `left` more, which doubles `limit`.
pub fn more(left: usize, limit: RwSignal<usize>) -> Option<AnyView> {
    let label = format!("Show more: {} left", words::number(left as u64));
    (left > 0).then(|| {
        view! { <li>{styled_button("link more", label, "", Box::new(move || *limit.write() *= 2))}</li> }.into_any()
    })
}

pub fn note(text: impl Into<String>) -> AnyView {
    view! { <p class="note">{text.into()}</p> }.into_any()
}
