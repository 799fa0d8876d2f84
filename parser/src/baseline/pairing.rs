//! Tells which logs are runs of one job, from their sections and their first lines. It takes bounded time.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use foldhash::HashSet;

use crate::compare::lines::content;
use crate::log::Log;
use crate::outline::SectionKind;
use crate::shape::Shape;
use crate::units::LineRange;
use crate::verdict::Verdict;

const SAMPLE_BYTES: u64 = 512 << 10;
const SAMPLE_STEPS: usize = 500;
/// Only this many are read, those with the closest names, or two runs of 500 jobs would take 250,000 samples.
const MOST_CANDIDATES: usize = 16;
/// Any two jobs on one CI system share its set-up lines, so this is well above "little in common".
const LEAST_LIKENESS: f64 = 0.6;

/// Whether the two look like one job, where `log` failed and `baseline` passed.
pub fn is_baseline_for(log: &Log, baseline: &Log) -> bool {
    let (Some(failed), Some(passed)) = (log.analysis(), baseline.analysis()) else { return false };
    let repositories = failed.outline.origin.repository.as_ref().zip(passed.outline.origin.repository.as_ref());
    (failed.diagnosis.verdict, passed.diagnosis.verdict) == (Verdict::Failed, Verdict::Passed)
        && log.text.format.name == baseline.text.format.name
        && repositories.is_none_or(|(one, other)| one == other)
        && Sample::of(log).likeness(&Sample::of(baseline)) >= LEAST_LIKENESS
}

/// Out of a whole run's logs, the one to compare `log` with: the job of the same name, else the most alike.
pub fn best_baseline(log: &Log, candidates: &[&Log]) -> Option<usize> {
    let named: Vec<usize> = (0..candidates.len()).filter(|&at| job_name(candidates[at]) == job_name(log)).collect();
    let mut choices = if named.is_empty() { (0..candidates.len()).collect() } else { named };
    if choices.len() < 2 {
        return choices.first().copied();
    }
    let words = |log| job_name(log).split(|mark: char| !mark.is_alphanumeric());
    let own: HashSet<&str> = words(log).collect();
    choices.sort_by_key(|&at| Reverse(words(candidates[at]).filter(|word| own.contains(word)).count()));
    choices.truncate(MOST_CANDIDATES);
    let sample = Sample::of(log);
    let rated = choices.into_iter().rev().map(|at| (at, sample.likeness(&Sample::of(candidates[at]))));
    rated.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(at, _)| at)
}

/// GitHub numbers a run's files in an order that varies, as in `3_build.txt`.
fn job_name(log: &Log) -> &str {
    let name = log.member.as_deref().filter(|_| log.facts().is_none()).unwrap_or(&log.name);
    name.split_once('_').filter(|(number, _)| number.parse::<i64>().is_ok()).map_or(name, |(_, name)| name)
}

struct Sample {
    lines: HashSet<Shape>,
    steps: HashSet<Shape>,
}

impl Sample {
    fn of(log: &Log) -> Self {
        let mut lines = HashSet::default();
        // After a fault, the lines read so far are the sample.
        _ = log.text.read(LineRange::ALL, |line| {
            lines.extend(content(line).map(Shape::of));
            if line.place.offset < SAMPLE_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let sections = log.analysis().into_iter().flat_map(|analysis| &analysis.outline.sections);
        let steps = sections.filter(|section| section.kind == SectionKind::Step).take(SAMPLE_STEPS);
        Self { lines, steps: steps.map(|step| Shape::of(&step.title)).collect() }
    }

    fn likeness(&self, other: &Self) -> f64 {
        let lines = overlap(&self.lines, &other.lines).unwrap_or(0.0);
        overlap(&self.steps, &other.steps).map_or(lines, |steps| lines * steps)
    }
}

/// A failed run may stop early or print far more, so the smaller set is the measure.
fn overlap(one: &HashSet<Shape>, other: &HashSet<Shape>) -> Option<f64> {
    let fewer = one.len().min(other.len());
    (fewer > 0).then(|| one.intersection(other).count() as f64 / fewer as f64)
}
