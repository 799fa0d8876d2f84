//! Like errors and warnings, counted.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Severity;
use crate::shape::Shape;
use crate::units::LineNo;

pub const MOST_GROUPS: usize = 10_000;
/// Warnings may not take the room that later errors need.
const MOST_WARNING_GROUPS: usize = 8_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub severity: Severity,
    pub shape: Shape,
    /// The first occurrence, and its text.
    pub line: LineNo,
    pub text: String,
    pub count: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Groups {
    /// In order of first occurrence.
    pub all: Vec<Group>,
    /// Occurrences that came when there was no room for their group.
    pub dropped: u64,
    places: HashMap<(bool, Shape), u32>,
    warning_groups: usize,
}

impl Groups {
    /// Counts an occurrence. Returns its group and the count so far, unless there is no room.
    pub fn add(&mut self, severity: Severity, shape: Shape, line: LineNo, text: &str) -> Option<(u32, u64)> {
        if let Some(place) = self.find(severity, shape) {
            let group = &mut self.all[place as usize];
            group.count += 1;
            return Some((place, group.count));
        }
        let is_warning = severity == Severity::Warning;
        if self.all.len() >= MOST_GROUPS || is_warning && self.warning_groups >= MOST_WARNING_GROUPS {
            self.dropped += 1;
            return None;
        }
        let place = self.all.len() as u32;
        self.warning_groups += usize::from(is_warning);
        self.places.insert((is_warning, shape), place);
        self.all.push(Group { severity, shape, line, text: text.to_owned(), count: 1 });
        Some((place, 1))
    }

    pub fn find(&self, severity: Severity, shape: Shape) -> Option<u32> {
        self.places.get(&(severity == Severity::Warning, shape)).copied()
    }
}
