//! TeamCity: the downloaded log, which nests by tabs, and the service messages that a build prints.

use super::nest::Nest;
use super::scan::{self, between, contains};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, DEEPEST, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::{Scale, Stamp};
use crate::text::encoding::without_mark;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "teamcity",
    title: "TeamCity",
    is_clocked: true,
    detect: |sample| {
        scan::share(sample, |line| prefix(line).is_some()) >= 30
            || scan::lines(sample).any(|line| line.starts_with(b"##teamcity["))
            || contains(sample, "\nTeamCity server version is ")
    },
    split,
    recognizer: || Box::<Build>::default(),
};

const PREFIX_BYTES: usize = "[10:00:00]W:".len();

/// The stamp, the status letter and the depth in `[10:00:00]W:⇥⇥ `.
fn prefix(line: &[u8]) -> Option<(Stamp, u8, usize)> {
    let [b'[', time @ .., b']', status, b':'] = line.first_chunk::<PREFIX_BYTES>()? else { return None };
    let depth = line[PREFIX_BYTES..].iter().take_while(|&&byte| byte == b'\t').count();
    Some((Stamp::new(Scale::TimeOfDay, timestamp::time_of_day(time)?.0), *status, depth))
}

fn split<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    let Some((stamp, status, depth)) = prefix(line) else {
        return service_message(line).and_then(|message| in_words(message, scratch)).unwrap_or(Parts::bare(line));
    };
    let mut body = line.get(PREFIX_BYTES + depth + 1..).unwrap_or_default();
    // A nested line repeats its block's name in brackets, which may hold brackets too.
    if depth > 0 && body.starts_with(b"[") {
        let mut open = 0;
        let mut is_closed = |byte: &u8| {
            open += i32::from(*byte == b'[') - i32::from(*byte == b']');
            open == 0
        };
        body = body.iter().position(&mut is_closed).map_or(body, |end| body.get(end + 2..).unwrap_or_default());
    }
    // `W` marks all that a tool wrote to its standard error, so it is no warning.
    let tag = if matches!(status, b'E' | b'F') && depth > 0 { Tag::Error } else { Tag::None };
    Parts::timed(stamp, &line[1..9], body).tagged(tag)
}

/// What follows `##teamcity[`.
fn service_message(line: &[u8]) -> Option<&str> {
    str::from_utf8(without_mark(line).trim_ascii_start().strip_prefix(b"##teamcity[")?).ok()
}

fn kind(message: &str) -> &str {
    message.split([' ', ']']).next().unwrap_or_default()
}

/// A message that has something to say shows as its words.
fn in_words<'a>(message: &str, scratch: &'a mut Vec<u8>) -> Option<Parts<'a>> {
    let (labels, tag): (&[&str], _) = match (kind(message), attribute(message, " status='").as_str()) {
        ("message", "ERROR" | "FAILURE") => (&[" text='", " errorDetails='"], Tag::Error),
        ("message", "WARNING") => (&[" text='"], Tag::Warning),
        ("message", _) => (&[" text='"], Tag::None),
        ("buildProblem", _) => (&[" description='"], Tag::Error),
        ("testFailed", _) => (&[" name='", " message='", " details='"], Tag::Error),
        _ => return None,
    };
    let words: Vec<String> = labels.iter().map(|label| attribute(message, label)).filter(|it| !it.is_empty()).collect();
    *scratch = words.join(": ").into_bytes();
    (!scratch.is_empty()).then(|| Parts::bare(scratch).tagged(tag))
}

#[derive(Clone, Default)]
struct Build {
    /// The open blocks, one for each tab.
    blocks: Vec<Option<SectionId>>,
    /// The line before, which is a block's title if this one is deeper, and its status letter.
    previous: Option<(Point, u8)>,
    previous_text: String,
    named: Nest,
    is_compiling: bool,
    has_problem: bool,
    /// Whether a test's last run decides, and the tests that have failed so far.
    are_tests_retried: bool,
    failed_tests: Vec<String>,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if let Some((_, status, depth)) = prefix(line.raw) {
            self.indented(status, depth.min(DEEPEST), line, outline);
        } else if let Some(message) = service_message(line.raw) {
            self.message(message, outline);
        } else if self.previous.is_none() {
            header(line, outline);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.has_problem || !self.failed_tests.is_empty() {
            outline.conclude(Verdict::Failed, Ending::Exited);
        }
    }
}

/// The summary above the log, which gives the verdict first.
fn header(line: &Line, outline: &mut Builder) {
    let text = line.text;
    if let Some((_, status)) = text.split_once(" with status ").filter(|_| text.starts_with("Finished ")) {
        match status.split(' ').next() {
            Some("NORMAL" | "SUCCESS") => outline.conclude(Verdict::Passed, Ending::Exited),
            _ if status.contains("Execution timeout") => outline.conclude(Verdict::Failed, Ending::TimedOut),
            _ if status.contains("Canceled") => outline.conclude(Verdict::Failed, Ending::Cancelled),
            Some("FAILURE" | "ERROR") => outline.conclude(Verdict::Failed, Ending::Exited),
            _ => {}
        }
    } else if let Some(url) = text.strip_prefix("TeamCity URL ") {
        outline.origin_mut().note_url(url.trim());
    } else if let Some(commit) = between(text, "): '", "'").filter(|_| text.starts_with("VCS revisions")) {
        outline.origin_mut().note_commit(commit);
    }
}

impl Build {
    fn indented(&mut self, status: u8, depth: usize, line: &Line, outline: &mut Builder) {
        if let Some((start, status)) = self.previous.filter(|_| depth > self.blocks.len()) {
            let kind = if self.blocks.is_empty() { SectionKind::Step } else { SectionKind::Group };
            let title = match self.previous_text.rsplit_once(" (") {
                Some((title, time)) if scan::duration(time).is_some() => title,
                _ => &self.previous_text,
            };
            let id = outline.open_at(start, Opening::headed(kind, title));
            if matches!(status, b'E' | b'F') {
                outline.fail(id);
            }
            self.blocks.push(id);
            self.blocks.resize(depth, None);
        }
        for id in self.blocks.drain(depth.min(self.blocks.len())..).rev() {
            let is_fine = outline
                .section(id)
                .is_some_and(|block| block.kind == SectionKind::Step && block.status != Verdict::Failed);
            outline.close_before(id, if is_fine { Verdict::Passed } else { Verdict::Unknown });
        }
        let code = line.text.strip_prefix("Process exited with code ").and_then(scan::integer);
        if let Some(code) = code.filter(|&code| code != 0)
            && outline.outcome().is_none_or(|outcome| outcome.verdict == Verdict::Failed)
        {
            outline.fail(self.blocks.first().copied().flatten());
            outline.conclude_with(Outcome::of_exit(code, line.number));
        }
        self.previous = Some((outline.here(), status));
        line.text.clone_into(&mut self.previous_text);
    }

    fn message(&mut self, message: &str, outline: &mut Builder) {
        const MOST_TESTS: usize = 1000;
        let status = attribute(message, " status='");
        let name = attribute(message, " name='");
        // Blocks of one name may run at once, each in its own flow.
        let key = format!("{} {name}", attribute(message, " flowId='"));
        match (kind(message), status.as_str()) {
            ("blockOpened" | "testSuiteStarted", _) => {
                self.named.push(&key, outline.open(Opening::headed(SectionKind::Group, &name)));
            }
            ("blockClosed" | "testSuiteFinished", _) => outline.close(self.named.take(&key), Verdict::Unknown),
            ("compilationStarted", _) => self.is_compiling = true,
            ("compilationFinished", _) => self.is_compiling = false,
            ("testRetrySupport", _) => self.are_tests_retried = attribute(message, " enabled='") == "true",
            ("testStarted", _) => self.failed_tests.retain(|failed| *failed != name),
            ("testFailed", _) if self.are_tests_retried && self.failed_tests.len() < MOST_TESTS => {
                self.failed_tests.push(name);
            }
            ("message", "ERROR") if !self.is_compiling => {}
            ("testFailed" | "buildProblem", _) | ("message", "ERROR") | ("buildStatus", "FAILURE") => {
                outline.fail(self.named.top());
                self.has_problem = true;
            }
            ("buildStatus", "SUCCESS") => {
                (self.has_problem, self.failed_tests) = (false, Vec::new());
                outline.conclude(Verdict::Passed, Ending::Exited);
            }
            _ => {}
        }
    }
}

/// The value after `label`, with its `|` escapes undone, as one line.
fn attribute(message: &str, label: &str) -> String {
    let (mut letters, mut value) = (message.split_once(label).map_or("", |(_, rest)| rest).chars(), String::new());
    while let Some(letter) = letters.next().filter(|&letter| letter != '\'') {
        match if letter == '|' { (true, letters.next().unwrap_or(letter)) } else { (false, letter) } {
            (true, 'n') => value.push_str(" ↵ "),
            (true, 'r') => {}
            (true, '0') if let Some(coded) = letters.as_str().get(1..5).and_then(code_point) => {
                value.push(coded);
                letters.nth(4);
            }
            (_, letter) => value.push(letter),
        }
    }
    value
}

fn code_point(hex: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(hex, 16).ok()?)
}
