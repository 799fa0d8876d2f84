//! pip's packages.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, starts_with_any};
use crate::verdict::Verdict;

const PIP: &str = "pip install";

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("Collecting "), |pip, rest, cx| {
            if starts_with_any(rest, &["package ", "changes "]) { None } else { collect(pip, rest, cx) }
        }),
        (Starts("Obtaining file:"), collect),
        (Starts("Requirement already satisfied"), |_, _, cx| {
            let mut runs = cx.runs()?;
            let run = runs.join(PIP);
            runs.end_item();
            runs.outline.may_end(run);
            Some(())
        }),
        (Starts("Installing collected packages"), |_, _, cx| item("Installing collected packages", cx)),
        (Starts("Building wheel for "), build),
        (Starts("Building editable for "), build),
        (Starts("Successfully installed "), |_, _, cx| {
            let mut runs = cx.runs()?;
            runs.outline.goes_on(runs.of(PIP));
            runs.end(PIP, Verdict::Passed)
        }),
    ];
}

fn collect(_: &mut Reader, _: &str, cx: &mut Context) -> Option<()> {
    item(cx.text.split(" (from ").next()?, cx)
}

fn build(_: &mut Reader, _: &str, cx: &mut Context) -> Option<()> {
    item(cx.text.strip_suffix(": started")?, cx)
}

fn item(title: &str, cx: &mut Context) -> Option<()> {
    let mut runs = cx.runs()?;
    runs.join(PIP);
    runs.item(title).map(drop)
}
