//! nox's sessions.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("nox > Running session "), |_, name, cx| cx.begin(name).map(drop)),
        (Starts("nox > Session "), |_, rest, cx| {
            let outcome = match rest.strip_prefix(cx.name(cx.open()?))? {
                news if news.starts_with(" was successful") => TaskOutcome::Passed,
                news if news.starts_with(" skipped") => TaskOutcome::Skipped,
                // Its traceback follows.
                news if news.starts_with(" raised") => return None,
                _ => TaskOutcome::Failed,
            };
            let id = cx.end();
            cx.conclude(id, outcome)
        }),
    ];
}
