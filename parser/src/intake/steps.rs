//! Names for a job's steps. GitHub's log has only their commands, but its step files and `gh` have the names.

use serde::{Deserialize, Serialize};

use crate::envelope::github::titles;
use crate::outline::Outline;
use crate::text::Line;
use crate::text::encoding::without_mark;
use crate::units::LineNo;

/// `2026-03-01T10:00:00.1234567Z`
const STAMP_BYTES: usize = 28;

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    name: String,
    start: Start,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Start {
    Line(LineNo),
    /// The runner writes a line to the step's file first, so the job's copy is stamped at this time or just after.
    Stamp([u8; STAMP_BYTES]),
}

impl Step {
    pub(super) fn at_line(name: String, line: LineNo) -> Self {
        Self { name, start: Start::Line(line) }
    }

    pub(super) fn of_file(name: String, head: &[u8]) -> Option<Self> {
        Some(Self { name, start: Start::Stamp(*stamp(head)?) })
    }

    /// The name and the least contents of a file that gives this step again.
    pub fn as_file(&self) -> Option<(&str, &[u8])> {
        match &self.start {
            Start::Stamp(stamp) => Some((&self.name, stamp)),
            Start::Line(_) => None,
        }
    }
}

/// These sort as the times do.
fn stamp(line: &[u8]) -> Option<&[u8; STAMP_BYTES]> {
    without_mark(line).first_chunk().filter(|stamp| stamp[10] == b'T' && stamp.ends_with(b"Z"))
}

/// Finds the line where each step starts, as the first pass goes by.
#[derive(Clone)]
pub struct StepNames {
    steps: Vec<Step>,
    lines: Vec<LineNo>,
}

impl StepNames {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, lines: Vec::new() }
    }

    #[inline]
    pub fn line(&mut self, line: &Line) {
        let Some(step) = self.steps.get(self.lines.len()) else { return };
        match step.start {
            Start::Line(start) => self.lines.push(start),
            Start::Stamp(start) if stamp(line.raw).is_some_and(|stamp| *stamp >= start) => self.lines.push(line.number),
            Start::Stamp(_) => {}
        }
    }

    /// Renames the steps that start on those lines. The command stays on show as the step's first line.
    pub fn apply(self, outline: &mut Outline) {
        for section in outline.sections.iter_mut().filter(|section| section.depth == 0) {
            let Ok(index) = self.lines.binary_search(&section.lines.first) else { continue };
            // A file's name cannot hold `/` or `:`, so a title that differs only in those is the better name.
            let letters = |name: &str| name.replace(|character: char| !character.is_alphanumeric(), "");
            let name = &self.steps[index].name;
            let is_unnamed = name.strip_prefix("Run ").is_some_and(titles::is_preamble);
            if !is_unnamed && letters(&section.title) != letters(name) {
                (section.title, section.is_headed) = (name.clone(), false);
            }
        }
    }
}
