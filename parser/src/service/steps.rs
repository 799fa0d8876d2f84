//! Gives a log's steps the names and conclusions that the service has for them.
//!
//! The two lists rarely match one to one. The service's times are whole seconds, in which several steps may start;
//! some steps print no heading; and an action made of others prints several. So the lists are aligned as a whole.

use super::{State, Step};
use crate::outline::{Outline, Section, SectionKind};
use crate::units::{Micros, SECOND};
use crate::verdict::Verdict;

/// The alignment keeps a cell for each pair. Past this the steps keep what their text says.
const MOST_PAIRS: usize = 1 << 20;
/// The cost of passing over one of the service's steps, or of giving one a second section.
const GAP: u32 = 2;
const RUNNERS_STEPS: [&str; 5] = ["Set up job", "Initialize containers", "Post ", "Stop containers", "Complete job"];

pub fn apply(steps: &[Step], outline: &mut Outline) {
    let is_step = |section: &Section| section.depth == 0 && section.kind == SectionKind::Step;
    let places: Vec<usize> = (0..outline.sections.len()).filter(|&at| is_step(&outline.sections[at])).collect();
    if places.is_empty() || steps.is_empty() || places.len() * steps.len() > MOST_PAIRS {
        return;
    }
    let epoch = outline.epoch.filter(|_| !outline.is_clock_broken).map(|epoch| epoch.micros);
    let owners = align(places.len(), steps.len(), |at, step| cost(&outline.sections[places[at]], &steps[step], epoch));
    let pairs: Vec<(usize, usize)> = places.into_iter().zip(owners).collect();
    for parts in pairs.chunk_by(|one, other| one.1 == other.1) {
        let (step, first, last) = (&steps[parts[0].1], parts[0].0, parts[parts.len() - 1].0);
        let section = &mut outline.sections[first];
        if section.title != step.name {
            // The command stays on show as the step's first line.
            (section.title, section.is_headed) = (step.name.clone(), false);
        }
        match step.state.verdict() {
            Verdict::Passed => parts.iter().for_each(|&(place, _)| pass(outline, place)),
            Verdict::Failed if parts.iter().all(|&(place, _)| outline.sections[place].status != Verdict::Failed) => {
                outline.sections[last].status = Verdict::Failed;
            }
            _ => {}
        }
    }
}

/// Whatever failed inside the step, the job went on.
fn pass(outline: &mut Outline, place: usize) {
    let lines = outline.sections[place].lines;
    outline.sections[place].status = Verdict::Passed;
    let inside = outline.sections[place + 1..].iter_mut().take_while(|section| section.depth > 0);
    inside.filter(|section| section.status == Verdict::Failed).for_each(|section| section.status = Verdict::Unknown);
    outline.outcome.take_if(|outcome| outcome.verdict == Verdict::Failed && lines.contains(outcome.line));
}

/// How unlikely it is that the section is a part of the step.
fn cost(section: &Section, step: &Step, epoch: Option<Micros>) -> u32 {
    let start = epoch.zip(section.start).map(|(epoch, start)| epoch.saturating_add(start));
    let is_at_another_time = start.zip(step.started).is_some_and(|(start, started)| {
        start < started.saturating_sub(SECOND) || step.ended.is_some_and(|ended| start > ended.saturating_add(SECOND))
    });
    // A step prints its heading as it starts.
    let is_late = start.zip(step.started).is_some_and(|(start, started)| start > started.saturating_add(2 * SECOND));
    let phase = |title: &str| RUNNERS_STEPS.iter().position(|start| title.starts_with(start));
    let has_failed = matches!(step.state, State::Failed | State::TimedOut | State::Cancelled);
    let doubts = [
        (section.title != step.name, 3),
        (is_at_another_time, 6),
        (is_late, 3),
        (phase(&section.title) != phase(&step.name), 8),
        ((section.status == Verdict::Failed) != has_failed, 1),
    ];
    doubts.iter().filter(|(is_so, _)| *is_so).map(|(_, cost)| cost).sum()
}

/// For each section, its step: in order, and at the least total cost.
fn align(sections: usize, steps: usize, cost: impl Fn(usize, usize) -> u32) -> Vec<usize> {
    let mut totals: Vec<u32> = (0..steps).map(|step| GAP * step as u32 + cost(0, step)).collect();
    let mut choices: Vec<Vec<usize>> = Vec::new();
    for section in 1..sections {
        // The cheapest way here from an earlier step, and that step.
        let mut earlier: Option<(u32, usize)> = None;
        let mut row = Vec::with_capacity(steps);
        for (step, total) in totals.iter_mut().enumerate() {
            let again = (*total + GAP, step);
            let best = earlier.map_or(again, |earlier| earlier.min(again));
            let from_here = (*total, step);
            earlier = Some(earlier.map_or(from_here, |(total, from)| from_here.min((total + GAP, from))));
            *total = best.0 + cost(section, step);
            row.push(best.1);
        }
        choices.push(row);
    }
    let last = (0..steps).min_by_key(|&step| totals[step] + GAP * (steps - 1 - step) as u32).unwrap_or_default();
    let mut owners = vec![last];
    for row in choices.iter().rev() {
        owners.push(row[owners[owners.len() - 1]]);
    }
    owners.reverse();
    owners
}
