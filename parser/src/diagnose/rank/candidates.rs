//! Which findings are weighed.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::order::{Candidate, Class};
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

/// Like findings in one step.
#[derive(Clone, Copy)]
struct Like {
    first: usize,
    last: usize,
}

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
        let findings: Vec<&Finding> = reading.findings.iter().filter(is_live).collect();
        let around: Vec<Surroundings> = surroundings::of(&findings, reading.ordinary_lines);
        for (place, is_repeat) in chosen(&findings) {
            let finding = findings[place];
            // With no verdict, only what would surely fail a run is offered.
            if finding.names_nothing() && !has_only_wrappers || verdict != Verdict::Failed && !finding.is_fatal() {
                continue;
            }
            let (count, tests) = counts[&finding.shape];
            let standing = features::Standing { step, count, tests, is_repeat };
            let task = tasks.at(finding.at.line).filter(|&id| tasks.get(id).outcome == TaskOutcome::Failed);
            let candidate = Candidate {
                line: finding.at.line.0,
                features: features::of(finding, reading, &around[place], standing),
                class: class(finding),
                shape: finding.shape.0,
                family: finding.family().to_owned(),
                step,
                task: task.map(|id| id.0),
                is_in_remainder: reading.is_remainder,
                reach: if count >= MANY && !finding.is_guess() { count } else { tests },
                weight: finding.weight,
                is_placed: matches!(finding.basis, Basis::Ending) || finding.rule().is_some_and(|rule| rule.is_own),
                is_in_baseline: baseline.is_some_and(|printed| printed(&finding.at.shown)),
            };
            all.push(Ranked { finding, reading, count, tests, candidate, is_guess: finding.is_guess() });
        }
    }
    all
}

/// Indexes in order, each with whether a like finding came before it.
fn chosen(findings: &[&Finding]) -> Vec<(usize, bool)> {
    let mut likes: HashMap<Shape, Like> = HashMap::default();
    for (place, finding) in findings.iter().enumerate() {
        likes.entry(finding.shape).or_insert(Like { first: place, last: place }).last = place;
    }
    let mut likes: Vec<Like> = likes.into_values().collect();
    let mut kept: Vec<Like> = Vec::new();
    let mut keep = |order: &dyn Fn(&Like) -> (Reverse<usize>, usize)| {
        likes.sort_unstable_by_key(order);
        kept.extend(likes.drain(..likes.len().min(MOST_OF_EACH)));
    };
    keep(&|like| (Reverse(0), like.first));
    keep(&|like| (Reverse(like.last), 0));
    keep(&|like| (Reverse(findings[like.first].weight.into()), like.first));
    let ends = |like: &Like| [(like.first, false), (like.last, like.last != like.first)];
    let mut places: Vec<(usize, bool)> = kept.iter().flat_map(ends).collect();
    places.sort_unstable();
    places.dedup();
    places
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
