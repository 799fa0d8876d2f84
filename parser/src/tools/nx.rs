//! Nx's tasks, also under Lerna.

use super::Context;
use super::cue::Cue::{self, AfterWord, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;

#[derive(Clone, Default)]
pub struct Reader {
    is_lerna: bool,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("> nx run "), begin),
        // In GitHub Actions, a mark of the outcome comes first.
        (AfterWord("> nx run "), |nx, rest, cx| {
            begin(nx, rest, cx);
            let outcome = match cx.text.trim_start_matches("::group::").chars().next()? {
                '❌' => TaskOutcome::Failed,
                '✅' | '🔁' => TaskOutcome::Passed,
                _ => return None,
            };
            cx.conclude(cx.open(), outcome)
        }),
        (Starts("NX "), Self::banner),
        (Starts(">  NX "), Self::banner),
        (Starts("Lerna (powered by Nx) "), |nx, rest, cx| {
            nx.is_lerna = rest.trim_start().starts_with("Running target") && !rest.ends_with(" failed");
            nx.banner(rest, cx)
        }),
        (Starts("> "), |nx, rest, cx| {
            let is_task =
                nx.is_lerna && rest.split("  ").next().is_some_and(|name| name.contains(':') && !name.contains(' '));
            is_task.then(|| begin(nx, rest, cx))?
        }),
        (Starts("Failed tasks:"), |_, rest, cx| rest.is_empty().then(|| cx.listen(true))),
    ];

    /// The list of the tasks that failed.
    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let name = cx.text.strip_prefix("- ");
        cx.listen(name.is_some() || cx.text.is_empty());
        let id = cx.named_or_new(name?);
        cx.conclude(id, TaskOutcome::Failed);
        cx.conclude_rest(TaskOutcome::NotAtFault)
    }
}

fn begin(_: &mut Reader, rest: &str, cx: &mut Context) -> Option<()> {
    let name = rest.split(' ').next()?;
    let id = cx.begin(name)?;
    // Its lines have this prefix if the output is streamed.
    cx.expect_prefix(name.split_once(':')?.0, id);
    Some(())
}

impl Reader {
    fn banner(&mut self, news: &str, cx: &mut Context) -> Option<()> {
        let news = news.trim_start();
        let has_passed = news.starts_with("Successfully ran target");
        if has_passed || news.starts_with("Running target") || news.starts_with("Ran target") {
            cx.end_before();
        }
        has_passed.then(|| cx.conclude_rest(TaskOutcome::Passed))?
    }
}
