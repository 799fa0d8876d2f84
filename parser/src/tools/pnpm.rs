//! The scripts of `pnpm -r`.

use super::cue::Cue::{self, Prefixed};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::Style;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Prefixed(Style::Script), |_, text, cx| {
        let id = cx.announce()?;
        let task = cx.task(id);
        // A long path is cut short at its start.
        let folder = task.name.split(' ').next().filter(|folder| !folder.starts_with('.'));
        task.folder = task.folder.take().or(folder.map(str::to_owned));
        task.outcome = match text {
            "Done" => TaskOutcome::Passed,
            "Failed" => TaskOutcome::Failed,
            "Failed (skipped as optional)" => TaskOutcome::Ignored,
            _ => return None,
        };
        cx.release();
        // It stops the others, unless they go on to give their own outcomes.
        (text == "Failed").then(|| cx.conclude_rest(TaskOutcome::NotAtFault))?
    })];
}
