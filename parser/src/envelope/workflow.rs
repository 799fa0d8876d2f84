//! The line syntax that GitHub Actions and Azure Pipelines share: a time, then perhaps a tag.

use whyred_scan::RUNNER_STAMP_BYTES;

use super::{scan, timestamp};
use crate::text::clock::Stamp;
use crate::text::{Parts, Tag};

const TAGS: [(&str, Tag); 9] = [
    ("group", Tag::Heading),
    ("endgroup", Tag::Marker),
    ("error", Tag::Error),
    ("warning", Tag::Warning),
    ("notice", Tag::Notice),
    ("debug", Tag::Debug),
    ("command", Tag::Command),
    ("section", Tag::Heading),
    ("end-action", Tag::Marker),
];

/// What the runner writes for a secret, even one that is a single character of its own markers.
const MASK: &[u8] = b"***";

#[inline]
pub fn split<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    if let Some(micros) = whyred_scan::runner_stamp(line)
        && let Some((written, [b' ', body @ ..])) = line.split_first_chunk::<RUNNER_STAMP_BYTES>()
        && !matches!(body, [b'#', b'#', ..] | [b'[', b'c', ..] | [b'*', b'*', ..])
    {
        return Parts::timed(Stamp::utc(micros), written, body);
    }
    split_any(line, scratch)
}

#[inline(never)]
fn split_any<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    // A highlighter may have coloured the whole line.
    let line = Some(scan::after_escapes(line)).filter(|rest| whyred_scan::runner_stamp(rest).is_some()).unwrap_or(line);
    let raw = timestamp::iso(line).filter(|&(_, length)| line[length - 1] == b'Z');
    // The second is how the web page shows a time.
    let parts = match raw.or_else(|| timestamp::rfc_2822(line).filter(|&(_, length)| line[length - 1] == b'T')) {
        Some((stamp, length)) => Parts::timed(stamp, &line[..length], line.get(length + 1..).unwrap_or_default()),
        None if line.starts_with(b"::") => return command(line, scratch).unwrap_or(Parts::bare(line)),
        None => Parts::bare(past_masked_stamp(line).unwrap_or(line)),
    };
    let tagged = match parts.body {
        [b'[', b'c', b'o', b'm', b'm', b'a', b'n', b'd', b']', body @ ..] => Some((body, Tag::Command)),
        [b'#', b'#', b'v', b's', b'o', b'[', rest @ ..] => logging_command(rest, scratch),
        body @ [b'#' | b'*', ..] => past(b"##[", body).and_then(|rest| tag(rest, scratch)),
        _ => None,
    };
    tagged.map_or(parts, |(body, tag)| Parts { body, tag, ..parts })
}

/// Someone who shares a log may have masked its secrets again, stamps and all.
fn past_masked_stamp(line: &[u8]) -> Option<&[u8]> {
    let line = scan::after_escapes(line);
    let length = line.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'*' | b'-' | b':' | b'.' | b'T'))?;
    line[length..].strip_prefix(b"Z ").filter(|_| line[..length].contains(&b'*'))
}

/// What follows `wanted`, any character of which may be masked. A row of stars is no marker.
pub fn past<'a>(wanted: &[u8], text: &'a [u8]) -> Option<&'a [u8]> {
    let rest = wanted.iter().try_fold(text, |rest, byte| rest.strip_prefix(&[*byte]).or(rest.strip_prefix(MASK)))?;
    (wanted.len() == 1 || text.len() - rest.len() < wanted.len() * MASK.len()).then_some(rest)
}

/// Reads what follows `##[`.
fn tag<'a>(rest: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<(&'a [u8], Tag)> {
    if let Some(properties) = rest.strip_prefix(b"start-action display=") {
        scratch.clear();
        unescape(&properties[..memchr::memmem::rfind(properties, b";id=")?], scratch);
        return Some((scratch, Tag::Heading));
    }
    TAGS.iter().find_map(|&(name, tag)| match past(name.as_bytes(), rest)? {
        [b' ', properties @ ..] => Some((properties.splitn(2, |&byte| byte == b']').nth(1).unwrap_or_default(), tag)),
        after => Some((past(b"]", after)?, tag)),
    })
}

/// Reads `::name key=value,…::data`, as a step prints it when no runner is there to take it.
fn command<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Parts<'a>> {
    let (head, data) = str::from_utf8(&line[2..]).ok()?.split_once("::")?;
    let (name, properties) = head.split_once(' ').unwrap_or((head, ""));
    let tag = TAGS.iter().find(|(known, _)| *known == name)?.1;
    let place = ["file=", "line=", "col="].map(|key| property(properties, ',', key));
    Some(Parts::bare(placed(place, data, scratch)).tagged(tag))
}

/// Reads what follows Azure's `##vso[`, likewise.
fn logging_command<'a>(rest: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<(&'a [u8], Tag)> {
    let (head, data) = str::from_utf8(rest).ok()?.split_once(']')?;
    let (name, properties) = head.split_once(' ')?;
    let property = |key| property(properties, ';', key);
    let tag = match (name, property("type=")?.to_ascii_lowercase().as_str()) {
        ("task.logissue" | "task.issue", "error") => Tag::Error,
        ("task.logissue" | "task.issue", "warning") => Tag::Warning,
        _ => return None,
    };
    Some((placed(["sourcepath=", "linenumber=", "columnnumber="].map(property), data, scratch), tag))
}

fn property<'a>(properties: &'a str, separator: char, key: &str) -> Option<&'a str> {
    properties.split(separator).find_map(|pair| pair.trim().strip_prefix(key))
}

/// `file:line:column: data`, with as much of the place as there is.
fn placed<'a>(place: [Option<&str>; 3], data: &str, out: &'a mut Vec<u8>) -> &'a [u8] {
    out.clear();
    if place[0].is_some() {
        for part in place.into_iter().flatten() {
            unescape(part.as_bytes(), out);
            out.push(b':');
        }
        out.push(b' ');
    }
    unescape(data.as_bytes(), out);
    out
}

fn unescape(mut rest: &[u8], out: &mut Vec<u8>) {
    while let [byte, after @ ..] = rest {
        let (byte, length) = match (byte, after.first_chunk()) {
            (b'%', Some(b"0A" | b"0D")) => (b' ', 3),
            (b'%', Some(b"25")) => (b'%', 3),
            (b'%', Some(b"3A")) => (b':', 3),
            (b'%', Some(b"2C")) => (b',', 3),
            (b'%', Some(b"3B")) => (b';', 3),
            (b'%', Some(b"5D")) => (b']', 3),
            _ => (*byte, 1),
        };
        out.push(byte);
        rest = &rest[length..];
    }
}

/// Whether the line carries this tag, such as `##[section]`. Several tags share a [`Tag`].
pub fn has_tag(raw: &[u8], tag: &str) -> bool {
    const PAST_THE_TIME: usize = 64;
    memchr::memchr2_iter(b'#', b'*', &raw[..raw.len().min(PAST_THE_TIME)])
        .any(|at| past(tag.as_bytes(), &raw[at..]).is_some())
}
