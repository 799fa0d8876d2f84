//! The parallel branches of a Jenkins pipeline, where its log gives them prefixes.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] =
        &[(Starts("Failed in branch "), |_, name, cx| cx.conclude(cx.named(name), TaskOutcome::Failed))];
}
