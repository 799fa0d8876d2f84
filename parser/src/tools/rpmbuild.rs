//! rpmbuild inside some CI system's step. Where it is the format itself, its phases are steps already.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::runs::starts_step;
use crate::outline::Rank;
use crate::verdict::Verdict;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("Executing("), |_, rest, cx| {
            let (phase, _) = rest.split_once("): ")?;
            let outline = cx.sessions().filter(|runs| !starts_step(runs.outline))?.outline;
            outline.set_status(outline.tool(Rank::Phase), Verdict::Passed);
            outline.open_tool(Rank::Phase, phase, false).map(drop)
        }),
        (Starts("error: Bad exit status from "), |_, _, cx| {
            cx.sessions().map(|runs| runs.outline.close(runs.outline.tool(Rank::Phase), Verdict::Failed))
        }),
    ];
}
