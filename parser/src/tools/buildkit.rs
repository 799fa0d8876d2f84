//! BuildKit's plain progress. Steps run at once and take turns to print: a step is a task, and a turn a section.

use super::Context;
use super::cue::Cue::{self, Prefixed, Starts};
use super::cue::{Read, Tool};
use super::ninja::counted;
use crate::envelope::scan;
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::Style;
use crate::units::LineNo;
use crate::verdict::Verdict;

const BUILDKIT: &str = "BuildKit";
/// Turns are a blank line apart. A `#3` further from the last is a stack frame or a list.
const REACH: u64 = 3;
/// A build goes on without the cache.
const OPTIONAL: &str = "importing cache manifest";

#[derive(Clone, Default)]
pub struct Reader {
    /// The step whose turn it is, and its latest line.
    latest: Option<(i64, LineNo)>,
    is_optional: bool,
    is_past_first_steps: bool,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Prefixed(Style::Number), step), (Starts("#"), Self::turn)];
}

fn step(_: &mut Reader, news: &str, cx: &mut Context) -> Option<()> {
    let id = cx.announce()?;
    let name = cx.name(id);
    if name.starts_with('#') {
        cx.rename(id, news);
        return None;
    }
    // A step's own output has a time before it.
    cx.shown.trim_end().strip_suffix(news)?.split_whitespace().next_back()?.strip_prefix('#')?;
    let outcome = match outcome(news)? {
        TaskOutcome::Failed if name.starts_with(OPTIONAL) => TaskOutcome::Ignored,
        outcome => outcome,
    };
    cx.task(id).duration = news.strip_prefix("DONE ").and_then(scan::duration);
    cx.conclude(Some(id), outcome)
}

fn outcome(news: &str) -> Option<TaskOutcome> {
    match news {
        "CACHED" => Some(TaskOutcome::Skipped),
        "CANCELED" => Some(TaskOutcome::NotAtFault),
        _ if news.starts_with("DONE ") => Some(TaskOutcome::Passed),
        _ => (news == "ERROR" || news.starts_with("ERROR: ")).then_some(TaskOutcome::Failed),
    }
}

impl Reader {
    fn turn(&mut self, rest: &str, cx: &mut Context) -> Option<()> {
        let (step, rest) = counted(rest)?;
        let news = rest.strip_prefix(' ')?;
        let is_same = self.latest.is_some_and(|(open, _)| open == step);
        let is_near = self.latest.is_some_and(|(_, latest)| latest + REACH >= cx.line);
        let is_step = is_near || news.starts_with('[');
        cx.expect(Style::Number, is_step);
        // Each build counts from 1 again.
        if step <= 1 && news.starts_with(['[', 'b']) && std::mem::take(&mut self.is_past_first_steps) {
            cx.start_round();
        }
        self.is_past_first_steps |= is_step && step > 1;
        let is_open = is_same && cx.runs().is_some_and(|runs| runs.of(BUILDKIT).is_some());
        if !is_open && !is_step {
            return None;
        }
        self.latest = Some((step, cx.line));
        let mut runs = cx.runs()?;
        if !is_open {
            self.is_optional = news.starts_with(OPTIONAL);
            runs.start(BUILDKIT, news, true);
        }
        match outcome(news) {
            Some(TaskOutcome::Passed) => runs.end_after(BUILDKIT, news.strip_prefix("DONE ")?, Verdict::Passed),
            Some(TaskOutcome::Failed) if !self.is_optional => runs.end(BUILDKIT, Verdict::Failed),
            None if news != "..." => None,
            _ => runs.end(BUILDKIT, Verdict::Unknown),
        }
    }
}
