//! cargo-nextest's tests.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

static RUNNER: Runner = Runner {
    has_unique_ids: true,
    rerun: |id| {
        let (binary, test) = id.split_once(' ')?;
        Some(rerun::command(&["cargo", "nextest", "run", "-E", &format!("binary_id(={binary}) & test(={test})")]))
    },
};

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("PASS ["), |_, _, cx| result(TestOutcome::Passed, cx)),
        (Starts("FAIL ["), |_, _, cx| result(TestOutcome::Failed, cx)),
        (Starts("SIG"), |_, _, cx| result(TestOutcome::Failed, cx)),
        (Starts("TIMEOUT ["), |_, _, cx| result(TestOutcome::Failed, cx)),
        (Starts("FLAKY "), |_, _, cx| result(TestOutcome::Flaky, cx)),
        (Starts("TRY "), |_, rest, cx| match rest.split(' ').nth(1)? {
            "PASS" => result(TestOutcome::Flaky, cx),
            "SLOW" | "START" => None,
            _ => result(TestOutcome::Failed, cx),
        }),
        (Starts("Summary ["), |_, _, cx| cx.end_relay()),
        (Starts("error: test run failed"), |_, _, cx| cx.end_relay()),
    ];
}

/// `PASS [   0.120s] (3/9) app io::reads`
fn result(outcome: TestOutcome, cx: &mut Context) -> Option<()> {
    let (time, id) = cx.text.split_once(" [")?.1.split_once("] ")?;
    let id = id.strip_prefix('(').and_then(|counted| counted.split_once(") ")).map_or(id, |(_, id)| id);
    let id = id.split_whitespace().collect::<Vec<_>>().join(" ");
    // The list at the end repeats the failures.
    let mention =
        if outcome == TestOutcome::Passed { Mention::new(&id, outcome) } else { Mention::summary(&id, outcome) };
    cx.harness_test(&RUNNER, mention.took(Some(duration(time)?)))
}
