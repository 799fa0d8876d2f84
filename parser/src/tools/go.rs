//! The packages and tests of `go test`.

use foldhash::HashMap;

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, timed_in_brackets};
use crate::envelope::scan::duration;
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::Style;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::units::{LineNo, LineRange, Micros};

/// A package is named after its tests. Past this many, they do without its name.
const MOST_WAITING: usize = 50_000;

pub static RUNNER: Runner = Runner {
    has_unique_ids: true,
    rerun: |id| {
        let start = [".Test", ".Example", ".Fuzz", ".Benchmark"].iter().filter_map(|start| id.find(start)).min();
        let (package, name) = start.map_or(("./...", id), |start| (&id[..start], &id[start + 1..]));
        let pattern = name.split('/').map(rerun::exactly).collect::<Vec<_>>().join("/");
        Some(rerun::command(&["go", "test", package, "-run", &pattern]))
    },
};

#[derive(Clone, Default)]
pub struct Reader {
    waiting: Vec<Waiting>,
    /// The test whose turn it is to print, and where the turn began.
    turn: Option<(String, LineNo)>,
    /// The earlier turns of tests with no result yet.
    output: HashMap<String, Vec<LineRange>>,
    is_timed_out: bool,
}

#[derive(Clone)]
struct Waiting {
    name: String,
    outcome: TestOutcome,
    duration: Option<Micros>,
    lines: LineRange,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("=== RUN "), Self::take_turn),
        (Starts("=== CONT "), Self::take_turn),
        (Starts("=== NAME "), Self::take_turn),
        (Starts("=== PAUSE "), |go, _, cx| go.end_turn(cx)),
        (Starts("--- PASS: "), |go, rest, cx| go.result(rest, TestOutcome::Passed, cx)),
        (Starts("--- FAIL: "), |go, rest, cx| go.result(rest, TestOutcome::Failed, cx)),
        (Starts("--- SKIP: "), |go, rest, cx| go.result(rest, TestOutcome::Skipped, cx)),
        (Starts("panic: test timed out"), |go, _, cx| {
            open_package(cx);
            go.is_timed_out = true;
            cx.listen(true);
            Some(())
        }),
        (Starts("ok "), |go, rest, cx| go.package(rest, true, cx)),
        (Starts("FAIL"), |go, rest, cx| go.package(rest.strip_prefix([' ', '\t'])?, false, cx)),
    ];

    /// The list of the tests that were running when time ran out.
    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        cx.listen(cx.indent > 0 || cx.text == "running tests:");
        timed_in_brackets(cx.text).1.and_then(|_| self.result(cx.text, TestOutcome::Failed, cx))
    }

    fn finish(&mut self, cx: &mut Context) {
        if let Some((name, first)) = self.turn.take() {
            cx.test(&RUNNER, Mention::unfinished(&name, cx.since(first)));
        }
        self.record("", cx);
    }
}

/// Under `-json` each package has a stream of its own.
fn own_stream(cx: &mut Context) -> Option<crate::outline::tasks::TaskId> {
    cx.prefixed().filter(|&id| cx.style(id) == Some(Style::Field))
}

fn open_package(cx: &mut Context) {
    if own_stream(cx).is_none() && cx.open().is_none() {
        cx.begin("");
    }
}

impl Reader {
    fn take_turn(&mut self, name: &str, cx: &mut Context) -> Option<()> {
        open_package(cx);
        self.end_turn(cx);
        self.turn = Some((name.trim().to_owned(), cx.line)).filter(|(name, _)| !name.is_empty());
        Some(())
    }

    fn end_turn(&mut self, cx: &Context) -> Option<()> {
        let (name, first) = self.turn.take().filter(|(_, first)| *first + 1 < cx.line)?;
        let has_room = self.output.len() < MOST_WAITING;
        let turns =
            has_room.then(|| self.output.entry(name).or_default()).filter(|turns| turns.len() < MOST_WAITING)?;
        turns.push(LineRange::new(first, cx.line - 1));
        Some(())
    }

    fn result(&mut self, rest: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
        let (name, duration) = timed_in_brackets(rest);
        open_package(cx);
        self.end_turn(cx);
        let output = self.output.remove(name).unwrap_or_default();
        let lines = LineRange::new(output.first().map_or(cx.line, |turn| turn.first), cx.line);
        if outcome != TestOutcome::Failed {
            output.into_iter().for_each(|turn| cx.clear(turn));
        }
        if self.waiting.len() == MOST_WAITING {
            self.record("", cx);
        }
        self.waiting.push(Waiting { name: name.to_owned(), outcome, duration, lines });
        Some(())
    }

    /// `example.com/shop/cart  0.032s`
    fn package(&mut self, rest: &str, has_passed: bool, cx: &mut Context) -> Option<()> {
        let mut words = rest.split_ascii_whitespace();
        let (name, time) =
            (words.next().filter(|name| name.parse::<u32>().is_err() && !name.starts_with('['))?, words.next()?);
        if duration(time).is_none() && !["(cached)", "[build", "[setup"].contains(&time) {
            return None;
        }
        let has_failed_test = self.waiting.iter().any(|test| test.outcome == TestOutcome::Failed);
        // With no result, the test that was running is the one that crashed.
        if let Some((name, first)) = self.turn.take().filter(|_| !has_passed && !has_failed_test) {
            let lines = LineRange::new(first, cx.line);
            self.waiting.push(Waiting { name, outcome: TestOutcome::Failed, duration: None, lines });
        }
        if has_passed && (has_failed_test || self.is_timed_out) {
            // Those were another command's lines.
            self.record("", cx);
            cx.end_before();
        }
        open_package(cx);
        let id = own_stream(cx).or_else(|| cx.end());
        if let Some(id) = id {
            cx.rename(id, name);
            let task = cx.task(id);
            (task.outcome, task.duration) = (TaskOutcome::of_success(has_passed), duration(time));
            // On these hosts the first three parts of a path are the repository.
            let is_hosted = ["github.com/", "bitbucket.org/"].iter().any(|host| name.starts_with(host));
            let folder = name.splitn(4, '/').nth(3).filter(|_| is_hosted);
            task.folder = folder.map(without_major_version).filter(|folder| !folder.is_empty()).map(str::to_owned);
        }
        self.record(name, cx);
        cx.test(&RUNNER, Mention { is_summary: true, ..Mention::suite(name, TestOutcome::of_success(has_passed)) })
    }

    fn record(&mut self, package: &str, cx: &mut Context) {
        let Self { waiting, .. } = std::mem::take(self);
        let has_failed = |test: &&Waiting| test.outcome == TestOutcome::Failed;
        let failed: foldhash::HashSet<&str> =
            waiting.iter().filter(has_failed).map(|test| test.name.as_str()).collect();
        let parents: foldhash::HashSet<&str> =
            failed.iter().filter_map(|name| Some(name.rsplit_once('/')?.0)).collect();
        // Under `-count`, a test that ever fails has failed.
        for test in waiting.iter().filter(|test| has_failed(test) || !failed.contains(test.name.as_str())) {
            let id = if package.is_empty() { test.name.clone() } else { format!("{package}.{}", test.name) };
            let lines = if has_failed(&test) { test.lines } else { LineRange::single(test.lines.last) };
            let is_suite = parents.contains(test.name.as_str());
            cx.test(
                &RUNNER,
                Mention { lines: Some(lines), is_suite, ..Mention::new(&id, test.outcome) }.took(test.duration),
            );
        }
    }
}

fn without_major_version(folder: &str) -> &str {
    let (first, rest) = folder.split_once('/').unwrap_or((folder, ""));
    if first.strip_prefix('v').is_some_and(|version| version.parse::<u8>().is_ok()) { rest } else { folder }
}
