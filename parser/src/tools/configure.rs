//! Autoconf's configure scripts.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::verdict::Verdict;

const CONFIGURE: &str = "configure";

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("checking "), |_, rest, cx| {
            let mut runs = cx.runs().filter(|_| rest.contains("... "))?;
            let run = runs.join(CONFIGURE);
            runs.outline.may_end(run);
            Some(())
        }),
        (Starts("config.status: "), |_, _, cx| cx.runs().map(|runs| runs.outline.may_end(runs.of(CONFIGURE)))),
        (Starts("configure: error: "), |_, _, cx| {
            let mut runs = cx.runs()?;
            runs.outline.goes_on(runs.of(CONFIGURE));
            runs.end(CONFIGURE, Verdict::Failed)
        }),
    ];
}
