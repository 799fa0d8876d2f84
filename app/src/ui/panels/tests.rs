//! The Tests panel: failed tests by their shared error, then the flaky, then the slowest.

use leptos::prelude::*;
use whyred_engine::queries::tasks::{Group, List, ListedTest, TestLists};
use whyred_parser::words;

use super::entry::{Entry, PAGE, list, more, note};
use crate::state::{Logs, Messages, Reading};
use crate::ui::widgets::{icon, styled_button};

#[derive(Clone, Copy)]
struct Panel {
    reading: Reading,
    messages: Messages,
    limit: RwSignal<usize>,
}

pub fn is_offered(logs: Logs) -> bool {
    logs.with_summary(|summary| summary.has_tests) == Some(true)
}

pub fn tests(reading: Reading, messages: Messages) -> AnyView {
    let panel = Panel { reading, messages, limit: RwSignal::new(PAGE) };
    let found = reading.logs.tests(panel.limit);
    let contents = move || {
        let TestLists { totals, groups, flaky, slowest } = found.get().flatten()?;
        let more_groups = more(groups.left(), panel.limit).map(|more| view! { <ul>{more}</ul> });
        let flaky_title = format!("Passed on a retry · {}", words::number(flaky.count as u64));
        Some(view! {
            {(!totals.is_empty()).then(|| note(totals))}
            {groups.listed.into_iter().map(|group| panel.group(group)).collect_view()}
            {more_groups}
            {list(flaky_title, panel.entries(flaky, || icon("warning", "▲", "flaky test")))}
            {list("Slowest".into(), panel.entries(slowest, || ().into_any()))}
        })
    };
    view! { <div class="tests">{contents}</div> }.into_any()
}

impl Panel {
    fn group(self, Group { error, tests }: Group) -> AnyView {
        let count = words::number(tests.count as u64);
        let title = if error.is_some() { format!("{count} failed with") } else { format!("{count} failed") };
        let error = error.map(|error| {
            view! { <li class="shared-error"><code title=error.clone()>{error.clone()}</code></li> }.into_any()
        });
        list(title, error.into_iter().chain(self.entries(tests, || icon("error", "✕", "failed test"))).collect())
    }

    fn entries(self, tests: List<ListedTest>, icon: fn() -> AnyView) -> Vec<AnyView> {
        let (reading, more) = (self.reading, more(tests.left(), self.limit));
        let entry = |ListedTest { id, line, task, duration, reproduce }| {
            let entry = Entry {
                icon: icon(),
                text: id,
                figure: duration.map(words::duration).unwrap_or_default(),
                details: [format!("line {}", words::number(line.0))].into_iter().chain(task).collect(),
                is_current: Signal::derive(move || reading.cursor.get().is_some_and(|cursor| cursor.line == line)),
                press: Box::new(move || reading.go_to_line(line)),
            };
            (entry.draw(), reproduce.map(|command| rerun(self.messages, command))).into_any()
        };
        tests.listed.into_iter().map(entry).chain(more).collect()
    }
}

fn rerun(messages: Messages, command: String) -> AnyView {
    let shown = command.clone();
    let copy = move || messages.copy(std::future::ready(Some(command.clone())), |_| "Copied the command".into());
    view! {
        <li class="rerun">
            <code title=shown.clone()>{shown.clone()}</code>
            {styled_button("chip", "Copy".into(), "Copy the command that reruns this test", Box::new(copy))}
        </li>
    }
    .into_any()
}
