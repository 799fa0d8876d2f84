//! The Problems panel: causes, other errors and warnings.

use leptos::prelude::*;
use whyred_engine::view::Sought;
use whyred_parser::units::LineNo;
use whyred_parser::words;

use super::entry::{Entry, PAGE, list, more, note};
use crate::state::Reading;
use crate::ui::widgets::icon;
use whyred_engine::queries::findings::{PlacedCause, PlacedProblem, ProblemList};
use whyred_engine::reader::Action;

#[derive(Clone, Copy)]
struct Panel {
    reading: Reading,
    limit: RwSignal<usize>,
    /// The problem that was clicked last. Clicking it again goes to its next occurrence.
    visited: RwSignal<Option<u32>>,
}

pub fn problems(reading: Reading) -> AnyView {
    let panel = Panel { reading, limit: RwSignal::new(PAGE), visited: RwSignal::new(None) };
    let found = reading.logs.problems(panel.limit);
    // A log that grows is asked again and again, mostly to the same answer.
    let listed = Memo::new(move |_| found.get().zip(reading.logs.with_summary(|summary| summary.causes.clone())));
    let contents = move || {
        let Some((found, causes)) = listed.get() else {
            return note("Problems are listed when the log has been read through.");
        };
        if causes.is_empty() && [&found.errors, &found.harmless, &found.warnings].iter().all(|list| list.groups == 0) {
            return note("No errors or warnings were found.");
        }
        let errors = if causes.is_empty() { "Errors" } else { "Other errors" };
        let causes = causes.into_iter().enumerate().map(|(rank, cause)| panel.cause(rank, cause));
        view! {
            {list("Likely causes".into(), causes.collect())}
            {panel.group(errors, found.errors, || icon("error", "✕", "error"))}
            {panel.group("Errors that did no harm", found.harmless, || icon("harmless", "○", "harmless error"))}
            {panel.group("Warnings", found.warnings, || icon("warning", "▲", "warning"))}
        }
        .into_any()
    };
    contents.into_any()
}

impl Panel {
    fn cause(self, rank: usize, placed: PlacedCause) -> AnyView {
        let PlacedCause { cause, step, task, is_in_baseline, past } = placed;
        let notes =
            cause.is_guess.then(|| "a guess".to_owned()).into_iter().chain(is_in_baseline.then(|| self.in_baseline()));
        let place = cause.location.or(Some(line_words(cause.line)));
        Entry {
            icon: icon("error", "✕", "cause"),
            text: cause.text,
            figure: times(cause.count),
            details: past
                .map(|past| past.sentence)
                .into_iter()
                .chain(notes)
                .chain(place)
                .chain(task.map(|task| task.name))
                .chain(step.map(|step| step.title))
                .collect(),
            is_current: self.is_at(cause.line, Some(cause.problem)),
            press: Box::new(move || {
                self.visit(cause.problem, cause.count, &|| self.reading.act(Action::GoToCause(rank)))
            }),
        }
        .draw()
    }

    fn group(self, title: &str, found: ProblemList, icon: fn() -> AnyView) -> AnyView {
        let title = match words::number(found.occurrences) {
            count if found.occurrences == found.groups as u64 => format!("{title} · {count}"),
            count => format!("{title} · {count} in {}", words::count(found.groups as u64, "group")),
        };
        let more = more(found.groups - found.listed.len(), self.limit);
        let entry = |PlacedProblem { index, problem, step }| {
            let in_baseline = problem.is_in_baseline.then(|| self.in_baseline());
            Entry {
                icon: icon(),
                text: problem.text,
                figure: times(problem.count),
                details: in_baseline
                    .into_iter()
                    .chain([line_words(problem.line)])
                    .chain(step.map(|step| step.title))
                    .collect(),
                is_current: self.is_at(problem.line, Some(index)),
                press: Box::new(move || self.visit(index, problem.count, &|| self.reading.go_to_line(problem.line))),
            }
            .draw()
        };
        list(title, found.listed.into_iter().map(entry).chain(more).collect())
    }

    fn visit(self, problem: u32, count: u64, go_to_first: &dyn Fn()) {
        if self.visited.write().replace(problem) == Some(problem) && count > 1 {
            self.reading.act(Action::next(Sought::Occurrence(problem)));
        } else {
            go_to_first();
        }
    }

    fn in_baseline(self) -> String {
        format!("the {} has it too", self.reading.logs.baseline_name())
    }

    fn is_at(self, line: LineNo, problem: Option<u32>) -> Signal<bool> {
        let has_cursor = move || self.reading.cursor.get().is_some_and(|cursor| cursor.line == line);
        Signal::derive(move || has_cursor() || problem.is_some() && self.visited.get() == problem)
    }
}

fn times(count: u64) -> String {
    if count > 1 { format!("×{}", words::number(count)) } else { String::new() }
}

fn line_words(line: LineNo) -> String {
    format!("line {}", words::number(line.0))
}
