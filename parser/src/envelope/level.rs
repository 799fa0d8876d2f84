//! Where logging libraries put their levels.

use crate::level::Level;
use crate::text::Tag;

/// A level in any case, with any punctuation around it.
pub fn of_word(word: &[u8]) -> Option<Tag> {
    let start = word.iter().position(u8::is_ascii_alphabetic)?;
    let word = &word[start..=word.iter().rposition(u8::is_ascii_alphabetic)?];
    Some(match Level::of(word)? {
        Level::Debug => Tag::Debug,
        Level::Info => Tag::None,
        Level::Warning => Tag::Warning,
        Level::Error => Tag::Error,
    })
}

pub fn of_letter(letter: u8) -> Option<Tag> {
    match letter {
        b'I' => Some(Tag::None),
        b'W' => Some(Tag::Warning),
        b'E' | b'F' => Some(Tag::Error),
        _ => None,
    }
}

/// Reads `E file.cc:12] …`, which follows TensorFlow's stamp.
pub fn glog_letter(rest: &[u8]) -> Option<Tag> {
    let [letter, b' ', place @ ..] = rest else { return None };
    of_letter(*letter).filter(|_| place.split(|&byte| byte == b' ').next().is_some_and(|place| place.ends_with(b"]")))
}

/// Reads `ERROR:name:…`, the default of Python's logging.
#[inline]
pub fn python(line: &[u8]) -> Option<Tag> {
    let [b'C'..=b'W', b'A'..=b'R', ..] = line else { return None };
    let (word, rest) = line.split_at(line.iter().take(9).position(|&byte| byte == b':')?);
    let logger = rest[1..].iter().position(|&byte| matches!(byte, b':' | b' '))?;
    of_word(word).filter(|_| logger > 0 && rest[1 + logger] == b':')
}

/// The level among the first fields after a stamp. A word of the message is no level: that takes capitals or brackets.
pub fn near_start(rest: &[u8]) -> Tag {
    const FIELDS: usize = 4;
    const REACH: usize = 96;
    let is_set_off = |field: &&[u8]| field.starts_with(b"[") || !field.iter().any(u8::is_ascii_lowercase);
    let fields = rest[..rest.len().min(REACH)].split(|&byte| matches!(byte, b' ' | b'\t'));
    let fields = fields.filter(|field| field.iter().any(u8::is_ascii_alphanumeric)).take(FIELDS);
    glog_letter(rest).or_else(|| fields.filter(is_set_off).find_map(of_word)).unwrap_or_default()
}
