//! The packages of Dart's melos.

use super::cue::Cue::{self, Prefixed, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::Style;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Prefixed(Style::Brackets), |_, _, cx| {
            let (_, after) = cx.shown.split_once(']')?;
            after.starts_with(':').then(|| cx.await_outcome())?.map(drop)
        }),
        (Starts("└> SUCCESS"), |_, _, cx| cx.conclude_rest(TaskOutcome::Passed)),
        // The packages that failed follow.
        (Starts("└> FAILED"), |_, _, cx| cx.conclude_rest(TaskOutcome::NotAtFault)),
        (Starts("└> "), |_, rest, cx| {
            let id = cx.named_or_new(rest.split_once(" (with exit code ")?.0);
            cx.conclude(id, TaskOutcome::Failed)
        }),
    ];
}
