//! Runs of like lines, and blocks that come again straight away.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::facts::Facts;
use super::{NoiseKind, hide};

/// Tools take turns between a few kinds of line, as in `Downloading`, `Downloaded`.
const LONGEST_CYCLE: usize = 4;
/// A shorter run of sentences, code or alternating lines may be chance.
const SHORTEST_LOOSE_RUN: usize = 8;
const LONGEST_BLOCK: usize = 400;

/// Hides each line that is like one of the few before it. The first of each kind stays as the exemplar.
pub fn mark_similar(facts: &mut [Facts]) {
    let mut start = 0;
    while start < facts.len() {
        let end = (start..facts.len()).find(|&index| !is_echo(facts, index)).unwrap_or(facts.len());
        // A run that resumes after some other line needs an exemplar of its own.
        let is_like_above = |line: &Facts| line.coarse == facts[start - 1].coarse;
        let has_exemplar = facts[start..end].iter().take(LONGEST_CYCLE).any(is_like_above);
        for index in start + usize::from(!has_exemplar)..end {
            let (before, line) = (&facts[index - 1], &facts[index]);
            let is_close = before.exact == line.exact || before.coarse == line.coarse && !line.is_wordy;
            if is_close || end - start >= SHORTEST_LOOSE_RUN {
                facts[index].noise = Some(NoiseKind::Similar);
            }
        }
        start = end + 1;
    }
}

fn is_echo(facts: &[Facts], index: usize) -> bool {
    let mut before = facts[..index].iter().rev().take(LONGEST_CYCLE).map_while(|line| line.coarse);
    before.any(|shape| Some(shape) == facts[index].coarse)
}

/// Hides the second and later copies of a block.
pub fn mark_blocks(facts: &mut [Facts]) {
    let mut last_seen = HashMap::with_hasher(FixedState::default());
    // No block starts before this, so that an exemplar is never inside an earlier fold.
    let mut floor = 0;
    // The last period tried, and where it stopped matching.
    let mut tried = (0, 0);
    for index in 0..facts.len() {
        let Some(earlier) = facts[index].exact.and_then(|shape| last_seen.insert(shape, index)) else { continue };
        let period = index - earlier;
        if earlier < floor || !(2..=LONGEST_BLOCK).contains(&period) || period == tried.0 && index < tried.1 {
            continue;
        }
        let is_copy = |at: &usize| facts[*at].exact.is_some() && facts[*at].exact == facts[at - period].exact;
        let start = index - (floor + period..index).rev().take(period).take_while(is_copy).count();
        let end = index + (index..facts.len()).take_while(is_copy).count();
        tried = (period, end);
        let times = (end - start) / period;
        let copies = &mut facts[start..start + times * period];
        if times > 0 {
            floor = start + copies.len();
        }
        // Inside a run of like lines it would only cut one fold into three.
        if copies.iter().any(|line| line.noise != Some(NoiseKind::Similar)) {
            hide(copies, NoiseKind::Repeated { times: times as u32 });
        }
    }
}
