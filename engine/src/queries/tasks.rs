//! The contents of the Tasks and Tests panels.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use whyred_parser::diagnose::{FailedTest, Tests};
use whyred_parser::log::Analysis;
use whyred_parser::outline::Outline;
use whyred_parser::outline::tasks::{Task, TaskId, TaskOutcome};
use whyred_parser::outline::test_cases::Test;
use whyred_parser::units::{LineNo, Micros};
use whyred_parser::words;

use super::{Handler, Query, handler};
use crate::engine::Engine;
use crate::view::{self, TaskKey};
use crate::workspace::LogId;

pub const HANDLERS: &[Handler] = &[handler::<ReadTasks>(), handler::<ReadTests>()];

/// A group of tests, or the slowest, take this part of the limit, so that one long list does not hide the others.
const SHARE_OF_LIMIT: usize = 5;

/// At most `limit` tasks of each kind: those that failed, and the others.
#[derive(Serialize, Deserialize)]
pub struct ReadTasks {
    pub log: LogId,
    pub limit: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct List<T> {
    pub listed: Vec<T>,
    pub count: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedTask {
    pub key: TaskKey,
    pub task: Task,
    pub parent: Option<String>,
    pub tint: Option<u8>,
    /// Its first cause, or else its first line.
    pub opens_at: LineNo,
}

impl<T> List<T> {
    fn of<U>(all: impl Iterator<Item = U> + Clone, limit: usize, make: impl Fn(U) -> T) -> Self {
        Self { listed: all.clone().take(limit).map(make).collect(), count: all.count() }
    }

    pub fn left(&self) -> usize {
        self.count - self.listed.len()
    }
}

impl Query for ReadTasks {
    type Answer = Option<[List<ListedTask>; 2]>;

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let Some(Analysis { outline, diagnosis, .. }) = engine.log(self.log)?.analysis() else { return Ok(None) };
        let tasks = &outline.tasks;
        let listed = |id: TaskId| {
            let task = tasks.get(id);
            let cause = diagnosis.causes.iter().find(|it| tasks.ancestry(tasks.at(it.line)).any(|holder| holder == id));
            ListedTask {
                key: TaskKey::of(tasks, id),
                task: task.clone(),
                parent: task.parent.map(|parent| tasks.get(parent).name.clone()),
                tint: task.prefix.map(|_| view::tint(id)),
                opens_at: cause.map_or(task.lines.first, |cause| cause.line),
            }
        };
        let ids = (0..tasks.all.len() as u32).map(TaskId);
        Ok(Some([true, false].map(|has_failed| {
            List::of(
                ids.clone().filter(|&id| (tasks.get(id).outcome == TaskOutcome::Failed) == has_failed),
                self.limit,
                listed,
            )
        })))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadTests {
    pub log: LogId,
    pub limit: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TestLists {
    /// "3 failed, 1 flaky, 20 passed"
    pub totals: String,
    /// The largest first. Tests whose error is unknown come last.
    pub groups: List<Group>,
    pub flaky: List<ListedTest>,
    pub slowest: List<ListedTest>,
}

/// Tests that failed alike.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub error: Option<String>,
    pub tests: List<ListedTest>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedTest {
    pub id: String,
    pub line: LineNo,
    pub task: Option<String>,
    pub duration: Option<Micros>,
    pub reproduce: Option<String>,
}

/// Whether the panel has anything to list.
pub fn has_tests(Analysis { outline, diagnosis, .. }: &Analysis) -> bool {
    let has_trouble = |tests: &Tests| !tests.failures.is_empty() || tests.flaky_count > 0;
    diagnosis.tests.as_ref().is_some_and(has_trouble) || !outline.slowest_tests.is_empty()
}

impl Query for ReadTests {
    type Answer = Option<TestLists>;

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let Some(Analysis { outline, diagnosis, .. }) = engine.log(self.log)?.analysis() else { return Ok(None) };
        let none = Tests::default();
        let (tests, few) = (diagnosis.tests.as_ref().unwrap_or(&none), self.limit.div_ceil(SHARE_OF_LIMIT));
        let known = |test: &Test| ListedTest {
            id: test.id.clone(),
            line: test.line,
            task: task_name(outline, test.task),
            duration: test.duration,
            reproduce: test.reproduce.clone(),
        };
        let failed = |test: &&FailedTest| ListedTest {
            id: test.id.clone(),
            line: test.line,
            task: task_name(outline, test.task),
            duration: None,
            reproduce: test.reproduce.clone(),
        };
        let group = |tests: &Vec<&FailedTest>| Group {
            error: tests[0].error.as_ref().map(|(text, _)| text.clone()),
            tests: List::of(tests.iter(), few, failed),
        };
        Ok(Some(TestLists {
            totals: totals(tests),
            groups: List::of(by_error(&tests.failures).iter(), self.limit, group),
            flaky: List::of(tests.flaky.iter(), self.limit, known),
            slowest: List::of(outline.tests.slowest(usize::MAX).into_iter(), few, |test| ListedTest {
                reproduce: None,
                ..known(test)
            }),
        }))
    }
}

fn task_name(outline: &Outline, id: Option<TaskId>) -> Option<String> {
    id.map(|id| outline.tasks.get(id).name.clone())
}

fn by_error(failures: &[FailedTest]) -> Vec<Vec<&FailedTest>> {
    let mut groups: HashMap<Option<u64>, Vec<&FailedTest>> = HashMap::new();
    failures.iter().for_each(|test| groups.entry(test.error.as_ref().map(|error| error.1)).or_default().push(test));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|tests| (tests[0].error.is_none(), Reverse(tests.len()), tests[0].line));
    groups
}

fn totals(tests: &Tests) -> String {
    let failed = tests.failed_count();
    let counts = [(failed, "failed"), (tests.flaky_count, "flaky"), (tests.passed.unwrap_or(0), "passed")];
    let parts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{} {word}", words::number(*count)));
    parts.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {

    use super::*;

    fn ask<Q: Query>(log: &str, query: impl Fn(LogId) -> Q) -> Q::Answer {
        let mut engine = Engine::default();
        engine.workspace = crate::testing::read(log);
        let id = engine.workspace.logs().next().unwrap().0;
        query(id).answer(&mut engine).unwrap()
    }

    #[test]
    fn failed_tasks_come_first_and_open_at_their_cause() {
        let log = "[web] x exited with code 0\n[api] start\n[api] a.c:1:1: error: no\n[api] x exited with code 1\n";
        let [failed, others] = ask(log, |log| ReadTasks { log, limit: 9 }).unwrap();
        assert_eq!((failed.listed[0].key.name.as_str(), failed.listed[0].opens_at), ("api", LineNo(3)));
        assert_eq!((others.listed[0].key.name.as_str(), others.listed[0].opens_at), ("web", LineNo(1)));
    }

    #[test]
    fn failed_tests_are_grouped_by_their_error() {
        let log = "t.py::d RERUN [ 25%]\nt.py::d PASSED [ 25%]\n2.00s call t.py::d\nFAILED t.py::a - KeyError: 'a'\n\
                   FAILED t.py::b - OSError: closed\nFAILED t.py::c - OSError: closed\n3 failed, 1 passed in 2.1s\n";
        let found = ask(log, |log| ReadTests { log, limit: 5 }).unwrap();
        let groups: Vec<_> =
            found.groups.listed.iter().map(|it| (it.error.as_deref().unwrap(), it.tests.count)).collect();
        assert_eq!(groups, [("OSError: closed", 2), ("KeyError: 'a'", 1)]);
        assert_eq!(found.groups.listed[0].tests.left(), 1);
        assert_eq!(found.groups.listed[0].tests.listed[0].reproduce.as_deref(), Some("pytest t.py::b"));
        assert_eq!([&found.flaky.listed[0].id, &found.slowest.listed[0].id], ["t.py::d"; 2]);
        assert_eq!(found.totals, "3 failed, 1 flaky, 1 passed");
    }
}
