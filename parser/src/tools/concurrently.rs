//! The commands of concurrently.

use super::cue::Cue::{self, Prefixed, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::prefix::Style;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Prefixed(Style::Brackets), |_, text, cx| {
            let (rest, status) = text.rsplit_once(' ')?;
            // A command's own output may say the same of a process that it ran, as Yarn's does with a full stop.
            let is_status = status.bytes().all(|byte| byte.is_ascii_alphanumeric());
            (is_status && rest.ends_with(" exited with code")).then(|| cx.release())?;
            cx.exited(cx.prefixed(), status)
        }),
        (Starts("--> Sending SIG"), |_, _, cx| {
            *cx.is_stopping() = true;
            Some(())
        }),
    ];
}
