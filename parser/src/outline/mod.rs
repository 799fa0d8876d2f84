//! The shape of a log: its sections, its clock and silences, and how it ended.

mod builder;
pub mod clock;

use serde::{Deserialize, Serialize};

pub use builder::{Builder, Opening};

use crate::report::schema::Verdict;
use crate::units::{LineNo, LineRange, Micros};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outline {
    /// Parents come before their children, and siblings are in line order. A child lies inside its parent,
    /// siblings never overlap, and no section is empty.
    pub sections: Vec<Section>,
    /// The longest jumps of the clock, longest first.
    pub gaps: Vec<Gap>,
    pub duration: Option<Micros>,
    pub epoch: Option<clock::Epoch>,
    /// What the CI system itself says. `None` when it says nothing.
    pub outcome: Option<Outcome>,
    pub origin: Origin,
    pub notices: Vec<String>,
}

/// An index into [`Outline::sections`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SectionId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub kind: SectionKind,
    pub lines: LineRange,
    /// Whether its first line says no more than the title, so that the viewer shows the two as one row.
    pub is_headed: bool,
    pub parent: Option<SectionId>,
    pub depth: u8,
    pub status: Verdict,
    pub start: Option<Micros>,
    pub duration: Option<Micros>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionKind {
    /// A unit that the CI system runs and that passes or fails: a step, a stage, a phase, a command.
    Step,
    /// A fold that the log asked for.
    Group,
    /// Echoed script and environment. Nothing in it is an error.
    Script,
    /// Derived from what a tool prints.
    Tool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// The last line before the next timestamp.
    pub line: LineNo,
    pub start: Micros,
    pub duration: Micros,
    /// Lines without a timestamp inside the jump.
    pub untimed_lines: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub ending: Ending,
    /// The line that says so.
    pub line: LineNo,
    pub exit_code: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited,
    Cancelled,
    TimedOut,
    Killed,
    CutOff,
}

impl Ending {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exited => "exited",
            Self::Cancelled => "cancelled",
            Self::TimedOut => "timed-out",
            Self::Killed => "killed",
            Self::CutOff => "cut-off",
        }
    }
}

/// What was built, where the log says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The repository's web address, such as `https://github.com/owner/name`.
    pub repository: Option<String>,
    pub commit: Option<String>,
    /// The folder that the repository was checked out in.
    pub checkout: Option<String>,
    pub package: Option<String>,
    /// The web address of the run or job.
    pub url: Option<String>,
}

impl Outline {
    pub fn section(&self, id: SectionId) -> &Section {
        &self.sections[id.0 as usize]
    }

    /// The sections that hold `line`, innermost first.
    pub fn enclosing(&self, line: LineNo) -> impl Iterator<Item = SectionId> {
        let started = self.sections.partition_point(|section| section.lines.first <= line);
        let latest = started.checked_sub(1).map(|index| SectionId(index as u32));
        std::iter::successors(latest, |&id| self.section(id).parent)
            .filter(move |&id| self.section(id).lines.contains(line))
    }

    /// The titles of the sections that hold `line`, outermost first.
    pub fn path(&self, line: LineNo) -> Vec<String> {
        let mut titles: Vec<String> = self.enclosing(line).map(|id| self.section(id).title.clone()).collect();
        titles.reverse();
        titles
    }
}
