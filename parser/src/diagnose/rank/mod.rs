//! Orders findings by how well they explain the failure.
//!
//! `candidates` picks the findings worth weighing, `features` names what is true of each, `model` adds up the
//! fitted weights of those names, and `order` makes the list.

pub(super) mod candidates;
mod features;
pub mod model;
pub mod order;
mod surroundings;

use model::Model;

use super::Baseline;
use super::extract::Reading;
use super::finding::Finding;
use crate::outline::tasks::Tasks;
use crate::verdict::Verdict;

/// Like findings, standing as one.
pub(super) struct Ranked<'r, 'a> {
    pub finding: &'r Finding<'a>,
    pub reading: &'r Reading<'a>,
    /// How many are alike, and how many of those are failed tests.
    pub count: u64,
    pub tests: u64,
    pub candidate: order::Candidate,
    pub is_guess: bool,
}

/// Best first.
pub(super) fn rank<'r, 'a>(
    steps: &'r [Reading<'a>],
    tasks: &Tasks,
    verdict: Verdict,
    baseline: Option<Baseline>,
) -> Vec<Ranked<'r, 'a>> {
    let all = candidates::of(steps, tasks, verdict, baseline);
    let list = order::list(&all.iter().map(|ranked| &ranked.candidate).collect::<Vec<_>>(), Model::fitted());
    let mut all: Vec<Option<Ranked>> = all.into_iter().map(Some).collect();
    let mut listed: Vec<Ranked> = list.places.iter().filter_map(|&place| all[place].take()).collect();
    if let Some(first) = listed.first_mut() {
        first.is_guess = !list.is_firm;
    }
    listed
}
