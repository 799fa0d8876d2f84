//! The line syntax that GitHub Actions and Azure Pipelines share: a time, then perhaps a tag.

use whyred_scan::RUNNER_STAMP_BYTES;

use super::{Parts, Tag, timestamp};
use crate::text::clock::Stamp;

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

#[inline]
pub fn split<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    if let Some(micros) = whyred_scan::runner_stamp(line)
        && let [b' ', body @ ..] = &line[RUNNER_STAMP_BYTES..]
        && !matches!(body, [b'#', b'#', ..] | [b'[', b'c', ..])
    {
        return Parts::timed(Stamp::utc(micros), &line[..RUNNER_STAMP_BYTES], body);
    }
    split_any(line, scratch)
}

#[inline(never)]
fn split_any<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    let parts = match timestamp::iso(line) {
        Some((stamp, length)) if line[length - 1] == b'Z' => {
            Parts::timed(stamp, &line[..length], line.get(length + 1..).unwrap_or_default())
        }
        _ if line.starts_with(b"::") => return command(line, scratch).unwrap_or(Parts::bare(line)),
        _ => Parts::bare(line),
    };
    match parts.body {
        [b'#', b'#', b'[', rest @ ..] => tag(rest).map_or(parts, |(body, tag)| Parts { body, tag, ..parts }),
        [b'[', b'c', b'o', b'm', b'm', b'a', b'n', b'd', b']', body @ ..] => Parts { body, tag: Tag::Command, ..parts },
        _ => parts,
    }
}

/// Reads what follows `##[`.
fn tag(rest: &[u8]) -> Option<(&[u8], Tag)> {
    if let Some(properties) = rest.strip_prefix(b"start-action display=") {
        return Some((&properties[..memchr::memmem::rfind(properties, b";id=")?], Tag::Heading));
    }
    let end = memchr::memchr(b']', rest)?;
    Some((&rest[end + 1..], named(&rest[..end])?))
}

/// The tag of `name` or `name properties`.
fn named(head: &[u8]) -> Option<Tag> {
    let name = head.split(|&byte| byte == b' ').next()?;
    TAGS.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, tag)| *tag)
}

/// Reads `::name key=value,…::data`, as a step prints it when no runner is there to take it.
fn command<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Parts<'a>> {
    let (head, data) = str::from_utf8(&line[2..]).ok()?.split_once("::")?;
    let tag = named(head.as_bytes())?;
    let properties = head.split_once(' ').map_or("", |(_, properties)| properties);
    let property = |key: &str| properties.split(',').find_map(|pair| pair.trim().strip_prefix(key));
    scratch.clear();
    if let Some(file) = property("file=") {
        for place in [Some(file), property("line="), property("col=")].into_iter().flatten() {
            unescape(place, scratch);
            scratch.push(b':');
        }
        scratch.push(b' ');
    }
    unescape(data, scratch);
    Some(Parts::bare(scratch).tagged(tag))
}

fn unescape(text: &str, out: &mut Vec<u8>) {
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        let (byte, length) = match (byte, after.first_chunk()) {
            (b'%', Some(b"0A" | b"0D")) => (b' ', 3),
            (b'%', Some(b"25")) => (b'%', 3),
            (b'%', Some(b"3A")) => (b':', 3),
            (b'%', Some(b"2C")) => (b',', 3),
            _ => (*byte, 1),
        };
        out.push(byte);
        rest = &rest[length..];
    }
}

/// Whether the line carries this tag, such as `##[section]`. Several tags share a [`Tag`].
pub fn has_tag(raw: &[u8], tag: &str) -> bool {
    const PAST_THE_TIME: usize = 64;
    super::scan::contains(&raw[..raw.len().min(PAST_THE_TIME)], tag)
}
