//! ninja's edges.

use std::borrow::Cow;

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::runs::Runs;
use super::starts_with_any;
use crate::envelope::scan::{digits, number};
use crate::outline::Rank;
use crate::units::Micros;
use crate::verdict::Verdict;

const NINJA: &str = "ninja";

/// How work is named under CMake, Meson and GN. Other tools count `[1/9]` too.
pub const EDGES: [&str; 15] = [
    "Building ",
    "Linking ",
    "Compiling ",
    "Generating ",
    "Performing ",
    "Creating ",
    "Re-checking ",
    "Automatic ",
    "cd ",
    "/",
    "CXX ",
    "CC ",
    "ACTION ",
    "STAMP ",
    "COPY ",
];

#[derive(Clone, Default)]
pub struct Reader {
    count: i64,
    last_edge_time: Option<Micros>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("["), |ninja, rest, cx| {
            let (count, rest) = counted(rest.trim_ascii_start())?;
            let (total, rest) = counted(rest.strip_prefix('/')?)?;
            ninja.edge(count, total, rest.strip_prefix("] ")?, &mut cx.runs()?)
        }),
        (Starts("FAILED: "), |_, _, cx| {
            let runs = cx.runs()?;
            for id in [runs.outline.tool(Rank::Item), Some(runs.of(NINJA)?)] {
                runs.outline.goes_on(id);
                runs.outline.set_status(id, Verdict::Failed);
            }
            Some(())
        }),
        (Starts("ninja: build stopped"), |_, _, cx| cx.runs()?.end(NINJA, Verdict::Failed)),
    ];
}

/// The number that `text` starts with, and the rest.
pub fn counted(text: &str) -> Option<(i64, &str)> {
    let (count, rest) = text.split_at(digits(text.as_bytes()));
    Some((number(count.as_bytes())?, rest))
}

impl Reader {
    /// Into a pipe, ninja names an edge when it ends. The time since the last edge ended is this one's, at least.
    fn edge(&mut self, count: i64, total: i64, edge: &str, runs: &mut Runs) -> Option<()> {
        let mut run = runs.of(NINJA).filter(|_| count >= self.count);
        if run.is_none() {
            if !starts_with_any(edge, &EDGES) {
                return None;
            }
            run = runs.start(NINJA, NINJA, false);
            self.last_edge_time = runs.outline.here().time;
        }
        self.count = count;
        let title = edge_title(edge);
        let item = if title == edge { runs.named_item(edge) } else { runs.item(&title) };
        let now = runs.outline.here().time;
        if let Some((before, now)) = std::mem::replace(&mut self.last_edge_time, now).zip(now) {
            runs.outline.took(item, now - before);
        }
        if count == total {
            runs.outline.may_end(item);
            runs.outline.may_end(run);
        }
        Some(())
    }
}

/// `ninja -v` prints whole commands, which differ only far past the end of a title.
fn edge_title(edge: &str) -> Cow<'_, str> {
    let command = edge.strip_prefix(": && ").unwrap_or(edge);
    let Some((program, rest)) = command.split_once(' ').filter(|_| command.starts_with('/')) else {
        return edge.into();
    };
    let output = rest.split_once(" -o ").and_then(|(_, output)| output.split(' ').next());
    output.map_or(command.into(), |output| format!("{program} -o {output}").into())
}
