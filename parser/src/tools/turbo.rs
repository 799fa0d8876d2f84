//! Turborepo's tasks: with prefixes, or one after another under headings.

use super::cue::Cue::{self, AfterWord, Prefixed, Starts};
use super::cue::{Read, Tool};
use super::{Context, starts_with_any};
use crate::envelope::scan::{between, integer, integer_after};
use crate::outline::tasks::prefix::Style;
use crate::outline::tasks::{TaskId, TaskOutcome};

/// The first line of a task's output.
const OPENINGS: [&str; 3] = ["cache miss, executing ", "cache hit, ", "cache bypass, force executing "];

#[derive(Clone, Default)]
pub struct Reader {
    /// The line before, if it can be a task's heading.
    heading: String,
    /// How many tasks did not succeed.
    unsuccessful: i64,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Prefixed(Style::Target), |_, text, cx| {
            let id = if starts_with_any(text, &OPENINGS) { cx.announce() } else { cx.prefixed() };
            note_folder(text, id, cx);
            failure(text.strip_prefix("ERROR")?.split_once("command finished with error: ")?.1, id, cx)
        }),
        (AfterWord("Packages in scope: "), Self::start),
        (AfterWord("Running "), |turbo, rest, cx| cx.text.starts_with('•').then(|| turbo.start(rest, cx))?),
        (AfterWord("command ("), named_failure),
        (AfterWord("ERROR  command ("), named_failure),
        (Starts("Tasks:    "), |turbo, counts, cx| {
            turbo.unsuccessful = integer_after(counts, " successful, ")?.saturating_sub(integer(counts.trim_start())?);
            cx.listen(false);
            cx.end_before();
            (turbo.unsuccessful == 0).then(|| cx.conclude_rest(TaskOutcome::Passed))?
        }),
        (Starts("Failed:    "), |turbo, names, cx| {
            let names = Some(names.trim_start().split(", ")).filter(|_| turbo.unsuccessful > 0)?;
            for name in names.clone() {
                let id = cx.named_or_new(&name.replacen('#', ":", 1));
                cx.conclude(id, TaskOutcome::Failed);
            }
            let is_rest_done = std::mem::take(&mut turbo.unsuccessful) == names.count() as i64;
            cx.conclude_rest(if is_rest_done { TaskOutcome::Passed } else { TaskOutcome::NotAtFault })
        }),
    ];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let text = cx.text.trim_start_matches("::group::");
        if starts_with_any(text, &OPENINGS) && !self.heading.is_empty() {
            cx.begin_above(&self.heading);
        }
        self.heading.clear();
        if text.contains(':') && !text.contains(' ') {
            self.heading.push_str(text);
        }
        // The runner reports a failure once the output of all tasks has been printed.
        if text.contains("command (") && text.ends_with(')') && text.contains(" exited (") {
            cx.end_before();
        }
        note_folder(text, cx.open(), cx)
    }
}

impl Reader {
    fn start(&mut self, _: &str, cx: &mut Context) -> Option<()> {
        cx.start_round();
        cx.listen(true);
        Some(())
    }
}

/// npm and pnpm print `> web@1.0.0 test /w/packages/web`.
fn note_folder(text: &str, id: Option<TaskId>, cx: &mut Context) -> Option<()> {
    let folder = text
        .strip_prefix("> ")?
        .splitn(3, ' ')
        .nth(2)
        .filter(|folder| folder.starts_with('/') && text.contains('@'))?;
    cx.task(id?).folder.get_or_insert_with(|| folder.into());
    Some(())
}

/// `web#build: command (/w/web) npm run build exited (1)`
fn named_failure(_: &mut Reader, _: &str, cx: &mut Context) -> Option<()> {
    let (name, rest) = cx.text.split_once(": ").filter(|(name, _)| name.contains('#'))?;
    cx.end_before();
    failure(rest, cx.named(&name.replacen('#', ":", 1)), cx)
}

fn failure(command: &str, id: Option<TaskId>, cx: &mut Context) -> Option<()> {
    if let Some(folder) = between(command, "command (", ") ") {
        cx.task(id?).folder = Some(folder.into());
    }
    cx.conclude(id, TaskOutcome::Failed)
}
