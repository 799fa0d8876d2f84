//! Which findings are weighed.

use foldhash::{HashMap, HashSet};

use super::order::{Candidate, Class, Part};
use super::surroundings::{self, Surroundings};
use super::{Ranked, features};
use crate::diagnose::Baseline;
use crate::diagnose::extract::Reading;
use crate::diagnose::finding::{Basis, Finding};
use crate::evidence::rules::Role;
use crate::outline::tasks::{TaskOutcome, Tasks};
use crate::shape::Shape;
use crate::verdict::Verdict;

/// Of a step's different findings, this many of the first, of the last and of the heaviest are weighed.
const MOST_OF_EACH: usize = 100;
/// So many like errors count as that many failures, even where no test is named.
const MANY: u64 = 100;

/// The first and the last of each group of like findings, step by step and in line order. A wrapper that does not
/// even name what failed is among them only when there is nothing else.
pub(in crate::diagnose) fn of<'r, 'a>(
    steps: &'r [Reading<'a>],
    tasks: &Tasks,
    verdict: Verdict,
    baseline: Option<Baseline>,
) -> Vec<Ranked<'r, 'a>> {
    let is_live = |finding: &&Finding| !finding.is_retried && finding.restates.is_none();
    let live = || steps.iter().flat_map(|step| &step.findings).filter(is_live);
    let has_only_wrappers = live().all(Finding::names_nothing);
    let mut counts: HashMap<Shape, (u64, u64)> = HashMap::default();
    for finding in live() {
        let (count, tests) = counts.entry(finding.shape).or_default();
        (*count, *tests) = (*count + 1, *tests + u64::from(finding.test.is_some()));
    }
    let mut all = Vec::new();
    for (step, reading) in steps.iter().enumerate() {
        let mut findings: Vec<&Finding> = reading.findings.iter().filter(is_live).collect();
        // A runner that explains its failures leaves bare names to the list of failed tests.
        let explaining: HashSet<&str> =
            findings.iter().filter(|it| class(it) == Class::Test).map(|it| it.runner()).collect();
        findings.retain(|it| class(it) != Class::TestName || it.is_own() || !explaining.contains(it.runner()));
        let around: Vec<Surroundings> = surroundings::of(&findings, reading.ordinary_lines);
        for (place, is_repeat) in chosen(&findings) {
            let finding = findings[place];
            // With no verdict, only what would surely fail a run is offered.
            if finding.names_nothing() && !has_only_wrappers || verdict != Verdict::Failed && !finding.is_fatal() {
                continue;
            }
            let (count, tests) = counts[&finding.shape];
            let standing = features::Standing { step, count, tests, is_repeat };
            let candidate = Candidate {
                line: finding.at.line.0,
                features: features::of(finding, reading, &around[place], standing),
                class: class(finding),
                shape: finding.shape.0,
                family: finding.family().to_owned(),
                step,
                explains: Vec::new(),
                is_in_remainder: reading.is_remainder,
                weight: finding.weight,
                is_placed: matches!(finding.basis, Basis::Ending) || finding.is_own(),
                is_in_baseline: baseline.is_some_and(|printed| printed(&finding.at.shown)),
            };
            all.push(Ranked { finding, reading, count, tests, candidate, is_guess: finding.is_guess() });
        }
    }
    drop_task_headings(&mut all, tasks);
    share_out_parts(&mut all, tasks);
    all
}

/// A line such as a hook's `Failed` says no more than the task's outcome, once the task has an error of its own.
fn drop_task_headings(all: &mut Vec<Ranked>, tasks: &Tasks) {
    let task = |it: &Ranked| tasks.at(it.finding.heading);
    let is_heading = |it: &Ranked| task(it).is_some_and(|id| tasks.get(id).lines.first == it.finding.at.line);
    let explained: HashSet<_> = all.iter().filter(|it| it.finding.is_firm() && !is_heading(it)).map(task).collect();
    let is_bare = |it: &Ranked| {
        !it.candidate.is_placed && it.finding.text.to_ascii_lowercase().ends_with("failed") && is_heading(it)
    };
    all.retain(|it| !(is_bare(it) && explained.contains(&task(it))));
}

/// Any cause can stand for its step, and a task's first fatal error for that task.
fn share_out_parts(all: &mut [Ranked], tasks: &Tasks) {
    let broken = |it: &Ranked| if it.count >= MANY && !it.is_guess { it.count } else { it.tests };
    let most_broken = all.iter().map(broken).max().unwrap_or(0).max(2);
    let mut first_errors: HashMap<u32, Shape> = HashMap::default();
    for it in all.iter_mut().filter(|it| it.candidate.class != Class::Wrapper) {
        let (is_new, shape) = (!it.candidate.is_in_baseline, it.finding.shape);
        let is_fatal = is_new && matches!(it.candidate.class, Class::Fatal | Class::Test);
        let task = tasks.at(it.finding.at.line).filter(|&id| is_fatal && tasks.get(id).outcome == TaskOutcome::Failed);
        let task = task.filter(|id| *first_errors.entry(id.0).or_insert(shape) == shape).map(|id| Part::Task(id.0));
        let commonest = (is_new && broken(it) == most_broken).then_some(Part::Commonest);
        it.candidate.explains = [Some(Part::Step(it.candidate.step)), task, commonest].into_iter().flatten().collect();
    }
}

/// Indexes in order, each with whether a like finding came before it.
fn chosen(findings: &[&Finding]) -> Vec<(usize, bool)> {
    // The first and the last of each group.
    let (mut likes, mut groups): (Vec<[usize; 2]>, HashMap<Shape, usize>) = Default::default();
    for (place, finding) in findings.iter().enumerate() {
        let group = *groups.entry(finding.shape).or_insert_with(|| {
            likes.push([place; 2]);
            likes.len() - 1
        });
        likes[group][1] = place;
    }
    let mut is_repeat: Vec<Option<bool>> = vec![None; findings.len()];
    let orders: [&dyn Fn([usize; 2]) -> i64; 3] =
        [&|_| 0, &|[_, last]| -(last as i64), &|[first, _]| -i64::from(findings[first].weight)];
    for order in orders {
        likes.retain(|&[first, _]| is_repeat[first].is_none());
        likes.sort_by_key(|&group| (order(group), group[0]));
        for &[first, last] in likes.iter().take(MOST_OF_EACH) {
            is_repeat[last] = Some(true);
            is_repeat[first] = Some(false);
        }
    }
    is_repeat.into_iter().enumerate().filter_map(|(place, is_repeat)| Some((place, is_repeat?))).collect()
}

pub(super) fn class(finding: &Finding) -> Class {
    match finding.role() {
        Role::Wrapper => Class::Wrapper,
        _ if matches!(finding.basis, Basis::LastWords) => Class::Plain,
        _ if finding.is_guess() => Class::Guess,
        Role::Test if finding.is_detailed => Class::Test,
        Role::Test if finding.test.is_none() => Class::Wrapper,
        Role::Test => Class::TestName,
        _ if finding.is_fatal() => Class::Fatal,
        _ => Class::Error,
    }
}
