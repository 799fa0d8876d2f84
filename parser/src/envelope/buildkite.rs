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
        [0x1b, ..] if after_escapes(parts.body).first_chunk().is_some_and(|it| matches!(it, b"$\x1b" | b">\x1b")) => {
            parts.tagged(Tag::Command)
        }
        _ => parts,
    }
}

/// A line that was slow to print has further stamps in it. The last is when it came to read as it does.
fn stamped(line: &[u8]) -> Option<Parts<'_>> {
    const MARK: &[u8] = b"_bk;t=";
    let fields = line.strip_prefix(b"\x1b").unwrap_or(line).strip_prefix(MARK)?;
    let bell = fields.iter().take(40).position(|&byte| byte == 0x07);
    let body = &fields[bell.map_or(timestamp::epoch(fields)?.1, |bell| bell + 1)..];
    let later = memchr::memrchr(0x07, body).and_then(|bell| memchr::memmem::rfind(&body[..bell], MARK));
    let fields = later.map_or(fields, |at| &body[at + MARK.len()..]);
    let (stamp, length) = timestamp::epoch(fields)?;
    Some(Parts::timed(stamp, &fields[..length], body))
}

/// A diff's file names and Go's test results start as headers do. A path is a command only if it names no source file.
fn is_title(title: &[u8]) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| title.starts_with(start.as_bytes()));
    let file = title.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let is_file = starts(&["/", "./"]) && file.contains(&b'.') && !file.ends_with(b".sh") && !title.contains(&b' ');
    !title.contains(&b'\t') && !is_file && !starts(&["a/", "b/", "/dev/", "/tmp/", "PASS: ", "FAIL: ", "SKIP: "])
}

/// Buildkite's page draws `:docker:` as a picture.
fn without_emoji(title: &str) -> String {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+:".contains(&byte));
    let is_emoji = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':') && is_name(word);
    let words: Vec<&str> = title.split(' ').filter(|word| !is_emoji(word)).collect();
    if words.is_empty() { title.replace(':', " ") } else { words.join(" ") }
}

#[derive(Clone, Default)]
struct Job {
    /// The agent's own phase, and a header that the command printed inside it.
    step: Option<SectionId>,
    group: Option<SectionId>,
    /// The last of those that the command ran in.
    command: Option<SectionId>,
    has_moved_on: bool,
}

impl Recognizer for Job {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim();
        if line.tag == Tag::Heading {
            self.header(text, line, outline);
        } else if let Some(failure) = failure(text, line) {
            // The agent repeats the command's error after its hooks.
            let is_commands = text.starts_with("user command error: ") && self.command.is_some();
            outline.fail(if is_commands { self.command } else { self.group.or(self.step) });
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
    // A secret's mask may stand for any part of the word.
    let message = text.strip_prefix("🚨 ").filter(|message| message.starts_with("Error: ") || message.contains("***"));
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
        let is_afterwards =
            ["post-command", "pre-exit", "Uploading artifacts"].iter().any(|phase| title.contains(phase));
        let is_in_command = self.command.is_some() && !self.has_moved_on;
        // The command may print the agent's kind of header too.
        let is_agents = line.raw[..line.raw.len() - line.body.len()].ends_with(b"~~~ ")
            && (!is_in_command || is_afterwards || title.starts_with("Running ") && title.ends_with(" hook"));
        outline.close_before(self.group.take(), Verdict::Unknown);
        if !is_agents {
            self.group = outline.open(Opening::headed(SectionKind::Group, &without_emoji(title)));
            self.command = if is_in_command { self.group } else { self.command };
            return;
        }
        let has_failed = outline.section(self.step).is_some_and(|step| step.status == Verdict::Failed);
        outline.close_before(self.step, if has_failed { Verdict::Failed } else { Verdict::Passed });
        self.step = outline.open(Opening::headed(SectionKind::Step, &without_emoji(title)));
        self.has_moved_on |= is_in_command && is_afterwards;
        let commands = ["Running command", "Running script", "Running batch script", " command hook"];
        if commands.iter().any(|phase| title.contains(phase)) {
            self.command = self.step;
        }
    }
}
