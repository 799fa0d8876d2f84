//! tox's environments.

use super::Context;
use super::cue::Cue::{self, AfterWord, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::duration;
use crate::outline::tasks::TaskOutcome;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (AfterWord("install_deps> "), begin),
        (AfterWord("commands["), begin),
        (AfterWord("commands_pre["), begin),
        (AfterWord("OK "), |_, rest, cx| result(rest, TaskOutcome::Passed, cx)),
        (AfterWord("FAIL "), |_, rest, cx| result(rest, TaskOutcome::Failed, cx)),
        (AfterWord("SKIP "), |_, rest, cx| result(rest, TaskOutcome::Skipped, cx)),
        (AfterWord("IGNORED FAIL "), |_, rest, cx| result(rest, TaskOutcome::Ignored, cx)),
        // The rest are those of tox 3.
        (AfterWord("create: /"), begin),
        (AfterWord("run-test: commands["), begin),
        (AfterWord("runtests: commands["), begin),
        (AfterWord("summary _"), |_, _, cx| cx.end_before().map(drop)),
        (AfterWord("commands succeeded"), |_, _, cx| cx.conclude(cx.named(name(cx.text)?), TaskOutcome::Passed)),
        (Starts("ERROR:   "), |_, rest, cx| cx.conclude(cx.named(rest.split_once(": ")?.0), TaskOutcome::Failed)),
    ];
}

fn name(text: &str) -> Option<&str> {
    text.split([' ', ':']).next()
}

/// An environment whose name starts with a dot only builds the package for the others.
fn begin(_: &mut Reader, _: &str, cx: &mut Context) -> Option<()> {
    let name = name(cx.text).filter(|name| !name.starts_with('.'))?;
    cx.open().filter(|&open| cx.name(open) == name).or_else(|| cx.begin(name)).map(drop)
}

/// `lint: OK ✔ in 2.1 seconds`, and in the summary `lint: FAIL code 1 (2.10=setup[2.00]+cmd[0.10] seconds)`.
fn result(rest: &str, outcome: TaskOutcome, cx: &mut Context) -> Option<()> {
    let name = cx.text.split_once(": ").filter(|(name, _)| !name.contains(' ') && rest.contains(" second"))?.0;
    let stated = rest.split_once('(').and_then(|(_, time)| duration(&format!("{}s", time.split(['=', ' ']).next()?)));
    let time = stated.or_else(|| duration(rest.split_once(" in ")?.1))?;
    if cx.indent == 0 && cx.open().is_some_and(|open| cx.name(open) == name) {
        cx.end();
    } else {
        cx.end_before();
    }
    let id = cx.named_or_new(name)?;
    cx.task(id).duration = Some(time);
    cx.conclude(Some(id), outcome)
}
