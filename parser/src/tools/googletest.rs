//! GoogleTest's binaries and tests.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::runs::TESTS;
use super::{Context, timed_in_brackets};
use crate::outline::test_cases::{Mention, Runner, TestOutcome};
use crate::units::LineNo;
use crate::verdict::Verdict;

#[derive(Clone, Default)]
pub struct Reader {
    running: Option<(String, LineNo)>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("[==========] Running "), |gtest, _, cx| {
            gtest.finish(cx);
            cx.runs()?.start(TESTS, "GoogleTest", false).map(drop)
        }),
        (Starts("[==========] "), |gtest, news, cx| {
            gtest.running = None;
            cx.runs()?.end_after(TESTS, news.rsplit('(').next()?, Verdict::Unknown)
        }),
        (Starts("[ RUN      ] "), |gtest, name, cx| {
            gtest.running = Some((name.into(), cx.line));
            Some(())
        }),
        (Starts("[       OK ] "), |gtest, rest, cx| gtest.result(rest, TestOutcome::Passed, cx)),
        (Starts("[  FAILED  ] "), |gtest, rest, cx| gtest.result(rest, TestOutcome::Failed, cx)),
        (Starts("[  SKIPPED ] "), |gtest, rest, cx| gtest.result(rest, TestOutcome::Skipped, cx)),
    ];

    fn finish(&mut self, cx: &mut Context) {
        if let Some((name, first)) = self.running.take() {
            cx.test(&Runner::OTHER, Mention::unfinished(&name, cx.since(first)));
        }
    }
}

impl Reader {
    fn result(&mut self, rest: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
        let (name, duration) = timed_in_brackets(rest);
        let name = name.split(", where ").next().filter(|name| !name.contains(' '))?;
        let first = self.running.take().filter(|(running, _)| running == name);
        let lines = first.and_then(|(_, first)| cx.since(first));
        cx.test(&Runner::OTHER, Mention { lines, ..Mention::new(name, outcome) }.took(Some(duration?)))
    }
}
