//! Azure Pipelines: GitHub's line syntax, with a marker at both ends of each step.
//!
//! The log does not give a step's result. An error usually fails it, but may be only an annotation.

use super::nest::Nest;
use super::scan::{self, contains, integer_after};
use super::{Format, Recognizer, workflow};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionKind};
use crate::text::{Line, Tag};
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "azure-pipelines",
    title: "Azure Pipelines",
    is_clocked: true,
    detect: |sample| {
        // GitHub's runner wrote sections too in its first years, and says which runner it is.
        let is_marked = |line: &[u8]| line.starts_with(b"##vso[") || workflow::has_tag(line, "##[section]");
        (contains(sample, "section") || contains(sample, "##vso["))
            && !contains(sample, "Current runner version")
            && scan::lines(sample).take(2000).any(is_marked)
    },
    split: workflow::split,
    recognizer: || Box::<Job>::default(),
};

#[derive(Clone, Default)]
struct Job {
    steps: Nest,
    groups: Nest,
    /// The error that ends the open step.
    failure: Option<Outcome>,
    /// The first marker of an agent that speaks another language, which starts a step.
    first_marker: Option<String>,
    has_started: bool,
    /// Whether a step ended that never started, so that the log's start is missing.
    is_partial: bool,
}

impl Recognizer for Job {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim();
        match line.tag {
            Tag::Heading if !workflow::has_tag(line.raw, "##[section]") => {
                self.groups.push("", outline.open(Opening::headed(SectionKind::Group, text)));
            }
            Tag::Heading => self.section(text, outline),
            Tag::Marker => outline.close(self.groups.pop(), Verdict::Unknown),
            Tag::Error if self.failure.is_none_or(|earlier| earlier.ending == Ending::Exited) => {
                self.failure = Some(failure(text, line));
            }
            Tag::Command if text.starts_with("git remote add origin ") => {
                outline.origin_mut().note_repository(text.rsplit(' ').next().unwrap_or_default());
            }
            // Its stamp was spoilt, and so hid the tag.
            Tag::None if line.time.is_none() && line.is_triggered && text.contains("Z ##[error]") => {
                self.failure.get_or_insert(failure(text, line));
            }
            Tag::None if text.starts_with("##vso[task.complete") && text.contains("result=Failed") => {
                self.failure = Some(Outcome::failure(Ending::Exited, line.number));
            }
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        self.blame(outline);
        if !self.steps.is_empty() {
            outline.cut_off_unless_concluded();
        } else if self.has_started && !self.is_partial {
            outline.conclude(Verdict::Passed, Ending::Exited);
        }
    }
}

fn failure(text: &str, line: &Line) -> Outcome {
    let code = ["exited with code '", "exit code: ", "exit code "].iter().find_map(|label| integer_after(text, label));
    match code {
        _ if text.starts_with("The task has timed out") || text.contains("ran longer than the maximum time") => {
            Outcome::failure(Ending::TimedOut, line.number)
        }
        _ if text.starts_with("The operation was canceled") || text.starts_with("The Operation will be canceled") => {
            Outcome::failure(Ending::Cancelled, line.number)
        }
        Some(code) if code != 0 => Outcome::of_exit(code, line.number),
        _ => Outcome::failure(Ending::Exited, line.number).inferred(),
    }
}

impl Job {
    fn section(&mut self, text: &str, outline: &mut Builder) {
        if let Some(name) = text.strip_prefix("Starting: ") {
            self.start(name, name, outline);
        } else if let Some(name) = text.strip_prefix("Finishing: ") {
            self.end(name, outline);
        } else if !self.has_started || self.first_marker.is_some() {
            self.translated(text, outline);
        }
    }

    /// An agent translates its markers. Those worded like the first start a step, and the others end one.
    fn translated(&mut self, text: &str, outline: &mut Builder) {
        let first = self.first_marker.get_or_insert_with(|| text.to_owned());
        let is_start = match first.split_once(':') {
            Some((verb, _)) => text.starts_with(verb),
            None => first.rsplit(' ').next() == text.rsplit(' ').next(),
        };
        if is_start {
            self.start("", text, outline);
        } else {
            self.end("", outline);
        }
    }

    fn start(&mut self, name: &str, title: &str, outline: &mut Builder) {
        self.blame(outline);
        self.has_started = true;
        self.steps.push(name, outline.open(Opening::headed(SectionKind::Step, title)));
    }

    fn end(&mut self, name: &str, outline: &mut Builder) {
        self.blame(outline);
        self.groups.clear();
        self.is_partial |= !self.steps.holds(name);
        let step = self.steps.take(name);
        let has_failed = outline.section(step).is_some_and(|step| step.status == Verdict::Failed);
        outline.close(step, if has_failed { Verdict::Failed } else { Verdict::Passed });
    }

    fn blame(&mut self, outline: &mut Builder) {
        if let Some(failure) = self.failure.take() {
            outline.fail(self.steps.top());
            outline.conclude_with(failure);
        }
    }
}
