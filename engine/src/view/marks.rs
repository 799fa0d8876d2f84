//! The diagnosis, arranged for the questions that rows and the ruler ask of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::line_set::LineSet;
use whyred_parser::diagnose::{Diagnosis, Mark, Severity};
use whyred_parser::log::Analysis;
use whyred_parser::outline::SectionId;
use whyred_parser::units::{LineNo, LineRange};
use whyred_parser::verdict::Verdict;

/// How loudly a line is marked. Red is kept for what broke the build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    Warning,
    HarmlessError,
    Error,
}

#[derive(Default)]
pub struct Marks {
    pub breaking: LineSet,
    pub errors: LineSet,
    pub all: LineSet,
    pub new: LineSet,
    /// No fold of noise may hide these lines.
    pub protected: BTreeSet<LineNo>,
    /// The sections that hold a cause.
    pub open_at_first: BTreeSet<SectionId>,
}

impl Marks {
    pub fn new(analysis: &Analysis, lines: LineRange) -> Self {
        let Analysis { diagnosis, outline, .. } = analysis;
        let mut marks = Self::default();
        for mark in &diagnosis.marks {
            let level = level(diagnosis, mark);
            let sets = [
                (Level::Warning, &mut marks.all),
                (Level::HarmlessError, &mut marks.errors),
                (Level::Error, &mut marks.breaking),
            ];
            sets.into_iter().filter(|(least, _)| level >= *least).for_each(|(_, set)| set.push(mark.line));
        }
        for new in analysis.comparison.iter().flat_map(|comparison| &comparison.new_lines) {
            (new.first.0..=new.last.0).for_each(|line| marks.new.push(LineNo(line)));
        }
        let ending = outline.outcome.map_or(lines.last, |outcome| outcome.line);
        let unexplained = (diagnosis.verdict == Verdict::Failed && diagnosis.causes.is_empty()).then_some(ending);
        for line in diagnosis.causes.iter().map(|cause| cause.line).chain(unexplained) {
            marks.protected.insert(line);
            marks.open_at_first.extend(outline.enclosing(line));
        }
        let errors = diagnosis.problems.iter().filter(|problem| problem.severity == Severity::Error);
        marks.protected.extend(errors.map(|problem| problem.line).chain([ending, lines.last]));
        marks
    }

    pub fn at_least(&self, severity: Severity) -> &LineSet {
        match severity {
            Severity::Warning => &self.all,
            Severity::Error => &self.errors,
        }
    }

    pub fn level_at(&self, line: LineNo) -> Option<Level> {
        let sets = [(Level::Error, &self.breaking), (Level::HarmlessError, &self.errors), (Level::Warning, &self.all)];
        sets.into_iter().find(|(_, set)| set.contains(line)).map(|(level, _)| level)
    }
}

fn level(diagnosis: &Diagnosis, mark: &Mark) -> Level {
    let is_harmless = diagnosis.problems.get(mark.problem as usize).is_some_and(|problem| problem.is_harmless);
    match mark.severity {
        Severity::Warning => Level::Warning,
        Severity::Error if is_harmless || diagnosis.verdict == Verdict::Passed => Level::HarmlessError,
        Severity::Error => Level::Error,
    }
}
