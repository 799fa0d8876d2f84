//! Orders findings by how well they explain the failure. It reads nothing: findings in, ranking out.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Baseline;
use super::extract::Reading;
use super::finding::{Basis, Finding};
use crate::evidence::rules::Role;
use crate::shape::Shape;

const MOST_CAUSES: usize = 10;
const MOST_CANDIDATES: usize = 500;
/// Findings of one rule with less ordinary output than this between them are one outburst.
const OUTBURST_GAP: u64 = 30;
/// Scores are in tenths of a point of weight.
const STRESSED: i32 = 40;
const OUTLIVED: i32 = -250;
const IN_BASELINE: i32 = -450;
const LATER_STEP: i32 = -120;
/// For each cause of the same rule that is listed already, so that the list covers different explanations.
const REPEATED_RULE: i32 = -70;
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
    score: i32,
}

/// Best first. Wrappers appear only when there is nothing else.
pub fn rank<'r, 'a>(steps: &'r [Reading<'a>], baseline: Option<Baseline>) -> Vec<Ranked<'r, 'a>> {
    let mut groups: Vec<Ranked> = Vec::new();
    let mut places: HashMap<Shape, usize> = HashMap::default();
    for (index, step) in steps.iter().enumerate() {
        let distances = distances(step);
        for (finding, distance) in step.findings.iter().zip(distances).filter(|(finding, _)| !finding.is_retried) {
            let score = score(finding, distance) + if index > 0 { LATER_STEP } else { 0 };
            let place = *places.entry(finding.shape).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Ranked { finding, count: 0, tests: 0, is_last: false, is_in_baseline: false, score });
            }
            let group = &mut groups[place];
            group.count += 1;
            group.tests += u64::from(finding.test.is_some() && finding.family() == group.finding.family());
            group.is_last |= step.ordinary_lines - finding.position <= 2;
            // The first occurrence stands for the group, unless a later one is plainly better placed.
            if score > group.score + 100 {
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

/// For each finding, the ordinary lines between the end of its outburst and the end of the step. Within an
/// outburst they tie, and the first wins: later errors are often its consequences.
fn distances(step: &Reading) -> Vec<u64> {
    let mut outbursts: HashMap<&str, (u64, u64)> = HashMap::default();
    let distance = |finding: &Finding<'_>, (next, end): &mut (u64, u64)| {
        let gap = if finding.is_guess() { 1 } else { OUTBURST_GAP };
        if next.saturating_sub(finding.position) > gap && finding.role() != Role::Test {
            *end = finding.position;
        }
        *next = finding.position;
        step.ordinary_lines - *end
    };
    let backwards = step.findings.iter().rev().map(|finding| {
        distance(finding, outbursts.entry(finding.family()).or_insert((finding.position, finding.position)))
    });
    let mut distances: Vec<u64> = backwards.collect();
    distances.reverse();
    distances
}

/// The weaker the evidence, the closer to the end it must be to count.
fn score(finding: &Finding, distance: u64) -> i32 {
    if matches!(finding.basis, Basis::Ending) {
        return 1100;
    }
    let weight = i32::from(finding.weight);
    let decay = (doublings(distance) * (110 - weight) as f32 * 0.55) as i32;
    let is_outlived = finding.is_outlived && finding.role() != Role::Test;
    weight * 10 - decay + if finding.is_stressed { STRESSED } else { 0 } + if is_outlived { OUTLIVED } else { 0 }
}

/// One error behind many failures is likelier to be their cause. A guess that repeats is likelier to be noise.
fn shared_bonus(group: &Ranked) -> i32 {
    // A compiler's first error is still the one to read.
    let is_compilers = ["compile", "lint"].contains(&group.finding.kind) && group.finding.test.is_none();
    let is_shared = group.count >= 5 && group.finding.weight >= 65 && !group.finding.is_guess() && !is_compilers;
    if is_shared { (doublings(group.count) * 12.0) as i32 } else { 0 }
}

/// About log2(1 + count), in arithmetic that gives the same on every platform.
fn doublings(count: u64) -> f32 {
    let value = count.saturating_add(1);
    let whole = value.ilog2();
    whole as f32 + (value as f32 / (1u64 << whole) as f32 - 1.0)
}

fn choose<'r, 'a>(mut groups: Vec<Ranked<'r, 'a>>) -> Vec<Ranked<'r, 'a>> {
    groups.sort_by_key(|group| (Reverse(group.score), group.finding.at.line));
    groups.truncate(MOST_CANDIDATES);
    let mut chosen: Vec<Ranked> = Vec::new();
    while chosen.len() < MOST_CAUSES {
        let score = |group: &Ranked| {
            let is_kin = |other: &&Ranked| other.finding.family() == group.finding.family();
            // What ended the step is a different explanation from what ran through it.
            let is_apart = group.is_last && chosen.iter().all(|other| other.count >= 5 || !is_kin(&other));
            group.score + if is_apart { 0 } else { REPEATED_RULE * chosen.iter().filter(is_kin).count().min(3) as i32 }
        };
        let best =
            (0..groups.len()).min_by_key(|&place| (Reverse(score(&groups[place])), groups[place].finding.at.line));
        let Some(best) = best.map(|place| groups.swap_remove(place)) else { break };
        let leader = chosen.iter().find(|first| !matches!(first.finding.basis, Basis::Ending));
        let lag = leader.map_or(0, |first| first.score - best.score);
        if lag > TOO_FAR_BEHIND {
            break;
        }
        if lag <= GUESS_TOO_FAR_BEHIND || !best.finding.is_guess() {
            chosen.push(best);
        }
    }
    chosen
}
