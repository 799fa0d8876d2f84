//! Where a comparison is known of in advance, a log's share of it is done in the first pass, which spares a second.

use super::lines::Lines;
use crate::text::Line;

pub struct HeadStart {
    pub(crate) lines: Lines,
    /// The path of the baseline that the log is checked against. `None` when the log is the baseline.
    pub(crate) baseline: Option<String>,
}

impl HeadStart {
    pub fn for_baseline() -> Self {
        Self { lines: Lines::default(), baseline: None }
    }

    pub fn line(&mut self, line: &Line) {
        if self.baseline.is_some() { self.lines.check(line) } else { self.lines.learn(line) }
    }
}
