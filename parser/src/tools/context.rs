//! What a tool's reader knows of a line, and all that it can say about it.

use super::cue::Set;
use super::runs::{self, Program, Runs};
use crate::outline::Builder;
use crate::outline::tasks::prefix::Style;
use crate::outline::tasks::{self, Task, TaskId, TaskOutcome};
use crate::outline::test_cases::{self, Mention, Runner, TestOutcome};
use crate::units::{LineNo, LineRange};

pub struct Context<'a> {
    /// Without prefixes, and without the space around it.
    pub text: &'a str,
    pub indent: usize,
    /// With its prefixes.
    pub shown: &'a str,
    pub line: LineNo,
    /// The tool that is reading.
    pub tool: Set,
    /// Sections are ranges, so the lines of a task with a prefix have none.
    pub has_sections: bool,
    state: &'a mut State,
    shared: &'a mut Shared,
    outline: &'a mut Builder,
}

/// What all streams share.
#[derive(Clone, Default)]
pub struct Shared {
    pub tasks: tasks::Recorder,
    pub tests: test_cases::Recorder,
    /// Whose section was opened last.
    pub program: Option<Program>,
    /// The tasks that each tool has announced, and has yet to sum up.
    announced: foldhash::HashMap<Set, Vec<TaskId>>,
    /// Whether a runner has said that it stops what is still running.
    pub is_stopping: bool,
}

/// Of one stream: the lines with one prefix, or with none.
#[derive(Clone, Default)]
pub struct State {
    task: Option<TaskId>,
    /// Tasks that run one after another, outermost first, each with the tool that began it.
    open: Vec<(Set, TaskId)>,
    /// A task that ends with the present line.
    ending: Option<TaskId>,
    pub listening: Set,
    /// The tool that reads this stream alone, if one does.
    pub only: Set,
    expected: u16,
    /// Prefixes of an earlier round are other tasks'.
    pub round: u32,
    pub is_released: bool,
    /// A harness's test whose output is being passed on, and its line.
    relaying: Option<(String, LineNo)>,
}

impl Shared {
    pub fn start_step(&mut self) {
        self.tasks.start_step();
        self.announced.clear();
        self.is_stopping = false;
    }
}

impl State {
    pub fn of(task: TaskId) -> Self {
        Self { task: Some(task), ..Self::default() }
    }

    #[inline(always)]
    pub fn owner(&self) -> Option<TaskId> {
        self.open.last().map(|open| open.1).or(self.task)
    }

    /// The owner of the line that was just read.
    #[inline]
    pub fn take_owner(&mut self) -> Option<TaskId> {
        self.ending.take().or_else(|| self.owner())
    }

    pub fn expects(&self, style: Style) -> bool {
        self.expected & 1 << style as u16 != 0
    }

    pub fn end_open_tasks(&mut self) {
        self.open.clear();
    }

    pub fn start_step(&mut self) {
        *self = Self { only: self.only, ..Self::default() };
    }
}

impl<'a> Context<'a> {
    pub fn after(line: LineNo, state: &'a mut State, shared: &'a mut Shared, outline: &'a mut Builder) -> Self {
        let has_sections = state.task.is_none();
        Self { text: "", indent: 0, shown: "", line, tool: 0, has_sections, state, shared, outline }
    }

    /// Asks for every line from here on, or no longer.
    pub fn listen(&mut self, is_wanted: bool) {
        self.state.listening = self.state.listening & !self.tool | if is_wanted { self.tool } else { 0 };
    }

    pub fn is_listening(&self) -> bool {
        (self.state.listening | self.state.only) & self.tool != 0
    }

    /// Says that the log is a list of all the tests that ran, which no other tool is to read.
    pub fn read_as_test_report(&mut self) {
        self.shared.tests.is_complete = true;
        self.state.only = self.tool;
    }

    /// The sections, unless a test session is open: tests run tools of their own, and none of that ends it.
    pub fn runs(&mut self) -> Option<Runs<'_>> {
        let is_free = !runs::is_in_session(self.shared.program, self.outline);
        self.sessions().filter(|_| is_free)
    }

    /// The sections, for a test runner.
    pub fn sessions(&mut self) -> Option<Runs<'_>> {
        self.has_sections.then_some(Runs { outline: self.outline, program: &mut self.shared.program })
    }
}

/// Tasks that run one after another.
impl Context<'_> {
    /// Starts one with this line, and ends this tool's last. With no name, it counts only once it has one.
    pub fn begin(&mut self, name: &str) -> Option<TaskId> {
        self.end_before();
        let id = self.shared.tasks.begin(name, self.state.owner(), self.line)?;
        self.state.open.push((self.tool, id));
        self.shared.announced.entry(self.tool).or_default().push(id);
        Some(id)
    }

    /// As [`Self::begin`], for a task whose heading was the line before.
    pub fn begin_above(&mut self, name: &str) -> Option<TaskId> {
        let id = self.begin(name)?;
        self.shared.tasks.take_heading(id, self.line - 1);
        Some(id)
    }

    /// As [`Self::begin`], but takes up the task of this name again if it has no outcome yet.
    pub fn resume(&mut self, name: &str) -> Option<TaskId> {
        self.end_before();
        let earlier = self.named(name).filter(|&id| self.shared.tasks.get(id).outcome == TaskOutcome::Unknown);
        earlier.and_then(|id| self.reopen(id)).or_else(|| self.begin(name))
    }

    /// Takes up a task that seemed to have ended.
    pub fn reopen(&mut self, id: TaskId) -> Option<TaskId> {
        (self.shared.tasks.get(id).parent == self.state.owner()).then(|| self.state.open.push((self.tool, id)))?;
        Some(id)
    }

    /// This tool's open task.
    pub fn open(&self) -> Option<TaskId> {
        self.state.open.iter().find(|open| open.0 == self.tool).map(|open| open.1)
    }

    /// Ends it with the line before this one.
    pub fn end_before(&mut self) -> Option<TaskId> {
        let place = self.state.open.iter().position(|open| open.0 == self.tool)?;
        self.state.open.drain(place..).next().map(|open| open.1)
    }

    /// Ends it with this line.
    pub fn end(&mut self) -> Option<TaskId> {
        let id = self.end_before()?;
        self.state.ending = Some(id);
        Some(id)
    }

    /// The task of this name in this step. One that printed nothing gets this line.
    pub fn named_or_new(&mut self, name: &str) -> Option<TaskId> {
        self.named(name).or_else(|| {
            self.begin(name);
            self.end()
        })
    }
}

/// Tasks with prefixes.
impl Context<'_> {
    /// The task whose prefix this line has.
    pub fn prefixed(&self) -> Option<TaskId> {
        self.state.task
    }

    /// Says that this line's prefix is surely a task's.
    pub fn announce(&mut self) -> Option<TaskId> {
        self.shared.tasks.stated(self.state.task?);
        self.await_outcome()
    }

    /// Says that this line's prefix is a task's, if this tool's summary follows.
    pub fn await_outcome(&mut self) -> Option<TaskId> {
        let id = self.state.task?;
        let announced = self.shared.announced.entry(self.tool).or_default();
        announced.extend(Some(id).filter(|id| announced.last() < Some(id)));
        Some(id)
    }

    /// The next line with this prefix is another task's.
    pub fn release(&mut self) {
        self.state.is_released = true;
    }

    /// A runner starts afresh, and so do its prefixes.
    pub fn start_round(&mut self) {
        self.state.round = self.state.round.wrapping_add(1);
    }

    /// Says whether prefixes that would otherwise be too common may be tasks'.
    pub fn expect(&mut self, style: Style, is_expected: bool) {
        self.state.expected = self.state.expected & !(1 << style as u16) | u16::from(is_expected) << style as u16;
    }

    /// Lines that start with `name: ` will be this task's.
    pub fn expect_prefix(&mut self, name: &str, id: TaskId) {
        self.shared.tasks.expect_prefix(name, id);
        self.start_round();
    }

    pub fn is_stopping(&mut self) -> &mut bool {
        &mut self.shared.is_stopping
    }
}

/// Tasks of either kind.
impl Context<'_> {
    pub fn named(&self, name: &str) -> Option<TaskId> {
        self.shared.tasks.named(name)
    }

    pub fn task(&mut self, id: TaskId) -> &mut Task {
        self.shared.tasks.stated(id)
    }

    pub fn name(&self, id: TaskId) -> &str {
        &self.shared.tasks.get(id).name
    }

    pub fn style(&self, id: TaskId) -> Option<Style> {
        self.shared.tasks.get(id).prefix
    }

    pub fn rename(&mut self, id: TaskId, name: &str) {
        self.shared.tasks.name(id, name);
    }

    pub fn conclude(&mut self, id: Option<TaskId>, outcome: TaskOutcome) -> Option<()> {
        self.task(id?).outcome = outcome;
        Some(())
    }

    /// A process has ended with this status, or by this signal.
    pub fn exited(&mut self, id: Option<TaskId>, status: &str) -> Option<()> {
        let is_signal = status.starts_with("SIG") || ["null", "130", "137", "143"].contains(&status);
        let outcome = match status {
            "0" => TaskOutcome::Passed,
            _ if is_signal && self.shared.is_stopping => TaskOutcome::NotAtFault,
            _ => TaskOutcome::Failed,
        };
        self.conclude(id, outcome)
    }

    /// Gives an outcome to those of this tool's tasks that still have none.
    pub fn conclude_rest(&mut self, outcome: TaskOutcome) -> Option<()> {
        for id in self.shared.announced.remove(&self.tool)? {
            if self.shared.tasks.get(id).outcome == TaskOutcome::Unknown {
                self.task(id).outcome = outcome;
            }
        }
        Some(())
    }
}

/// Tests.
impl Context<'_> {
    pub fn test(&mut self, runner: &'static Runner, mention: Mention) -> Option<()> {
        // The runner inside knows the harness's test by a shorter name.
        let lead = self.state.relaying.as_ref().and_then(|(id, _)| id.strip_suffix(mention.id));
        if lead.is_some_and(|lead| lead.ends_with(' ')) {
            return Some(());
        }
        let task = self.state.ending.or(self.state.owner());
        // Two tasks may run one test with different settings, and each has its own result.
        let scope = task.map_or(0, |id| whyred_scan::hash(self.name(id).as_bytes())) ^ mention.scope;
        self.shared.tests.record(runner, Mention { scope, ..mention }, self.line, task);
        if let Some(lines) = mention.lines.filter(|lines| lines.len() > 1 && mention.outcome == TestOutcome::Passed) {
            self.clear(lines);
        }
        Some(())
    }

    /// For a harness, which runs other runners. What follows a failure is that test's own output.
    pub fn harness_test(&mut self, runner: &'static Runner, mention: Mention) -> Option<()> {
        self.end_relay();
        self.test(runner, mention);
        self.state.relaying = (mention.outcome == TestOutcome::Failed).then(|| (mention.id.into(), self.line));
        Some(())
    }

    /// The harness speaks again.
    pub fn end_relay(&mut self) -> Option<()> {
        let (_, heading) = self.state.relaying.take()?;
        self.shared.tests.note_relayed(LineRange::new(heading + 1, self.line - 1));
        Some(())
    }

    /// From `first` to this line.
    pub fn since(&self, first: LineNo) -> Option<LineRange> {
        Some(LineRange::new(first, self.line))
    }

    /// Says that tests that passed printed these lines.
    pub fn clear(&mut self, lines: LineRange) {
        self.shared.tests.clear(self.state.task, lines);
    }

    pub fn count_unnamed_flaky(&mut self, tests: u64) {
        self.shared.tests.count_unnamed_flaky(tests);
    }
}
