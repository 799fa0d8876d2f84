//! The little that every line is asked about its words, before any tool reads it.

/// A longer word is no task's prefix and no tool's cue, so its end is not looked for.
pub const LONGEST_WORD: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Words<'a> {
    /// The line without the space around it.
    pub text: &'a str,
    pub indent: usize,
    /// See [`word_end`].
    pub first_end: Option<usize>,
    /// From the second word on.
    pub after_first: &'a str,
}

pub fn words(line: &str) -> Words<'_> {
    let unindented = line.trim_ascii_start();
    let text = unindented.trim_ascii_end();
    let first_end = word_end(text.as_bytes());
    let after_first = first_end.map_or("", |end| text[end..].trim_ascii_start());
    Words { text, indent: line.len() - unindented.len(), first_end, after_first }
}

/// Where the first word ends, unless it is longer than [`LONGEST_WORD`].
pub fn word_end(text: &[u8]) -> Option<usize> {
    memchr::memchr(b' ', &text[..text.len().min(LONGEST_WORD)]).or((text.len() < LONGEST_WORD).then_some(text.len()))
}

/// `bytes` as text, if they lie within `text`, which spares checking them again.
pub fn part_of<'a>(text: &'a str, bytes: &[u8]) -> Option<&'a str> {
    let start = bytes.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    if start < text.len() { text.get(start..start + bytes.len()) } else { None }
}

/// `text` without `start`. Most tries end at the first byte, with no call.
#[inline(always)]
pub fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    match (text.as_bytes(), start.as_bytes()) {
        ([first, ..], [wanted, ..]) if *first != *wanted => None,
        _ => after_whole(text, start),
    }
}

#[inline(never)]
fn after_whole<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.strip_prefix(start)
}

#[inline(always)]
pub fn starts_with(text: &str, start: &str) -> bool {
    after(text, start).is_some()
}

pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| starts_with(text, start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_comes_apart_after_its_first_word() {
        let found = words("\t  web:  1 passed \t");
        assert_eq!(found, Words { text: "web:  1 passed", indent: 3, first_end: Some(4), after_first: "1 passed" });
        assert_eq!((words("é").first_end, words(" ").indent), (Some(2), 1));
        let long = format!("{} a", "x".repeat(LONGEST_WORD));
        assert_eq!((words(&long).first_end, words(&long).after_first), (None, ""));
    }

    #[test]
    fn bytes_are_part_of_a_text_only_if_they_lie_within_it() {
        let (whole, copy) = ("aé bc", b"bc".to_vec());
        let (text, bytes) = (&whole[..5], whole.as_bytes());
        assert_eq!(
            [&bytes[1..3], &bytes[1..2], &bytes[4..], &copy].map(|it| part_of(text, it)),
            [Some("é"), None, None, None]
        );
    }

    #[test]
    fn a_start_is_taken_off_only_if_all_of_it_is_there() {
        assert_eq!(["", "ab", "ax", "b"].map(|start| after("abc", start)), [Some("abc"), Some("c"), None, None]);
    }
}
