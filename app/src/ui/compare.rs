//! Choosing a passing run, and the strip that says what was compared.

use leptos::prelude::*;
use whyred_engine::queries::compare::Offer;
use whyred_engine::reader::Action;
use whyred_engine::view::Sought;
use whyred_engine::workspace::LogId;
use whyred_parser::Verdict;

use super::banners::{Dismissed, banner};
use super::widgets::{self, address_form, button, choice, link_button, styled_button, switch};
use crate::state::{COMPARE_DIALOG, Comparing, Logs, Opening, Reading, Shell};

pub fn dialog(shell: Shell, logs: Logs, comparing: Comparing, opening: Opening) -> AnyView {
    widgets::dialog(shell, COMPARE_DIALOG, "Compare with a passing run", move || body(logs, comparing, opening))
}

/// Shown while something is dragged over the page.
pub fn drop_zone() -> AnyView {
    view! { <div class="compare-zone">"Drop here to compare with a passing run"</div> }.into_any()
}

pub fn strip(shell: Shell, reading: Reading, comparing: Comparing) -> AnyView {
    let compared = Memo::new(move |_| reading.logs.compared());
    let is_filtered = Signal::derive(move || reading.filter.read().only_new);
    let strip = move || {
        let compared = compared.get()?;
        let mut actions = Vec::new();
        if compared.has_new_lines {
            let flip = Box::new(move || reading.act(Action::OnlyNew(!is_filtered.get_untracked())));
            actions.push(switch("Only new lines", "Only new lines", is_filtered, flip));
            actions.push(link_button("Next", "Go to the next new lines (d)", move || {
                reading.act(Action::next(Sought::NewLine))
            }));
        }
        if !compared.has_little_in_common {
            actions.push(link_button("What changed", "", move || shell.show_tab("changes")));
        }
        actions.push(link_button("Stop comparing", "", move || comparing.stop()));
        Some(banner(if compared.has_little_in_common { "" } else { "compared" }, "status", compared.sentence, actions))
    };
    strip.into_any()
}

/// Two logs that look like one job are compared in a click.
pub fn offer(reading: Reading, comparing: Comparing, dismissed: Dismissed) -> AnyView {
    let found = comparing.offer();
    let offer = move || {
        let Offer { failed, passed, sentence } = found.get()??;
        let accept = move || {
            reading.choose(failed);
            comparing.with_listed(passed);
        };
        dismissed.banner("compared", "status", sentence, vec![link_button("Compare them", "", accept)])
    };
    offer.into_any()
}

fn body(logs: Logs, comparing: Comparing, opening: Opening) -> AnyView {
    let choose = || widgets::find("#choose-baseline").iter().for_each(|input| input.click());
    let last_passed = opening
        .has_run()
        .then(|| button("Use the last run that passed", "", move || opening.compare_open_with_last_passed()));
    view! {
        <p>"See which lines are new, which versions changed and what got slower."</p>
        {last_passed}
        <div class="compare-target">
            <p>"Drop or paste its log, archive or folder here."</p>
            {styled_button("primary", "Choose the passing run".into(), "", Box::new(choose))}
            {widgets::file_field("choose-baseline", "Passing run", opening)}
        </div>
        {address_form("Address of the passing run", "Compare", opening)}
        {listed(logs, comparing)}
    }
    .into_any()
}

/// The choice among the open logs that did not fail.
fn listed(logs: Logs, comparing: Comparing) -> Option<AnyView> {
    let (files, shown) = (logs.files.read(), logs.listed_log());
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
        button("Use it", "", move || comparing.with_listed(logs[chosen.get_untracked()])),
    ];
    Some(view! { <div class="inline-form">{parts}</div> }.into_any())
}
