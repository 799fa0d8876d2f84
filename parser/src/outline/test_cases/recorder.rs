//! Gathers what runners say of their tests while the first pass runs, in bounded memory.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::{Test, TestCases, TestOutcome};
use crate::outline::tasks::{Renumbering, TaskId};
use crate::units::{LineNo, LineRange, Micros};
use crate::words::{clip, number};

pub const MOST_FAILED: usize = 100_000;
/// Of tests that never failed.
const MOST_OTHERS: usize = 100_000;
/// Once those are full, this many of the slowest that come later are kept too.
const LATE_SLOWEST: usize = 1000;
/// When there are more, the earlier half is forgotten.
const MOST_HARMLESS: usize = 400_000;
const ID_BYTES: usize = 500;

/// What whyred knows of a test runner, beside its lines.
pub struct Runner {
    /// Whether two tests of one run never share an id, so that a second result is a second attempt.
    pub has_unique_ids: bool,
    /// From an id to the command that runs that test alone.
    pub rerun: fn(id: &str) -> Option<String>,
}

impl Runner {
    /// One whose command depends on more than the log says.
    pub const OTHER: Self = Self { has_unique_ids: false, rerun: |_| None };
}

/// What one line says of one test.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub id: &'a str,
    pub outcome: TestOutcome,
    pub duration: Option<Micros>,
    /// Where its output starts, and where its result is. `None` for the present line alone.
    pub lines: Option<LineRange>,
    /// What tells it from tests of the same id, such as the binary that holds it.
    pub scope: u64,
    pub is_suite: bool,
    /// Whether it only repeats a result, as a summary does.
    pub is_summary: bool,
    /// Whether the runner says that it will try again.
    pub is_retried: bool,
    /// Whether it has no result, because its step or the log has ended.
    pub is_unfinished: bool,
    /// Whether the first of its lines stands for it, and not the last.
    pub is_headed: bool,
}

impl<'a> Mention<'a> {
    pub fn new(id: &'a str, outcome: TestOutcome) -> Self {
        Self {
            id: id.trim(),
            outcome,
            duration: None,
            lines: None,
            scope: 0,
            is_suite: false,
            is_summary: false,
            is_retried: false,
            is_unfinished: false,
            is_headed: false,
        }
    }

    pub fn suite(id: &'a str, outcome: TestOutcome) -> Self {
        Self { is_suite: true, ..Self::new(id, outcome) }
    }

    pub fn summary(id: &'a str, outcome: TestOutcome) -> Self {
        Self { is_summary: true, ..Self::new(id, outcome) }
    }

    pub fn unfinished(id: &'a str, lines: Option<LineRange>) -> Self {
        Self { lines, is_unfinished: true, is_headed: true, ..Self::new(id, TestOutcome::Failed) }
    }

    pub fn took(self, duration: Option<Micros>) -> Self {
        Self { duration, ..self }
    }
}

#[derive(Clone, Default)]
pub struct Recorder {
    pub is_complete: bool,
    entries: HashMap<u64, Entry>,
    unfinished: Vec<Entry>,
    failed: usize,
    others: usize,
    /// Keys of tests kept past the limit for being slow, and the duration that another must beat.
    late: Vec<u64>,
    late_floor: Micros,
    /// Tests that there was no room for.
    unkept_passed: u64,
    unkept_failed: u64,
    unnamed_flaky: u64,
    harmless: Vec<(Option<TaskId>, LineRange)>,
    has_forgotten_output: bool,
    relayed: Vec<LineRange>,
    /// The latest line where a test that had passed ran again. A retry runs only what failed, so this is a run
    /// with other settings.
    last_repeat: Option<LineNo>,
}

#[derive(Clone)]
struct Entry {
    test: Test,
    runner: &'static Runner,
    is_retried: bool,
    /// The latest line that says it passed, unless it has failed since.
    passed_at: Option<LineNo>,
}

fn key(id: &str, scope: u64) -> u64 {
    FixedState::with_seed(scope).hash_one(id)
}

impl Recorder {
    pub fn record(&mut self, runner: &'static Runner, mention: Mention, line: LineNo, task: Option<TaskId>) {
        let (key, lines) = (key(mention.id, mention.scope), mention.lines.unwrap_or(LineRange::single(line)));
        let line = if mention.is_headed { lines.first } else { lines.last };
        let new = || {
            let Mention { id, outcome, duration, is_suite, is_retried, .. } = mention;
            let test = Test { id: clip(id, ID_BYTES), outcome, duration, line, lines, task, is_suite, reproduce: None };
            Entry { test, runner, is_retried, passed_at: None }
        };
        if mention.is_unfinished {
            return self.unfinished.extend((self.unfinished.len() < MOST_FAILED).then(new));
        }
        let Some(entry) = self.entries.get_mut(&key) else {
            let has_room = !mention.id.is_empty() && self.make_room(key, &mention);
            return self.entries.extend(has_room.then(|| (key, new())));
        };
        let test = &mut entry.test;
        test.duration = test.duration.max(mention.duration);
        match (test.outcome, mention.outcome) {
            (TestOutcome::Failed, TestOutcome::Passed) if entry.is_retried => test.outcome = TestOutcome::Flaky,
            (_, TestOutcome::Passed) if mention.is_summary => {}
            (before, TestOutcome::Passed) => {
                entry.passed_at = Some(lines.last);
                match before {
                    TestOutcome::Passed if runner.has_unique_ids => self.last_repeat = Some(lines.last),
                    TestOutcome::Skipped => test.outcome = TestOutcome::Passed,
                    _ => {}
                }
            }
            (_, TestOutcome::Skipped) => {}
            (before, outcome) => {
                if !before.has_ever_failed() || outcome == TestOutcome::Failed && !mention.is_summary {
                    (test.line, test.lines, test.task) = (line, lines, task);
                }
                (test.outcome, entry.is_retried, entry.passed_at) = (outcome, mention.is_retried, None);
            }
        }
    }

    /// Counts a new test, and says whether it can be kept.
    fn make_room(&mut self, key: u64, mention: &Mention) -> bool {
        let Mention { outcome, duration, is_suite, is_retried, .. } = *mention;
        let has_failed = outcome.has_ever_failed();
        let (kept, most) = if has_failed { (&mut self.failed, MOST_FAILED) } else { (&mut self.others, MOST_OTHERS) };
        if *kept < most {
            *kept += 1;
        } else if !has_failed && duration > Some(self.late_floor) {
            self.make_room_for_slow(key);
        } else {
            let is_counted = !is_suite && !mention.is_summary;
            self.unkept_passed += u64::from(is_counted && outcome == TestOutcome::Passed);
            self.unkept_failed += u64::from(is_counted && outcome == TestOutcome::Failed && !is_retried);
            return false;
        }
        true
    }

    fn make_room_for_slow(&mut self, key: u64) {
        if self.late.len() == 2 * LATE_SLOWEST {
            self.late.sort_by_cached_key(|key| Reverse(self.entries[key].test.duration));
            self.late_floor = self.entries[&self.late[LATE_SLOWEST]].test.duration.unwrap_or(0);
            for key in self.late.split_off(LATE_SLOWEST) {
                if let Some(entry) = self.entries.remove(&key) {
                    let test = &entry.test;
                    self.unkept_passed += u64::from(!test.is_suite && test.outcome == TestOutcome::Passed);
                    self.entries.extend(test.outcome.has_ever_failed().then_some((key, entry)));
                }
            }
        }
        self.late.push(key);
    }

    /// Says that tests that passed printed these lines, or those of them that have `task`'s prefix.
    pub fn clear(&mut self, task: Option<TaskId>, lines: LineRange) {
        match self.harmless.last_mut() {
            _ if lines.is_empty() => {}
            Some((owner, last)) if *owner == task && (last.first..=last.last + 1).contains(&lines.first) => {
                last.last = last.last.max(lines.last);
            }
            _ => {
                if self.harmless.len() == MOST_HARMLESS {
                    self.harmless.drain(..MOST_HARMLESS / 2);
                    self.has_forgotten_output = true;
                }
                self.harmless.push((task, lines));
            }
        }
    }

    pub fn note_relayed(&mut self, lines: LineRange) {
        self.relayed.extend((!lines.is_empty() && self.relayed.len() < MOST_FAILED).then_some(lines));
    }

    pub fn count_unnamed_flaky(&mut self, tests: u64) {
        self.unnamed_flaky = self.unnamed_flaky.saturating_add(tests);
    }

    /// `step_at` gives the lines of the step that holds a line, unless that step or the whole run passed.
    pub fn finish(
        mut self,
        numbers: &Renumbering,
        step_at: impl Fn(LineNo) -> Option<LineRange>,
        notices: &mut Vec<String>,
    ) -> TestCases {
        for Entry { test, runner, passed_at, .. } in self.entries.values_mut() {
            let Some(passed) = passed_at.filter(|_| test.outcome == TestOutcome::Failed) else { continue };
            let is_retry = runner.has_unique_ids && self.last_repeat < Some(test.line);
            if step_at(test.line).is_none_or(|step| is_retry && step.contains(passed)) {
                test.outcome = TestOutcome::Flaky;
            }
        }
        let finished = |Entry { test, runner, .. }: Entry| {
            // An id that was cut is another test's, and one that starts with a dash would be an option.
            let can_rerun = test.outcome.has_ever_failed() && test.id.len() <= ID_BYTES && !test.id.starts_with('-');
            let reproduce = can_rerun.then(|| (runner.rerun)(&test.id)).flatten();
            Test { task: numbers.holder(test.task), reproduce, ..test }
        };
        let mut all: Vec<Test> = self.entries.into_values().map(finished).collect();
        all.sort_unstable_by(|one, other| (one.line, &one.id).cmp(&(other.line, &other.id)));

        self.harmless.retain(|(task, _)| task.is_none_or(|id| numbers.is_kept(id)));
        self.harmless.iter_mut().for_each(|(task, _)| *task = numbers.holder(*task));
        self.harmless.sort_unstable();
        self.harmless.dedup_by(|(task, lines), (owner, earlier)| {
            let overlaps = task == owner && lines.first <= earlier.last;
            earlier.last = if overlaps { earlier.last.max(lines.last) } else { earlier.last };
            overlaps
        });
        if self.unkept_failed > 0 {
            notices.push(format!(
                "Only the first {} failed tests are listed. All are counted.",
                number(MOST_FAILED as u64)
            ));
        }
        if self.unkept_passed > 0 {
            let limit = number(MOST_OTHERS as u64);
            notices
                .push(format!("Of the tests that passed, only the first {limit} and the slowest are known by name."));
        }
        if self.has_forgotten_output {
            let limit = number(MOST_HARMLESS as u64);
            notices
                .push(format!("Over {limit} tests that passed printed something, and only the later are ruled out."));
        }
        self.relayed.sort_unstable();
        let unfinished = self.unfinished.into_iter().map(finished).collect();
        let mut tests = TestCases {
            all,
            unfinished,
            is_complete: self.is_complete,
            unlisted_failures: self.unkept_failed,
            unnamed_flaky: self.unnamed_flaky,
            harmless: self.harmless,
            relayed: self.relayed,
            ..TestCases::default()
        };
        let count = |outcome| tests.with(outcome).count() as u64;
        (tests.passed, tests.failed) = (
            count(TestOutcome::Passed) + count(TestOutcome::Flaky) + self.unkept_passed,
            count(TestOutcome::Failed) + self.unkept_failed,
        );
        tests
    }
}
