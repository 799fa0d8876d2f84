//! What `whyred run` records. Every line starts with a time and a source, so no output can pose as whyred's own.
//!
//! ```text
//! 2026-03-01T10:00:00.000Z run| whyred/1 make -j8
//! 2026-03-01T10:00:00.021Z out| cc -c main.c
//! 2026-03-01T10:00:01.480Z err| main.c:3:1: error: unknown type name 'foo'
//! 2026-03-01T10:00:01.502Z end| exit code 2
//! ```

mod inner;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use inner::halves;
pub use writer::{Exit, Stream, Writer};

use whyred_scan::escapes::{self, Piece};

use super::{Format, Recognizer, plain, scan, timestamp, workflow};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::encoding::without_mark;
use crate::text::{Line, Parts, Split, Tag};
use crate::verdict::Verdict;

/// A later version may add sources and endings. It keeps the prefix, so that its text can still be read.
const VERSION: i64 = 1;
const SIGNATURE: &str = "whyred/";
const STAMP_BYTES: usize = "2026-03-01T10:00:00.000Z".len();
const SOURCE_BYTES: usize = " out|".len();

pub static FORMAT: Format = Format {
    name: "whyred-run",
    title: "whyred run",
    is_clocked: true,
    detect: starts,
    split: |line, scratch| split_with(output, line, scratch),
    recognizer: || Box::<Recording>::default(),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Start,
    Output,
    End,
}

/// Who wrote a line, and what follows the prefix.
#[inline]
fn source(line: &[u8]) -> Option<(Source, &[u8])> {
    let line = without_mark(line);
    let (source, body) = line.get(STAMP_BYTES - 1..)?.strip_prefix(b"Z")?.split_first_chunk::<SOURCE_BYTES>()?;
    let source = match source {
        b" out|" | b" err|" => Source::Output,
        b" run|" => Source::Start,
        b" end|" => Source::End,
        _ => return None,
    };
    Some((source, body.strip_prefix(b" ").unwrap_or(body)))
}

/// Whether a text starts as a recording does, or as `head`, `tail` or `grep` leave one.
pub fn starts(sample: &[u8]) -> bool {
    let is_first = scan::lines(sample).next().and_then(source).is_some();
    // With no line feed, its line ends were converted, and must be repaired first.
    sample.contains(&b'\n') && (is_first || scan::share(sample, |line| source(line).is_some()) >= 50)
}

/// Whether `line`, without its line end, is the one that ends a recording.
pub fn is_end(line: &[u8]) -> bool {
    matches!(source(line), Some((Source::End, _)))
}

#[inline(always)]
fn split_with<'a>(output: Split, line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    let (Some((source, body)), Some((stamp, _))) = (source(line), timestamp::iso(line)) else {
        return Parts::bare(line);
    };
    let (body, tag) = match source {
        Source::Output => {
            let parts = output(body, scratch);
            (parts.body, parts.tag)
        }
        Source::Start => (body.splitn(2, |&byte| byte == b' ').last().unwrap_or(body), Tag::Heading),
        // A signal may be all that explains a failure. An exit code never does.
        Source::End if body.starts_with(writer::SIGNALLED.as_bytes()) => (body, Tag::Error),
        Source::End => (body, Tag::Command),
    };
    Parts::timed(stamp, &line[..STAMP_BYTES], body).tagged(tag)
}

/// A program's own timestamp stays in its text, since the recording has the clock.
#[inline]
fn output<'a>(body: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    if matches!(body, [b':', b':', ..] | [b'#', b'#', b'[', ..]) || whyred_scan::runner_stamp(body).is_some() {
        return workflow::split(body, scratch);
    }
    Parts::bare(body).tagged(plain::stamped(body, false).tag)
}

#[derive(Default, Clone)]
struct Recording {
    /// Of the output's own format. It then has the sections to itself.
    inner: Option<Box<dyn Recognizer>>,
    command: Option<SectionId>,
    group: Option<SectionId>,
    /// Of the first command that failed, or else of the last, once that has ended.
    outcome: Option<Outcome>,
    is_of_later_version: bool,
}

impl Recognizer for Recording {
    #[inline]
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if line.body.starts_with(b"\x1b[")
            && let Some(Piece::Csi(rows, b'A')) = escapes::pieces(line.body).next()
        {
            outline.draw_over(escapes::number(rows).max(1).into());
        }
        if line.tag == Tag::None && self.inner.is_none() {
            return;
        }
        // The later parts of a very long line start with whatever the command chose.
        match (source(line.raw).filter(|_| !line.place.is_mid_line), &mut self.inner, line.tag) {
            (Some((Source::Start, body)), ..) => self.start(body, line, outline),
            (Some((Source::End, _)), ..) => self.end(line, outline),
            (output, Some(inner), _) => inner.line(&Line { raw: output.map_or(line.raw, |it| it.1), ..*line }, outline),
            (.., Tag::Heading) => {
                outline.close_before(self.group.take(), Verdict::Unknown);
                self.group = outline.open(Opening::headed(SectionKind::Group, line.text));
            }
            (.., Tag::Marker) => outline.close(self.group.take(), Verdict::Unknown),
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        self.inner.iter_mut().for_each(|inner| inner.finish(outline));
        let cut_off = Outcome { verdict: Verdict::Unknown, ..Outcome::failure(Ending::CutOff, outline.here().line) };
        let own = self.outcome.unwrap_or(cut_off);
        // The output's own word of the failure stands nearer to the cause.
        let told = outline.outcome().filter(|told| told.verdict == Verdict::Failed && own.verdict == told.verdict);
        outline.overrule(Outcome { line: told.unwrap_or(own).line, ..own });
        if self.is_of_later_version {
            outline.notice("A later whyred recorded this log, and some of it may not be understood. Update whyred.");
        }
    }
}

impl Recording {
    fn start(&mut self, body: &[u8], line: &Line, outline: &mut Builder) {
        let version = scan::integer_after(&String::from_utf8_lossy(body), SIGNATURE);
        self.is_of_later_version |= version > Some(VERSION);
        self.outcome.take_if(|earlier| earlier.verdict != Verdict::Failed);
        if self.inner.is_none() {
            outline.close_before(self.command.or(self.group.take()), Verdict::Unknown);
            self.command = outline.open(Opening::headed(SectionKind::Step, line.text));
        }
    }

    fn end(&mut self, line: &Line, outline: &mut Builder) {
        let Some(outcome) = outcome(line) else { return };
        outline.close_before(self.group.take(), Verdict::Unknown);
        outline.close(self.command.take(), outcome.verdict);
        self.outcome = self.outcome.filter(|earlier| earlier.verdict == Verdict::Failed).or(Some(outcome));
    }
}

fn outcome(line: &Line) -> Option<Outcome> {
    /// The same on every Unix.
    const HANG_UP_OR_INTERRUPT: [i64; 2] = [1, 2];
    if let Some(signal) = scan::integer_after(line.text, writer::SIGNALLED) {
        let ending = if HANG_UP_OR_INTERRUPT.contains(&signal) { Ending::Cancelled } else { Ending::Killed };
        return Some(Outcome { exit_code: Some(signal.saturating_add(128)), ..Outcome::failure(ending, line.number) });
    }
    Some(Outcome::of_exit(scan::integer_after(line.text, writer::EXITED)?, line.number))
}
