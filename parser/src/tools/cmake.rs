//! CMake's configuration.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::verdict::Verdict;

const CMAKE: &str = "CMake configure";

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("-- The "), |_, rest, cx| {
            cx.runs().filter(|_| rest.contains(" compiler identification is "))?.join(CMAKE).map(drop)
        }),
        (Starts("-- Build files have been written"), |_, _, cx| cx.runs()?.end(CMAKE, Verdict::Passed)),
        (Starts("-- Configuring incomplete"), |_, _, cx| cx.runs()?.end(CMAKE, Verdict::Failed)),
    ];
}
