//! One reader's view of one log: its folds, search and filter, and the rows that result.

mod body;
mod extract;
mod filter;
mod folds;
mod growth;
mod layout;
mod line_set;
mod links;
mod long_line;
mod marks;
mod noise;
mod rows;
mod search;
mod seek;
mod tasks;
#[cfg(test)]
mod tests;
mod window;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use body::{Body, Segment};
pub use extract::{Extract, TextPoint};
pub use filter::Filter;
pub use folds::{FoldBase, Folds, header_key};
pub use layout::RowKey;
pub use marks::Level;
pub use rows::{Counts, Fold, FoldKind, Header, Row, RowKind};
pub use search::{Finder, Hits, Matches, Pattern, SearchCopy, SearchLoan};
pub use seek::{Found, Sought};
pub use tasks::{TaskKey, tint};
pub use window::{Ruler, Target, Window};

use layout::Layout;
use marks::Marks;
use noise::NoiseMap;
use search::Search;
use whyred_parser::log::Log;
use whyred_parser::units::LineNo;

#[derive(Default)]
pub struct View {
    folds: Folds,
    pattern: Pattern,
    search: Option<Search>,
    filter: Filter,
    /// Finds the lines that the filter's include and exclude terms allow.
    terms: Option<Search>,
    /// The lines of the filter's task. `None` when it names none.
    task_lines: Option<line_set::LineSet>,
    /// A stretch that the filter hides is shown when it holds one of these.
    unfiltered: BTreeSet<LineNo>,
    /// Lines that the filter would hide, shown because the reader went to them.
    visited: BTreeSet<LineNo>,
    noise: NoiseMap,
    /// `None` until the log has been read through.
    marks: Option<Marks>,
    /// `None` when it is out of date.
    layout: Option<Layout>,
    growth: growth::Growth,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Opens or closes the section, fold or long line with this key.
    Toggle(RowKey),
    /// Opens whatever hides this row.
    Reveal(RowKey),
    Folds(Folds),
    Search(Pattern),
    Filter(Filter),
}

impl View {
    /// The error is a message about a bad pattern.
    pub fn apply(&mut self, log: &Log, change: Change) -> Result<(), String> {
        match change {
            Change::Toggle(key) => self.toggle(log, key),
            Change::Reveal(key) => self.reveal(log, key),
            Change::Folds(folds) => self.folds = folds,
            Change::Search(pattern) if pattern == self.pattern => return Ok(()),
            Change::Search(pattern) => {
                (self.pattern, self.search, self.layout) = (Pattern::default(), None, None);
                if self.filter.only_matches {
                    (self.unfiltered, self.visited) = Default::default();
                }
                self.search = Search::for_pattern(&pattern, &log.text)?;
                self.pattern = pattern;
            }
            Change::Filter(filter) => {
                if (&filter.include, &filter.exclude) != (&self.filter.include, &self.filter.exclude) {
                    self.terms = Search::for_terms(&filter.include, &filter.exclude, &log.text)?;
                }
                self.task_lines = filter.task.as_ref().map(|task| task.lines(log));
                self.filter = filter;
                (self.unfiltered, self.visited) = Default::default();
            }
        }
        self.layout = None;
        Ok(())
    }

    /// Call this when the log's diagnosis or comparison has changed.
    pub fn refresh(&mut self) {
        (self.marks, self.layout) = (None, None);
    }

    /// Searches about `budget` more bytes. Returns whether there was anything to do.
    pub fn step(&mut self, budget: u64) -> bool {
        let has_worked = [&mut self.search, &mut self.terms].into_iter().flatten().any(|search| search.step(budget));
        if has_worked && self.is_filtered() {
            self.layout = None;
        }
        has_worked
    }

    /// Whether so much is left to search that other workers should be started.
    pub fn wants_help(&self, log: &Log) -> bool {
        self.search.as_ref().is_some_and(|search| search.wants_help(&log.text))
    }

    /// In place of a step, for another worker to take.
    pub fn lend(&mut self, log: &Log, budget: u64) -> Option<SearchLoan> {
        self.search.as_mut()?.lend(&log.text, budget)
    }

    /// `None` when nothing is being searched for.
    pub fn matches(&self) -> Option<Matches> {
        self.search.as_ref().map(Search::matches)
    }

    fn is_filtered(&self) -> bool {
        self.filter.narrows(&self.pattern)
    }

    /// Brings the marks and the layout up to date.
    fn lay_out(&mut self, log: &Log) -> &Layout {
        self.keep_up(log);
        if self.marks.is_none()
            && let Some(analysis) = log.analysis()
        {
            (self.marks, self.layout) = (Some(Marks::new(analysis, log.text.lines())), None);
            self.task_lines = self.filter.task.as_ref().map(|task| task.lines(log));
        }
        let current = self.layout.take().filter(|layout| layout.line_count == log.text.line_count());
        let layout = current.unwrap_or_else(|| layout::build(self, log));
        self.layout.insert(layout)
    }
}
