//! Keeps a view in step with a log that is still being written.

use whyred_parser::log::Log;
use whyred_parser::units::LineNo;

use super::View;
use super::search::Search;

/// The state of the log that the view was last made from.
#[derive(Default)]
pub struct Growth {
    generation: u32,
    analyses: u32,
    /// The last line when the log was first seen running. What was watched from there on does not fold by itself.
    pub watched_from: Option<LineNo>,
}

impl View {
    pub(super) fn keep_up(&mut self, log: &Log) {
        if std::mem::replace(&mut self.growth.generation, log.generation) != log.generation {
            // Both were taken once, so neither is refused now.
            self.search = Search::for_pattern(&self.pattern, &log.text).unwrap_or_default();
            self.terms = Search::for_terms(&self.filter.include, &self.filter.exclude, &log.text).unwrap_or_default();
            self.noise = Default::default();
            self.refresh();
        }
        if std::mem::replace(&mut self.growth.analyses, log.analyses) != log.analyses {
            self.refresh();
        }
        if log.analysis().is_some() && !log.is_read_through() {
            self.growth.watched_from.get_or_insert(log.text.lines().last);
            [&mut self.search, &mut self.terms].into_iter().flatten().for_each(|search| search.is_live = true);
        }
    }
}
