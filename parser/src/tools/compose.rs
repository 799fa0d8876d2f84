//! Docker Compose's containers.

use super::cue::Cue::{self, AfterWord, Starts};
use super::cue::{Read, Tool};

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (AfterWord("exited with code "), |_, status, cx| {
            let name = cx.text.split(' ').next()?;
            // The prefix lacks the project's name, which older versions give here.
            let id = cx.named(name).or_else(|| cx.named(name.split_once(['_', '-'])?.1));
            cx.exited(id, status.split(' ').next()?)
        }),
        (Starts("Aborting on container exit"), |_, _, cx| {
            *cx.is_stopping() = true;
            Some(())
        }),
        (Starts("Gracefully stopping"), |_, _, cx| {
            *cx.is_stopping() = true;
            Some(())
        }),
    ];
}
