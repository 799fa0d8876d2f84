//! The packages of Lerna's own runner. Its later versions run tasks through Nx.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::between;
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::Style;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("lerna info Executing command"), |_, _, cx| {
            cx.start_round();
            cx.expect(Style::Package, true);
            Some(())
        }),
        (Starts("lerna info run Ran npm script "), |_, rest, cx| {
            cx.conclude(cx.named(between(rest, " in '", "'")?), TaskOutcome::Passed)
        }),
        (Starts("lerna ERR! "), |_, rest, cx| {
            let id = cx.named_or_new(between(rest.split_once(" exited ")?.1, " in '", "'")?);
            cx.conclude(id, TaskOutcome::Failed)
        }),
        (Starts("lerna success - "), |_, name, cx| cx.conclude(cx.named(name), TaskOutcome::Passed)),
    ];
}
