//! Fits the ranking and then the `guess` flag, and scores both on projects that they were not fitted on.

use std::collections::BTreeMap;

use whyred_parser::diagnose::rank::model::{Model, UNIT};
use whyred_parser::diagnose::rank::order::List;

use crate::Result;
use crate::example::{Answer, Example};
use crate::fit::{Choice, Prior, Problem};
use crate::score::{self, Scores};

const FOLDS: u32 = 5;
const MOST_BYTES: usize = 100_000;
/// A smaller weight is not worth its bytes.
const LEAST_WEIGHT: i32 = 2;
/// A first cause is shown as firm from this probability of being right.
const FIRM: f32 = 0.85;
/// Features whose direction is known, so that a few odd labels cannot turn it round.
const MERITS: &str = "class:Fatal class:Test class:Error known-tool located labelled red tagged trouble names-something first-of-run \
    block shared-by-tests";
const FAULTS: &str = "class:Plain distance place-in-run before-success later-step repeat indented info \
    warning mild advice outclassed-before outclassed-after errors-before errors-after tests-before tests-after \
    kin-before wrappers-before";
/// Features that nearly every log has, and that may therefore weigh much.
const MAIN: &str =
    "distance class known-tool place-in-run before-success shared-by-tests outclassed-before outclassed-after";
/// Few labels turn on these, so each weighs at least [`RARE_WEIGHT`] its own way. A reader wants the error that
/// several tests share, and the machine's trouble before that of the tools on it.
const RARE_MERITS: &str = "shared-by-tests>=2 grave";
const RARE_FAULTS: &str = "survived unsure guess-after-test";
const RARE_WEIGHT: f32 = 1.5;

/// The text of `weights.txt`, and the cross-validated scores.
pub fn train(examples: &[Example]) -> Result<(String, Scores)> {
    let choices: Vec<Choice> = examples.iter().filter_map(ranking_choice).collect();
    let ranking = Problem::new(&choices, prior);
    let folds: Vec<String> = (0..FOLDS).map(|held| text(&ranking.fit(&|project| fold(project) != held))).collect();
    let lists = held_out(examples, &folds)?;

    // The flag learns from the mistakes that the ranking makes on projects that are new to it.
    let choices: Vec<Choice> = examples.iter().zip(&lists).filter_map(firmness_choice).collect();
    let firmness = Problem::new(&choices, prior);
    let flag = |is_used: &dyn Fn(&str) -> bool| {
        let mut weights = firmness.fit(is_used);
        *weights.entry("firm:base").or_default() -= (FIRM / (1.0 - FIRM)).ln();
        text(&weights)
    };
    let folds: Vec<String> = (0..).zip(folds).map(|(held, it)| it + &flag(&|project| fold(project) != held)).collect();
    let mut scores = Scores::default();
    examples.iter().zip(held_out(examples, &folds)?).for_each(|(example, list)| scores.add(example, &list));

    let weights = text(&ranking.fit(&|_| true)) + &flag(&|_| true);
    if weights.len() > MOST_BYTES {
        return Err(format!("The weights take {} bytes, and may take {MOST_BYTES}.", weights.len()).into());
    }
    Ok((weights, scores))
}

/// Each example's list, by the weights of the fold that left its project out.
fn held_out(examples: &[Example], folds: &[String]) -> Result<Vec<List>> {
    let models: Vec<Model> =
        folds.iter().map(|it| Model::read(it)).collect::<Option<_>>().ok_or("unreadable weights")?;
    Ok(examples.iter().map(|example| score::list(example, &models[fold(&example.label.project) as usize])).collect())
}

/// By the name alone, so that a project in two sets is in one fold.
fn fold(project: &str) -> u32 {
    let name = project.rsplit('/').next().unwrap_or(project).to_lowercase();
    (name.bytes().fold(0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619)) >> 8) % FOLDS
}

fn ranking_choice(example: &Example) -> Option<Choice<'_>> {
    let label = &example.label;
    let answers: Vec<&Answer> = example.answers.iter().filter(|it| !it.candidate.is_placed).collect();
    let lines: Option<Vec<bool>> = answers.iter().map(|it| label.holds_line(Some(it))).collect();
    let facts = answers.iter().map(|it| Some(label.is_said(Some(it))? && label.is_right(Some(it))?)).collect();
    let targets: Vec<Vec<bool>> = [lines, facts].into_iter().flatten().collect();
    let options = answers.iter().map(|it| it.candidate.features.as_str()).collect();
    (label.is_right(None).is_some()).then_some(Choice { project: &label.project, options, targets })
}

/// A choice between "right", with the list's features, and "wrong", with none, is a logistic regression.
fn firmness_choice<'a>((example, list): (&'a Example, &'a List)) -> Option<Choice<'a>> {
    let is_right = example.label.is_right(Some(&example.answers[*list.places.first()?]))?;
    let (options, targets) = (vec![list.doubts.as_str(), ""], vec![vec![is_right, !is_right]]);
    Some(Choice { project: &example.label.project, options, targets })
}

fn prior(name: &str) -> Prior {
    let group = name.split_once(">=").or(name.split_once(':')).map_or(name, |(group, _)| group);
    let is_in = |list: &str| list.split(' ').any(|known| known == name || Some(known) == group.rsplit(':').next());
    Prior {
        penalty: match () {
            () if name.starts_with("firm:") => 0.3,
            () if group == "word" => 1.5,
            () if is_in(MAIN) => 0.2,
            () => 2.0,
        },
        least: match () {
            () if is_in(RARE_MERITS) => RARE_WEIGHT,
            () if is_in(MERITS) || group.starts_with("firm:lead") => 0.0,
            () => f32::MIN,
        },
        most: match () {
            () if is_in(RARE_FAULTS) => -RARE_WEIGHT,
            () if is_in(FAULTS) => 0.0,
            () => f32::MAX,
        },
    }
}

fn text(weights: &BTreeMap<&str, f32>) -> String {
    let whole = weights.iter().map(|(name, weight)| (name, (weight * UNIT as f32).round() as i32));
    whole
        .filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT)
        .map(|(name, weight)| format!("{name} {weight}\n"))
        .collect()
}
