//! The diagnosis of a failure report: each group of jobs is one problem.

use super::{Cause, Diagnosis, Mark, Problem, Severity};
use crate::envelope::{Format, Recognizer};
use crate::outline::Builder;
use crate::text::Line;
use crate::text::Parts;
use crate::triage::{Group, Table};
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;
use crate::words::count;

const MOST_CAUSES: usize = 10;

/// The text that a report is shown as. It is never detected or chosen, so it is not among the formats.
pub static FORMAT: Format = Format {
    name: "drci",
    title: "Dr. CI report",
    is_clocked: false,
    detect: |_| false,
    split: |line, _| Parts::bare(line),
    recognizer: || Box::new(NoSections),
};

#[derive(Clone)]
struct NoSections;

impl Recognizer for NoSections {
    fn line(&mut self, _: &Line, _: &mut Builder) {}

    fn finish(&mut self, _: &mut Builder) {}
}

pub fn of(table: &Table) -> Diagnosis {
    let mut failed: Vec<&Group> = table.groups.iter().filter(|group| group.verdict == Verdict::Failed).collect();
    failed.sort_by_key(|group| first_line(group));
    let marks = failed.iter().zip(0..).flat_map(|(group, problem)| {
        group.jobs.iter().filter_map(move |job| {
            Some(Mark { line: job.line?, severity: Severity::Error, is_harmless: false, problem })
        })
    });
    let mut marks: Vec<Mark> = marks.collect();
    marks.sort_by_key(|mark| mark.line);

    let mut ranked: Vec<(&Group, u32)> = failed.iter().copied().zip(0..).collect();
    ranked.sort_by_key(|(group, _)| (group.failure.is_none(), std::cmp::Reverse(group.jobs.len()), group.is_wrapper));
    Diagnosis {
        verdict: if failed.is_empty() { Verdict::Unknown } else { Verdict::Failed },
        causes: ranked.into_iter().take(MOST_CAUSES).map(|(group, problem)| cause(table, group, problem)).collect(),
        problems: failed.into_iter().map(problem).collect(),
        marks,
        notices: vec![table.summary.clone()],
        ..Diagnosis::default()
    }
}

fn problem(group: &Group) -> Problem {
    Problem {
        severity: Severity::Error,
        line: first_line(group),
        text: text(group),
        count: group.jobs.len() as u64,
        is_harmless: false,
        is_in_baseline: false,
    }
}

fn cause(table: &Table, group: &Group, problem: u32) -> Cause {
    let jobs = format!("{} of {}", group.jobs.len(), count(table.jobs().count() as u64, "job"));
    let shared = match &group.shared[..] {
        [] => String::new(),
        words => format!(", all with {} in their names", words.join(" and ")),
    };
    let advice = if says_nothing(group) { " It does not say why, so the answer is in the job's log." } else { "" };
    Cause {
        line: first_line(group),
        block: LineRange::single(first_line(group)),
        text: text(group),
        count: group.jobs.len() as u64,
        kind: "job".into(),
        why: format!("The report gives it for {jobs}{shared}.{advice}"),
        is_guess: group.failure.is_none(),
        is_wrapper: says_nothing(group),
        location: None,
        test: None,
        reproduce: None,
        problem,
    }
}

fn says_nothing(group: &Group) -> bool {
    group.is_wrapper || group.failure.is_none()
}

fn first_line(group: &Group) -> LineNo {
    group.jobs[0].line.unwrap_or_default()
}

fn text(group: &Group) -> String {
    group.jobs[0].failure.clone().unwrap_or_else(|| format!("{} failed", group.jobs[0].name))
}
