//! What the first pass remembers about errors and warnings, in bounded memory.
//!
//! No built-in regex runs here. A line that holds a trigger is judged by its labels alone, and the rules wait
//! for the second pass, which reads only what failed.

pub mod counts;
mod groups;
mod leads;
mod mark;
pub mod prefix;
pub mod rules;
pub mod severity;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use groups::{Group, Groups, MOST_GROUPS};
pub use mark::{Mark, Severity};
use rules::{Role, Rules};
use severity::Label;

use crate::outline::{Builder, SectionKind};
use crate::text::Line;
use crate::text::Tag;
use crate::units::LineNo;

/// Rules and groups see this much of a line.
pub const SEEN_BYTES: usize = 1000;
pub const MOST_MARKS: usize = 500_000;
/// Past this many leads in all, a step keeps only its first.
const MANY_LEADS: usize = 100_000;
const MOST_TALLIES: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(skip)]
    pub rules: Arc<Rules>,
    pub groups: Groups,
    /// In line order. `problem` is an index into `groups`.
    pub marks: Vec<Mark>,
    /// Occurrences that are counted but have no mark.
    pub unmarked: u64,
    /// Each step's first errors, one of each kind: where to look in a step too long to read again.
    pub leads: Vec<LineNo>,
    /// The latest lines that may be a test runner's totals.
    pub tallies: VecDeque<(LineNo, String)>,
    #[serde(skip)]
    picker: leads::Picker,
}

impl Evidence {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            groups: Groups::default(),
            marks: Vec::new(),
            unmarked: 0,
            leads: Vec::new(),
            tallies: VecDeque::new(),
            picker: leads::Picker::default(),
        }
    }

    /// Call this for each line, after the recognisers.
    #[inline]
    pub fn line(&mut self, line: &Line, outline: &Builder) {
        if self.is_worth_a_look(line) {
            self.examine(line, outline);
        }
    }

    #[inline(always)]
    pub fn is_worth_a_look(&self, line: &Line) -> bool {
        line.is_triggered || line.tag != Tag::None || severity::is_glog_error(line.text) || self.rules.has_own()
    }

    #[inline(never)]
    fn examine(&mut self, line: &Line, outline: &Builder) {
        let text = seen(line.text);
        let label = self.label(text, line.tag);
        let is_tally = counts::may_be_totals(text);
        if label.is_none() && !is_tally || outline.innermost(SectionKind::Script).is_some() {
            return;
        }
        if is_tally {
            if self.tallies.len() == MOST_TALLIES {
                self.tallies.pop_front();
            }
            self.tallies.push_back((line.number, text.to_owned()));
        }
        let Some(label) = label else { return };
        let shape = label.shape(text);
        if let Some((problem, count)) = self.groups.add(label.severity, shape, line.number, text) {
            if self.marks.len() < MOST_MARKS || count == 1 {
                self.marks.push(Mark { line: line.number, severity: label.severity, problem, is_harmless: false });
            } else {
                self.unmarked += 1;
            }
        }
        let (step, is_scarce) = (outline.innermost(SectionKind::Step), self.leads.len() >= MANY_LEADS);
        if label.severity == Severity::Error && self.picker.picks(text, shape, step, is_scarce) {
            self.leads.push(line.number);
        }
    }

    /// How the first pass judges a line. It keeps no state, so the second pass can ask what was counted.
    pub fn label(&self, text: &str, tag: Tag) -> Option<Label> {
        if matches!(tag, Tag::Heading | Tag::Command | Tag::Marker | Tag::Debug) {
            return None;
        }
        let whole = |severity| Some(Label { severity, start: 0 });
        match (self.rules.own_role(text), tag) {
            (Some(Role::Cause | Role::Test | Role::Wrapper), _) => whole(Severity::Error),
            (Some(Role::Warning), _) => whole(Severity::Warning),
            (Some(_), _) => None,
            (None, Tag::Error | Tag::Warning) if text.trim().is_empty() => None,
            (None, Tag::Error) => {
                Some(Label { severity: Severity::Error, start: severity::of(text).map_or(0, |label| label.start) })
            }
            (None, Tag::Warning) => whole(Severity::Warning),
            (None, _) => severity::of(text),
        }
    }
}

/// The part of a line that is judged.
pub fn seen(text: &str) -> &str {
    &text[..text.floor_char_boundary(SEEN_BYTES)]
}
