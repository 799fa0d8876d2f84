//! Splits a JSON or logfmt record into fields, as slices of the line.
//!
//! Every line of such a log comes through here, so nothing is allocated and no tree is built.

pub type Field<'a> = (&'a [u8], &'a [u8]);

/// The fields of the JSON object that `record` starts with. Values keep their quotes. It stops at any fault.
pub fn json(record: &[u8]) -> impl Iterator<Item = Field<'_>> {
    let mut rest = record.strip_prefix(b"{").unwrap_or_default();
    std::iter::from_fn(move || {
        let key = rest.trim_ascii_start();
        let (key, after) = key.split_at(string_length(key)?);
        let value = after.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        let (value, after) = value.split_at(value_length(value)?);
        rest = match after.trim_ascii_start() {
            [b',', more @ ..] => more,
            [b'}', ..] => &[],
            _ => return None,
        };
        Some((unquoted(key), value.trim_ascii_end()))
    })
}

/// The fields of `key=value key="a value"`. A word that is no pair has an empty key.
pub fn logfmt(record: &[u8]) -> impl Iterator<Item = Field<'_>> {
    let mut rest = record;
    std::iter::from_fn(move || {
        let start = Some(rest.trim_ascii_start()).filter(|start| !start.is_empty())?;
        let equals =
            start.iter().position(|byte| matches!(byte, b'=' | b' ')).filter(|&end| end > 0 && start[end] == b'=');
        let (key, value) = equals.map_or((&[][..], start), |equals| (&start[..equals], &start[equals + 1..]));
        let length = match value {
            [b'"', ..] => string_length(value).unwrap_or(value.len()),
            _ => memchr::memchr(b' ', value).unwrap_or(value.len()),
        };
        rest = &value[length..];
        Some((key, &value[..length]))
    })
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = bytes.starts_with(b"\"").then_some(1)?;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn value_length(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match bytes.get(at)? {
            b'"' => at += string_length(&bytes[at..])? - 1,
            b'{' | b'[' => depth += 1,
            b',' | b'}' if depth == 0 => return Some(at),
            b'}' | b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

pub fn unquoted(value: &[u8]) -> &[u8] {
    match value {
        [b'"', inner @ .., b'"'] => inner,
        _ => value,
    }
}

/// Appends a value as one line of text: a line break inside it becomes `↵`, and one at its end is dropped.
pub fn push_text(value: &[u8], out: &mut Vec<u8>) {
    if !value.starts_with(b"\"") {
        return out.extend_from_slice(value);
    }
    let mut rest = unquoted(value);
    while let Some(at) = memchr::memchr(b'\\', rest) {
        out.extend_from_slice(&rest[..at]);
        let (letter, length) = escape(&rest[at..]);
        rest = &rest[at + length..];
        match letter {
            '\n' if !rest.is_empty() => out.extend_from_slice(" ↵ ".as_bytes()),
            '\n' | '\r' => {}
            _ => out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    out.extend_from_slice(rest);
}

/// The character that the escape at the start stands for, and its length.
fn escape(bytes: &[u8]) -> (char, usize) {
    let unit =
        |at: usize| u16::from_str_radix(str::from_utf8(bytes.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok();
    match (bytes.get(1), unit(0)) {
        (_, Some(first)) => match char::decode_utf16([first, unit(6).unwrap_or(0)]).next() {
            Some(Ok(letter)) => (letter, 6 * letter.len_utf16()),
            _ => (char::REPLACEMENT_CHARACTER, 6),
        },
        (Some(b'n'), _) => ('\n', 2),
        (Some(b'r'), _) => ('\r', 2),
        (Some(b't'), _) => ('\t', 2),
        (Some(&byte @ (b'"' | b'\\' | b'/')), _) => (char::from(byte), 2),
        _ => ('\\', 1),
    }
}
