//! The Share dialog. Each way of sharing first shows what will leave.

mod file;
mod links;

use leptos::prelude::*;

use super::widgets::{self, styled_button, switch};
use crate::state::{Logs, Messages, Permalink, Sharing, Shell};

pub const ID: &str = crate::state::SHARE_DIALOG;

/// What the ways of sharing use.
#[derive(Clone, Copy)]
struct Share {
    shell: Shell,
    logs: Logs,
    sharing: Sharing,
    messages: Messages,
}

type Way = (&'static str, fn(Share) -> AnyView);

const WAYS: [Way; 4] =
    [("Link", links::to_log), ("Excerpt", links::to_excerpt), ("Markdown", markdown), ("One file", file::body)];

pub fn dialog(shell: Shell, logs: Logs, sharing: Sharing, messages: Messages) -> AnyView {
    widgets::dialog(shell, ID, "Share", move || {
        let first = usize::from(sharing.permalink().is_none());
        let chosen = RwSignal::new(first);
        let tab = |(index, &(name, _)): (usize, &Way)| {
            switch(name, name, Signal::derive(move || chosen.get() == index), Box::new(move || chosen.set(index)))
        };
        let is_read = Memo::new(move |_| logs.analysed_log().is_some());
        let body = move || match chosen.get() {
            1.. if !is_read.get() => note("The log is still being read."),
            index => untrack(|| WAYS[index].1(Share { shell, logs, sharing, messages })),
        };
        view! {
            <div class="ways" role="group" aria-label="Way of sharing">{WAYS.iter().enumerate().skip(first).map(tab).collect_view()}</div>
            {body}
        }
        .into_any()
    })
}

fn markdown(share: Share) -> AnyView {
    let report = share.logs.markdown();
    let text = Signal::derive(move || {
        let link = share.sharing.permalink().filter(Permalink::is_fit_to_post);
        let footer = link.map(|link| format!("\n[Open the log](<{}>)\n", link.address.replace('>', "%3E")));
        Some(report.get()? + &footer.unwrap_or_default())
    });
    vec![
        note("For an issue, a pull request or a chat. Likely secrets are masked."),
        outgoing(share, "Markdown", "Copy Markdown", 14, text),
    ]
    .into_any()
}

/// The exact text that will leave, and the button that copies it.
fn outgoing(share: Share, name: &'static str, action: &'static str, rows: u8, text: Signal<Option<String>>) -> AnyView {
    // No link may be copied before the worker has said whether its search terms are secrets.
    let text = Signal::derive(move || text.get().filter(|_| share.sharing.has_checked_terms()));
    let copy = move || {
        if let Some(text) = text.get_untracked() {
            share.messages.copy(async { Some(text) }, move |_| {
                share.shell.close_dialog();
                "Copied".into()
            });
        }
    };
    view! {
        <textarea readonly rows=rows aria-label=name spellcheck="false" placeholder="Looking for secrets…"
            prop:value=move || text.get().unwrap_or_default()></textarea>
        {primary(action, Signal::derive(move || text.read().is_some()), Box::new(copy))}
    }
    .into_any()
}

fn primary(label: &'static str, is_enabled: Signal<bool>, press: Box<dyn Fn()>) -> AnyView {
    let button = styled_button("primary", label.into(), "", press);
    view! { <fieldset class="actions" disabled=move || !is_enabled.get()>{button}</fieldset> }.into_any()
}

fn note(text: impl Into<String>) -> AnyView {
    paragraph("note", text.into())
}

fn warning(text: impl Into<String>) -> AnyView {
    paragraph("caution", text.into())
}

fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <p class=class role="note">{text}</p> }.into_any()
}

/// A part that is drawn again when a signal that it reads changes.
fn live(draw: Box<dyn Fn() -> Vec<AnyView> + Send>) -> AnyView {
    draw.into_any()
}
