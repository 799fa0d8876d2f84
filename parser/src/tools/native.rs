//! ninja, make, CMake and configure scripts.

use std::borrow::Cow;

use super::{Program, Runs, starts_with_any};
use crate::envelope::scan::{digits, number};
use crate::outline::Rank;
use crate::units::Micros;
use crate::verdict::Verdict;

/// How ninja's edges begin under CMake, Meson and GN. Other tools count `[1/9]` too.
const EDGES: [&str; 15] = [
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

/// Lines that count work: ninja's `[3/54]` and make's `[ 45%]`.
#[derive(Clone, Default)]
pub struct Progress {
    count: i64,
    last_edge_time: Option<Micros>,
}

impl Progress {
    pub fn line(&mut self, text: &str, runs: &mut Runs) {
        let inner = text[1..].trim_ascii_start();
        let (count, rest) = inner.split_at(digits(inner.as_bytes()));
        let Some(count) = number(count.as_bytes()) else { return };
        if let Some(work) = rest.strip_prefix("%] ") {
            self.make(count, work, runs);
        } else if let Some(rest) = rest.strip_prefix('/') {
            let (total, rest) = rest.split_at(digits(rest.as_bytes()));
            if let (Some(total), Some(edge)) = (number(total.as_bytes()), rest.strip_prefix("] ")) {
                self.ninja(count, total, edge, runs);
            }
        }
    }

    /// Into a pipe, ninja names an edge when it ends. The time since the last edge ended is this one's, at least.
    fn ninja(&mut self, count: i64, total: i64, edge: &str, runs: &mut Runs) {
        let mut run = runs.of(Program::Ninja).filter(|_| count >= self.count);
        if run.is_none() {
            if !starts_with_any(edge, &EDGES) {
                return;
            }
            run = runs.start(Program::Ninja, "ninja", false);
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
    }

    /// make names a piece of work when it starts.
    fn make(&mut self, percent: i64, work: &str, runs: &mut Runs) {
        let is_done = work.starts_with("Built target ");
        if !is_done && !starts_with_any(work, &EDGES) {
            return;
        }
        // Inside one command, a count that starts again is an external project's.
        let is_restart = std::mem::replace(&mut self.count, percent) == 100 && percent < 50;
        let is_new = is_restart && runs.outline.tool(Rank::Command).is_none();
        let run = if is_new { runs.start(Program::Make, "make", false) } else { runs.join(Program::Make, "make") };
        if is_done {
            runs.end_item();
            runs.outline.may_end(run);
        } else {
            runs.named_item(work);
        }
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

pub fn cmake(text: &str, runs: &mut Runs) {
    let Some(status) = text.strip_prefix("-- ") else { return };
    if status.starts_with("The ") && status.contains(" compiler identification is ") {
        runs.join(Program::CMake, "CMake configure");
    } else if status.starts_with("Build files have been written") {
        runs.end(Program::CMake, Verdict::Passed);
    } else if status.starts_with("Configuring incomplete") {
        runs.end(Program::CMake, Verdict::Failed);
    }
}

/// Lines that start with a word.
pub fn message(text: &str, runs: &mut Runs) {
    if text.starts_with("FAILED: ") {
        if let run @ Some(_) = runs.of(Program::Ninja) {
            for id in [runs.outline.tool(Rank::Item), run] {
                runs.outline.goes_on(id);
                runs.outline.set_status(id, Verdict::Failed);
            }
        }
    } else if text.starts_with("ninja: build stopped") {
        runs.end(Program::Ninja, Verdict::Failed);
    } else if text.starts_with("checking ") && text.contains("... ") {
        let run = runs.join(Program::Configure, "configure");
        runs.outline.may_end(run);
    } else if text.starts_with("config.status: ") {
        runs.outline.may_end(runs.of(Program::Configure));
    } else if text.starts_with("configure: error: ") {
        runs.outline.goes_on(runs.of(Program::Configure));
        runs.end(Program::Configure, Verdict::Failed);
    } else if let Some(folder) = text.strip_prefix("make[1]: Entering directory ") {
        runs.start(Program::Make, &format!("make in {}", folder.trim_matches(['\'', '`'])), false);
    } else if text.starts_with("make[1]: Leaving directory ") {
        runs.outline.goes_on(runs.of(Program::Make));
        runs.end(Program::Make, Verdict::Unknown);
    } else if starts_with_any(text, &["make: *** ", "make[1]: *** "]) && !text.ends_with("(ignored)") {
        let run = runs.of(Program::Make);
        runs.outline.goes_on(run);
        runs.outline.set_status(run, Verdict::Failed);
        if run.is_some() {
            runs.end_item();
            runs.outline.may_end(run);
        }
    }
}
