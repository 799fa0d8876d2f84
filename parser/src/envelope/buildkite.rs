//! Buildkite. A header starts a section that runs to the next one, and the time hides in an escape sequence.

use super::scan::{self, after_escapes, contains, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "buildkite",
    title: "Buildkite",
    is_clocked: true,
    detect: |sample| {
        let is_agent =
            |line: &[u8]| [&b"~~~ Running "[..], b"~~~ Preparing "].iter().any(|start| line.starts_with(start));
        contains(sample, "_bk;t=") || scan::lines(sample).any(is_agent)
    },
    split,
    recognizer: || Box::<Job>::default(),
};

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    let parts = stamped(line).unwrap_or(Parts::bare(line));
    match parts.body {
        [b'^', b'^', b'^', b' ', b'+', b'+', b'+'] => Parts { body: b"", tag: Tag::Marker, ..parts },
        [b'~', b'~', b'~', b' ', title @ ..] => Parts { body: title, tag: Tag::Heading, ..parts },
        [b'-', b'-', b'-', b' ', title @ ..] | [b'+', b'+', b'+', b' ', title @ ..] if is_title(title) => {
            Parts { body: title, tag: Tag::Heading, ..parts }
        }
        [0x1b, ..] if after_escapes(parts.body).starts_with(b"$\x1b") => parts.tagged(Tag::Command),
        _ => parts,
    }
}

fn stamped(line: &[u8]) -> Option<Parts<'_>> {
    let fields = line.strip_prefix(b"\x1b").unwrap_or(line).strip_prefix(b"_bk;t=")?;
    let (stamp, length) = timestamp::epoch(fields)?;
    let bell = fields.iter().take(40).position(|&byte| byte == 0x07);
    Some(Parts::timed(stamp, &fields[..length], &fields[bell.map_or(length, |bell| bell + 1)..]))
}

/// A diff's file names and Go's test results start as headers do.
fn is_title(title: &[u8]) -> bool {
    let others = ["a/", "b/", "/", "./", "PASS: ", "FAIL: ", "SKIP: "];
    !title.contains(&b'\t') && !others.iter().any(|other| title.starts_with(other.as_bytes()))
}

#[derive(Clone, Default)]
struct Job {
    /// The agent's own phase, and a header that the command printed inside it.
    step: Option<SectionId>,
    group: Option<SectionId>,
    has_step_failed: bool,
    has_run_command: bool,
    has_moved_on: bool,
}

impl Recognizer for Job {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim();
        if line.tag == Tag::Heading {
            self.header(text, line, outline);
        } else if let Some(failure) = failure(text, line) {
            self.has_step_failed = true;
            outline.fail(self.group.or(self.step));
            outline.conclude_with(failure);
        } else if let Some(command) = text.strip_prefix("$ git ") {
            if command.starts_with("clone ") || command.starts_with("remote set-url ") {
                command.split(' ').for_each(|word| outline.origin_mut().note_repository(word));
            } else if let Some(commit) = command.strip_prefix("checkout -f ") {
                outline.origin_mut().note_commit(commit);
            }
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        // The agent says nothing when a job passes, but it reports a failure before its next phase.
        if self.has_moved_on {
            outline.conclude(Verdict::Passed, Ending::Exited);
        }
    }
}

fn failure(text: &str, line: &Line) -> Option<Outcome> {
    let message = text.strip_prefix("🚨 Error: ");
    if text.starts_with("# Received cancellation signal") {
        Some(Outcome::failure(Ending::Cancelled, line.number))
    } else if let Some(message) = message.or(text.strip_prefix("user command error: ")) {
        let code = integer_after(message, "status ").filter(|&code| code != 0);
        Some(code.map_or(Outcome::failure(Ending::Exited, line.number), |code| Outcome::of_exit(code, line.number)))
    } else {
        None
    }
}

impl Job {
    fn header(&mut self, title: &str, line: &Line, outline: &mut Builder) {
        let is_agents = line.raw[..line.raw.len() - line.body.len()].ends_with(b"~~~ ");
        outline.close_before(self.group.take(), Verdict::Unknown);
        if !is_agents {
            self.group = outline.open(Opening::headed(SectionKind::Group, title));
            return;
        }
        let has_failed = std::mem::take(&mut self.has_step_failed);
        outline.close_before(self.step, if has_failed { Verdict::Failed } else { Verdict::Passed });
        self.step = outline.open(Opening::headed(SectionKind::Step, title));
        let is_afterwards =
            ["post-command", "pre-exit", "Uploading artifacts"].iter().any(|phase| title.contains(phase));
        self.has_moved_on |= self.has_run_command && is_afterwards;
        self.has_run_command |=
            ["Running command", "Running script", " command hook"].iter().any(|phase| title.contains(phase));
    }
}
