//! Taskcluster. Each line names its source beside its time: `[task 2026-03-01T10:00:00.000Z] `.

use super::scan::{self, between, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "taskcluster",
    title: "Taskcluster",
    is_clocked: true,
    detect: |sample| {
        scan::lines(sample)
            .any(|line| matches!(prefix(line), Some((b"taskcluster" | b"task", parts)) if parts.stamp.is_some()))
    },
    split: |line, _| prefix(line).map_or(Parts::bare(line), |(_, parts)| parts),
    recognizer: || Box::<Task>::default(),
};

/// The line's source, and its parts.
fn prefix(line: &[u8]) -> Option<(&[u8], Parts<'_>)> {
    let inner = line.strip_prefix(b"[")?;
    let (label, rest) = inner.split_at(inner.iter().take(24).position(|byte| matches!(byte, b' ' | b']'))?);
    let (source, tag) = match label {
        b"taskcluster:error" => (&b"taskcluster"[..], Tag::Error),
        b"taskcluster:warn" => (&b"taskcluster"[..], Tag::Warning),
        _ => (label, Tag::None),
    };
    let (stamp, length) = timestamp::iso(&rest[1..]).map_or((None, 0), |(stamp, length)| (Some(stamp), length + 1));
    let body = rest[length..].strip_prefix(b"]").filter(|_| stamp.is_some() || tag != Tag::None)?;
    let written_time = rest.get(1..length).unwrap_or_default();
    Some((source, Parts { body: body.strip_prefix(b" ").unwrap_or(body), stamp, written_time, tag }))
}

#[derive(Clone, Default)]
struct Task {
    step: Option<SectionId>,
    source: Vec<u8>,
    /// The step in which the task's own command ran.
    suspect: Option<SectionId>,
    harness_step: Option<SectionId>,
}

impl Recognizer for Task {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let Some((source, _)) = prefix(line.raw) else { return };
        if source == b"taskcluster" {
            self.worker(line, outline);
        } else if source == self.source {
            self.harness(line.text, outline);
        } else if [&b"setup"[..], b"fetches", b"vcs", b"task"].contains(&source) {
            source.clone_into(&mut self.source);
            self.start(&String::from_utf8_lossy(source), Verdict::Passed, outline);
            self.suspect = self.step;
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        outline.cut_off_unless_concluded();
    }
}

impl Task {
    fn start(&mut self, title: &str, status_of_last: Verdict, outline: &mut Builder) {
        outline.close_before(self.step, status_of_last);
        self.step = outline.open(Opening::untitled(SectionKind::Step, title));
        self.harness_step = None;
    }

    fn worker(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim();
        let outcome = if text == "=== Task Starting ===" {
            self.start("command", Verdict::Passed, outline);
            self.suspect = self.step;
            return;
        } else if text == "=== Task Finished ===" {
            return self.start("finish", Verdict::Unknown, outline);
        } else if self.step.is_none() {
            return self.start("worker", Verdict::Unknown, outline);
        } else if text.contains("max run time exceeded") || text.starts_with("Task timeout after") {
            Outcome::failure(Ending::TimedOut, line.number)
        } else if text.starts_with("Aborting task") {
            Outcome::failure(Ending::Cancelled, line.number)
        } else if let Some(code) =
            integer_after(text, "task run with exit code: ").or(integer_after(text, "Exit Code: "))
        {
            Outcome::of_exit(code, line.number)
        } else {
            return;
        };
        // The worker aborts the task where it times out, and gives the reason only at the end.
        let aborted = outline.outcome().filter(|earlier| earlier.ending == Ending::Cancelled);
        outline.conclude_with(Outcome { line: aborted.map_or(line.number, |aborted| aborted.line), ..outcome });
        outline.set_status(self.suspect, outline.outcome().map_or(Verdict::Unknown, |outcome| outcome.verdict));
    }

    /// mozharness announces its steps.
    fn harness(&mut self, text: &str, outline: &mut Builder) {
        let Some((_, news)) = text.split_once("[mozharness: ").and_then(|(_, rest)| rest.split_once("] ")) else {
            return;
        };
        if let Some(name) = between(news, "Running ", " step.") {
            outline.close_before(self.harness_step, Verdict::Unknown);
            self.harness_step = outline.open(Opening::untitled(SectionKind::Group, name));
        } else if news.starts_with("Finished ") {
            outline.close(
                self.harness_step.take(),
                if news.ends_with("(failed)") { Verdict::Failed } else { Verdict::Unknown },
            );
        }
    }
}
