//! Sharing a link: to the log at its address, or to an excerpt that the link itself carries.

use leptos::prelude::*;
use whyred_engine::view::is_web_address;
use whyred_parser::secrets::is_signed_url;
use whyred_parser::units::LineRange;
use whyred_parser::words;

use super::{live, note, outgoing, warning};
use crate::host::address;
use crate::model::excerpt::Excerpt;
use crate::model::link::{Link, Wanted, is_local};
use crate::queries::sharing::MakeExcerpt;
use crate::state::App;
use crate::ui::excerpt;
use crate::ui::widgets::checkbox;

/// Servers, chats and mail programs pass a link of this length whole.
const MOST_LINK_CHARACTERS: usize = 7900;
const LOCAL_VIEWER: &str = "This link works only on this computer, so it is of no use to a colleague. \
                            Give the address of a public viewer, or share Markdown or one file.";
const LOCAL_LOG: &str = "This link works only on this computer, which is where the log is. \
                         For a colleague, share an excerpt, Markdown or one file.";
const SIGNED: &str = "The address is signed or holds a password. Whoever gets this link can read the whole log, \
                      until the address expires. An excerpt leaves the address out.";

pub struct Permalink {
    pub address: String,
    is_log_local: bool,
    is_signed: bool,
    /// What shapes the view but has no address, or is a secret.
    left_out: Vec<&'static str>,
}

impl Permalink {
    /// `None` when the logs have no address.
    pub fn of(app: App) -> Option<Self> {
        let (request, is_packed) = (app.request()?, app.shows_packed());
        if let Some((_, address)) = app.sharing.handed.get_value().filter(|(input, _)| request.inputs.contains(input)) {
            let (is_log_local, is_signed) = (is_local(&address), is_signed_url(&address));
            return Some(Self { address, is_log_local, is_signed, left_out: Vec::new() });
        }
        let (own, absolute) = (address::page(), app.wanted(|_, url| url.into()));
        let page = format!("{own}{}", address::query());
        let mut sources: Vec<&String> = absolute.logs.iter().chain(is_packed.then_some(&page)).collect();
        sources.first()?;
        sources.extend(absolute.baseline.iter().chain(&absolute.rules));
        let is_log_local = sources.iter().any(|url| is_local(url));
        let unembedded = |wanted: &Wanted| Wanted { is_embedded: false, ..wanted.clone() }.query();
        let start = match public_viewer(app).filter(|_| is_local(&own) && !is_log_local) {
            _ if is_packed => page.clone(),
            Some(viewer) => viewer + &unembedded(&absolute),
            None => own + &unembedded(&app.wanted(|written, _| written.into())),
        };
        let link = app.sharing.link.get().unwrap_or_default();
        let safe = link.clone().without_secrets();
        let manifest = app.sharing.manifest.read_value();
        let is_baseline_packed = is_packed && request.baseline == app.sharing.packed.read_value().baseline;
        let left_out = [
            (
                request.baseline.is_some() && absolute.baseline.is_none() && !is_baseline_packed,
                "the passing run, which has no address",
            ),
            (
                app.rules.read().is_some() && absolute.rules.is_none() && manifest.rules.is_none(),
                "the rule file, which has no address",
            ),
            (safe != link, "a search term that looks like a secret"),
        ];
        Some(Self {
            address: start + &safe.tidied().fragment(),
            is_log_local,
            is_signed: sources.iter().any(|url| is_signed_url(url)),
            left_out: left_out.into_iter().filter_map(|(is_so, what)| is_so.then_some(what)).collect(),
        })
    }

    pub fn is_fit_to_post(&self) -> bool {
        !self.is_signed && !self.is_log_local && !is_local(&self.address)
    }
}

pub fn to_log(app: App) -> AnyView {
    let warnings = move || {
        let Some(link) = Permalink::of(app) else { return Vec::new() };
        let local = if link.is_log_local { Some(LOCAL_LOG) } else { is_local(&link.address).then_some(LOCAL_VIEWER) };
        let warnings = local.into_iter().chain(link.is_signed.then_some(SIGNED)).map(warning);
        warnings.chain(link.left_out.iter().map(|what| warning(format!("The link leaves out {what}.")))).collect()
    };
    let needs_viewer = is_local(&address::page()) && Permalink::of(app).is_some_and(|link| !link.is_log_local);
    let mut parts = vec![
        note("It opens this view of the log: the lines you selected, the search, the filter and the folds."),
        live(Box::new(warnings)),
    ];
    parts.extend(needs_viewer.then(|| viewer_field(app)));
    parts.push(outgoing(
        app,
        "Link to share",
        "Copy link",
        3,
        Signal::derive(move || Some(Permalink::of(app)?.address)),
    ));
    parts.into_any()
}

pub fn to_excerpt(app: App) -> AnyView {
    let holds_logs = !app.sharing.manifest.read_value().inputs.is_empty();
    let needs_viewer = is_local(&address::page()) || holds_logs;
    let viewer = move || public_viewer(app).filter(|_| needs_viewer).unwrap_or_else(address::page);
    let link = move |packed: String| viewer() + &Link { excerpt: Some(packed), ..Link::default() }.fragment();
    let is_masked = RwSignal::new(true);
    let selected =
        app.reader.selected_text.get().map(|(from, to)| LineRange::new(from.min(to).line, from.max(to).line));
    let selected = selected.or(app.reader.selected.get());
    let made = app.watch(move || {
        let room = MOST_LINK_CHARACTERS.saturating_sub(link(String::new()).len());
        Some(MakeExcerpt { log: app.analysed_log()?, selected, is_masked: is_masked.get(), room })
    });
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
            viewer if is_local(&viewer) => Some(LOCAL_VIEWER),
            viewer if holds_logs && viewer == address::page() => {
                Some("This link leads to this page, which holds the whole log.")
            }
            _ => None,
        };
        secrets.into_iter().chain(reach.map(warning)).collect()
    };
    let mut parts = vec![live(Box::new(preview)), mask_switch(is_masked), live(Box::new(warnings))];
    parts.extend(needs_viewer.then(|| viewer_field(app)));
    parts.push(outgoing(app, "Link to share", "Copy link", 2, Signal::derive(move || Some(link(made.get()?.packed)))));
    parts.into_any()
}

pub fn mask_switch(is_masked: RwSignal<bool>) -> AnyView {
    checkbox("Mask likely secrets", is_masked.into(), Box::new(move |is_on| is_masked.set(is_on)))
}

fn written_viewer(app: App) -> String {
    let own = Some(app.preferences.read().public_viewer.clone()).filter(|own| !own.is_empty());
    own.or(app.sharing.manifest.get_value().public_viewer).unwrap_or_default()
}

/// Without a query or a fragment.
fn public_viewer(app: App) -> Option<String> {
    let written = written_viewer(app);
    written.trim().split(['?', '#']).next().filter(|url| is_web_address(url)).map(String::from)
}

fn viewer_field(app: App) -> AnyView {
    let is_refused = move || !written_viewer(app).is_empty() && public_viewer(app).is_none();
    view! {
        <label class="choice">
            <span>"Public viewer"</span>
            <input type="text" inputmode="url" spellcheck="false" placeholder="https://… where whyred's static site is hosted"
                value=untrack(|| written_viewer(app))
                on:input=move |event| app.preferences.write().public_viewer = event_target_value(&event) />
        </label>
        <p class="refusal" hidden=move || !is_refused()>"The address must start with https:// or http://."</p>
    }
    .into_any()
}
