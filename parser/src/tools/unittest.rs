//! The tests of Python's unittest.

use super::Context;
use super::cue::Cue::{self, Ends, Starts};
use super::cue::{Read, Tool};
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

static RUNNER: Runner =
    Runner { has_unique_ids: false, rerun: |id| Some(rerun::command(&["python", "-m", "unittest", id])) };

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Ends(") ... ok"), |_, name, cx| result(name, TestOutcome::Passed, cx)),
        (Starts("FAIL: test"), failure),
        (Starts("ERROR: test"), failure),
    ];
}

fn failure(_: &mut Reader, _: &str, cx: &mut Context) -> Option<()> {
    result(cx.text.split_once(": ")?.1.split_once(')')?.0, TestOutcome::Failed, cx)
}

/// `test_adds (tests.test_a.Sums`, which since Python 3.11 ends with the method again.
fn result(name: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
    let (method, class) =
        name.split_once(" (").filter(|(method, class)| !method.contains(' ') && !class.contains(' '))?;
    let class = class.strip_suffix(method).and_then(|class| class.strip_suffix('.')).unwrap_or(class);
    class.contains('.').then(|| cx.test(&RUNNER, Mention::new(&format!("{class}.{method}"), outcome)))?
}
