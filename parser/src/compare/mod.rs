//! A log beside a passing run: what is new, what changed and what got slower.

pub mod schema;

use crate::units::LineRange;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comparison {
    /// Lines whose shape the baseline lacks, in order.
    pub new_lines: Vec<LineRange>,
}

impl Comparison {
    pub fn report(&self) -> schema::Comparison {
        schema::Comparison { new_lines: self.new_lines.iter().map(|lines| [lines.first.0, lines.last.0]).collect() }
    }
}
