//! The levels that logging libraries print.

use super::Tag;

const WORDS: [(&str, Tag); 17] = [
    ("INFO", Tag::None),
    ("DEBUG", Tag::Debug),
    ("TRACE", Tag::Debug),
    ("WARN", Tag::Warning),
    ("WARNING", Tag::Warning),
    ("ERROR", Tag::Error),
    ("FATAL", Tag::Error),
    ("CRITICAL", Tag::Error),
    ("SEVERE", Tag::Error),
    ("PANIC", Tag::Error),
    ("CRIT", Tag::Error),
    ("NOTICE", Tag::None),
    ("INFORMATION", Tag::None),
    ("ERR", Tag::Error),
    ("WRN", Tag::Warning),
    ("INF", Tag::None),
    ("DBG", Tag::Debug),
];

/// A level in any case, with any punctuation around it.
pub fn of_word(word: &[u8]) -> Option<Tag> {
    let start = word.iter().position(u8::is_ascii_alphabetic)?;
    let word = &word[start..=word.iter().rposition(u8::is_ascii_alphabetic)?];
    WORDS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|(_, tag)| *tag)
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
