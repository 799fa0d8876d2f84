//! The text that a JUnit or TRX file is laid out as.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, timed_in_brackets};
use crate::outline::test_cases::{Mention, Runner, TestOutcome};
use crate::units::{LineNo, LineRange, Micros};

#[derive(Clone, Default)]
pub struct Reader {
    is_trx: bool,
    /// A test's lines follow its result.
    open: Option<(String, TestOutcome, Option<Micros>, LineNo)>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Starts("Test report ("), |report, kind, cx| {
        (cx.line == LineNo::FIRST && ["JUnit XML)", "TRX)"].contains(&kind)).then(|| cx.read_as_test_report())?;
        report.is_trx = kind == "TRX)";
        Some(())
    })];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        if cx.indent > 0 || cx.text.is_empty() {
            return None;
        }
        self.close(cx.line - 1, cx);
        let (word, rest) = cx.text.strip_prefix("Test ")?.split_once(": ")?;
        let outcome = match word {
            "passed" => TestOutcome::Passed,
            "failed" => TestOutcome::Failed,
            "flaky" => TestOutcome::Flaky,
            _ => TestOutcome::Skipped,
        };
        let (id, duration) = timed_in_brackets(rest);
        self.open = Some((id.into(), outcome, duration, cx.line));
        Some(())
    }

    fn finish(&mut self, cx: &mut Context) {
        self.close(cx.line, cx);
    }
}

impl Reader {
    fn close(&mut self, last: LineNo, cx: &mut Context) {
        let Some((id, outcome, duration, first)) = self.open.take() else { return };
        let mention =
            Mention { lines: Some(LineRange::new(first, last)), is_headed: true, ..Mention::new(&id, outcome) };
        cx.test(if self.is_trx { &super::dotnet::RUNNER } else { &Runner::OTHER }, mention.took(duration));
        if outcome != TestOutcome::Failed {
            cx.clear(LineRange::new(first, last));
        }
    }
}
