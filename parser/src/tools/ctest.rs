//! CTest's sessions and tests.

use super::Context;
use super::cue::Cue::{self, Digit, Starts};
use super::cue::{Read, Tool};
use super::runs::SESSION;
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::verdict::Verdict;

static RUNNER: Runner = Runner {
    has_unique_ids: true,
    rerun: |id| Some(rerun::command(&["ctest", "--output-on-failure", "-R", &rerun::exactly(id)])),
};

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("Test project "), |_, _, cx| cx.sessions()?.start(SESSION, "ctest", false).map(drop)),
        (Starts("Total Test time (real) = "), |_, time, cx| cx.sessions()?.end_after(SESSION, time, Verdict::Unknown)),
        (Digit, |_, text, cx| match text.strip_suffix(" sec") {
            Some(text) => result(text.split_once(" Test ")?.1, cx),
            None if text.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with("% tests passed") => {
                cx.end_relay()
            }
            None => None,
        }),
        // Under `--repeat`, a further attempt has no count before it.
        (Starts("Test "), |_, rest, cx| result(rest.strip_suffix(" sec")?, cx)),
    ];
}

/// `#3: name ......   Passed    1.50`
fn result(text: &str, cx: &mut Context) -> Option<()> {
    let (_, rest) = text.trim_start().strip_prefix('#')?.split_once(": ")?;
    let (name, news) = rest.split_once(" .")?;
    let (result, time) = news.trim_start_matches(['.', ' ', '*']).rsplit_once(' ')?;
    let outcome = match result.trim_end() {
        "Passed" => TestOutcome::Passed,
        "Skipped" | "Not Run (Disabled)" => TestOutcome::Skipped,
        _ => TestOutcome::Failed,
    };
    cx.harness_test(&RUNNER, Mention::new(name, outcome).took(duration(&format!("{time}s"))))
}
