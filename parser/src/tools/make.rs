//! make's folders, and the work that CMake's makefiles name.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::ninja::{EDGES, counted};
use super::runs::Runs;
use super::{Context, starts_with_any};
use crate::outline::Rank;
use crate::verdict::Verdict;

const MAKE: &str = "make";

#[derive(Clone, Default)]
pub struct Reader {
    percent: i64,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("["), |make, rest, cx| {
            let (percent, rest) = counted(rest.trim_ascii_start())?;
            make.work(percent, rest.strip_prefix("%] ")?, &mut cx.runs()?)
        }),
        (Starts("make[1]: Entering directory "), |_, folder, cx| {
            cx.runs()?.start(MAKE, &format!("make in {}", folder.trim_matches(['\'', '`'])), false).map(drop)
        }),
        (Starts("make[1]: Leaving directory "), |_, _, cx| {
            let mut runs = cx.runs()?;
            runs.outline.goes_on(runs.of(MAKE));
            runs.end(MAKE, Verdict::Unknown)
        }),
        (Starts("make: *** "), fail),
        (Starts("make[1]: *** "), fail),
    ];
}

fn fail(_: &mut Reader, error: &str, cx: &mut Context) -> Option<()> {
    let mut runs = cx.runs().filter(|_| !error.ends_with("(ignored)"))?;
    let run = Some(runs.of(MAKE)?);
    runs.outline.set_status(run, Verdict::Failed);
    runs.end_item();
    runs.outline.may_end(run);
    Some(())
}

impl Reader {
    /// make names a piece of work when it starts.
    fn work(&mut self, percent: i64, work: &str, runs: &mut Runs) -> Option<()> {
        let is_done = work.starts_with("Built target ");
        if !is_done && !starts_with_any(work, &EDGES) {
            return None;
        }
        // Inside one command, a count that starts again is an external project's.
        let is_restart = std::mem::replace(&mut self.percent, percent) == 100 && percent < 50;
        let is_new = is_restart && runs.outline.tool(Rank::Command).is_none();
        let run = if is_new { runs.start(MAKE, MAKE, false) } else { runs.join(MAKE) };
        if is_done {
            runs.end_item();
            runs.outline.may_end(run);
        } else {
            runs.named_item(work);
        }
        Some(())
    }
}
