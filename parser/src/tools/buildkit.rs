//! BuildKit's plain progress. Steps run at once and take turns to print, so each turn is a section.

use super::{Program, Runs};
use crate::envelope::scan::{self, digits, number};
use crate::units::LineNo;
use crate::verdict::Verdict;

/// Turns are a blank line apart. A `#3` further from the last is a stack frame or a list.
const REACH: u64 = 3;

#[derive(Clone, Default)]
pub struct Steps {
    /// The step whose turn it is, and its latest line.
    latest: Option<(i64, LineNo)>,
}

impl Steps {
    pub fn line(&mut self, text: &str, line: LineNo, runs: &mut Runs) {
        let (step, rest) = text[1..].split_at(digits(&text.as_bytes()[1..]));
        let (Some(step), Some(news)) = (number(step.as_bytes()), rest.strip_prefix(' ')) else { return };
        let mut run = runs.of(Program::BuildKit).filter(|_| self.latest.is_some_and(|(open, _)| open == step));
        if run.is_none() {
            let is_near = self.latest.is_some_and(|(_, latest)| latest + REACH >= line);
            if !is_near && !news.starts_with('[') {
                return;
            }
            run = runs.start(Program::BuildKit, news, true);
        }
        self.latest = Some((step, line));
        if let Some(time) = news.strip_prefix("DONE ") {
            if let Some(duration) = scan::duration(time).filter(|_| runs.outline.here().time.is_none()) {
                runs.outline.took(run, duration);
            }
            runs.end(Program::BuildKit, Verdict::Passed);
        } else if news == "ERROR" || news.starts_with("ERROR: ") {
            runs.end(Program::BuildKit, Verdict::Failed);
        } else if matches!(news, "CACHED" | "CANCELED" | "...") {
            runs.end(Program::BuildKit, Verdict::Unknown);
        }
    }
}
