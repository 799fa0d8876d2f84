//! Logs that no CI system wraps: a clock and levels come from whatever starts their lines.

use super::{Format, Parts, Recognizer, Tag, level, scan, timestamp};
use crate::outline::Builder;
use crate::text::Line;
use crate::text::clock::{Scale, Stamp};
use crate::units::Micros;

/// The last resort. A stamp may be part of a message here, so it stays in the text.
pub static FORMAT: Format = Format {
    name: "plain",
    title: "Plain text",
    is_clocked: false,
    detect: |_| true,
    split: |line, _| Parts { body: line, tag: Tag::None, ..stamped(line, false) },
    recognizer: no_structure,
};

pub static TIMESTAMPED: Format = Format {
    name: "timestamped",
    title: "Text with timestamps",
    is_clocked: false,
    detect: |sample| {
        // A list of durations looks like elapsed time, but does not rise from line to line.
        let mut latest = Micros::MAX;
        let mut is_clock = |stamp: Stamp| {
            stamp.scale != Scale::Elapsed || std::mem::replace(&mut latest, stamp.micros) <= stamp.micros
        };
        scan::share(sample, |line| stamped(line, true).stamp.is_some_and(&mut is_clock)) >= 30
    },
    split: |line, _| stamped(line, true),
    recognizer: no_structure,
};

/// glog and its kin, often mixed with Python's logging.
pub static GLOG: Format = Format {
    name: "glog",
    title: "glog and Python logging",
    is_clocked: false,
    detect: |sample| {
        let is_glog = |line: &[u8]| {
            let parts = stamped(line, false);
            let has_letter = glog(line).is_some() || level::glog_letter(parts.body).is_some();
            (parts.stamp.is_some() && has_letter) || level::python(line).is_some()
        };
        scan::share(sample, is_glog) >= 30
    },
    split: |line, _| stamped(line, false),
    recognizer: no_structure,
};

/// Takes a stamp off the start of the line, and reads the level beside it.
#[inline]
pub fn stamped(line: &[u8], is_expected: bool) -> Parts<'_> {
    if let Some(found) = timestamp::prefix(line, is_expected) {
        return Parts::timed(found.stamp, found.written, found.rest).tagged(level::near_start(found.rest));
    }
    glog(line)
        .or_else(|| is_expected.then(|| after_level(line))?)
        .unwrap_or_else(|| Parts::bare(line).tagged(level::python(line).unwrap_or_default()))
}

/// Reads `E0301 10:00:00.123456 tid file:line] …`. The letter is on the stamp, so the line stays whole.
#[inline]
fn glog(line: &[u8]) -> Option<Parts<'_>> {
    /// Told apart from every stamp that leads its line.
    const STYLE: u8 = u8::MAX;
    let [letter, rest @ ..] = line else { return None };
    let tag = level::of_letter(*letter).filter(|_| rest.first().is_some_and(u8::is_ascii_digit))?;
    let (stamp, length) = timestamp::glog(rest)?;
    Some(Parts::timed(stamp.styled(STYLE), &rest[..length], line).tagged(tag))
}

/// Reads a stamp that follows the level, as in `INFO 2026-03-01 10:00:00 …`, or follows a colour.
fn after_level(line: &[u8]) -> Option<Parts<'_>> {
    let start = scan::after_escapes(line);
    let word =
        start.iter().take(12).position(|&byte| byte == b' ').filter(|&end| level::of_word(&start[..end]).is_some());
    let found = timestamp::prefix(start[word.unwrap_or(0)..].trim_ascii_start(), false)
        .filter(|_| word.is_some() || start.len() < line.len())?;
    Some(Parts::timed(found.stamp, found.written, line).tagged(level::near_start(if word.is_some() {
        start
    } else {
        found.rest
    })))
}

pub fn no_structure() -> Box<dyn Recognizer> {
    Box::new(NoStructure)
}

#[derive(Clone)]
struct NoStructure;

impl Recognizer for NoStructure {
    fn line(&mut self, _: &Line, _: &mut Builder) {}
}
