//! Playwright's tests.

use super::cue::Cue::{self, Ends, Starts};
use super::cue::{Read, Tool};
use super::{Context, timed_in_brackets};
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

static RUNNER: Runner = Runner {
    has_unique_ids: true,
    rerun: |id| {
        let project = id.strip_prefix('[').and_then(|rest| rest.split_once("] › "));
        let place = project.map_or(id, |(_, rest)| rest).split(" › ").next().filter(|place| !place.starts_with('-'))?;
        let option = project.map(|(project, _)| format!("--project={project}"));
        Some(rerun::command(
            &["npx", "playwright", "test", place].into_iter().chain(option.as_deref()).collect::<Vec<_>>(),
        ))
    },
};

#[derive(Clone, Default)]
pub struct Reader {
    is_flaky_list: bool,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("✓ "), |_, rest, cx| tick(rest, true, cx)),
        (Starts("✘ "), |_, rest, cx| tick(rest, false, cx)),
        (Ends(" failed"), |playwright, count, cx| playwright.start_list(count, false, cx)),
        (Ends(" flaky"), |playwright, count, cx| playwright.start_list(count, true, cx)),
    ];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let id = Some(cx.text.trim_end_matches(['─', '=', ' '])).filter(|id| is_id(id));
        cx.listen(id.is_some());
        let outcome = if self.is_flaky_list { TestOutcome::Flaky } else { TestOutcome::Failed };
        cx.test(&RUNNER, Mention::summary(id?, outcome))
    }
}

impl Reader {
    fn start_list(&mut self, count: &str, is_flaky: bool, cx: &mut Context) -> Option<()> {
        if count.parse::<u32>().is_err() {
            return cx.is_listening().then(|| self.other_line(cx))?;
        }
        self.is_flaky_list = is_flaky;
        cx.listen(true);
        Some(())
    }
}

/// `3 [chromium] › sum.spec.ts:3:1 › adds (retry #1) (1.2s)`. A test that is meant to fail gets a cross too, so only
/// the lists at the end say which failed.
fn tick(rest: &str, has_passed: bool, cx: &mut Context) -> Option<()> {
    let (title, duration) =
        timed_in_brackets(rest.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit()));
    let id = title.split(" (retry #").next().filter(|id| is_id(id.trim_start()))?;
    let outcome = if has_passed { TestOutcome::Passed } else { TestOutcome::Skipped };
    cx.test(&RUNNER, Mention::summary(id, outcome).took(duration))
}

fn is_id(text: &str) -> bool {
    text.split(" › ").take(2).any(|part| {
        let mut pieces = part.rsplit(':');
        pieces.by_ref().take(2).all(|number| number.parse::<u32>().is_ok()) && pieces.next().is_some()
    }) && text.contains(" › ")
}
