//! Orders findings by how well they explain the failure. It reads nothing: findings in, ranking out.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Baseline;
use super::extract::Reading;
use super::finding::{Basis, Finding};
use crate::evidence::rules::{Block, Role};
use crate::shape::Shape;

const MOST_CAUSES: usize = 10;
const MOST_CANDIDATES: usize = 200;
const MOST_GUESSES: usize = 4;
const MOST_BARE_TESTS: usize = 2;
/// An error that occurs this often is listed second at worst.
const WIDESPREAD: u64 = 50;
/// Findings of one rule with less ordinary output than this between them are one outburst.
const OUTBURST_GAP: u64 = 30;
/// The same, for errors that a run may survive.
const LESSER_OUTBURST_GAP: u64 = 8;
/// Scores are in tenths of a point of weight.
const STRESSED: i32 = 40;
const OUTLIVED: i32 = -250;
const IN_BASELINE: i32 = -450;
const LATER_STEP: i32 = -120;
/// For each cause of the same rule that is listed already, so that the list covers different explanations.
const REPEATED_RULE: i32 = -100;
/// For what the causes so far leave out: another failed step, or the end of this one.
const NEW_STEP: i32 = 400;
const MISSING_END: i32 = 150;
const PLAINLY_BETTER: i32 = 100;
/// A cause this far behind the first is not worth listing.
const TOO_FAR_BEHIND: i32 = 550;
const GUESS_TOO_FAR_BEHIND: i32 = 350;

/// Like findings, standing as one.
pub struct Ranked<'r, 'a> {
    pub finding: &'r Finding<'a>,
    /// How many are alike, and how many of those are failed tests.
    pub count: u64,
    pub tests: u64,
    /// Whether its step printed next to nothing after it.
    pub is_last: bool,
    pub is_in_baseline: bool,
    /// Which of the failed steps printed it first.
    step: usize,
    score: i32,
}

/// Best first. Wrappers appear only when there is nothing else.
pub fn rank<'r, 'a>(steps: &'r [Reading<'a>], baseline: Option<Baseline>) -> Vec<Ranked<'r, 'a>> {
    let mut groups: Vec<Ranked> = Vec::new();
    let mut places: HashMap<Shape, usize> = HashMap::default();
    for (index, step) in steps.iter().enumerate() {
        let distances = distances(step);
        let is_candidate = |(finding, _): &(&Finding, u64)| !finding.is_retried && finding.restates.is_none();
        for (finding, distance) in step.findings.iter().zip(distances).filter(is_candidate) {
            let score = score(finding, distance) + if index > 0 { LATER_STEP } else { 0 };
            let place = *places.entry(finding.shape).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Ranked {
                    finding,
                    count: 0,
                    tests: 0,
                    is_last: false,
                    is_in_baseline: false,
                    step: index,
                    score,
                });
            }
            let group = &mut groups[place];
            group.count += 1;
            group.tests += u64::from(finding.test.is_some());
            group.is_last |= step.ordinary_lines - finding.position <= 2;
            // The first occurrence stands for the group, unless a later one is plainly better placed.
            if score > group.score + if finding.is_guess() { 0 } else { PLAINLY_BETTER } {
                (group.finding, group.tests) = (finding, u64::from(finding.test.is_some()));
            }
            group.score = group.score.max(score);
        }
    }
    for group in &mut groups {
        group.is_in_baseline = baseline.is_some_and(|printed| printed(&group.finding.at.shown));
        group.score += shared_bonus(group) + if group.is_in_baseline { IN_BASELINE } else { 0 };
    }
    if groups.iter().any(|group| !is_mere_wrapper(group.finding)) {
        groups.retain(|group| !is_mere_wrapper(group.finding));
    }
    choose(groups)
}

/// A wrapper with some weight at least names what failed.
fn is_mere_wrapper(finding: &Finding) -> bool {
    finding.role() == Role::Wrapper && finding.weight <= 10
}

/// For each finding, the ordinary lines between the end of its outburst and the failure. Within an outburst
/// they tie, and the first wins: later errors are often its consequences. A step's failed tests are all one.
fn distances(step: &Reading) -> Vec<u64> {
    let mut outbursts: HashMap<&str, (u64, u64)> = HashMap::default();
    let mut wrapper = step.ordinary_lines;
    let backwards = step.findings.iter().rev().map(|finding| {
        let to_end = step.ordinary_lines - finding.position;
        // What follows a wrapper is often clearing up, so it counts for less.
        let own = to_end.min(wrapper.saturating_sub(finding.position) + (step.ordinary_lines - wrapper).isqrt());
        if finding.role() == Role::Wrapper && !finding.is_retried && !finding.is_outlived {
            wrapper = finding.position;
        }
        let (family, gap) = match finding.role() {
            Role::Test => ("tests", u64::MAX),
            _ if matches!(finding.basis, Basis::LastWords) => (finding.family(), 0),
            // A program that prints a second traceback has survived the first.
            _ if finding.rule().is_some_and(|rule| rule.block == Block::Traceback) => (finding.family(), 0),
            _ if finding.is_fatal() => (finding.family(), OUTBURST_GAP),
            _ => (finding.family(), if finding.is_firm() { LESSER_OUTBURST_GAP } else { 1 }),
        };
        let (next, distance) = outbursts.entry(family).or_insert((finding.position, own));
        if std::mem::replace(next, finding.position).saturating_sub(finding.position) > gap {
            *distance = own;
        }
        *distance
    });
    let mut distances: Vec<u64> = backwards.collect();
    distances.reverse();
    distances
}

/// The weaker the evidence, the closer to the failure it must be to count. A runner goes on after a failed
/// test, but most other errors would have stopped the step there and then.
fn score(finding: &Finding, distance: u64) -> i32 {
    if matches!(finding.basis, Basis::Ending) {
        return 1100;
    }
    let weight = i32::from(finding.weight);
    let is_test = finding.role() == Role::Test;
    let pace = match () {
        () if is_test || finding.kind == "test" => 0.4,
        () if finding.is_guess() => 0.5,
        () => 0.7,
    };
    let decay = (doublings(distance) * (110 - weight) as f32 * pace) as i32;
    let is_outlived = finding.is_outlived && !is_test;
    weight * 10 - decay + if finding.is_stressed { STRESSED } else { 0 } + if is_outlived { OUTLIVED } else { 0 }
}

/// One error behind several failed tests is likelier to be what broke.
fn shared_bonus(group: &Ranked) -> i32 {
    if group.tests > 1 { (doublings(group.tests) * 12.0) as i32 } else { 0 }
}

/// The error that runs through the whole step, if one does. A guess that repeats is likelier to be noise, and a
/// compiler's first error is still the one to read.
fn widespread(groups: &[Ranked]) -> Option<usize> {
    let is_widespread = |&place: &usize| {
        let Ranked { finding, count, is_in_baseline, .. } = groups[place];
        let is_compilers = ["compile", "lint"].contains(&finding.kind) && finding.test.is_none();
        count >= WIDESPREAD && finding.is_firm() && finding.weight >= 65 && !is_compilers && !is_in_baseline
    };
    (0..groups.len()).filter(is_widespread).max_by_key(|&place| groups[place].count)
}

/// About log2(1 + count), in arithmetic that gives the same on every platform.
fn doublings(count: u64) -> f32 {
    let value = count.saturating_add(1);
    let whole = value.ilog2();
    whole as f32 + (value as f32 / (1u64 << whole) as f32 - 1.0)
}

fn choose<'r, 'a>(mut groups: Vec<Ranked<'r, 'a>>) -> Vec<Ranked<'r, 'a>> {
    groups.sort_by_key(|group| (Reverse(group.score), group.finding.at.line));
    let mut widespread = widespread(&groups).filter(|&place| place > 0).map(|place| groups.remove(place));
    groups.truncate(MOST_CANDIDATES);
    let mut chosen: Vec<Ranked> = Vec::new();
    while chosen.len() < MOST_CAUSES {
        let score = |group: &Ranked| {
            let is_kin = |other: &&Ranked| other.finding.family() == group.finding.family();
            // What ended the step is a different explanation from what ran through it.
            let is_apart = group.is_last && chosen.iter().all(|other| !other.is_last || !is_kin(&other));
            let repeats = if is_apart { 0 } else { chosen.iter().filter(is_kin).count().min(3) as i32 };
            let is_new_step = !chosen.is_empty() && chosen.iter().all(|other| other.step != group.step);
            let news = match () {
                () if is_new_step && group.finding.role() != Role::Wrapper => NEW_STEP,
                () if is_missing_end(group, &chosen) => MISSING_END,
                () => 0,
            };
            group.score + REPEATED_RULE * repeats + news
        };
        let best =
            (0..groups.len()).min_by_key(|&place| (Reverse(score(&groups[place])), groups[place].finding.at.line));
        let Some(best) = best.map(|place| groups.swap_remove(place)) else { break };
        if adds_something(&best, &chosen) {
            chosen.push(best);
        }
        chosen.extend(widespread.take());
    }
    chosen
}

/// Whether the step ended with this, and the causes so far are doubtful ones from further back.
fn is_missing_end(group: &Ranked, chosen: &[Ranked]) -> bool {
    let is_doubtful = |other: &Ranked| !other.is_last && !other.finding.is_fatal() && other.finding.test.is_none();
    group.is_last && group.finding.role() != Role::Wrapper && !chosen.is_empty() && chosen.iter().all(is_doubtful)
}

/// Whether a reader who has the causes chosen so far would want this one too.
fn adds_something(group: &Ranked, chosen: &[Ranked]) -> bool {
    let Some(first) = chosen.first() else { return true };
    let chosen = || chosen.iter().filter(|other| other.step == group.step);
    let leader = chosen().find(|other| !matches!(other.finding.basis, Basis::Ending));
    let (finding, lag) = (group.finding, leader.map_or(0, |leader| leader.score - group.score));
    let is_bare_test = |finding: &Finding| finding.test.is_some() && !finding.is_detailed;
    let mut firm = chosen().filter(|other| other.finding.is_firm());
    let is_sure = chosen().any(|other| other.finding.is_fatal() || other.finding.test.is_some());
    let guesses = chosen().filter(|other| other.finding.is_guess()).count();
    match finding.basis {
        _ if lag > TOO_FAR_BEHIND => false,
        _ if finding.role() == Role::Wrapper => {
            !first.finding.is_firm()
                && firm.next().is_none()
                && chosen().all(|other| other.finding.role() != Role::Wrapper)
        }
        Basis::LastWords if firm.any(|other| other.is_last || other.finding.at.line > finding.at.line) => {
            leader.is_none() && first.finding.kind == "time-out"
        }
        _ if finding.is_guess() => lag <= GUESS_TOO_FAR_BEHIND && guesses < if is_sure { 1 } else { MOST_GUESSES },
        // The list of failed tests names them all.
        _ if is_bare_test(finding) => chosen().filter(|other| is_bare_test(other.finding)).count() < MOST_BARE_TESTS,
        _ => true,
    }
}
