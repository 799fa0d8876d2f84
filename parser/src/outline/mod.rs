//! The shape of a log: its sections, its clock and silences, and how it ended.

mod axis;
mod builder;
mod conclusion;
mod names;
mod pace;
pub mod tasks;
pub mod test_cases;

use serde::{Deserialize, Serialize};

pub use axis::Density;
pub use builder::{Builder, DEEPEST, Opening, Point, Rank};
pub use conclusion::Conclusion;
pub use names::short_name;

use crate::text::clock::Epoch;
use crate::units::{LineNo, LineRange, Micros};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Parents come before their children, and siblings are in line order. A child lies inside its parent,
    /// siblings never overlap, and no section is empty.
    pub sections: Vec<Section>,
    /// The longest jumps of the clock, longest first.
    pub gaps: Vec<Gap>,
    /// From the first timestamp to the last. `None` for a log with no clock.
    pub duration: Option<Micros>,
    /// The wall time of time zero, which places the log on an axis shared with others.
    pub epoch: Option<Epoch>,
    /// Whether the clock stepped back or another took over, so that `epoch` plus a time may be no wall time.
    pub is_clock_broken: bool,
    pub timed_lines: u64,
    /// Samples of the clock in line order, with its first and last lines and both sides of each large jump.
    pub ticks: Vec<Tick>,
    /// The longest stretches of output with no clock, in line order. Empty when the log has no clock at all.
    pub untimed: Vec<Untimed>,
    /// Slowest first, as the test runners printed them.
    pub slowest_tests: Vec<TestTime>,
    pub tasks: tasks::Tasks,
    pub tests: test_cases::TestCases,
    /// The lines of a recording that its command went back up to draw over. In order, and apart.
    pub overdrawn: Vec<LineRange>,
    /// What the CI system itself says. `None` when it says nothing, and `Unknown` with [`Ending::CutOff`] when
    /// the ending that it always writes is missing.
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
    /// `None` when its first line has no time.
    pub start: Option<Micros>,
    /// `None` unless both its ends have a time, or the log states it.
    pub duration: Option<Micros>,
    /// The part of it that the clock saw: all of it when `start` and `duration` are known, and less otherwise.
    pub timed: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: Micros,
    pub end: Micros,
}

impl Span {
    pub fn duration(self) -> Micros {
        self.end - self.start
    }
}

/// A line and its time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    pub line: LineNo,
    pub time: Micros,
}

/// Output with no clock, which is not silence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Untimed {
    pub lines: LineRange,
    /// The stamps on either side. `None` before the first stamp and after the last.
    pub between: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestTime {
    pub name: String,
    /// The line that gives the duration.
    pub line: LineNo,
    pub duration: Micros,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gap {
    /// The last line before the next timestamp.
    pub line: LineNo,
    pub start: Micros,
    pub duration: Micros,
    /// Lines without a timestamp inside the jump.
    pub untimed_lines: u64,
}

impl Gap {
    /// Whether nothing was printed during it, or only the few lines that end a message.
    pub fn is_silence(&self) -> bool {
        self.untimed_lines <= pace::FEW_LINES
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub ending: Ending,
    /// The line that says so.
    pub line: LineNo,
    pub exit_code: Option<i64>,
    /// Whether the log only suggests it, so that the service may know better.
    pub is_inferred: bool,
}

impl Outcome {
    /// What an exit status means. Shells report SIGKILL as 137, and Python as -9.
    pub fn of_exit(code: i64, line: LineNo) -> Self {
        let verdict = if code == 0 { Verdict::Passed } else { Verdict::Failed };
        let ending = if matches!(code, 137 | -9) { Ending::Killed } else { Ending::Exited };
        Self { verdict, ending, line, exit_code: Some(code), is_inferred: false }
    }

    pub fn failure(ending: Ending, line: LineNo) -> Self {
        Self { verdict: Verdict::Failed, ending, line, exit_code: None, is_inferred: false }
    }

    pub fn inferred(self) -> Self {
        Self { is_inferred: true, ..self }
    }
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
    /// Whether a test runner's totals on this line stand: they are neither a status's, nor those of a runner inside.
    pub fn has_final_totals_at(&self, line: LineNo) -> bool {
        !LineRange::any_contains(&self.overdrawn, line) && !self.tests.is_relayed(line)
    }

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

#[cfg(test)]
pub(crate) mod tests;
