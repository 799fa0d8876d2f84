//! Small readers that the formats and the tools share.

use whyred_scan::split_once;
pub use whyred_scan::{digits, number};

use crate::text::Line;
use crate::text::encoding::without_mark;
use crate::units::{Micros, SECOND};

pub fn contains(bytes: &[u8], needle: &str) -> bool {
    whyred_scan::find(bytes, needle.as_bytes()).is_some()
}

/// The lines of a sample that are not blank, without a BOM or line end.
pub fn lines(sample: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = sample.split(|&byte| byte == b'\n');
    lines.map(|line| without_mark(line).trim_ascii_end()).filter(|line| !line.is_empty())
}

/// The percentage of a sample's first lines that fit.
pub fn share(sample: &[u8], mut fits: impl FnMut(&[u8]) -> bool) -> usize {
    let (fitting, all) = lines(sample).take(200).fold((0, 0), |(n, all), line| (n + usize::from(fits(line)), all + 1));
    100 * fitting / all.max(1)
}

/// Whether a sample starts with a fitting line, but for a title, a shell prompt or the like.
pub fn opens_with(sample: &[u8], fits: impl FnMut(&[u8]) -> bool) -> bool {
    lines(sample).take(10).any(fits)
}

/// The number that `text` starts with, which may be negative.
pub fn integer(text: &str) -> Option<i64> {
    let (sign, bytes) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let bytes = bytes.as_bytes();
    Some(sign * number(&bytes[..digits(bytes)])?)
}

/// The number after the first `label`.
pub fn integer_after(text: &str, label: &str) -> Option<i64> {
    integer(split_once(text, label)?.1)
}

/// The microseconds that the digits after a decimal point stand for, and how many digits there are.
#[inline]
pub fn fraction(bytes: &[u8]) -> (Micros, usize) {
    const PLACES: [Micros; 6] = [100_000, 10_000, 1000, 100, 10, 1];
    let length = digits(bytes);
    (bytes[..length].iter().zip(PLACES).map(|(digit, place)| Micros::from(digit - b'0') * place).sum(), length)
}

/// Reads `12` or `12.5` as seconds, and returns them with their length.
pub fn seconds(bytes: &[u8]) -> Option<(Micros, usize)> {
    let length = digits(bytes);
    let whole = number(&bytes[..length]).filter(|&whole| whole < 1 << 37)? * SECOND;
    Some(match bytes[length..].strip_prefix(b".").map(fraction) {
        Some((micros, places @ 1..)) => (whole + micros, length + 1 + places),
        _ => (whole, length),
    })
}

/// Reads the duration that `text` starts with: `1.5s`, `12 ms`, `0.3 sec`, `1m 05s`, `1m:05s`.
pub fn duration(text: &str) -> Option<Micros> {
    let (mut rest, mut total) = (text.trim_start(), None::<Micros>);
    while let Some((value, length)) = seconds(rest.as_bytes()) {
        let after = rest[length..].trim_start();
        let unit = after.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
        let value = match unit {
            "ms" => value / 1000,
            "s" | "sec" | "secs" | "seconds" => value,
            "m" | "min" => value.saturating_mul(60),
            "h" => value.saturating_mul(3600),
            _ => break,
        };
        total = Some(total.unwrap_or(0).saturating_add(value).min(1 << 57));
        rest = after[unit.len()..].trim_start_matches([' ', ':']);
    }
    total
}

/// `bytes` without the colour and erase sequences and the carriage returns at its start.
pub fn after_escapes(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes {
            [b'\r', rest @ ..] => rest,
            [0x1b, b'[', rest @ ..] => match rest.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';')) {
                Some(end) => &rest[end + 1..],
                None => return bytes,
            },
            _ => return bytes,
        };
    }
}

/// The text between the first `start` and the next `end`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(split_once(split_once(text, start)?.1, end)?.0)
}

/// Whether a line has a word of trouble, and is no mere warning.
pub fn tells_of_failure(line: &Line) -> bool {
    line.is_triggered && !line.text.to_ascii_lowercase().contains("warn")
}
