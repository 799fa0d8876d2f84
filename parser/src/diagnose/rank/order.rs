//! Candidates in, the list of causes out. It reads no log, so the trainer runs it on stored candidates.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::model::{Model, UNIT};

/// Those of a candidate's own features that also say how far to trust it.
const TELLING: [&str; 7] = ["kind:", "distance>", "located", "names-something", "later-step", "errors-", "tests-"];
const MOST_CAUSES: usize = 10;
/// Of guesses, and of tests known only by name, which the list of failed tests has in full.
const MOST_WEAK: usize = 3;
/// No labelled set has enough passing runs to fit this.
const IN_BASELINE: i32 = -5 * UNIT;
/// For each of its family that is listed already, so that the list covers different explanations.
const REPEATED_FAMILY: i32 = -2 * UNIT;
/// A weak candidate this far behind the best of its step is not worth listing.
const TOO_FAR_BEHIND: i32 = 3 * UNIT;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub line: u64,
    /// Names, with a space after each.
    pub features: String,
    pub class: Class,
    /// Equal for like findings.
    pub shape: u64,
    /// Equal for findings of one rule, or of one kind of general evidence.
    pub family: String,
    /// Which of the failed steps or tasks printed it.
    pub step: usize,
    /// The failed task that it lies in, also where that was read with its step.
    pub task: Option<u32>,
    /// Whether the runner of failed tasks printed it, and not one of them.
    pub is_in_remainder: bool,
    /// How many things it broke: failed tests, or whatever printed it over and over.
    pub reach: u64,
    /// As in a rules file.
    pub weight: u8,
    /// Whether a team's rule or the CI system names it, so that its weight places it.
    pub is_placed: bool,
    pub is_in_baseline: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// A failed test with its error.
    Test,
    TestName,
    /// An error that no run survives.
    Fatal,
    Error,
    Guess,
    /// Nothing marks it, but it stands near the end.
    Plain,
    Wrapper,
}

pub struct List {
    /// Indexes of candidates, best first.
    pub places: Vec<usize>,
    /// The features that say whether the first is right, and what the model makes of them.
    pub doubts: String,
    pub is_firm: bool,
}

pub fn list(candidates: &[&Candidate], model: &Model) -> List {
    let score = |it: &&Candidate| model.score(&it.features) + if it.is_in_baseline { IN_BASELINE } else { 0 };
    let scores: Vec<i32> = candidates.iter().map(score).collect();
    let (mut placed, mut rest): (Vec<usize>, Vec<usize>) =
        (0..candidates.len()).partition(|&place| candidates[place].is_placed && !candidates[place].is_in_baseline);
    let widest = candidates.iter().map(|it| it.reach).max().unwrap_or(0).max(2);
    let mut first_of_task = HashMap::default();
    for it in candidates.iter().filter(|it| matches!(it.class, Class::Fatal | Class::Test) && !it.is_in_baseline) {
        first_of_task.entry(it.task).or_insert(it.line);
    }
    let mut places: Vec<usize> = Vec::new();
    while places.len() < MOST_CAUSES && !(rest.is_empty() && placed.is_empty()) {
        let listed = || places.iter().map(|&place| candidates[place]);
        let merit = |&place: &usize| {
            let it = candidates[place];
            let is_new_step = !places.is_empty() && it.class != Class::Wrapper && listed().all(|at| at.step != it.step);
            let opens_task = it.task.is_some() && first_of_task.get(&it.task) == Some(&it.line);
            let is_new_task = !places.is_empty() && opens_task && listed().all(|at| at.task != it.task);
            // One that was listed for its reach, and not for its score, does not use up its family's turn.
            let by_score = listed().enumerate().filter(|(turn, other)| *turn == 0 || other.reach != widest);
            let repeats = by_score.filter(|(_, other)| other.family == it.family).count() as i32;
            // However far from the end it was printed, what broke the most comes straight after the best.
            let is_most_shared = !places.is_empty() && it.reach == widest && !it.is_in_baseline;
            (is_new_step, is_most_shared, is_new_task, scores[place] + REPEATED_FAMILY * repeats, Reverse(it.line))
        };
        let fitted = rest.iter().copied().max_by_key(merit);
        let by_weight = placed.iter().copied().max_by_key(|&place| (candidates[place].weight, Reverse(place)));
        let outweighs = |&place: &usize| fitted.is_none_or(|best| candidates[place].weight >= candidates[best].weight);
        let Some(best) = by_weight.filter(outweighs).or(fitted) else { break };
        if is_worth_listing(best, &places, candidates, &scores) {
            places.push(best);
        }
        for remaining in [&mut rest, &mut placed] {
            remaining.retain(|&place| candidates[place].shape != candidates[best].shape);
        }
    }
    let Some(&first) = places.first() else { return List { places, doubts: String::new(), is_firm: false } };
    let doubts = doubts(first, candidates, &scores);
    let is_known = !matches!(candidates[first].class, Class::Guess | Class::Plain);
    let is_cause = candidates[first].class != Class::Wrapper;
    List { is_firm: is_known && (candidates[first].is_placed || is_cause && model.score(&doubts) >= 0), places, doubts }
}

/// Whether a reader who has the causes listed so far would want this one too.
fn is_worth_listing(place: usize, listed: &[usize], candidates: &[&Candidate], scores: &[i32]) -> bool {
    let it = candidates[place];
    let is_explained = listed.iter().any(|&other| !is_weak(candidates[other].class));
    if it.is_in_remainder && is_explained && is_weak(it.class) {
        return false;
    }
    let others = || listed.iter().copied().filter(|&other| candidates[other].step == it.step);
    let Some(best) = others().map(|other| scores[other]).max() else { return true };
    let weak = others().filter(|&other| is_weak(candidates[other].class)).count();
    match it.class {
        Class::Wrapper => weak == others().count() && others().all(|other| candidates[other].class != it.class),
        class if is_weak(class) => weak < MOST_WEAK && best - scores[place] <= TOO_FAR_BEHIND,
        _ => true,
    }
}

fn is_weak(class: Class) -> bool {
    !matches!(class, Class::Test | Class::Fatal | Class::Error)
}

fn doubts(first: usize, candidates: &[&Candidate], scores: &[i32]) -> String {
    let it = candidates[first];
    let lead = |is_rival: &dyn Fn(&Candidate) -> bool| {
        let rival = (0..scores.len()).filter(|&place| is_rival(candidates[place])).map(|place| scores[place]).max();
        rival.map_or(u64::MAX, |rival| ((scores[first] - rival).max(0) * 2 / UNIT) as u64)
    };
    let mut features = Features::default();
    features.add(format_args!("firm:base"));
    features.add(format_args!("firm:{:?}", it.class));
    features.flag("firm:several-steps", candidates.iter().any(|other| other.step != it.step));
    features.steps("firm:lead", lead(&|other| other.shape != it.shape), &[1, 2, 4]);
    features.steps("firm:lead-on-other-rules", lead(&|other| other.family != it.family), &[1, 2, 3, 4, 6, 8]);
    features.steps("firm:lead-on-far-lines", lead(&|other| other.line.abs_diff(it.line) > 20), &[1, 2, 4, 6, 8]);
    let own = it.features.split(' ').filter(|name| TELLING.iter().any(|start| name.starts_with(start)));
    own.for_each(|name| features.add(format_args!("firm:{name}")));
    features.steps("firm:weight", it.weight.into(), &[60, 70, 80]);
    features.0
}
