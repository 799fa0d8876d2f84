//! Vitest's files and tests.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::jest::{by_title, is_script};
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome};

static RUNNER: Runner = Runner { has_unique_ids: false, rerun: |id| by_title(&["npx", "vitest", "run"], id, " > ") };

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("✓ "), |_, rest, cx| {
            let (rest, retried) = rest.split_once(" (retry x").map_or((rest, false), |(rest, _)| (rest, true));
            let timed = rest.rsplit_once(' ').and_then(|(name, time)| Some((name, duration(time)?)));
            let name = without_project(timed.map_or(rest, |(name, _)| name))?;
            let mention = match name.split_once(" (").filter(|(file, _)| is_script(file.trim_end())) {
                Some((file, _)) => Mention::suite(file, TestOutcome::Passed),
                None => Mention::new(
                    name.contains(" > ").then_some(name)?,
                    if retried { TestOutcome::Flaky } else { TestOutcome::Passed },
                ),
            };
            cx.test(&RUNNER, mention.took(timed.map(|(_, time)| time)))
        }),
        (Starts("FAIL "), failure),
    ];
}

fn failure(_: &mut Reader, rest: &str, cx: &mut Context) -> Option<()> {
    let id = without_project(rest.trim_start()).filter(|id| id.contains(" > "))?;
    cx.test(&RUNNER, Mention::new(id, TestOutcome::Failed))
}

/// From the file's name on.
fn without_project(text: &str) -> Option<&str> {
    let text = text.trim_start();
    [text, text.split_once(' ')?.1.trim_start()].into_iter().find(|rest| rest.split(' ').next().is_some_and(is_script))
}
