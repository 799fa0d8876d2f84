//! Narrows a log to the lines that matter.

use serde::{Deserialize, Serialize};

use super::line_set::LineSet;
use super::{Pattern, TaskKey, View};
use whyred_parser::diagnose::Severity;
use whyred_parser::units::{LineNo, LineRange};

/// Bounds the layout's memory. What follows the last run is one hidden stretch, which opens like any other,
/// and a copy still holds all that the filter keeps of it.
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
    pub task: Option<TaskKey>,
    /// How many lines to show on both sides of a kept one.
    pub context: u8,
}

impl Filter {
    /// Whether it may hide any line, with this search.
    pub fn narrows(&self, pattern: &Pattern) -> bool {
        (self.only_matches && !pattern.text.is_empty())
            || self.include.iter().chain(&self.exclude).any(|term| !term.is_empty())
            || self.severity.is_some()
            || self.only_new
            || self.lines.is_some()
            || self.task.is_some()
    }
}

impl View {
    /// The runs of lines that the filter keeps or the reader jumped to, with their context, in order and apart.
    pub(super) fn kept_runs(&self, all: LineRange) -> Vec<LineRange> {
        let (within, sets) = (self.within(all), self.sets());
        let mut runs = match sets.iter().min_by_key(|set| set.count()) {
            Some(smallest) => {
                let kept =
                    smallest.iter().filter(|&line| within.contains(line) && sets.iter().all(|set| set.contains(line)));
                joined(kept.map(|line| self.around(line).intersection(within)), MOST_RUNS)
            }
            None => Vec::from_iter(Some(within).filter(|lines| !lines.is_empty())),
        };
        if self.visited.is_empty() {
            return runs;
        }
        runs.extend(self.visited.iter().map(|&line| self.around(line).intersection(all)));
        runs.sort();
        joined(runs.into_iter(), usize::MAX)
    }

    /// Whether the filter keeps a line. Unlike the layout, this has no limit.
    pub(super) fn keeps(&self, line: LineNo) -> bool {
        let (within, sets) = (self.within(LineRange::ALL), self.sets());
        let around = self.around(line).intersection(within);
        let is_kept = |line| sets.iter().all(|set| set.contains(LineNo(line)));
        within.contains(line) && (around.first.0..=around.last.0).any(is_kept)
    }

    fn within(&self, all: LineRange) -> LineRange {
        self.filter.lines.map_or(all, |lines| lines.intersection(all))
    }

    fn around(&self, line: LineNo) -> LineRange {
        LineRange::new(line - self.filter.context.into(), line + self.filter.context.into())
    }

    fn sets(&self) -> Vec<&LineSet> {
        let (filter, marks) = (&self.filter, self.marks.as_ref());
        let sets = [
            self.search.as_ref().filter(|_| filter.only_matches).map(|search| &search.found),
            self.terms.as_ref().map(|search| &search.found),
            marks.zip(filter.severity).map(|(marks, severity)| marks.at_least(severity)),
            marks.filter(|_| filter.only_new).map(|marks| &marks.new),
            self.task_lines.as_ref(),
        ];
        sets.into_iter().flatten().collect()
    }
}

/// The first `most` runs that ranges in order make, with those that touch made one.
fn joined(ranges: impl Iterator<Item = LineRange>, most: usize) -> Vec<LineRange> {
    let mut runs: Vec<LineRange> = Vec::new();
    for range in ranges {
        let is_full = runs.len() == most;
        match runs.last_mut() {
            Some(run) if range.first <= run.last + 1 => run.last = run.last.max(range.last),
            _ if is_full => break,
            _ => runs.push(range),
        }
    }
    runs
}
