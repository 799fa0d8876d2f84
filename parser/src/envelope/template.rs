//! Patterns for the lines that a service prints, cheap enough for the first pass.
//!
//! A pattern is literal text with holes. A hole takes as little as it can, and nothing is tried twice.
//!
//! | Hole | Takes |
//! |---|---|
//! | `*` | Anything |
//! | `<title>`, `<lane>`, `<repository>`, `<commit>` | Anything, and keeps it |
//! | `<name>` | Small letters, digits and dashes |
//! | `<number>`, `<code>` | An integer. The second is kept as the exit code |
//! | `<time>` | A timestamp in any common spelling, with its brackets and the space after it |
//! | `<epoch>` | A Unix time |

use super::{scan, timestamp};
use crate::text::clock::Stamp;

/// What the holes held.
#[derive(Clone, Copy, Default)]
pub struct Holes<'a> {
    pub title: &'a [u8],
    /// Which of the jobs or steps that run at once the line belongs to.
    pub lane: &'a [u8],
    pub repository: &'a [u8],
    pub commit: &'a [u8],
    pub code: Option<i64>,
    /// The first stamp, and how it was written.
    pub time: Option<(Stamp, &'a [u8])>,
}

/// Matches all of `text`.
#[inline]
pub fn whole<'a>(pattern: &str, text: &'a [u8]) -> Option<Holes<'a>> {
    let first = *pattern.as_bytes().first()?;
    if !matches!(first, b'*' | b'<') && text.first() != Some(&first) {
        return None;
    }
    let (holes, rest) = read(pattern, text, Holes::default(), true)?;
    rest.is_empty().then_some(holes)
}

/// Matches the start of `text`, and returns the rest. It adds to `holes`.
pub fn start<'a>(pattern: &str, text: &'a [u8], holes: Holes<'a>) -> Option<(Holes<'a>, &'a [u8])> {
    read(pattern, text, holes, false)
}

/// The longest stretch of literal text, which every match holds.
pub fn longest_literal(pattern: &str) -> &str {
    let after_holes = pattern.split('<').enumerate().map(|(index, part)| match part.split_once('>') {
        Some((_, literal)) if index > 0 => literal,
        _ => part,
    });
    after_holes.flat_map(|part| part.split('*')).max_by_key(|literal| literal.len()).unwrap_or_default()
}

fn read<'a>(pattern: &str, text: &'a [u8], mut holes: Holes<'a>, is_whole: bool) -> Option<(Holes<'a>, &'a [u8])> {
    let (first, mut pattern) = literal(pattern);
    let mut text = text.strip_prefix(first)?;
    while !pattern.is_empty() {
        let (hole, after) = pattern.split_at(if pattern.starts_with('*') { 1 } else { pattern.find('>')? + 1 });
        let (following, later) = literal(after);
        let length = match hole {
            "<time>" => {
                let found = timestamp::prefix(text, false).filter(|found| found.rest.len() < text.len())?;
                holes.time.get_or_insert((found.stamp.styled(0), found.written));
                text.len() - found.rest.len()
            }
            "<epoch>" => {
                let (stamp, length) = timestamp::epoch(text)?;
                holes.time.get_or_insert((stamp, &text[..length]));
                length
            }
            "<number>" | "<code>" => {
                let sign = usize::from(text.starts_with(b"-"));
                let length = sign + scan::digits(&text[sign..]);
                let value = scan::number(&text[sign..length])?;
                holes.code = if hole == "<code>" { Some(if sign == 1 { -value } else { value }) } else { holes.code };
                length
            }
            "<name>" => {
                let length = text.iter().position(|byte| !matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
                Some(length.unwrap_or(text.len())).filter(|&length| length > 0)?
            }
            _ if is_whole && later.is_empty() => text.len().checked_sub(following.len())?,
            _ => whyred_scan::find(text, following)?,
        };
        let (held, rest) = text.split_at(length);
        match hole {
            "<title>" => holes.title = held,
            "<lane>" => holes.lane = held.trim_ascii(),
            "<repository>" => holes.repository = held,
            "<commit>" => holes.commit = held,
            _ => debug_assert!(["*", "<name>", "<number>", "<code>", "<time>", "<epoch>"].contains(&hole), "{hole}"),
        }
        (text, pattern) = (rest.strip_prefix(following)?, later);
    }
    Some((holes, text))
}

/// The text before the next hole, and the pattern from there.
#[inline]
fn literal(pattern: &str) -> (&[u8], &str) {
    let length = pattern.bytes().position(|byte| matches!(byte, b'*' | b'<')).unwrap_or(pattern.len());
    (&pattern.as_bytes()[..length], &pattern[length..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_take_little_and_the_end_is_anchored() {
        let holes = whole("Step <lane> - \"<title>\"", b"Step 2 - \"a \"b\"\"").unwrap();
        assert_eq!((holes.lane, holes.title), (&b"2"[..], &b"a \"b\""[..]));
        assert_eq!(whole("* exited with <code>*", b"make exited with -9.").unwrap().code, Some(-9));
        for (pattern, text) in [("DONE", "DONE 1s"), ("exit <code>", "exit x"), ("[<name>]*", "[INFO]"), ("a*bc", "a")]
        {
            assert!(whole(pattern, text.as_bytes()).is_none(), "{pattern}");
        }
    }

    #[test]
    fn a_prefix_leaves_the_rest() {
        let (holes, rest) = start("<time>[*]: ", b"10:00:01 [INFO]: a]: b", Holes::default()).unwrap();
        assert_eq!((holes.time.unwrap().1, rest), (&b"10:00:01"[..], &b"a]: b"[..]));
        assert_eq!(longest_literal("==> <title> is live*!"), " is live");
    }
}
