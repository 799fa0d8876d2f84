//! Azure Pipelines: GitHub's line syntax, with a marker at both ends of each step.

use super::nest::Nest;
use super::scan::{contains, integer_after};
use super::{Format, Recognizer, Tag, workflow};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "azure-pipelines",
    title: "Azure Pipelines",
    is_clocked: true,
    detect: |sample| contains(sample, "##[section]Starting: ") && !contains(sample, "Current runner version"),
    split: workflow::split,
    recognizer: || Box::<Job>::default(),
};

#[derive(Clone, Default)]
struct Job {
    steps: Nest,
    groups: Nest,
    /// The error that ends the open step.
    failure: Option<Outcome>,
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
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        self.blame(outline);
        if self.steps.is_empty() {
            outline.conclude(Verdict::Passed, Ending::Exited);
        } else {
            outline.cut_off_unless_concluded();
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
        _ => Outcome::failure(Ending::Exited, line.number),
    }
}

impl Job {
    fn section(&mut self, text: &str, outline: &mut Builder) {
        if let Some(name) = text.strip_prefix("Starting: ") {
            self.blame(outline);
            self.steps.push(name, outline.open(Opening::headed(SectionKind::Step, name)));
        } else if let Some(name) = text.strip_prefix("Finishing: ") {
            self.blame(outline);
            self.groups.clear();
            let step = self.steps.take(name);
            let has_failed = outline.section(step).is_some_and(|step| step.status == Verdict::Failed);
            outline.close(step, if has_failed { Verdict::Failed } else { Verdict::Passed });
        }
    }

    fn blame(&mut self, outline: &mut Builder) {
        if let Some(failure) = self.failure.take() {
            outline.fail(self.steps.top());
            outline.conclude_with(failure);
        }
    }
}
