//! What a CI service says about a job, which outranks what the job's text suggests.
//!
//! A fetched job is one file: a line with these facts, and then the log. So they last wherever the file goes,
//! into an archive, a page or a site. The intake takes that line off, and line numbers stay the service's.

mod steps;

use serde::{Deserialize, Serialize};

use crate::envelope::timestamp;
use crate::outline::{Conclusion, Ending, Outline};
use crate::secrets::Mask;
use crate::text::encoding::without_mark;
use crate::units::{LineNo, Micros};
use crate::verdict::Verdict;
use crate::words::{clip, is_web_address};

/// With the version of what follows. Fields are only ever added.
const MARK: &str = "whyred-job 1 ";
/// The line must fit in the sample that the intake examines.
const MOST_HEADER_BYTES: usize = 60 << 10;
const NAME_BYTES: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub name: String,
    pub state: State,
    /// Whether its run may pass although it failed.
    pub is_allowed_to_fail: bool,
    /// The job's page.
    pub url: Option<String>,
    pub run_url: Option<String>,
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// Since 1970.
    pub started: Option<Micros>,
    pub ended: Option<Micros>,
    /// Those that ran, in order.
    pub steps: Vec<Step>,
    pub missing: Option<Missing>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub name: String,
    pub state: State,
    pub started: Option<Micros>,
    pub ended: Option<Micros>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Queued,
    Running,
    Passed,
    Failed,
    TimedOut,
    Cancelled,
    Skipped,
    #[default]
    #[serde(other)]
    Unknown,
}

/// Why the log is not all there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Missing {
    /// Whole sentences.
    pub message: String,
    /// False where the service has no log to give, as for a job that has not started.
    pub is_fault: bool,
    /// Whether a part of it came. If not, the message stands in for the log, which cannot be empty.
    pub has_text: bool,
}

/// An RFC 3339 time, since 1970.
pub fn moment(text: &str) -> Option<Micros> {
    timestamp::iso(text.as_bytes()).map(|(stamp, _)| stamp.micros)
}

impl State {
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Passed => Verdict::Passed,
            Self::Failed | Self::TimedOut | Self::Cancelled => Verdict::Failed,
            Self::Queued | Self::Running | Self::Skipped | Self::Unknown => Verdict::Unknown,
        }
    }
}

impl Missing {
    pub fn expected(message: &str) -> Self {
        Self { message: message.into(), is_fault: false, has_text: false }
    }
}

impl Facts {
    /// The line that goes before the log.
    pub fn header(&self) -> String {
        let mut short = Self { name: clip(&self.name, NAME_BYTES), ..self.clone() };
        short.steps.iter_mut().for_each(|step| step.name = clip(&step.name, NAME_BYTES));
        let line = |facts: &Self| format!("{MARK}{}\n", serde_json::to_string(facts).unwrap_or_default());
        let whole = line(&short);
        if whole.len() <= MOST_HEADER_BYTES { whole } else { line(&Self { steps: Vec::new(), ..short }) }
    }

    /// A step with no name is called after its command.
    pub fn masked(&self, mask: &Mask) -> Self {
        let step = |step: &Step| Step { name: mask.text(&step.name).into(), ..step.clone() };
        Self { name: mask.text(&self.name).into(), steps: self.steps.iter().map(step).collect(), ..self.clone() }
    }

    /// What a job's file holds before the bytes that were downloaded.
    pub fn start_of_file(&self) -> String {
        self.header() + &self.stand_in().map(|message| format!("{message}\n")).unwrap_or_default()
    }

    /// The facts at the start of a file, and the length of their line.
    pub fn of_header(head: &[u8]) -> Option<(Self, usize)> {
        let rest = without_mark(head).strip_prefix(MARK.as_bytes())?;
        let end = memchr::memchr2(b'\n', b'\r', rest)?;
        let mut facts: Self = serde_json::from_slice(&rest[..end]).ok()?;
        // They end up in links, and anyone can write such a file.
        for link in [&mut facts.url, &mut facts.run_url, &mut facts.repository] {
            link.take_if(|link| !is_web_address(link));
        }
        facts.commit.take_if(|commit| !commit.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        Some((facts, head.len() - rest.len() + end + 1 + usize::from(rest[end..].starts_with(b"\r\n"))))
    }

    /// Why there is no log at all.
    pub fn stand_in(&self) -> Option<&str> {
        self.missing.as_ref().filter(|missing| !missing.has_text).map(|missing| missing.message.as_str())
    }

    /// Why the log could not be fetched, or not all of it.
    pub fn fault(&self) -> Option<&str> {
        self.missing.as_ref().filter(|missing| missing.is_fault).map(|missing| missing.message.as_str())
    }

    pub fn duration(&self) -> Option<Micros> {
        self.ended?.checked_sub(self.started?).filter(|&duration| duration >= 0)
    }

    /// Corrects the outline of a log whose last line is `last`.
    pub fn apply(&self, outline: &mut Outline, last: LineNo) {
        let origin = &mut outline.origin;
        for (said, read) in [
            (&self.url, &mut origin.url),
            (&self.repository, &mut origin.repository),
            (&self.commit, &mut origin.commit),
        ] {
            *read = said.clone().or(read.take());
        }
        steps::apply(&self.steps, outline);
        if let Some(conclusion) = self.conclusion(outline.outcome.map(|outcome| outcome.ending)) {
            outline.conclude(conclusion, last);
        }
    }

    /// `None` until the job has ended. `stated` is the ending that its log gives.
    pub fn conclusion(&self, stated: Option<Ending>) -> Option<Conclusion> {
        let has_failed_step = self.steps.iter().any(|step| step.state == State::Failed);
        let ending = match self.state {
            State::TimedOut => Ending::TimedOut,
            // GitHub also calls a job cancelled that ran out of time, or had failed already.
            State::Cancelled if !has_failed_step && !matches!(stated, Some(Ending::TimedOut | Ending::Killed)) => {
                Ending::Cancelled
            }
            State::Passed | State::Failed | State::Cancelled => Ending::Exited,
            State::Queued | State::Running | State::Skipped | State::Unknown => return None,
        };
        Some(Conclusion { verdict: self.state.verdict(), ending, exit_code: None })
    }
}

#[cfg(test)]
pub(crate) mod tests;
