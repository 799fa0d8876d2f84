//! The figures of docs/accuracy.md.

use std::collections::BTreeMap;
use std::fmt;

use whyred_parser::Verdict;
use whyred_parser::diagnose::rank::model::Model;
use whyred_parser::diagnose::rank::order::{self, List};

use crate::example::Example;

const FIGURES: [&str; 7] = ["first", "top3", "says", "firm", "firm-right", "failed", "no-alarm"];

#[derive(Default)]
pub struct Scores {
    /// For each set and figure, each project's outcomes.
    outcomes: BTreeMap<String, BTreeMap<&'static str, BTreeMap<String, Vec<bool>>>>,
    pub misses: Vec<Miss>,
}

pub struct Miss {
    pub figure: &'static str,
    log: String,
    detail: String,
}

pub fn list(example: &Example, model: &Model) -> List {
    order::list(&example.answers.iter().map(|answer| &answer.candidate).collect::<Vec<_>>(), model)
}

impl Scores {
    pub fn of(examples: &[Example], model: &Model) -> Self {
        let mut scores = Self::default();
        examples.iter().for_each(|example| scores.add(example, &list(example, model)));
        scores
    }

    pub fn add(&mut self, example: &Example, list: &List) {
        let (label, has_failed) = (&example.label, example.verdict == Verdict::Failed);
        let cause = |rank: usize| list.places.get(rank).map(|&place| &example.answers[place]);
        let is_right = label.is_right(cause(0));
        let outcomes = [
            label.holds_line(cause(0)),
            (0..3).filter_map(|rank| label.holds_line(cause(rank))).max(),
            label.is_said(cause(0)),
            is_right.map(|_| list.is_firm),
            is_right.filter(|_| list.is_firm),
            (label.verdict == Verdict::Failed).then_some(has_failed),
            (label.verdict == Verdict::Passed).then_some(!has_failed),
        ];
        for (figure, outcome) in FIGURES.into_iter().zip(outcomes) {
            let Some(outcome) = outcome else { continue };
            let projects = self.outcomes.entry(example.set.clone()).or_default().entry(figure).or_default();
            projects.entry(label.project.clone()).or_default().push(outcome);
            if !outcome && !figure.starts_with("firm") {
                let got = cause(0).map(|it| format!("line {}: {}", it.candidate.line, it.said)).unwrap_or_default();
                let lines = &label.cause_lines[..label.cause_lines.len().min(3)];
                let detail = format!("wanted {lines:?} {:?}\tgot {got}", label.says);
                self.misses.push(Miss { figure, log: format!("{}/{}", example.set, label.log), detail });
            }
        }
    }
}

/// Each figure is a mean of per-project means, because one project's logs resemble each other.
impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:14}{}", "set", FIGURES.map(|figure| format!("{figure:>11}")).concat())?;
        for (set, figures) in &self.outcomes {
            let share = |all: &Vec<bool>| all.iter().filter(|&&it| it).count() as f64 / all.len() as f64;
            let cell = |figure| match figures.get(figure) {
                Some(projects) => {
                    format!("{:10.1}%", 100.0 * projects.values().map(share).sum::<f64>() / projects.len() as f64)
                }
                None => format!("{:>11}", "-"),
            };
            writeln!(out, "{set:14}{}", FIGURES.map(cell).concat())?;
        }
        Ok(())
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}\t{}\t{}",
            self.figure,
            self.log,
            self.detail.replace(|it: char| it.is_control() && it != '\t', " ")
        )
    }
}
