//! Candidates in, the list of causes out. It reads no log, so the trainer runs it on stored candidates.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::model::{Model, UNIT};

/// Those of a candidate's own features that also say how far to trust it.
const TELLING: [&str; 8] =
    ["known-tool", "kind:", "distance>", "located", "names-something", "later-step", "errors-", "tests-"];
const MOST_CAUSES: usize = 10;
/// Of guesses, and of tests known only by name, which the list of failed tests has in full.
const MOST_WEAK: usize = 3;
/// No labelled set has enough passing runs to fit this.
const IN_BASELINE: i32 = -5 * UNIT;
/// For each of its family that scores better, so that the list covers different explanations.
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
    /// The parts of the failure that it can stand for.
    pub explains: Vec<Part>,
    /// Whether the runner of failed tasks printed it, and not one of them.
    pub is_in_remainder: bool,
    /// As in a rules file. It places a team's causes among the others, and is no feature.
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

impl Class {
    /// The higher, the surer that it failed the run.
    pub(super) fn gravity(self) -> u8 {
        match self {
            Self::Test | Self::Fatal => 3,
            Self::Error | Self::TestName => 2,
            Self::Guess => 1,
            Self::Plain | Self::Wrapper => 0,
        }
    }
}

/// A part of a failure that a reader should hear of, however well the others score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Step(usize),
    Task(u32),
    /// The error that broke the most.
    Commonest,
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
    let is_placed = |&place: &usize| candidates[place].is_placed && !candidates[place].is_in_baseline;
    let (mut placed, mut fitted): (Vec<usize>, Vec<usize>) = (0..candidates.len()).partition(is_placed);
    placed.sort_by_key(|&place| Reverse(candidates[place].weight));
    fitted.sort_by_key(|&place| (Reverse(scores[place]), candidates[place].line));
    let mut fitted = covering(varied(fitted, candidates, &scores), candidates).into_iter().peekable();

    let (mut placed, mut places) = (placed.into_iter().peekable(), Vec::new());
    while places.len() < MOST_CAUSES {
        let to_match = fitted.peek().map_or(0, |&place| candidates[place].weight);
        let Some(next) = placed.next_if(|&place| candidates[place].weight >= to_match).or_else(|| fitted.next()) else {
            break;
        };
        if is_worth_listing(next, &places, candidates, &scores) {
            places.push(next);
        }
    }
    let Some(&first) = places.first() else { return List { places, doubts: String::new(), is_firm: false } };
    let doubts = doubts(first, candidates, &scores);
    let is_known = !matches!(candidates[first].class, Class::Guess | Class::Plain);
    let is_cause = candidates[first].class != Class::Wrapper;
    List { is_firm: is_known && (candidates[first].is_placed || is_cause && model.score(&doubts) >= 0), places, doubts }
}

/// The best of each group of like candidates, with no one family crowding out the others. `places` are best first.
fn varied(mut places: Vec<usize>, candidates: &[&Candidate], scores: &[i32]) -> Vec<usize> {
    let (mut shapes, mut families) = (HashSet::default(), HashMap::<&str, i32>::default());
    places.retain(|&place| shapes.insert(candidates[place].shape));
    let merit = |place: usize| {
        let better = families.entry(&candidates[place].family).and_modify(|count| *count += 1).or_default();
        (place, scores[place] + REPEATED_FAMILY * *better)
    };
    let mut merits: Vec<(usize, i32)> = places.into_iter().map(merit).collect();
    merits.sort_by_key(|&(_, merit)| Reverse(merit));
    merits.into_iter().map(|(place, _)| place).collect()
}

/// Right after the first come those that explain a part of the failure which none before them does.
fn covering(places: Vec<usize>, candidates: &[&Candidate]) -> Vec<usize> {
    let (mut ahead, mut behind, mut explained) = (Vec::new(), Vec::new(), Vec::new());
    for place in places {
        let parts = &candidates[place].explains;
        if ahead.is_empty() || parts.iter().any(|part| !explained.contains(part)) {
            ahead.push(place);
            explained.extend_from_slice(parts);
        } else {
            behind.push(place);
        }
    }
    [ahead, behind].concat()
}

/// Whether a reader who has the causes listed so far would want this one too.
fn is_worth_listing(place: usize, listed: &[usize], candidates: &[&Candidate], scores: &[i32]) -> bool {
    let it = candidates[place];
    let is_explained = listed.iter().any(|&other| !is_weak(candidates[other].class));
    let is_listed = listed.iter().any(|&other| candidates[other].shape == it.shape);
    if is_listed || it.is_in_remainder && is_explained && is_weak(it.class) {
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
    features.0
}
