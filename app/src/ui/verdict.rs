//! The verdict bar: the answer, before any scrolling.

use leptos::prelude::*;
use whyred_engine::queries::findings::PlacedCause;
use whyred_engine::queries::overview::Summary;
use whyred_engine::reader::{Action, Spot};
use whyred_engine::view::Sought;
use whyred_parser::Verdict;
use whyred_parser::words;

use super::widgets::{button, link_button, span, styled_button};
use super::{running, timeline};
use crate::state::{Following, Logs, Reading, Sharing};

pub fn verdict(reading: Reading, following: Following, sharing: Sharing) -> AnyView {
    let summary = Memo::new(move |_| reading.logs.with_summary(Summary::clone));
    let contents = move || match following.is_running.get() {
        true => untrack(|| running::verdict(reading, following)),
        false => {
            summary.get().map_or_else(|| unfinished(reading.logs), |summary| concluded(reading, sharing, &summary))
        }
    };
    let name = |summary: &Summary| if summary.running.is_some() { "running" } else { summary.verdict.name() };
    let announced = Memo::new(move |_| summary.read().as_ref().map(Summary::announcement));
    view! {
        <section class="verdict" aria-label="Verdict" data-verdict=move || summary.read().as_ref().map(name)>
            {contents}
        </section>
        <div class="unseen" role="status">{announced}</div>
    }
    .into_any()
}

fn unfinished(logs: Logs) -> AnyView {
    let progress = move || {
        let progress = logs.status.read().progress;
        format!("{} of {}", words::size(progress.done), words::size(progress.total))
    };
    view! {
        <span class="badge">"Reading"</span>
        <div class="answer">
            <p class="headline">{progress}</p>
            <p class="reason">"You can scroll meanwhile. The verdict comes when the log has been read through."</p>
        </div>
    }
    .into_any()
}

fn concluded(reading: Reading, sharing: Sharing, summary: &Summary) -> AnyView {
    let (headline, reason) = match summary.causes.first() {
        Some(first) => {
            let text = first.cause.text.clone();
            (
                styled_button(
                    "cause",
                    text,
                    "Go to the cause (c)",
                    Box::new(move || reading.act(Action::GoToCause(0))),
                ),
                reason(reading, first),
            )
        }
        None if summary.leads_with_time() => {
            (time_taken(reading, sharing, summary), vec![span("", summary.unexplained())])
        }
        None => (span("", summary.lack()), vec![span("", summary.unexplained())]),
    };
    let actions = (!summary.causes.is_empty()).then(|| {
        view! {
            <div class="actions">
                {button("Copy cause", "Copy the cause as Markdown", move || reading.copy_cause())}
                {button("Next error", "Go to the next error (e)", move || reading.act(Action::next(Sought::Problem)))}
            </div>
        }
    });
    view! {
        <span class="badge">{summary.badge()}</span>
        <div class="answer">
            <p class="headline">{headline}</p>
            <p class="reason">{reason}</p>
        </div>
        {actions}
    }
    .into_any()
}

fn time_taken(reading: Reading, sharing: Sharing, summary: &Summary) -> AnyView {
    let total = summary.duration.filter(|_| summary.verdict != Verdict::Passed);
    let mut parts = Vec::from_iter(total.map(|total| span("", format!("The log covers {}. ", words::duration(total)))));
    parts.extend(summary.timing.highlights.iter().map(|highlight| timeline::sentence(reading, sharing, highlight)));
    if parts.is_empty() {
        parts.push(span("", "No step or silence stands out in that time."));
    }
    parts.into_any()
}

fn reason(reading: Reading, placed: &PlacedCause) -> Vec<AnyView> {
    let cause = &placed.cause;
    let mut parts = Vec::new();
    parts.extend(placed.past.as_ref().map(super::dashboard::past));
    parts.extend(cause.is_guess.then(|| span("tag", "Best guess")));
    parts
        .extend(placed.is_in_baseline.then(|| span("tag", format!("The {} has it too", reading.logs.baseline_name()))));
    parts.extend((cause.kind != "unknown").then(|| span("tag", cause.kind.clone())));
    parts.push(span("", format!("Line {}", words::number(cause.line.0))));
    if let Some(step) = placed.step.clone() {
        parts.push(span("", " in "));
        parts.push(link_button(words::clip(&step.title, 60), "Go to the step", move || {
            reading.go_to(step.key, Spot::Top)
        }));
    }
    if let Some(task) = placed.task.clone() {
        parts.push(span("", " · task "));
        parts.push(link_button(words::clip(&task.name, 60), "Show only this task's lines", move || {
            reading.act(Action::OnlyTask(Some(task.clone())));
            reading.act(Action::GoToCause(0));
        }));
    }
    parts.extend((cause.count > 1).then(|| span("", format!(" · {} times", words::number(cause.count)))));
    parts.push(span("", format!(" · {}", cause.why)));
    parts
}
