//! The tests in the text that a JUnit XML or TRX file is laid out as.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, dotnet, go, pytest, surefire, timed_in_brackets};
use crate::outline::test_cases::{Mention, Runner, TestOutcome};
use crate::repair::test_report as layout;
use crate::units::{LineNo, LineRange, Micros};

/// The file does not say what ran its tests, but some ids can be only one runner's.
static JUNIT: Runner = Runner {
    has_unique_ids: false,
    rerun: |id| match id.split_once(".Test") {
        _ if id.contains(".py::") => (pytest::RUNNER.rerun)(id),
        _ if id.contains('#') && !id.contains([' ', '(']) => (surefire::RUNNER.rerun)(id),
        Some((package, _)) if package.contains('/') && !id.contains(' ') => (go::RUNNER.rerun)(id),
        _ => None,
    },
};

#[derive(Clone, Default)]
pub struct Reader {
    is_trx: bool,
    /// The latest line at the margin, and the test that it names. The lines under it are that test's.
    heading: LineNo,
    test: Option<(String, TestOutcome, Option<Micros>)>,
    is_harmless: bool,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Starts("Test report ("), |report, _, cx| {
        (cx.line == LineNo::FIRST && [layout::JUNIT, layout::TRX].contains(&cx.text))
            .then(|| cx.read_as_test_report())?;
        report.is_trx = cx.text == layout::TRX;
        Some(())
    })];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        if cx.indent > 0 || cx.text.is_empty() {
            return None;
        }
        self.close(cx.line - 1, cx);
        (self.heading, self.is_harmless) = (cx.line, cx.text == layout::OUTPUT);
        let (word, rest) = cx.text.strip_prefix("Test ")?.split_once(": ")?;
        let outcome = match word {
            "passed" => TestOutcome::Passed,
            "failed" => TestOutcome::Failed,
            "flaky" => TestOutcome::Flaky,
            _ => TestOutcome::Skipped,
        };
        let (id, duration) = timed_in_brackets(rest);
        (self.test, self.is_harmless) = (Some((id.into(), outcome, duration)), outcome != TestOutcome::Failed);
        Some(())
    }

    fn finish(&mut self, cx: &mut Context) {
        self.close(cx.line, cx);
    }
}

impl Reader {
    fn close(&mut self, last: LineNo, cx: &mut Context) {
        let lines = LineRange::new(self.heading, last);
        if let Some((id, outcome, duration)) = self.test.take() {
            let mention = Mention { lines: Some(lines), is_headed: true, ..Mention::new(&id, outcome) };
            cx.test(if self.is_trx { &dotnet::RUNNER } else { &JUNIT }, mention.took(duration));
        }
        if std::mem::take(&mut self.is_harmless) {
            cx.clear(lines);
        }
    }
}
