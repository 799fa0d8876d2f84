//! Bazel's test targets, and the targets that failed to build.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::{between, duration};
use crate::outline::tasks::{TaskId, TaskOutcome};
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

static RUNNER: Runner = Runner { has_unique_ids: true, rerun: |id| Some(rerun::command(&["bazel", "test", id])) };

#[derive(Clone, Default)]
pub struct Reader {
    /// Each attempt and each shard of a target has its own output.
    outputs: foldhash::HashMap<String, Vec<TaskId>>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("==================== Test output for "), |bazel, rest, cx| {
            let target = rest.split(' ').next()?.trim_end_matches(':');
            bazel.outputs.entry(target.into()).or_default().push(cx.begin(target)?);
            Some(())
        }),
        (Starts("========================================"), |_, rest, cx| {
            (rest.len() == 40 && rest.bytes().all(|byte| byte == b'=')).then(|| cx.end())?.map(drop)
        }),
        (Starts("ERROR: "), |_, rest, cx| {
            let target = between(rest, "(from target ", ")").filter(|_| rest.contains(" failed: "))?;
            let id = cx.begin(target);
            cx.listen(true);
            cx.conclude(id, TaskOutcome::Failed)
        }),
        (Starts("//"), Self::result),
        (Starts("@"), Self::result),
    ];

    /// The output of an action that failed ends where Bazel speaks again.
    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        super::starts_with_any(cx.text, &["INFO: ", "Target ", "FAILED: ", "Use --verbose"])
            .then(|| cx.listen(false))?;
        cx.end_before().map(drop)
    }

    fn finish(&mut self, _: &mut Context) {
        *self = Self::default();
    }
}

impl Reader {
    /// `//app:sum_test    (cached) PASSED in 1.5s`
    fn result(&mut self, _: &str, cx: &mut Context) -> Option<()> {
        let (target, news) = cx.text.split_once(' ').filter(|(target, _)| target.contains("//"))?;
        let time = duration(news.rsplit_once(" in ")?.1)?;
        let (test, task) = match news.trim_start().trim_start_matches("(cached) ").split([' ', ',']).next()? {
            "PASSED" => (TestOutcome::Passed, TaskOutcome::Passed),
            "FLAKY" => (TestOutcome::Flaky, TaskOutcome::Retried),
            "FAILED" | "TIMEOUT" => (TestOutcome::Failed, TaskOutcome::Failed),
            _ => return None,
        };
        cx.end_before();
        self.outputs.remove(target).into_iter().flatten().for_each(|id| _ = cx.conclude(Some(id), task));
        cx.test(&RUNNER, Mention::new(target, test).took(Some(time)))
    }
}
