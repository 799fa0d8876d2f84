//! Sharing a link: to the log at its address, or to an excerpt that the link itself carries.

use leptos::prelude::*;
use whyred_engine::excerpt::Excerpt;
use whyred_engine::link::{Link, is_local};
use whyred_parser::words;

use super::{Share, live, note, outgoing, warning};
use crate::browser;
use crate::state::Sharing;
use crate::ui::excerpt;
use crate::ui::widgets::checkbox;

/// Servers, chats and mail programs pass a link of this length whole.
const MOST_LINK_CHARACTERS: usize = 7900;
const LOCAL_VIEWER: &str = "This link works only on this computer, so it is of no use to a colleague. \
                            Give the address of a public viewer, or share Markdown or one file.";
const LOCAL_LOG: &str = "This link works only on this computer, which is where the log is. \
                         For a colleague, share an excerpt, Markdown or one file.";
const OWN_SITE: &str = "This link leads to this site, which holds the whole logs. To keep them out of it, \
                        give the address of a public viewer.";
const SIGNED: &str = "The address is signed or holds a password. Whoever gets this link can read the whole log, \
                      until the address expires. An excerpt leaves the address out.";

pub fn to_log(share @ Share { sharing, .. }: Share) -> AnyView {
    let warnings = move || {
        let Some(link) = sharing.permalink() else { return Vec::new() };
        let local = if link.is_log_local { Some(LOCAL_LOG) } else { is_local(&link.address).then_some(LOCAL_VIEWER) };
        let warnings = local.into_iter().chain(link.is_signed.then_some(SIGNED)).map(warning);
        warnings.chain(link.left_out.iter().map(|what| warning(format!("The link leaves out {what}.")))).collect()
    };
    let needs_viewer = is_local(&browser::page()) && sharing.permalink().is_some_and(|link| !link.is_log_local);
    let mut parts = vec![
        note("It opens this view of the log: the lines you selected, the search, the filter and the folds."),
        live(Box::new(warnings)),
    ];
    parts.extend(needs_viewer.then(|| viewer_field(sharing)));
    parts.push(outgoing(
        share,
        "Link to share",
        "Copy link",
        3,
        Signal::derive(move || Some(sharing.permalink()?.address)),
    ));
    parts.into_any()
}

pub fn to_excerpt(share @ Share { sharing, .. }: Share) -> AnyView {
    let is_site = sharing.manifest.read().index.is_some();
    let holds_logs = is_site || !sharing.manifest.read().inputs.is_empty();
    let needs_viewer = is_local(&browser::page()) || holds_logs;
    let viewer = move || sharing.public_viewer().filter(|_| needs_viewer).unwrap_or_else(browser::page);
    let link = move |packed: String| viewer() + &Link { excerpt: Some(packed), ..Link::default() }.fragment();
    let is_masked = RwSignal::new(true);
    let made = sharing.excerpt(is_masked, move || MOST_LINK_CHARACTERS.saturating_sub(link(String::new()).len()));
    let preview = move || {
        // The preview is read back from the link, so it cannot differ from what leaves.
        let Some((made, Ok(excerpt))) = made.get().map(|made| (made.clone(), Excerpt::unpack(&made.packed))) else {
            return Vec::new();
        };
        let shortened = if made.is_shortened { " No more fit in a link; one file holds the whole log." } else { "" };
        vec![
            note(format!("The link itself carries the log's name, this verdict and {}.{shortened}", excerpt::extent(&excerpt))),
            view! { <div class="preview"><div class=format!("verdict {}", excerpt.verdict.name())>{excerpt::answer(&excerpt)}</div>{excerpt::lines(&excerpt, false)}</div> }.into_any(),
        ]
    };
    let warnings = move || {
        let secrets = made.read().as_ref().map(|made| made.secret_lines).filter(|&count| count > 0);
        let secrets = secrets.map(|count| match (words::count(count, "line"), is_masked.get()) {
            (lines, true) => note(format!("Likely secrets are masked in {lines}.")),
            (lines, false) => warning(format!("The link gives away likely secrets in {lines}.")),
        });
        let reach = match viewer() {
            viewer if is_site && viewer == browser::page() => Some(OWN_SITE),
            viewer if is_local(&viewer) => Some(LOCAL_VIEWER),
            viewer if holds_logs && viewer == browser::page() => {
                Some("This link leads to this page, which holds the whole log.")
            }
            _ => None,
        };
        secrets.into_iter().chain(reach.map(warning)).collect()
    };
    let mut parts = vec![live(Box::new(preview)), mask_switch(is_masked), live(Box::new(warnings))];
    parts.extend(needs_viewer.then(|| viewer_field(sharing)));
    parts.push(outgoing(
        share,
        "Link to share",
        "Copy link",
        2,
        Signal::derive(move || Some(link(made.get()?.packed))),
    ));
    parts.into_any()
}

pub fn mask_switch(is_masked: RwSignal<bool>) -> AnyView {
    checkbox("Mask likely secrets", is_masked.into(), Box::new(move |is_on| is_masked.set(is_on)))
}

fn viewer_field(sharing: Sharing) -> AnyView {
    let is_refused = move || !sharing.written_viewer().is_empty() && sharing.public_viewer().is_none();
    view! {
        <label class="choice">
            <span>"Public viewer"</span>
            <input type="text" inputmode="url" spellcheck="false" placeholder="https://… where whyred's static site is hosted"
                value=untrack(|| sharing.written_viewer())
                on:input=move |event| sharing.set_public_viewer(event_target_value(&event)) />
        </label>
        <p class="refusal" hidden=move || !is_refused()>"The address must start with https:// or http://."</p>
    }
    .into_any()
}
