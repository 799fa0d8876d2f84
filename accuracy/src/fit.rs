//! Fits a linear model to choices: in each, a softmax over the options should favour the right ones.

use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A feature of fewer projects than this describes those projects.
const LEAST_PROJECTS: usize = 3;
const BATCHES: usize = 16;
const ROUNDS: usize = 16;
const RATE: f32 = 0.3;
/// One project's logs resemble each other, so each counts by the project's number of logs to this power.
const PROJECT_POWER: f32 = -0.75;
/// A choice counts by its probability to this power, so that a label which nothing explains does little harm.
const TOLERANCE: f32 = 0.3;

pub struct Choice<'a> {
    pub project: &'a str,
    /// Each option's features, with a space after each.
    pub options: Vec<&'a str>,
    /// Each says which options are right, in one sense. One with none right is passed over.
    pub targets: Vec<Vec<bool>>,
}

/// What is believed of a feature before any log is seen.
#[derive(Clone, Copy)]
pub struct Prior {
    /// The strength of its L2 penalty.
    pub penalty: f32,
    pub least: f32,
    pub most: f32,
}

/// Choices with their features numbered, to be fitted in several parts.
pub struct Problem<'a> {
    choices: &'a [Choice<'a>],
    names: Vec<&'a str>,
    priors: Vec<Prior>,
    options: Vec<Vec<Vec<usize>>>,
}

impl<'a> Problem<'a> {
    pub fn new(choices: &'a [Choice<'a>], prior: fn(&str) -> Prior) -> Self {
        let (mut names, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |name| {
            *numbers.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let mut features = |option: &&'a str| option.split_terminator(' ').map(&mut number).collect();
        let options = choices.iter().map(|choice| choice.options.iter().map(&mut features).collect()).collect();
        Self { choices, priors: names.iter().map(|name| prior(name)).collect(), names, options }
    }

    /// AdaGrad over batches in a fixed order, on the projects that `is_used`.
    pub fn fit(&self, is_used: &dyn Fn(&str) -> bool) -> BTreeMap<&'a str, f32> {
        let used: Vec<usize> = (0..self.choices.len()).filter(|&it| is_used(self.choices[it].project)).collect();
        let mut projects: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        used.iter().for_each(|&choice| projects.entry(self.choices[choice].project).or_default().push(choice));
        let common = self.common(&projects);
        let (mut weights, mut gradient) = (vec![0.0; self.names.len()], vec![0.0; self.names.len()]);
        let mut squares = vec![1.0_f32; self.names.len()];
        for batch in 0..ROUNDS * BATCHES {
            for &choice in used.iter().skip(batch % BATCHES).step_by(BATCHES) {
                let share = (projects[self.choices[choice].project].len() as f32).powf(PROJECT_POWER);
                self.add_gradient(choice, share, &weights, &mut gradient);
            }
            let rate = RATE * (1.0 - batch as f32 / (ROUNDS * BATCHES) as f32);
            for &feature in &common {
                let Prior { penalty, least, most } = self.priors[feature];
                let slope = std::mem::take(&mut gradient[feature]) + weights[feature] * penalty / BATCHES as f32;
                squares[feature] += slope * slope;
                weights[feature] = (weights[feature] - rate * slope / squares[feature].sqrt()).clamp(least, most);
            }
        }
        common.into_iter().map(|feature| (self.names[feature], weights[feature])).collect()
    }

    fn common(&self, projects: &BTreeMap<&str, Vec<usize>>) -> BTreeSet<usize> {
        // For each feature, the last project that had it, and how many did.
        let mut seen = vec![(usize::MAX, 0); self.names.len()];
        for (project, choices) in projects.values().enumerate() {
            for &feature in choices.iter().flat_map(|&choice| &self.options[choice]).flatten() {
                seen[feature] = (project, seen[feature].1 + usize::from(seen[feature].0 != project));
            }
        }
        (0..seen.len()).filter(|&feature| seen[feature].1 >= LEAST_PROJECTS).collect()
    }

    /// The loss is the negative logarithm of the right options' summed probability.
    fn add_gradient(&self, choice: usize, share: f32, weights: &[f32], gradient: &mut [f32]) {
        let (options, targets) = (&self.options[choice], &self.choices[choice].targets);
        let scores: Vec<f32> = options.iter().map(|option| option.iter().map(|&it| weights[it]).sum()).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> = scores.iter().map(|score| (score - best).exp().max(f32::MIN_POSITIVE)).collect();
        let all: f32 = odds.iter().sum();
        let mut slopes = vec![0.0; odds.len()];
        for target in targets.iter().filter(|target| target.contains(&true)) {
            let right: f32 = odds.iter().zip(target).filter(|(_, is_right)| **is_right).map(|(odds, _)| odds).sum();
            let share = share * (right / all).powf(TOLERANCE) / targets.len() as f32;
            for ((slope, odds), &is_right) in slopes.iter_mut().zip(&odds).zip(target) {
                *slope += share * (odds / all - if is_right { odds / right } else { 0.0 });
            }
        }
        for (option, slope) in options.iter().zip(slopes).filter(|(_, slope)| slope.abs() > 1e-4) {
            option.iter().for_each(|&feature| gradient[feature] += slope);
        }
    }
}
