//! Tasks: named sets of lines, not necessarily adjacent, each with an outcome and a time span.

pub mod prefix;
mod recorder;

use serde::{Deserialize, Serialize};

use prefix::Style;
pub use recorder::{Recorder, Renumbering};

use crate::units::{LineNo, LineRange, Micros};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tasks {
    /// Parents come before their children.
    pub all: Vec<Task>,
    /// In line order.
    turns: Vec<Turn>,
}

/// An index into [`Tasks::all`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    pub outcome: TaskOutcome,
    /// From its first line to its last. Other tasks' lines may lie between.
    pub lines: LineRange,
    /// With those of the tasks inside it.
    pub line_count: u64,
    /// The time of its first line.
    pub start: Option<Micros>,
    /// As its runner states it, or else from its first line to its last.
    pub duration: Option<Micros>,
    /// The task that ran it.
    pub parent: Option<TaskId>,
    /// How its lines are marked, for a task that may print while others do.
    pub prefix: Option<Style>,
    /// Where it ran: from the repository's root, or absolute.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskOutcome {
    #[default]
    Unknown,
    Failed,
    Passed,
    Skipped,
    /// It failed, and its runner went on as if it had not.
    Ignored,
    /// It failed, and a later attempt passed.
    Retried,
    /// Its runner stopped it, or blames others without saying how far this one came.
    NotAtFault,
}

/// From this line up to the next turn, the lines are this task's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Turn {
    first: LineNo,
    owner: Option<TaskId>,
}

impl TaskOutcome {
    pub fn of_success(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Failed => Verdict::Failed,
            Self::Passed | Self::Ignored | Self::Retried => Verdict::Passed,
            Self::Unknown | Self::Skipped | Self::NotAtFault => Verdict::Unknown,
        }
    }

    /// For the reader. Empty where the log does not say.
    pub fn words(self) -> &'static str {
        match self {
            Self::Unknown => "",
            Self::Failed => "failed",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Ignored => "failure ignored",
            Self::Retried => "passed on a retry",
            Self::NotAtFault => "not at fault",
        }
    }

    pub fn may_be_at_fault(self) -> bool {
        matches!(self, Self::Unknown | Self::Failed)
    }
}

impl Tasks {
    pub fn get(&self, id: TaskId) -> &Task {
        &self.all[id.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (TaskId, &Task)> {
        (0..).map(TaskId).zip(&self.all)
    }

    /// The innermost task that printed `line`.
    pub fn at(&self, line: LineNo) -> Option<TaskId> {
        self.turns[..self.turns.partition_point(|turn| turn.first <= line)].last()?.owner
    }

    /// A task and those that ran it, innermost first.
    pub fn ancestry(&self, id: Option<TaskId>) -> impl Iterator<Item = TaskId> {
        std::iter::successors(id, |&id| self.get(id).parent)
    }

    /// The innermost task whose prefix `line` has.
    pub fn prefixed_at(&self, line: LineNo) -> Option<TaskId> {
        self.ancestry(self.at(line)).find(|&id| self.get(id).prefix.is_some())
    }

    /// Whether two lines have the same task's prefix, or neither has any. Only such lines make one block.
    pub fn share_prefix(&self, line: LineNo, other: LineNo) -> bool {
        self.prefixed_at(line) == self.prefixed_at(other)
    }

    /// Whether `line` is in a task that cannot have failed the run.
    pub fn is_cleared(&self, line: LineNo) -> bool {
        self.ancestry(self.at(line)).any(|id| !self.get(id).outcome.may_be_at_fault())
    }

    /// The runs of lines that a task and those inside it printed, in order.
    pub fn lines_of(&self, id: TaskId) -> impl Iterator<Item = LineRange> {
        let lines = self.get(id).lines;
        let turns = &self.turns[self.turns.partition_point(|turn| turn.first < lines.first)..];
        let pairs = turns.windows(2).take_while(move |pair| pair[0].first <= lines.last);
        let own = pairs.filter(move |pair| self.ancestry(pair[0].owner).any(|holder| holder == id));
        own.map(|pair| LineRange::new(pair[0].first, pair[1].first - 1))
    }

    /// A line of this task as the task itself printed it.
    pub fn without_prefixes<'a>(&self, id: Option<TaskId>, text: &'a str) -> &'a str {
        let Some(task) = id.map(|id| self.get(id)) else { return text };
        let text = self.without_prefixes(task.parent, text);
        task.prefix.and_then(|style| style.split(text)).map_or(text, |prefix| prefix.rest)
    }

    /// Where the task, or the nearest that ran it, says that it ran.
    pub fn folder(&self, id: Option<TaskId>) -> Option<&str> {
        self.ancestry(id).find_map(|id| self.get(id).folder.as_deref())
    }
}
