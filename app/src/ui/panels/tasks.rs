//! The Tasks panel: each task with its outcome, the failed first. A click shows only that task's lines.

use leptos::prelude::*;
use whyred_engine::queries::tasks::ListedTask;
use whyred_engine::reader::Action;
use whyred_engine::view::TaskKey;
use whyred_parser::outline::tasks::TaskOutcome;
use whyred_parser::words;

use super::entry::{Entry, PAGE, list, more};
use crate::state::{Logs, Reading};
use crate::ui::widgets::{icon, status_icon};

pub fn is_offered(logs: Logs) -> bool {
    logs.with_summary(|summary| summary.has_tasks) == Some(true)
}

pub fn tasks(reading: Reading) -> AnyView {
    let limit = RwSignal::new(PAGE);
    let found = reading.logs.tasks(limit);
    let contents = move || {
        let [failed, others] = found.get().flatten()?;
        let titles = ["Failed", if failed.count > 0 { "Other tasks" } else { "Tasks" }];
        let lists = titles.into_iter().zip([failed, others]).map(|(title, tasks)| {
            let (title, more) = (format!("{title} · {}", words::number(tasks.count as u64)), more(tasks.left(), limit));
            list(title, tasks.listed.into_iter().map(|task| entry(reading, task)).chain(more).collect())
        });
        Some(lists.collect_view())
    };
    view! { <div class="tasks">{contents}</div> }.into_any()
}

fn entry(reading: Reading, ListedTask { key, task, parent, tint, opens_at }: ListedTask) -> AnyView {
    let is_chosen = move |key: &TaskKey| {
        // A link that was typed may give only the name.
        let is_it =
            |chosen: &TaskKey| chosen == key || chosen.name == key.name && chosen.line == TaskKey::default().line;
        reading.filter.read().task.as_ref().is_some_and(is_it)
    };
    let mark = match task.outcome {
        TaskOutcome::Failed | TaskOutcome::Passed => status_icon(task.outcome.verdict()),
        TaskOutcome::Ignored | TaskOutcome::Retried => icon("warning", "▲", "failed, and did no harm"),
        _ => icon("harmless", "○", "no outcome"),
    };
    let swatch = tint.map(|tint| view! { <span class=format!("swatch tint-{tint}")></span> });
    let details = [task.outcome.words().to_owned(), words::count(task.line_count, "line")];
    let current = key.clone();
    Entry {
        icon: (swatch, mark).into_any(),
        text: task.name,
        figure: task.duration.filter(|&duration| duration > 0).map(words::duration).unwrap_or_default(),
        details: details
            .into_iter()
            .filter(|it| !it.is_empty())
            .chain(parent.map(|name| format!("in {name}")))
            .collect(),
        is_current: Signal::derive(move || is_chosen(&current)),
        press: Box::new(move || {
            reading.act(Action::OnlyTask(Some(key.clone()).filter(|key| !untrack(|| is_chosen(key)))));
            reading.go_to_line(opens_at);
        }),
    }
    .draw()
}
