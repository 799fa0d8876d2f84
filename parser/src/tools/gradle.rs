//! Gradle's tasks and tests.

use super::Context;
use super::cue::Cue::{self, Ends, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::verdict::Verdict;

const GRADLE: &str = "Gradle";

static RUNNER: Runner = Runner {
    has_unique_ids: false,
    rerun: |id| {
        let (class, method) =
            id.split_once(" > ").filter(|(class, method)| !class.contains(' ') && !method.contains(" > "))?;
        Some(rerun::command(&["./gradlew", "test", "--tests", &format!("{class}.{}", method.split('(').next()?)]))
    },
};

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("> Task :"), |_, _, cx| task(cx.text.strip_prefix("> Task ")?, cx)),
        // Errors go to another pipe, and can come under the wrong heading. So only the build's success clears a task.
        (Starts("BUILD SUCCESSFUL"), |_, _, cx| end(TaskOutcome::Passed, cx)),
        (Starts("BUILD FAILED"), |_, _, cx| end(TaskOutcome::Unknown, cx)),
        (Starts("FAILURE: Build "), |_, _, cx| end(TaskOutcome::Unknown, cx)),
        (Ends(" FAILED"), |_, name, cx| test(name, TestOutcome::Failed, cx)),
        (Ends(" PASSED"), |_, name, cx| test(name, TestOutcome::Passed, cx)),
        (Ends(" SKIPPED"), |_, name, cx| test(name, TestOutcome::Skipped, cx)),
    ];
}

fn task(heading: &str, cx: &mut Context) -> Option<()> {
    let (name, result) = heading.split_once(' ').unwrap_or((heading, ""));
    let has_failed = result == "FAILED";
    if !result.is_empty() && !has_failed {
        cx.end_before();
    } else if let Some(id) = cx.open().filter(|&id| cx.name(id) == name).or_else(|| cx.resume(name)) {
        cx.conclude(Some(id).filter(|_| has_failed), TaskOutcome::Failed);
    }
    let mut runs = cx.runs()?;
    let open = runs.of(GRADLE);
    let is_open = runs.outline.section(open).is_some_and(|section| section.title == name);
    let id = if is_open { open } else { runs.start(GRADLE, name, result.is_empty()) };
    has_failed.then(|| runs.outline.set_status(id, Verdict::Failed))
}

fn end(outcome: TaskOutcome, cx: &mut Context) -> Option<()> {
    cx.end_before();
    cx.conclude_rest(outcome);
    cx.runs().map(|runs| runs.outline.close_before(runs.of(GRADLE), Verdict::Unknown))
}

fn test(name: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
    let (class, _) = name.split_once(" > ")?;
    (cx.indent == 0 && !class.contains("::")).then(|| cx.test(&RUNNER, Mention::new(name, outcome)))?
}
