//! GitHub Actions.
//!
//! The log has no step marker. `##[group]Run …` holds only the echoed script and environment, and the
//! step's output follows its `endgroup`, up to the next step.

use super::nest::Nest;
use super::scan::{self, contains};
use super::{Format, Recognizer, Tag, timestamp, workflow};
use crate::outline::{Builder, DEEPEST, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "github-actions",
    title: "GitHub Actions",
    is_clocked: true,
    detect: |sample| {
        let is_tagged = |line: &[u8]| {
            let body = timestamp::iso(line).map_or(line, |(_, length)| line[length..].trim_ascii_start());
            ["##[group]", "##[error]", "::group::", "Current runner version: "]
                .iter()
                .any(|s| body.starts_with(s.as_bytes()))
        };
        is_stamped(sample) || scan::lines(sample).any(is_tagged)
    },
    split: workflow::split,
    recognizer: || Box::<Job>::default(),
};

/// Whether the lines start with the runner's stamp, which has seven places.
pub fn is_stamped(sample: &[u8]) -> bool {
    scan::share(sample, |line| whyred_scan::runner_stamp(line).is_some()) >= 30
}

/// What the runner says when it ends a step, apart from an exit code.
const ENDINGS: [(&str, Ending); 9] = [
    ("has timed out", Ending::TimedOut),
    ("has exceeded the maximum execution time", Ending::TimedOut),
    ("The operation was canceled", Ending::Cancelled),
    ("A task was canceled", Ending::Cancelled),
    ("The runner has received a shutdown signal", Ending::Killed),
    ("lost communication with the server", Ending::Killed),
    ("Executing the custom container implementation failed", Ending::Exited),
    ("An error occurred trying to start process", Ending::Exited),
    ("Unable to process file command", Ending::Exited),
];

#[derive(Clone, Default)]
struct Step {
    id: Option<SectionId>,
    /// Whether its `Run` heading was seen.
    is_announced: bool,
    /// A script fails by its exit code alone: its other errors are annotations. An action fails by any error.
    is_script: bool,
    ending: Option<Outcome>,
    last_error: Option<Outcome>,
}

impl Step {
    fn failure(&self) -> Option<Outcome> {
        self.ending.or(self.last_error.filter(|_| !self.is_script))
    }
}

#[derive(Clone, Default)]
struct Job {
    step: Step,
    /// The steps that hold `step`, which is then part of a composite action.
    outer: Vec<Step>,
    groups: Nest,
    /// A `Run` heading on the line before. Only the next line tells a step from a group of that name.
    heading: Option<(Point, String)>,
    /// Set while the next line needs more than a glance.
    is_watchful: bool,
    is_in_script: bool,
    is_commit_next: bool,
    has_begun: bool,
    has_seen_set_up: bool,
    has_seen_run: bool,
    has_ended: bool,
}

impl Recognizer for Job {
    #[inline]
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let may_matter = matches!(line.text.as_bytes().first(), Some(b'P' | b'C' | b'S' | b'W' | b's'));
        if may_matter || line.tag != Tag::None || self.is_watchful || !self.has_begun {
            self.look(line, outline);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if let Some((start, title)) = self.heading.take() {
            self.start_step(start, Opening::headed(SectionKind::Step, &title), outline);
        }
        let status = if self.has_ended { Verdict::Passed } else { Verdict::Unknown };
        self.end_steps(outline.here(), status, outline);
        if self.has_ended {
            outline.conclude(Verdict::Passed, Ending::Exited);
        } else if self.has_seen_set_up && self.has_seen_run {
            outline.cut_off_unless_concluded();
        }
    }
}

impl Job {
    #[inline(never)]
    fn look(&mut self, line: &Line, outline: &mut Builder) {
        self.is_watchful = false;
        if let Some((start, title)) = self.heading.take() {
            self.settle_heading(start, &title, line, outline);
        }
        if std::mem::take(&mut self.is_commit_next) {
            outline.origin_mut().note_commit(line.text);
        }
        if !self.has_begun && (line.time.is_some() || line.tag != Tag::None) {
            self.has_begun = true;
            let openers =
                ["Current runner version", "Requested labels", "Evaluating ", "Waiting for a runner", "Found online"];
            if openers.iter().any(|opener| line.text.starts_with(opener)) {
                self.has_seen_set_up = true;
                self.step.id = outline.open(Opening::untitled(SectionKind::Step, "Set up job"));
            } else if line.tag != Tag::Heading {
                self.step.id = outline.open(Opening::untitled(SectionKind::Step, "Output"));
            }
        }
        match line.tag {
            Tag::Heading => self.heading(line, outline),
            Tag::Marker if workflow::has_tag(line.raw, "##[end-action") => self.end_action(line, outline),
            Tag::Marker => {
                self.is_in_script = false;
                outline.close(self.groups.pop(), Verdict::Unknown);
            }
            Tag::Error => self.error(line),
            Tag::Command => {
                self.is_commit_next =
                    line.text.trim_end_matches('\'').ends_with("%H") && line.text.contains(" log -1 ");
                self.is_watchful = self.is_commit_next;
            }
            Tag::None if self.is_in_script => self.step.is_script |= line.text.starts_with("shell: "),
            Tag::None => self.output(line.text, outline),
            _ => {}
        }
    }

    fn output(&mut self, text: &str, outline: &mut Builder) {
        match text.trim_end() {
            "Post job cleanup." if self.outer.is_empty() => {
                self.start_step(outline.here(), Opening::headed(SectionKind::Step, "Post job cleanup"), outline);
            }
            "Cleaning up orphan processes" => {
                self.start_step(outline.here(), Opening::untitled(SectionKind::Step, "Complete job"), outline);
                self.has_ended = true;
            }
            text => {
                if let Some(name) = text.strip_prefix("Syncing repository: ") {
                    outline.origin_mut().note_repository(&format!("https://github.com/{name}"));
                } else if let Some(folder) = text.strip_prefix("Working directory is '") {
                    outline.origin_mut().note_checkout(folder);
                }
            }
        }
    }

    fn heading(&mut self, line: &Line, outline: &mut Builder) {
        if workflow::has_tag(line.raw, "##[start-action") {
            if self.outer.len() < DEEPEST {
                let id = outline.open(Opening::headed(SectionKind::Step, line.text));
                self.outer.push(std::mem::replace(&mut self.step, Step { id, ..Step::default() }));
            }
        } else if line.text.starts_with("Run ") && line.raw.first() != Some(&b':') {
            self.heading = Some((outline.here(), line.text.to_owned()));
            self.is_watchful = true;
        } else {
            self.groups.push("", outline.open(Opening::headed(SectionKind::Group, line.text)));
        }
    }

    fn settle_heading(&mut self, start: Point, title: &str, next: &Line, outline: &mut Builder) {
        let (command, text) = (title["Run ".len()..].trim(), next.text.trim());
        let is_echo = next.body.starts_with(b"\x1b[36;1m")
            || text.starts_with(command)
            || ["with:", "env:"].contains(&text)
            || text.starts_with("shell: ")
            || next.tag == Tag::Marker;
        let is_part_of_action = !self.outer.is_empty();
        if !is_echo && (self.step.is_announced || is_part_of_action) {
            self.groups.push("", outline.open_at(start, Opening::headed(SectionKind::Group, title)));
            return;
        }
        let script = if is_part_of_action {
            outline.open_at(start, Opening::headed(SectionKind::Script, title))
        } else {
            self.start_step(start, Opening::headed(SectionKind::Step, title), outline);
            (self.step.is_announced, self.has_seen_run) = (true, true);
            let has_script = is_echo && next.tag != Tag::Marker;
            has_script.then(|| outline.open(Opening::untitled(SectionKind::Script, "script and environment"))).flatten()
        };
        self.groups.push("", script);
        self.is_in_script = is_echo;
    }

    fn error(&mut self, line: &Line) {
        let step = &mut self.step;
        let exit_code = ["Process completed with exit code ", "Docker build failed with exit code "]
            .iter()
            .find_map(|start| scan::integer(line.text.strip_prefix(start)?));
        if let Some(code) = exit_code {
            step.ending.get_or_insert(Outcome::of_exit(code, line.number));
        } else if let Some(&(_, ending)) = ENDINGS.iter().find(|(words, _)| is_said_by_runner(line.text, words)) {
            // A signal makes the script exit first, and the runner says why afterwards.
            let explains = |earlier: Outcome| earlier.exit_code.is_some() || earlier.ending == Ending::Cancelled;
            if step.ending.is_none_or(|earlier| ending != Ending::Exited && explains(earlier)) {
                step.ending = Some(Outcome::failure(ending, line.number));
            }
        } else if line.raw.first() != Some(&b':') {
            step.last_error = Some(Outcome::failure(Ending::Exited, line.number));
        }
    }

    fn end_action(&mut self, line: &Line, outline: &mut Builder) {
        let Some(outer) = self.outer.pop() else { return };
        let action = std::mem::replace(&mut self.step, outer);
        let has_failed =
            |field: &str| ["failure", "cancelled"].iter().any(|how| contains(line.raw, &format!("{field}={how}")));
        let status = match () {
            () if has_failed("conclusion") => Verdict::Failed,
            () if contains(line.raw, "outcome=success") => Verdict::Passed,
            // It was skipped, or allowed to fail.
            () => Verdict::Unknown,
        };
        if status == Verdict::Failed {
            self.step.ending.get_or_insert(action.failure().unwrap_or(Outcome::failure(Ending::Exited, line.number)));
        }
        self.groups.forget_inside(action.id);
        outline.close(action.id, status);
    }

    fn start_step(&mut self, start: Point, opening: Opening, outline: &mut Builder) {
        self.end_steps(start.before(), Verdict::Passed, outline);
        self.step.id = outline.open_at(start, opening);
    }

    /// Ends the step and those that hold it, with `status` unless they failed.
    fn end_steps(&mut self, end: Point, status: Verdict, outline: &mut Builder) {
        while !self.groups.is_empty() {
            let group = self.groups.pop();
            // The step's own end closes its groups, and there are few to close where there is no step.
            if self.step.id.is_none() {
                outline.close_at(end, group, Verdict::Unknown);
            }
        }
        self.is_in_script = false;
        let mut status = status;
        for step in std::iter::once(std::mem::take(&mut self.step)).chain(self.outer.drain(..).rev()) {
            if let Some(failure) = step.failure().filter(|failure| failure.verdict == Verdict::Failed) {
                outline.conclude_with(failure);
                status = Verdict::Failed;
            }
            outline.close_at(end, step.id, status);
        }
    }
}

/// A test's own "has timed out" is an annotation. The runner's sentences start with these words.
fn is_said_by_runner(text: &str, words: &str) -> bool {
    let subjects = ["The action ", "The job ", "The self-hosted runner", "The hosted runner"];
    text.starts_with(words) || (subjects.iter().any(|subject| text.starts_with(subject)) && text.contains(words))
}
