//! Narrows a log to the lines that matter.

use serde::{Deserialize, Serialize};

use super::View;
use super::line_set::LineSet;
use whyred_parser::diagnose::Severity;
use whyred_parser::units::LineRange;

/// Bounds the layout's memory. What follows the last run is one hidden stretch, which opens like any other.
const MOST_RUNS: usize = 1_000_000;

/// A line is kept when it passes every part that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Only lines that the search matches.
    pub only_matches: bool,
    /// Only lines with one of these terms.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Only problems of at least this severity.
    pub severity: Option<Severity>,
    /// Only lines that the baseline lacks.
    pub only_new: bool,
    pub lines: Option<LineRange>,
    /// How many lines to show on both sides of a kept one.
    pub context: u8,
}

impl View {
    /// The runs of lines that the filter keeps, with their context, in order and apart.
    pub(super) fn kept_runs(&self, all: LineRange) -> Vec<LineRange> {
        let filter = &self.filter;
        let within = filter.lines.map_or(all, |lines| lines.intersection(all));
        let marks = self.marks.as_ref();
        let sets = [
            self.search.as_ref().filter(|_| filter.only_matches).map(|search| &search.found),
            self.terms.as_ref().map(|search| &search.found),
            marks.zip(filter.severity).map(|(marks, severity)| marks.at_least(severity)),
            marks.filter(|_| filter.only_new).map(|marks| &marks.new),
        ];
        let sets: Vec<&LineSet> = sets.into_iter().flatten().collect();
        let Some(smallest) = sets.iter().min_by_key(|set| set.count()) else {
            return Vec::from_iter(Some(within).filter(|lines| !lines.is_empty()));
        };
        let context = u64::from(filter.context);
        let mut runs: Vec<LineRange> = Vec::new();
        for line in smallest.iter().filter(|&line| within.contains(line) && sets.iter().all(|set| set.contains(line))) {
            let around = LineRange::new(line - context, line + context).intersection(within);
            let is_full = runs.len() == MOST_RUNS;
            match runs.last_mut() {
                Some(run) if around.first <= run.last + 1 => run.last = around.last,
                _ if is_full => break,
                _ => runs.push(around),
            }
        }
        runs
    }
}
