//! JSON lines and logfmt. A record shows as its level, its message and then its other fields.

use super::fields::{self, Field, push_text, unquoted};
use super::{Format, Parts, Recognizer, Tag, level, plain, scan, timestamp};
use crate::outline::{Builder, Ending, Outcome};
use crate::text::Line;
use crate::text::clock::Stamp;

pub static JSON_LINES: Format = Format {
    name: "json-lines",
    title: "JSON lines",
    is_clocked: false,
    detect: |sample| scan::share(sample, |line| is_record(&mut fields::json(labelled(line).1))) >= 30,
    split: |line, scratch| {
        let (label, record) = labelled(line);
        if !record.trim_ascii_end().ends_with(b"}") {
            return Parts::bare(line);
        }
        show(label, &mut fields::json(record), &mut fields::json(record), scratch).unwrap_or(Parts::bare(line))
    },
    recognizer: || Box::<GoTests>::default(),
};

pub static LOGFMT: Format = Format {
    name: "logfmt",
    title: "logfmt",
    is_clocked: false,
    detect: |sample| scan::share(sample, |line| is_logfmt(line) && is_record(&mut fields::logfmt(line))) >= 30,
    split: |line, scratch| {
        let shown = is_logfmt(line).then(|| show(b"", &mut fields::logfmt(line), &mut fields::logfmt(line), scratch));
        shown.flatten().unwrap_or_else(|| plain::stamped(line, false))
    },
    recognizer: plain::no_structure,
};

const TIME_KEYS: [&str; 10] =
    ["time", "ts", "timestamp", "@timestamp", "t", "@t", "date", "asctime", "started_at", "created"];
const LEVEL_KEYS: [&str; 8] = ["level", "lvl", "severity", "levelname", "log.level", "@level", "@l", "s"];
const MESSAGE_KEYS: [&str; 8] = ["msg", "message", "@message", "@m", "log", "output", "event", "text"];

/// A record among another format's lines. Any JSON may be printed there, so it takes a message to count as one.
pub fn within<'a>(body: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Parts<'a>> {
    /// A program's clock, which is not believed as a CI system's is.
    const STYLE: u8 = 1;
    let head = Head::of(&mut fields::json(Some(body).filter(|body| body.trim_ascii_end().ends_with(b"}"))?));
    let message = head.message.map(|(_, message)| message).or(head.inner_message);
    let signs = [
        message.is_some_and(|it| it.starts_with(b"\"")) || head.is_go_test,
        head.time.is_some() || head.level.is_some(),
    ];
    if signs != [true; 2] && !(head.is_go_test && message.is_some()) {
        return None;
    }
    let parts = show(b"", &mut fields::json(body), &mut fields::json(body), scratch)?;
    // To a recogniser, this tag is the CI system's own word. The level that starts the text still marks the line.
    let tag = if parts.tag == Tag::Error { Tag::None } else { parts.tag };
    Some(Parts { stamp: parts.stamp.map(|stamp| stamp.styled(STYLE)), tag, ..parts })
}

fn is_one_of(key: &[u8], keys: &[&str]) -> bool {
    keys.iter().any(|known| key.eq_ignore_ascii_case(known.as_bytes()))
}

/// Splits off the `service  | ` that Docker Compose puts first.
fn labelled(line: &[u8]) -> (&[u8], &[u8]) {
    let brace = line.iter().take(64).position(|&byte| byte == b'{').filter(|&brace| line[..brace].ends_with(b"| "));
    line.split_at(brace.unwrap_or(0))
}

fn is_logfmt(line: &[u8]) -> bool {
    fields::logfmt(line).take(2).filter(|(key, _)| !key.is_empty()).count() == 2
}

fn is_record(fields: &mut dyn Iterator<Item = Field<'_>>) -> bool {
    let head = Head::of(fields);
    head.time.is_some() || (head.level.is_some() && head.message.is_some())
}

/// The fields that are shown in places of their own, each with its position.
#[derive(Default)]
struct Head<'a> {
    time: Option<(usize, Stamp, &'a [u8])>,
    level: Option<(usize, &'a [u8], Tag)>,
    message: Option<(usize, &'a [u8])>,
    /// A message inside another field, which is shown whole too.
    inner_message: Option<&'a [u8]>,
    /// `go test -json` wraps each line of ordinary output in fields that only repeat it.
    is_go_test: bool,
    /// Docker and some services do the same, and name the stream.
    is_output: bool,
}

impl<'a> Head<'a> {
    fn of(fields: &mut dyn Iterator<Item = Field<'a>>) -> Self {
        let mut head = Self::default();
        for (index, (key, value)) in fields.enumerate() {
            if head.time.is_none() && is_one_of(key, &TIME_KEYS) {
                // MongoDB wraps its dates in an object.
                let written = unquoted(fields::json(value).next().map_or(value, |(_, inner)| inner));
                let stamp = timestamp::iso(written).or_else(|| timestamp::epoch(written));
                head.time = stamp.map(|(stamp, _)| (index, stamp, written));
            } else if head.level.is_none() && is_one_of(key, &LEVEL_KEYS) {
                head.level = read_level(unquoted(value)).map(|(name, tag)| (index, name, tag));
            } else if head.message.is_none() && is_one_of(key, &MESSAGE_KEYS) {
                head.message = Some((index, value));
            } else if key == b"fields" || key == b"payload" {
                let message = fields::json(value).find(|(key, _)| is_one_of(key, &MESSAGE_KEYS));
                head.inner_message = message.map(|(_, message)| message);
            }
            head.is_go_test |= key == b"Action";
            head.is_output |= matches!(value, b"\"stdout\"" | b"\"stderr\"");
        }
        head
    }
}

/// Reads a word, a letter, or one of the numbers that Bunyan and Pino use.
fn read_level(value: &[u8]) -> Option<(&[u8], Tag)> {
    let name: &[u8] = match value {
        b"10" => b"TRACE",
        b"20" | b"D" => b"DEBUG",
        b"30" | b"I" => b"INFO",
        b"40" | b"W" => b"WARN",
        b"50" | b"E" => b"ERROR",
        b"60" | b"F" => b"FATAL",
        word => word,
    };
    Some((name, level::of_word(name)?))
}

/// It takes the same fields twice. `None` for a line that is no record.
fn show<'a>(
    label: &[u8],
    fields: &mut dyn Iterator<Item = Field<'a>>,
    again: &mut dyn Iterator<Item = Field<'a>>,
    out: &'a mut Vec<u8>,
) -> Option<Parts<'a>> {
    let head = Head::of(fields);
    let placed = [head.time.map(|time| time.0), head.level.map(|level| level.0), head.message.map(|message| message.0)];
    if placed == [None; 3] {
        return None;
    }
    out.clear();
    out.extend_from_slice(label);
    let message = head.message.map(|(_, message)| message).or(head.inner_message);
    let is_whole = (head.is_go_test || head.is_output) && message.is_some();
    // The level of wrapped output only tells which stream it came on.
    let level = head.level.filter(|_| !is_whole);
    if let Some((_, name, _)) = level {
        out.extend(name.iter().map(u8::to_ascii_uppercase));
        out.push(b' ');
    }
    push_text(message.unwrap_or_default(), out);
    let mut separator: &[u8] = if message.is_some() { b"  " } else { b"" };
    for (_, (key, value)) in again.enumerate().filter(|(index, _)| !is_whole && !placed.contains(&Some(*index))) {
        for part in [std::mem::replace(&mut separator, b" "), key, if key.is_empty() { b"" } else { b"=" }] {
            out.extend_from_slice(part);
        }
        let is_one_word = !unquoted(value).is_empty() && !unquoted(value).contains(&b' ');
        out.extend_from_slice(if is_one_word { unquoted(value) } else { value });
    }
    let quiet = if head.is_go_test && !is_whole { Tag::Debug } else { Tag::None };
    Some(Parts {
        body: out,
        stamp: head.time.map(|(_, stamp, _)| stamp),
        written_time: head.time.map_or(b"", |(_, _, written)| written),
        tag: level.map_or(quiet, |(_, _, tag)| tag),
    })
}

/// `go test -json` ends each package with its verdict.
#[derive(Clone, Default)]
struct GoTests {
    /// The packages that have started and not ended. Before Go 1.20, none says that it starts.
    running: u64,
    passed: Option<Outcome>,
}

impl Recognizer for GoTests {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let Some(event) = line.text.strip_prefix("Action=").filter(|_| line.tag == Tag::Debug) else { return };
        match event.split(' ').next() {
            _ if event.contains(" Test=") => self.passed = None,
            Some("start") => self.running += 1,
            Some("fail" | "build-fail") => outline.overrule(Outcome::failure(Ending::Exited, line.number)),
            Some("pass" | "skip") => {
                self.running = self.running.saturating_sub(1);
                self.passed = Some(Outcome { exit_code: None, ..Outcome::of_exit(0, line.number) });
            }
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if let Some(passed) = self.passed.filter(|_| self.running == 0) {
            outline.conclude_with(passed);
        }
    }
}
