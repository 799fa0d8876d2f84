//! Which lines can hold the cause: those of the steps, tasks and tests that failed.

mod apart;
pub mod owners;

use std::io;

use super::excerpt::Reader;
use super::extract::{self, Reading};
use super::test_results;
use crate::evidence::rules::Role;
use crate::outline::tasks::{TaskId, TaskOutcome};
use crate::outline::{Outline, Section, SectionKind};
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

/// Of more failed steps than this, the first and the last are read again.
const MOST_STEPS: usize = 6;
/// Of a step's failed tasks, this many are each read by itself. The rest are read with the step.
const MOST_TASKS: usize = 6;

/// For each step that failed, one reading of each failed task that has a prefix, and then one of the rest.
pub fn read<'a>(reader: &Reader<'a>) -> io::Result<Vec<Reading<'a>>> {
    let read = |ranges: &[LineRange]| -> io::Result<Vec<Reading<'a>>> {
        let mut readings = Vec::new();
        for &lines in ranges {
            let parts = apart::by_task(reader.excerpts(lines, ranges.len())?, &failed_tasks(reader.outline, lines));
            let has_tasks = parts.len() > 1;
            readings.extend(parts.into_iter().map(|excerpts| extract::read(excerpts, &reader.evidence.rules)));
            if let Some(rest) = readings.last_mut() {
                rest.is_remainder = has_tasks;
            }
        }
        Ok(readings)
    };
    let is_all = |readings: &[Reading], fits: fn(&super::finding::Finding) -> bool| {
        readings.iter().flat_map(|reading| &reading.findings).all(fits)
    };
    let mut steps = read(&failed_steps(reader.outline))?;
    // A step that only passes on another's failure, or no step at all: look at whatever did not pass.
    if is_all(&steps, |finding| finding.role() == Role::Wrapper) {
        let run = read(&[whole_run(reader.outline, reader.text.lines())])?;
        if is_all(&steps, |_| false) || !is_all(&run, |finding| finding.role() == Role::Wrapper || finding.is_guess()) {
            steps = run;
        }
    }
    test_results::set_aside_flaky(&mut steps, reader.outline);
    Ok(steps)
}

/// The tasks that failed within `lines`, in the order that they ended. A task ends before the one that ran it.
pub fn failed_tasks(outline: &Outline, lines: LineRange) -> Vec<TaskId> {
    let tasks = &outline.tasks;
    let failed = tasks.iter().filter(|(_, task)| task.outcome == TaskOutcome::Failed && task.lines.overlaps(lines));
    let mut failed: Vec<TaskId> = failed.map(|(id, _)| id).collect();
    failed.sort_by_key(|&id| (tasks.get(id).lines.last, std::cmp::Reverse(id)));
    failed.truncate(MOST_TASKS);
    failed
}

/// The innermost steps that failed, in order.
fn failed_steps(outline: &Outline) -> Vec<LineRange> {
    let mut steps: Vec<LineRange> = Vec::new();
    let is_failed_step = |section: &&Section| section.kind == SectionKind::Step && section.status == Verdict::Failed;
    for step in outline.sections.iter().filter(is_failed_step) {
        steps.pop_if(|outer| outer.contains(step.lines.first));
        steps.push(step.lines);
    }
    if steps.len() > MOST_STEPS {
        steps.drain(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2);
    }
    steps
}

/// The log up to where its CI system gave up on it.
fn whole_run(outline: &Outline, lines: LineRange) -> LineRange {
    let end = outline.outcome.filter(|outcome| outcome.verdict == Verdict::Failed).map(|outcome| outcome.line);
    LineRange::new(lines.first, end.unwrap_or(lines.last))
}

pub fn is_script(outline: &Outline, line: LineNo) -> bool {
    outline.enclosing(line).any(|id| outline.section(id).kind == SectionKind::Script)
}

/// The innermost section with a status decides, except that nothing fails a step that passed.
pub fn has_passed(outline: &Outline, line: LineNo) -> bool {
    let judged = || outline.enclosing(line).map(|id| outline.section(id)).filter(|it| it.status != Verdict::Unknown);
    let deciding = [judged().next(), judged().find(|section| section.kind == SectionKind::Step)];
    deciding.into_iter().flatten().any(|section| section.status == Verdict::Passed)
}
