//! Gathers tasks while the first pass runs, in bounded memory.
//!
//! A prefix is only a candidate until a runner speaks of it, or it has recurred and alternated with others.

use foldhash::HashMap;

use super::prefix::{Prefix, Style};
use super::{Task, TaskId, TaskOutcome, Tasks, Turn};
use crate::units::{LineNo, LineRange, Micros};
use crate::words::{clip, number};

pub const MOST_TASKS: usize = 50_000;
pub const MOST_PREFIXES: usize = 20_000;
/// When there are more, the earlier half is forgotten, since a failure is likelier to be near the end.
const MOST_TURNS: usize = 2_000_000;
const NAME_BYTES: usize = 200;
/// A prefix has recurred when this many lines have it.
const FEWEST_LINES: u64 = 3;
/// Prefixes alternate when, this often in all, one comes back straight after another.
const FEWEST_RETURNS: u32 = 3;

#[derive(Clone, Default)]
pub struct Recorder {
    drafts: Vec<Draft>,
    turns: Vec<Turn>,
    owner: Option<TaskId>,
    /// The latest task of each name in this step.
    by_name: HashMap<String, TaskId>,
    /// Tasks whose lines may come with these prefixes.
    expected: HashMap<String, TaskId>,
    /// How many tasks there were when this step began.
    step_start: usize,
    prefixes: usize,
    is_full: bool,
    /// The first line whose task is still known, once turns were forgotten.
    remembered_from: Option<LineNo>,
}

#[derive(Clone)]
struct Draft {
    task: Task,
    step_start: usize,
    end: Option<Micros>,
    is_stated: bool,
    is_distinctive: bool,
    returns: u32,
}

/// What became of the ids that a recorder gave out.
pub struct Renumbering(Vec<(Option<TaskId>, bool)>);

impl Renumbering {
    /// The task itself, or the one around it where it proved to be none.
    pub fn holder(&self, id: Option<TaskId>) -> Option<TaskId> {
        self.0[id?.0 as usize].0
    }

    pub fn is_kept(&self, id: TaskId) -> bool {
        self.0[id.0 as usize].1
    }
}

impl Recorder {
    /// A task that a runner announces. One with no name counts only once it is given one. `None` past the limit.
    pub fn begin(&mut self, name: &str, parent: Option<TaskId>, line: LineNo) -> Option<TaskId> {
        if self.drafts.len() == MOST_TASKS {
            self.is_full = true;
            return None;
        }
        let id = TaskId(self.drafts.len() as u32);
        let task = Task {
            name: String::new(),
            outcome: TaskOutcome::Unknown,
            lines: LineRange::single(line),
            line_count: 0,
            start: None,
            duration: None,
            parent,
            prefix: None,
            folder: None,
        };
        let step_start = self.step_start;
        self.drafts.push(Draft { task, step_start, end: None, is_stated: false, is_distinctive: false, returns: 0 });
        if !name.is_empty() {
            self.name(id, name);
        }
        Some(id)
    }

    /// A prefix that was not seen before. `None` past the limits.
    pub fn candidate(&mut self, prefix: &Prefix, parent: Option<TaskId>, line: LineNo) -> Option<TaskId> {
        if self.prefixes == MOST_PREFIXES {
            self.is_full = true;
            return None;
        }
        let id = self.begin(prefix.name, parent, line)?;
        self.prefixes += 1;
        let draft = &mut self.drafts[id.0 as usize];
        (draft.task.prefix, draft.is_stated, draft.is_distinctive) =
            (Some(prefix.style), false, prefix.is_distinctive());
        Some(id)
    }

    pub fn get(&self, id: TaskId) -> &Task {
        &self.drafts[id.0 as usize].task
    }

    /// A task that a runner speaks of is no longer a candidate.
    pub fn stated(&mut self, id: TaskId) -> &mut Task {
        let draft = &mut self.drafts[id.0 as usize];
        draft.is_stated = true;
        &mut draft.task
    }

    pub fn name(&mut self, id: TaskId, name: &str) {
        let name = clip(name.trim(), NAME_BYTES);
        self.stated(id).name.clone_from(&name);
        self.by_name.insert(name, id);
    }

    /// The latest task of this name in this step.
    pub fn named(&self, name: &str) -> Option<TaskId> {
        self.by_name.get(&clip(name.trim(), NAME_BYTES)).copied()
    }

    pub fn start_step(&mut self) {
        self.step_start = self.drafts.len();
        (self.by_name, self.expected) = Default::default();
    }

    /// Says that lines that start with `name: ` will be this task's.
    pub fn expect_prefix(&mut self, name: &str, id: TaskId) {
        self.expected.insert(clip(name, NAME_BYTES), id);
    }

    /// The task that was expected to have this prefix, which it now has.
    pub fn expected(&mut self, prefix: &Prefix) -> Option<TaskId> {
        let id = *self.expected.get(prefix.name).filter(|_| prefix.style == Style::Package)?;
        self.stated(id).prefix = Some(prefix.style);
        Some(id)
    }

    /// Whether a task of this step has the prefix, or is expected to.
    pub fn has_prefix(&self, prefix: &Prefix) -> bool {
        self.expected.contains_key(prefix.name)
            || self.by_name.get(prefix.name).is_some_and(|&id| self.get(id).prefix == Some(prefix.style))
    }

    /// Says whose line this is. Call it once for each line, in order.
    #[inline]
    pub fn assign(&mut self, line: LineNo, time: Option<Micros>, owner: Option<TaskId>) {
        if owner != self.owner {
            self.turn(line, owner);
        }
        if let (Some(id), Some(_)) = (owner, time) {
            let draft = &mut self.drafts[id.0 as usize];
            (draft.task.start, draft.end) = (draft.task.start.or(time), time);
        }
    }

    /// Gives a task the line before this one, which proved to be its heading.
    pub fn take_heading(&mut self, id: TaskId, heading: LineNo) {
        self.turns.pop_if(|turn| turn.first == heading);
        self.turn(heading, Some(id));
    }

    fn turn(&mut self, first: LineNo, owner: Option<TaskId>) {
        let before = std::mem::replace(&mut self.owner, owner).map(|id| self.get(id).prefix);
        if let Some(draft) = owner.map(|id| &mut self.drafts[id.0 as usize]) {
            draft.returns += u32::from(draft.task.lines.first < first && before == Some(draft.task.prefix));
        }
        if self.turns.len() == MOST_TURNS {
            self.count_lines(MOST_TURNS / 2);
            self.turns.drain(..MOST_TURNS / 2);
            self.remembered_from = Some(self.turns[0].first);
        }
        self.turns.push(Turn { first, owner });
    }

    /// Credits the first `turns` to their tasks.
    fn count_lines(&mut self, turns: usize) {
        for pair in self.turns[..=turns].windows(2) {
            let Some(id) = pair[0].owner else { continue };
            let (task, lines) =
                (&mut self.drafts[id.0 as usize].task, LineRange::new(pair[0].first, pair[1].first - 1));
            task.lines = LineRange::new(task.lines.first.min(lines.first), lines.last);
            task.line_count += lines.len();
        }
    }

    /// `last` is the log's last line.
    pub fn finish(mut self, last: LineNo, notices: &mut Vec<String>) -> (Tasks, Renumbering) {
        self.turns.push(Turn { first: last + 1, owner: None });
        self.count_lines(self.turns.len() - 1);
        self.credit_parents();
        self.forgive_retries();
        let is_kept = self.real_tasks();
        let (mut all, mut numbers) = (Vec::new(), Renumbering(Vec::new()));
        for (Draft { task, end, .. }, is_kept) in self.drafts.into_iter().zip(is_kept) {
            let parent = numbers.holder(task.parent);
            numbers.0.push((if is_kept { Some(TaskId(all.len() as u32)) } else { parent }, is_kept));
            if is_kept {
                let seen = task.start.zip(end).map(|(start, end)| (end - start).max(0));
                all.push(Task { parent, duration: task.duration.or(seen), ..task });
            }
        }
        self.turns.iter_mut().for_each(|turn| turn.owner = numbers.holder(turn.owner));
        self.turns.dedup_by_key(|turn| turn.owner);
        self.turns.shrink_to_fit();
        if self.is_full && !all.is_empty() {
            let [tasks, prefixes] = [MOST_TASKS, MOST_PREFIXES].map(|limit| number(limit as u64));
            notices.push(format!(
                "At most {tasks} tasks are told apart, {prefixes} of them by their prefixes. The rest are read as one."
            ));
        }
        if let Some(line) = self.remembered_from.filter(|_| !all.is_empty()) {
            let (limit, line) = (number(MOST_TURNS as u64), number(line.0));
            notices.push(format!("Tasks take turns over {limit} times, so they are told apart only from line {line}."));
        }
        (Tasks { all, turns: self.turns }, numbers)
    }

    fn credit_parents(&mut self) {
        for place in (0..self.drafts.len()).rev() {
            let (earlier, [child, ..]) = self.drafts.split_at_mut(place) else { continue };
            let Some(parent) = child.task.parent.map(|id| &mut earlier[id.0 as usize]) else { continue };
            parent.task.line_count += child.task.line_count;
            parent.task.lines.last = parent.task.lines.last.max(child.task.lines.last);
            parent.task.start = parent.task.start.or(child.task.start);
            parent.end = parent.end.max(child.end);
        }
    }

    /// A task passed on a retry if the next of its name in its step did.
    fn forgive_retries(&mut self) {
        let mut later: HashMap<_, TaskOutcome> = HashMap::default();
        for Draft { task, step_start, .. } in self.drafts.iter_mut().rev() {
            // A number, or the name of one step of a script, may stand for other work the next time.
            if !matches!(task.prefix, Some(Style::Target | Style::Package | Style::Script | Style::Number)) {
                continue;
            }
            let next = later.entry((*step_start, task.parent, task.name.as_str())).or_default();
            if task.outcome == TaskOutcome::Failed && matches!(next, TaskOutcome::Passed | TaskOutcome::Retried) {
                task.outcome = TaskOutcome::Retried;
            }
            *next = task.outcome;
        }
    }

    fn real_tasks(&self) -> Vec<bool> {
        #[derive(Default)]
        struct Family {
            is_stated: bool,
            returning: u32,
            returns: u32,
        }
        let key = |draft: &Draft| (draft.step_start, draft.task.parent, draft.task.prefix);
        let mut families: HashMap<_, Family> = HashMap::default();
        for draft in &self.drafts {
            let family = families.entry(key(draft)).or_default();
            family.is_stated |= draft.is_stated;
            family.returning += u32::from(draft.returns > 0);
            family.returns = family.returns.saturating_add(draft.returns);
        }
        let is_real = |draft: &Draft| {
            let family = &families[&key(draft)];
            // BuildKit's numbers look like a stack's frames, and it announces every one.
            let may_recur = !matches!(draft.task.prefix, None | Some(Style::Number));
            let alternates = family.returning >= 2 && family.returns >= FEWEST_RETURNS;
            let has_recurred = may_recur && draft.task.line_count >= FEWEST_LINES;
            draft.is_stated || has_recurred && (draft.is_distinctive || family.is_stated || alternates)
        };
        let mut is_kept: Vec<bool> = self.drafts.iter().map(is_real).collect();
        for (place, draft) in self.drafts.iter().enumerate().rev() {
            if let Some(parent) = draft.task.parent.filter(|&id| is_kept[place] && self.get(id).prefix.is_some()) {
                is_kept[parent.0 as usize] = true;
            }
        }
        is_kept
    }
}
