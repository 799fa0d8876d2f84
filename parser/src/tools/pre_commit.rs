//! pre-commit's hooks.

use super::Context;
use super::cue::Cue::{self, Ends, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;

/// A hook's name is padded with dots to the width of a terminal.
const SHORTEST: usize = 60;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Ends(".Passed"), |_, name, cx| hook(name, TaskOutcome::Passed, cx)),
        (Ends(".Failed"), |_, name, cx| hook(name, TaskOutcome::Failed, cx)),
        (Ends("Skipped"), |_, name, cx| {
            hook(name.trim_end_matches("(no files to check)").strip_suffix('.')?, TaskOutcome::Skipped, cx)
        }),
        (Starts("pre-commit hook(s) made changes"), |_, _, cx| cx.end_before().map(drop)),
    ];
}

fn hook(name: &str, outcome: TaskOutcome, cx: &mut Context) -> Option<()> {
    let id = (cx.text.len() >= SHORTEST && name.ends_with("..")).then(|| cx.begin(name.trim_end_matches('.')))?;
    // Only a hook that failed has output, so what follows any other is not its own.
    if outcome != TaskOutcome::Failed {
        cx.end();
    }
    cx.conclude(id, outcome)
}
