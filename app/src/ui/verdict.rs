//! The verdict bar: the answer, before any scrolling.

use leptos::prelude::*;
use whyred_engine::queries::findings::PlacedCause;
use whyred_engine::queries::overview::Summary;
use whyred_engine::reader::{Action, Spot};
use whyred_engine::view::Sought;
use whyred_parser::Verdict;
use whyred_parser::outline::Ending;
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
    let announced = Memo::new(move |_| summary.read().as_ref().map(announcement));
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
            (time_taken(reading, sharing, summary), vec![span("", unexplained(summary))])
        }
        None => (span("", headline(summary)), vec![span("", unexplained(summary))]),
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
        <span class="badge">{timed_badge(summary)}</span>
        <div class="answer">
            <p class="headline">{headline}</p>
            <p class="reason">{reason}</p>
        </div>
        {actions}
    }
    .into_any()
}

pub fn badge(verdict: Verdict, ending: Option<Ending>) -> &'static str {
    match (verdict, ending) {
        (Verdict::Passed, _) => "✓ Passed",
        (_, Some(Ending::Cancelled)) => "✕ Cancelled",
        (_, Some(Ending::TimedOut)) => "✕ Timed out",
        (_, Some(Ending::Killed)) => "✕ Killed",
        (Verdict::Failed, _) => "✕ Failed",
        (_, Some(Ending::CutOff)) => "? Cut off",
        _ => "? No verdict",
    }
}

/// "✓ Passed in 36m 52s", which the headline carries on from.
fn timed_badge(summary: &Summary) -> String {
    match summary.verdict {
        Verdict::Passed if summary.timing.summary.starts_with("Passed") => {
            format!("✓ {}", summary.timing.summary.trim_end_matches('.'))
        }
        _ => badge(summary.verdict, summary.ending).into(),
    }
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

fn headline(summary: &Summary) -> String {
    match summary.verdict {
        Verdict::Passed => "The log has no timestamps, so it cannot say where the time went.".into(),
        Verdict::Failed => "The run failed, and the log does not say why.".into(),
        _ => "The log does not say how the run ended.".into(),
    }
}

fn unexplained(summary: &Summary) -> &'static str {
    match (summary.verdict, summary.ending) {
        (Verdict::Passed, _) => "",
        (_, Some(Ending::CutOff)) => "The log stops before the run does. That is no sign of a hang.",
        (Verdict::Failed, _) => "No line explains the failure. The log is open where the run ends.",
        _ => "It holds no exit code, and does not end in an error.",
    }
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

fn announcement(summary: &Summary) -> String {
    if summary.running.is_some() {
        return format!("Running. {}", summary.causes.first().map_or("", |first| &first.cause.text));
    }
    if summary.leads_with_time() {
        return summary.headline.replace('`', "");
    }
    let answer = summary.causes.first().map_or_else(|| headline(summary), |first| first.cause.text.clone());
    format!("{}. {answer}", badge(summary.verdict, summary.ending).split_once(' ').unwrap_or_default().1)
}
