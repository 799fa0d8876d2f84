//! The sessions and tests of LLVM's lit.

use super::Context;
use super::cue::Cue::{self, Digit, Starts};
use super::cue::{Read, Tool};
use super::runs::SESSION;
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome};
use crate::verdict::Verdict;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("-- Testing: "), |_, _, cx| cx.sessions()?.start(SESSION, "lit", false).map(drop)),
        (Starts("Testing Time: "), |_, time, cx| cx.sessions()?.end_after(SESSION, time, Verdict::Unknown)),
        (Starts("PASS: "), |_, rest, cx| result(rest, TestOutcome::Passed, cx)),
        (Starts("FAIL: "), |_, rest, cx| result(rest, TestOutcome::Failed, cx)),
        (Starts("TIMEOUT: "), |_, rest, cx| result(rest, TestOutcome::Failed, cx)),
        (Starts("FLAKYPASS: "), |_, rest, cx| result(rest, TestOutcome::Flaky, cx)),
        (Digit, |_, text, cx| {
            let (time, name) =
                text.split_once(' ').filter(|(time, name)| time.ends_with("s:") && name.contains(" :: "))?;
            cx.test(&Runner::OTHER, Mention::summary(name, TestOutcome::Passed).took(Some(duration(time)?)))
        }),
    ];
}

/// `suite :: sema/a.c (3 of 90)`
fn result(rest: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
    let (name, _) = rest.rsplit_once(" (").filter(|(name, _)| name.contains(" :: "))?;
    cx.test(&Runner::OTHER, Mention::new(name, outcome))
}
