//! Choosing a passing run, and the strip that says what was compared.

use leptos::prelude::*;
use web_sys::HtmlInputElement;
use whyred_engine::view::Sought;
use whyred_engine::workspace::LogId;
use whyred_parser::Verdict;

use super::banners::{Dismissed, banner};
use super::panels;
use super::widgets::{self, address_form, button, choice, link_button, styled_button, switch};
use crate::host::files;
use crate::queries::compare::{Offer, ReadOffer};
use crate::state::{App, COMPARE_DIALOG};

pub fn open_button(app: App) -> AnyView {
    button("Compare", "Compare with a passing run", move || app.dialog.set(Some(COMPARE_DIALOG)))
}

pub fn dialog(app: App) -> AnyView {
    widgets::dialog(app, COMPARE_DIALOG, "Compare with a passing run", body)
}

/// Shown while something is dragged over the page.
pub fn drop_zone() -> AnyView {
    view! { <div class="compare-zone">"Drop here to compare with a passing run"</div> }.into_any()
}

pub fn strip(app: App) -> AnyView {
    let compared = Memo::new(move |_| app.compared());
    let is_filtered = Signal::derive(move || app.reader.filter.read().only_new);
    let strip = move || {
        let compared = compared.get()?;
        let mut actions = Vec::new();
        if compared.has_new_lines {
            let flip = Box::new(move || app.show_only_new(!is_filtered.get_untracked()));
            actions.push(switch("Only new lines", "Only new lines", is_filtered, flip));
            actions.push(link_button("Next", "Go to the next new lines (d)", move || app.seek(Sought::NewLine, false)));
        }
        if !compared.has_little_in_common {
            actions.push(link_button("What changed", "", move || panels::show(app, "changes")));
        }
        actions.push(link_button("Stop comparing", "", move || app.stop_comparing()));
        Some(banner(if compared.has_little_in_common { "" } else { "compared" }, "status", compared.sentence, actions))
    };
    strip.into_any()
}

/// Two logs that look like one job are compared in a click.
pub fn offer(app: App, dismissed: Dismissed) -> AnyView {
    let is_wanted = Memo::new(move |_| {
        let status = app.status.read();
        let is_compared = status.entries.iter().flatten().any(|log| log.baseline.is_some());
        app.files.read().log_count() == 2 && status.is_idle && !is_compared
    });
    let found = app.watch(move || is_wanted.get().then_some(ReadOffer));
    let offer = move || {
        let Offer { failed, passed, sentence } = found.get()??;
        let accept = move || {
            app.choose(failed);
            app.compare_with_listed(passed);
        };
        dismissed.banner("compared", "status", sentence, vec![link_button("Compare them", "", accept)])
    };
    offer.into_any()
}

fn body(app: App) -> AnyView {
    let chosen = move |event: web_sys::Event| {
        app.compare_with(files::chosen(event_target::<HtmlInputElement>(&event).files()));
    };
    let choose = || widgets::find("#choose-baseline").iter().for_each(|input| input.click());
    view! {
        <p>"See which lines are new, which versions changed and what got slower."</p>
        <div class="compare-target">
            <p>"Drop or paste its log, archive or folder here."</p>
            {styled_button("primary", "Choose the passing run".into(), "", Box::new(choose))}
            <input type="file" id="choose-baseline" multiple hidden aria-label="Passing run" on:change=chosen />
        </div>
        {address_form("Address of the passing run", "Compare", app, Box::new(move |input| app.compare_with(vec![input])))}
        {listed(app)}
    }
    .into_any()
}

/// The choice among the open logs that did not fail.
fn listed(app: App) -> Option<AnyView> {
    let (files, shown) = (app.files.read(), app.listed_log());
    // The table ends with those that passed.
    let jobs = files.table.groups.iter().rev().filter(|group| group.verdict != Verdict::Failed);
    let jobs = jobs.flat_map(|group| &group.jobs).filter(|job| job.log != shown);
    let (logs, names): (Vec<LogId>, Vec<String>) = jobs.filter_map(|job| Some((job.log?, job.name.clone()))).unzip();
    if logs.is_empty() {
        return None;
    }
    let chosen = RwSignal::new(0);
    let parts = vec![
        choice("Or an open log", names, chosen.into(), Box::new(move |index| chosen.set(index))),
        button("Use it", "", move || app.compare_with_listed(logs[chosen.get_untracked()])),
    ];
    Some(view! { <div class="inline-form">{parts}</div> }.into_any())
}
