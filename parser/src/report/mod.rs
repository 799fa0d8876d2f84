//! What whyred says about a log: as JSON, as text for a terminal, and as Markdown.

pub mod annotations;
mod excerpt;
pub mod job;
pub mod markdown;
pub mod quote;
pub mod schema;
pub mod summary;
pub mod text;
pub mod trace;

use std::iter::Peekable;

use schema::{Cause, FailedTest, FlakyTest, Gap, Job, Problem, Report, Section, Task, Tests};

use crate::compare::Comparison;
use crate::diagnose::{self, Severity};
use crate::log::{Log, Past};
use crate::outline::{self, Outline};
use crate::service::Facts;
use crate::triage;
use crate::units::{SECOND, seconds};
use crate::words::rfc_3339;

pub const VERSION: u32 = 1;

/// `None` until the log has been read through.
pub fn of(log: &Log) -> Option<Report> {
    let (outline, diagnosis) = log.analysis().map(|analysis| (&analysis.outline, &analysis.diagnosis))?;
    let gap = |gap: &outline::Gap| Gap {
        line: gap.line.0,
        duration_s: seconds(gap.duration),
        untimed_lines: gap.untimed_lines,
    };
    Some(Report {
        version: VERSION,
        name: log.name.clone(),
        path: log.path.clone(),
        format: log.text.format.name.into(),
        lines: log.text.line_count(),
        repository: outline.origin.repository.clone(),
        commit: outline.origin.commit.clone(),
        verdict: diagnosis.verdict,
        ending: diagnosis.ending.map(|ending| ending.name().into()),
        started_at: outline.epoch.and_then(|epoch| rfc_3339(epoch.micros.div_euclid(SECOND), epoch.is_utc)),
        duration_s: outline.duration.or(log.facts().and_then(Facts::duration)).map(seconds),
        repairs: log.repairs.iter().map(|repair| repair.name().into()).collect(),
        notices: log.notices(),
        causes: diagnosis.causes.iter().map(|found| cause(log, found, outline, &diagnosis.problems)).collect(),
        problems: diagnosis.problems.iter().map(problem).collect(),
        tests: diagnosis.tests.as_ref().map(|found| tests(found, log)),
        tasks: outline.tasks.all.iter().map(task).collect(),
        sections: nest(&mut outline.sections.iter().peekable(), 0),
        gaps: outline.gaps.iter().map(gap).collect(),
        jobs: log.jobs().map(|table| table.jobs().map(job).collect()),
        comparison: log.comparison().map(Comparison::report),
    })
}

fn cause(log: &Log, cause: &diagnose::Cause, outline: &Outline, problems: &[diagnose::Problem]) -> Cause {
    Cause {
        line: cause.line.0,
        block: [cause.block.first.0, cause.block.last.0],
        text: cause.text.clone(),
        excerpt: excerpt::of(&log.text, &outline.tasks, cause).ok(),
        count: cause.count,
        kind: cause.kind.clone(),
        why: cause.why.clone(),
        guess: cause.is_guess,
        wrapper: cause.is_wrapper,
        in_baseline: problems.get(cause.problem as usize).is_some_and(|problem| problem.is_in_baseline),
        location: cause.location.clone(),
        test: cause.test.clone(),
        task: outline.tasks.at(cause.line).map(|id| outline.tasks.get(id).name.clone()),
        reproduce: cause.reproduce.clone(),
        section: outline.path(cause.line),
        history: log.past_of(cause).map(history),
    }
}

fn problem(problem: &diagnose::Problem) -> Problem {
    let severity = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    Problem {
        severity: severity.into(),
        line: problem.line.0,
        text: problem.text.clone(),
        count: problem.count,
        in_baseline: problem.is_in_baseline,
    }
}

fn job(job: &triage::Job) -> Job {
    let triage::Job { name, category, url, log_url, failure, .. } = job.clone();
    Job { name, category, url, log_url, failure }
}

fn history(past: &Past) -> schema::FailureHistory {
    schema::FailureHistory { state: past.state.name().into(), text: past.sentence.clone() }
}

fn tests(tests: &diagnose::Tests, log: &Log) -> Tests {
    let failures = tests.failures.iter().map(|test| FailedTest {
        name: test.name.clone(),
        line: test.line.0,
        id: test.id.clone(),
        reproduce: test.reproduce.clone(),
        history: log.past_at(test.line).map(history),
    });
    let flaky = tests.flaky.iter().map(|test| FlakyTest { name: test.id.clone(), line: test.line.0 });
    Tests { passed: tests.passed, failed: tests.failed, failures: failures.collect(), flaky: flaky.collect() }
}

fn task(task: &outline::tasks::Task) -> Task {
    Task {
        name: task.name.clone(),
        status: task.outcome.verdict(),
        line: task.lines.first.0,
        end_line: task.lines.last.0,
        start_s: task.start.map(seconds),
        duration_s: task.duration.map(seconds),
    }
}

fn nest<'a>(sections: &mut Peekable<impl Iterator<Item = &'a outline::Section>>, depth: u8) -> Vec<Section> {
    let mut siblings = Vec::new();
    while let Some(section) = sections.next_if(|section| section.depth == depth) {
        siblings.push(Section {
            title: section.title.clone(),
            line: section.lines.first.0,
            end_line: section.lines.last.0,
            status: section.status,
            start_s: section.start.map(seconds),
            duration_s: section.duration.map(seconds),
            children: nest(sections, depth + 1),
        });
    }
    siblings
}
