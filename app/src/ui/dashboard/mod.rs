//! The dashboard of a series of runs.

mod grid;
mod lists;

use leptos::prelude::*;
use web_sys::MouseEvent;
use whyred_engine::history::board::{Board, Spot};
use whyred_engine::link::RunFilter;
use whyred_parser::history::{Past, State};
use whyred_parser::units::LineNo;
use whyred_parser::words;

use super::banners::banner;
use super::widgets::{button, choice, link_button, span};
use crate::state::{Logs, Series, Target};

/// `way_out` leads to the logs without their history.
pub fn dashboard(series: Series, way_out: AnyView) -> AnyView {
    let board = series.board;
    let contents = move || {
        board.read().as_ref().map(|board| {
            let notices: Vec<AnyView> =
                board.notices.iter().map(|notice| banner("", "status", notice.clone(), Vec::new())).collect();
            view! {
                {notices}
                {grid::grid(series, board)}
                {pages(series, board)}
                {lists::flakiest(board)}
                {lists::runs(series, board)}
            }
        })
    };
    view! {
        <section class="dashboard" aria-label="History" aria-busy=move || series.awaited.read().is_some().to_string()>
            <div class="dashboard-heading">
                <h2>{move || board.read().as_ref().map_or_else(|| "History".into(), |board| board.summary.clone())}</h2>
                <span class="about" role="status">{move || series.awaited.get()}</span>
                {way_out}
            </div>
            {filters(series)}
            {contents}
        </section>
    }
    .into_any()
}

/// Covers the open logs, when they are a series.
pub fn cover(series: Series) -> impl IntoView {
    let is_covering = Memo::new(move |_| series.is_covering());
    move || {
        is_covering
            .get()
            .then(|| untrack(|| dashboard(series, button("Show the logs", "", move || series.cover(false)))))
    }
}

/// Above an open log: the ways to the dashboard and to the last run that passed.
pub fn strip(series: Series, logs: Logs) -> impl IntoView {
    let is_compared = Memo::new(move |_| logs.compared().is_some());
    move || {
        let (green, mut actions) = (series.last_green.get().filter(|_| !is_compared.get()), Vec::new());
        let sentence = green.as_ref().map(|(run, _)| {
            format!(
                "This last passed in {}{}.",
                run.name,
                run.date().map(|date| format!(", on {date}")).unwrap_or_default()
            )
        });
        actions.extend(green.map(|(_, place)| link_button("Compare with it", "", move || series.compare_with(&place))));
        actions.extend(
            series.is_of_open_logs.get().then(|| link_button("Show the history", "", move || series.cover(true))),
        );
        (!actions.is_empty())
            .then(|| banner("plain", "status", sentence.unwrap_or("These logs are a series of runs.".into()), actions))
    }
}

/// What earlier runs say of a cause.
pub fn past(past: &Past) -> AnyView {
    view! { <span class=format!("tag {}", past.state.name())>{past.sentence.clone()}</span> }.into_any()
}

/// They outlive each board, and so keep the focus.
fn filters(series: Series) -> AnyView {
    let (board, filter) = (series.board, series.filter);
    let state = move |(place, state): (usize, State)| {
        let count = move || board.read().as_ref().map_or(0, |board| board.counts[place]);
        let is_chosen = move || filter.read().state == Some(state);
        let flip =
            move |_| series.change_filter(|filter| filter.state = Some(state).filter(|_| filter.state != Some(state)));
        view! {
            <button type="button" class=format!("count {}", state.name()) class:none=move || count() == 0
                aria-pressed=move || is_chosen().to_string() on:click=flip>
                <b>{move || words::number(count() as u64)}</b>" "{state.name()}
            </button>
        }
    };
    let among = move |label,
                      all: &'static str,
                      options: fn(&Board) -> &Vec<String>,
                      field: fn(&mut RunFilter) -> &mut String| {
        // What a link chose is offered even if no run has it, so that it can be undone.
        let options = Memo::new(move |earlier: Option<&Vec<String>>| {
            let mut options = board.read().as_ref().map(options).or(earlier).cloned().unwrap_or_default();
            let chosen = field(&mut filter.get_untracked()).clone();
            options.extend((!chosen.is_empty() && !options.contains(&chosen)).then_some(chosen));
            options
        });
        let chosen = Signal::derive(move || {
            options.read().iter().position(|it| it == field(&mut filter.get())).map_or(0, |at| at + 1)
        });
        let choose = move |at: usize| {
            let name = at.checked_sub(1).and_then(|at| options.read_untracked().get(at).cloned());
            series.change_filter(|filter| (*field(filter), filter.until) = (name.unwrap_or_default(), String::new()));
        };
        move || {
            let labels: Vec<String> = [all.into()].into_iter().chain(options.get()).collect();
            (labels.len() > 2 || chosen.get_untracked() > 0).then(|| choice(label, labels, chosen, Box::new(choose)))
        }
    };
    view! {
        <div class="dashboard-filters" role="group" aria-label="Filters">
            {State::ALL.into_iter().enumerate().map(state).collect_view()}
            {among("Branch", "All branches", |board| &board.branches, |filter| &mut filter.branch)}
            {among("Job", "All jobs", |board| &board.jobs, |filter| &mut filter.job)}
            <input type="text" aria-label="Find a failure" placeholder="Find a failure" spellcheck="false"
                prop:value=move || filter.read().text.clone()
                on:input=move |event| series.change_filter(|filter| filter.text = event_target_value(&event)) />
        </div>
    }
    .into_any()
}

fn pages(series: Series, board: &Board) -> AnyView {
    let page = |label: &'static str, until: &Option<String>| {
        let wanted = RunFilter { until: until.clone()?, ..series.filter.get_untracked() };
        let address = series.address_of(wanted.clone());
        let turn = on_plain_click(move || series.change_filter(|filter| filter.clone_from(&wanted)));
        Some(view! { <a href=address on:click=turn>{label}</a> })
    };
    let key = "✕ failed · ↻ passed on a retry · ✓ passed · – did not run. A cell opens its line, and a bar compares with the run before.";
    view! { <p class="dashboard-key">{span("about", key)}{page("← Older runs", &board.older)}{page("Newer runs →", &board.newer)}</p> }.into_any()
}

fn target(board: &Board, spot: Option<Spot>, baseline: Option<usize>) -> Option<Target> {
    let Spot(log, line) = spot?;
    let baseline = baseline.and_then(|log| board.logs.get(log).cloned());
    Some(Target { log: board.logs.get(log)?.clone(), line: (line > 0).then_some(LineNo(line)), baseline })
}

/// A real link, or its contents alone when the log has been dropped.
fn link(
    series: Series,
    target: Option<Target>,
    label: Option<String>,
    is_tab_stop: bool,
    contents: AnyView,
) -> AnyView {
    let Some(target) = target else {
        let title = label.as_ref().map(|label| format!("{label}. Its log is no longer kept."));
        return view! { <span role=label.is_some().then_some("img") aria-label=label title=title>{contents}</span> }
            .into_any();
    };
    let (address, title) = (series.link_to(&target), label.clone());
    view! {
        <a href=address aria-label=label title=title tabindex=(!is_tab_stop).then_some("-1") on:click=on_plain_click(move || series.open(&target))>
            {contents}
        </a>
    }
    .into_any()
}

/// With a modifier the browser opens the link in a new tab.
pub fn on_plain_click(go: impl Fn() + 'static) -> Box<dyn Fn(MouseEvent)> {
    Box::new(move |event| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            go();
        }
    })
}
