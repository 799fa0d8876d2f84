//! GitHub Actions.
//!
//! The log has no step marker. `##[group]Run …` holds only the echoed script and environment, and the
//! step's output follows its `endgroup`, up to the next step. Nor does it say that a job passed: that takes its
//! start, its end and its markers, and no error between that might be the runner's.
//!
//! A copy from the web page has no markers. Its headings are bare, and its errors start with `Error: `.

mod checkout;
mod errors;
mod groups;
pub mod titles;

use super::scan::{self, contains};
use super::{Format, Recognizer, workflow};
use crate::outline::{Builder, DEEPEST, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::{Line, Tag};
use crate::verdict::Verdict;
use checkout::Checkout;
use errors::{Errors, Said};
use groups::Groups;
use titles::Search;

pub static FORMAT: Format = Format {
    name: "github-actions",
    title: "GitHub Actions",
    is_clocked: true,
    detect: |sample| {
        let is_runners = |line: &[u8]| {
            let mut scratch = Vec::new();
            let parts = workflow::split(line, &mut scratch);
            let is_marked = matches!(parts.tag, Tag::Heading | Tag::Error) && !line.starts_with(b"::error");
            let starts = [RUNNER_VERSION, errors::EXIT, "Error: Process completed with exit code "];
            let is_echo = parts.body.starts_with(b"  shell: ") && parts.body.ends_with(b" {0}");
            is_marked || is_echo || starts.iter().any(|start| parts.body.starts_with(start.as_bytes()))
        };
        is_stamped(sample) || scan::lines(sample).any(is_runners)
    },
    split: workflow::split,
    recognizer: || Box::<Job>::default(),
};

const RUNNER_VERSION: &str = "Current runner version";
const OPENERS: [&str; 5] = [RUNNER_VERSION, "Requested labels", "Evaluating ", "Waiting for a runner", "Found online"];

/// Whether the lines start with the runner's stamp, which has seven places.
pub fn is_stamped(sample: &[u8]) -> bool {
    scan::share(sample, |line| whyred_scan::runner_stamp(line).is_some()) >= 30
}

#[derive(Clone, Default)]
struct Step {
    id: Option<SectionId>,
    /// Whether its `Run` heading was seen.
    is_announced: bool,
    errors: Errors,
}

/// An error that the log does not explain. It may be the runner's, or only an annotation.
#[derive(Clone, Copy)]
struct Doubt {
    error: Outcome,
    /// Its own section, while it is the last thing that the job did.
    last: Option<SectionId>,
}

#[derive(Clone, Default)]
struct Job {
    step: Step,
    /// The steps that hold `step`, which is then part of a composite action.
    outer: Vec<Step>,
    groups: Groups,
    /// A `Run` heading on the line before. Only the next line tells a step from a group of that name.
    heading: Option<(Point, String)>,
    title: Option<Search>,
    checkout: Checkout,
    doubt: Option<Doubt>,
    /// Set while the next line needs more than a glance.
    is_watchful: bool,
    is_in_script: bool,
    is_marked: bool,
    is_from_page: bool,
    is_stopping_containers: bool,
    has_begun: bool,
    has_seen_set_up: bool,
    has_seen_run: bool,
    has_ended: bool,
}

impl Recognizer for Job {
    #[inline]
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let may_matter = matches!(line.text.as_bytes().first(), Some(b'P' | b'C' | b'S' | b'W' | b's' | b'A' | b'#'));
        if may_matter || line.tag != Tag::None || line.is_triggered || self.is_watchful || !self.is_marked {
            self.look(line, outline);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if let Some((start, title)) = self.heading.take() {
            self.start_step(start, Opening::headed(SectionKind::Step, &title), outline);
        }
        let status = if self.has_ended { Verdict::Passed } else { Verdict::Unknown };
        self.end_steps(outline.here(), status, outline);
        match self.doubt {
            _ if outline.outcome().is_some() => {}
            Some(Doubt { error, last: last @ Some(_) }) => {
                outline.fail(last);
                outline.conclude_with(error.inferred());
            }
            Some(Doubt { error, .. }) if self.has_ended => {
                outline.conclude_with(Outcome { verdict: Verdict::Unknown, ..error.inferred() });
            }
            _ if self.has_ended && self.has_seen_set_up && (self.is_marked || self.is_from_page) => {
                outline.conclude(Verdict::Passed, Ending::Exited);
            }
            // Without its markers, any step may be the one that failed.
            _ if !self.is_marked => outline.forget_passes(),
            _ if self.has_seen_set_up && self.has_seen_run => outline.cut_off_unless_concluded(),
            _ => {}
        }
    }
}

impl Job {
    #[inline(never)]
    fn look(&mut self, line: &Line, outline: &mut Builder) {
        if let Some((start, title)) = self.heading.take() {
            self.settle_heading(start, &title, line, outline);
        }
        self.checkout.line(line, outline);
        if !self.has_seen_set_up && !self.has_seen_run {
            self.begin(line, outline);
        }
        match line.tag {
            Tag::Heading => self.heading(line, outline),
            Tag::Marker if workflow::has_tag(line.raw, "##[end-action") => self.end_action(line, outline),
            Tag::Marker => {
                self.is_in_script = false;
                self.groups.close(outline);
            }
            // A step printed this itself, with no runner to take it.
            Tag::Error if line.raw.starts_with(b"::") => {}
            Tag::Error => self.error(line.text, outline),
            Tag::None if self.is_in_script => self.script(line, outline),
            Tag::None => self.output(line, outline),
            _ => {}
        }
        self.is_watchful = self.heading.is_some()
            || self.is_in_script
            || self.checkout.is_commit_next
            || self.step.errors.trailing.is_some();
    }

    fn begin(&mut self, line: &Line, outline: &mut Builder) {
        let openers = if self.has_begun { &OPENERS[..1] } else { &OPENERS };
        self.has_seen_set_up = openers.iter().any(|opener| line.text.starts_with(opener));
        let is_first = !self.has_begun && (self.has_seen_set_up || line.time.is_some() || line.tag != Tag::None);
        if is_first && line.tag != Tag::Heading {
            self.step.id = outline.open(Opening::untitled(SectionKind::Step, "Output"));
        }
        if self.has_seen_set_up {
            outline.retitle(self.step.id, "Set up job");
        }
        self.has_begun |= is_first;
    }

    fn script(&mut self, line: &Line, outline: &mut Builder) {
        // On the page, the echo is indented, and nothing else marks its end.
        let is_echo = || match line.text.strip_prefix("  ") {
            Some(text) if self.step.errors.is_script => text == "env:" || text.starts_with("  "),
            Some(text) => !text.starts_with("Error: "),
            None => line.text.trim().is_empty(),
        };
        if !self.is_marked && !is_echo() {
            self.is_in_script = false;
            self.groups.end(outline.here().before(), None, outline);
            return self.output(line, outline);
        }
        let text = if self.is_marked { line.text } else { line.text.get(2..).unwrap_or_default() };
        self.step.errors.is_script |= text.starts_with("shell: ");
        self.title.take_if(|search| self.step.errors.is_script || search.is_over(text, outline));
    }

    fn output(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim_end();
        let here = outline.here();
        let mut start = |title| self.start_step(here, Opening::untitled(SectionKind::Step, title), outline);
        if text == "Cleaning up orphan processes" {
            start("Complete job");
            self.has_ended = true;
        } else if text.starts_with("A job completed hook has been configured") {
            start("Complete runner");
        } else if text.starts_with("Print service container logs: ") || text.starts_with("Stop and remove container: ")
        {
            if !std::mem::replace(&mut self.is_stopping_containers, true) {
                self.start_step(here, Opening::untitled(SectionKind::Step, "Stop containers"), outline);
            }
        } else if text == "Post job cleanup." && self.outer.is_empty() {
            self.start_step(here, Opening::headed(SectionKind::Step, "Post job cleanup"), outline);
        } else if let Some((_, message)) = whyred_scan::split_once(text, "##[error]") {
            // The runner takes the tag from anywhere in a line, so something was put in front of it later.
            self.error(message, outline);
        } else if !self.is_marked && titles::is_bare_heading(text) {
            self.heading = Some((here, text.to_owned()));
        } else if let Some(message) =
            errors::unmarked(text.strip_prefix("  ").filter(|_| !self.is_marked).unwrap_or(text), self.is_marked)
        {
            match errors::read(message, here.line) {
                Said::Ending(_) | Said::CannotStart if !self.is_marked => self.error(message, outline),
                _ => self.step.errors.note_unmarked(message, here),
            }
        } else if !text.is_empty() && (line.time.is_some() || !self.is_marked && !text.starts_with([' ', '\t'])) {
            // A line with no stamp carries on the message above it.
            self.step.errors.note_output();
        }
    }

    fn heading(&mut self, line: &Line, outline: &mut Builder) {
        self.is_marked = true;
        if workflow::has_tag(line.raw, "##[start-action") {
            if self.outer.len() < DEEPEST {
                let id = outline.open(Opening::headed(SectionKind::Step, line.text));
                self.outer.push(std::mem::replace(&mut self.step, Step { id, ..Step::default() }));
            }
        } else if line.text.starts_with("Run ") && line.raw.first() != Some(&b':') {
            self.heading = Some((outline.here(), line.text.to_owned()));
        } else {
            if line.text == "Checking docker version" && !self.has_seen_run {
                self.start_step(outline.here(), Opening::untitled(SectionKind::Step, "Initialize containers"), outline);
            }
            self.groups.open(outline.here(), Opening::headed(SectionKind::Group, line.text), self.step.id, outline);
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
        if self.is_marked && !is_echo && (self.step.is_announced || is_part_of_action) {
            return self.groups.open(start, Opening::headed(SectionKind::Group, title), self.step.id, outline);
        }
        self.is_in_script = is_echo && (self.is_marked || next.text.starts_with("  "));
        self.is_from_page |= self.is_in_script && !self.is_marked;
        if is_part_of_action {
            return self.groups.open(start, Opening::headed(SectionKind::Script, title), self.step.id, outline);
        }
        // A bare `Run …` with no echo may be output, so it is no proof that the step above it passed.
        let status = if is_echo || self.is_marked { Verdict::Passed } else { Verdict::Unknown };
        let is_in_script = self.is_in_script;
        self.end_steps(start.before(), status, outline);
        self.go_on(outline);
        self.step.id = outline.open_at(start, Opening::headed(SectionKind::Step, title));
        (self.step.is_announced, self.has_seen_run, self.is_in_script) = (true, true, is_in_script);
        self.title = Search::of(command, self.step.id);
        if is_in_script && next.tag != Tag::Marker {
            let script = Opening::untitled(SectionKind::Script, "script and environment");
            self.groups.open(outline.here(), script, self.step.id, outline);
        }
    }

    /// Another of the job's own steps runs. It would after a failure too, if it is meant always to run.
    fn go_on(&mut self, outline: &mut Builder) {
        self.doubt.iter_mut().for_each(|doubt| doubt.last = None);
        let is_bare_error = |outcome: &Outcome| outcome.exit_code.is_none() && outcome.ending == Ending::Exited;
        if let Some(error) = outline.outcome().filter(is_bare_error) {
            outline.overrule(error.inferred());
        }
    }

    fn error(&mut self, message: &str, outline: &mut Builder) {
        let here = outline.here();
        let said = errors::read(message, here.line);
        let is_after_good_step = self.step.is_announced && self.step.errors.failure().is_none();
        if matches!(said, Said::CannotStart) && is_after_good_step && self.outer.is_empty() {
            self.start_step(here, Opening::untitled(SectionKind::Step, "A step that could not start"), outline);
        }
        self.step.errors.note(said, here);
    }

    fn end_action(&mut self, line: &Line, outline: &mut Builder) {
        let Some(outer) = self.outer.pop() else { return };
        let action = std::mem::replace(&mut self.step, outer);
        let status = match () {
            () if contains(line.raw, "outcome=success") => Verdict::Passed,
            // It was skipped, or allowed to fail.
            () if contains(line.raw, "conclusion=success") || contains(line.raw, "=skipped") => Verdict::Unknown,
            () if contains(line.raw, "conclusion=") || action.errors.failure().is_some() => Verdict::Failed,
            () => Verdict::Unknown,
        };
        if status == Verdict::Failed {
            let failure = action.errors.failure().unwrap_or(Outcome::failure(Ending::Exited, line.number));
            self.step.errors.note(Said::Ending(failure), outline.here());
        }
        self.groups.end(outline.here(), action.id, outline);
        outline.close(action.id, status);
    }

    fn start_step(&mut self, start: Point, opening: Opening, outline: &mut Builder) {
        self.end_steps(start.before(), Verdict::Passed, outline);
        self.step.id = outline.open_at(start, opening);
    }

    /// Ends the step and those that hold it, with `status` unless they failed.
    fn end_steps(&mut self, end: Point, mut status: Verdict, outline: &mut Builder) {
        let is_whole = status == Verdict::Passed;
        (self.is_in_script, self.title) = (false, None);
        for step in std::iter::once(std::mem::take(&mut self.step)).chain(self.outer.drain(..).rev()) {
            let doubted = step.errors.doubted.filter(|_| step.errors.failure().is_none());
            let is_last_word = doubted.is_some() && step.errors.trailing.is_some() && is_whole;
            // What comes after a script's last output may belong to the next step, which failed before its heading.
            let apart = step.errors.trailing.filter(|_| is_last_word && step.errors.is_script);
            if let Some(failure) = step.errors.failure() {
                outline.conclude_with(failure);
                status = Verdict::Failed;
            } else if doubted.is_some() && apart.is_none() && status == Verdict::Passed {
                status = Verdict::Unknown;
            }
            let own_end = apart.map_or(end, Point::before);
            self.groups.end(own_end, step.id, outline);
            outline.close_at(own_end, step.id, status);
            let mut last = step.id.filter(|_| is_last_word);
            if let Some(start) = apart {
                last = outline.open_at(start, Opening::untitled(SectionKind::Step, "An error with no exit code"));
                outline.close_at(end, last, Verdict::Unknown);
            }
            if let Some(line) = apart.map(|start| start.line).or(doubted) {
                self.doubt = Some(Doubt { error: Outcome::failure(Ending::Exited, line), last });
            }
        }
    }
}
