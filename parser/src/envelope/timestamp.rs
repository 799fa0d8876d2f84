//! Timestamps at the start of a line. Each reader returns the stamp and its length.
//!
//! Date crates parse a whole string in a known format. This must find where a stamp of any spelling ends, on every
//! line, so it is done here, and a test holds its calendar to the `time` crate's.

use whyred_scan::days;

use super::scan::{self, digits, fraction, number};
use crate::text::clock::{DAY, Scale, Stamp};
use crate::units::{Micros, SECOND};

const MONTHS: [&[u8; 3]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
/// 2001 to 2100, in seconds. A number outside it is not taken for a Unix time.
const PLAUSIBLE_EPOCH: std::ops::Range<i64> = 1_000_000_000..4_102_444_800;

/// Reads ISO 8601 and its kin: `2026-03-01T10:00:00.1234567Z`, `2026/03/01 10:00:00,123 +02:00`.
#[inline]
pub fn iso(line: &[u8]) -> Option<(Stamp, usize)> {
    let fixed: &[u8; 19] = line.first_chunk()?;
    if !matches!((fixed[4], fixed[7], fixed[10]), (b'-', b'-', b'T' | b' ') | (b'/', b'/', b' ')) {
        return None;
    }
    let day = days(pair(fixed, 0)? * 100 + pair(fixed, 2)?, pair(fixed, 5)?, pair(fixed, 8)?)?;
    let (time, length) = time_of_day(&line[11..])?;
    let (micros, length) = (day * DAY + time, 11 + length);
    Some(match zone(&line[length..]) {
        Some((offset, zone_length)) => (Stamp::utc(micros - offset), length + zone_length),
        None => (Stamp::new(Scale::Local, micros), length),
    })
}

/// Reads `10:00:00`, with any fraction after a point or a comma.
#[inline]
pub fn time_of_day(bytes: &[u8]) -> Option<(Micros, usize)> {
    let fixed @ [_, _, b':', _, _, b':', _, _] = bytes.first_chunk::<8>()? else { return None };
    let (hour, minute, second) = (pair(fixed, 0)?, pair(fixed, 3)?, pair(fixed, 6)?);
    if hour > 23 || minute > 59 || second > 60 {
        return None;
    }
    let whole = (hour * 3600 + minute * 60 + second) * SECOND;
    Some(match &bytes[8..] {
        [b'.' | b',', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            let (micros, places) = fraction(rest);
            (whole + micros, 9 + places)
        }
        _ => (whole, 8),
    })
}

#[inline]
fn pair(bytes: &[u8], at: usize) -> Option<i64> {
    let (tens, ones) = (bytes.get(at)?.wrapping_sub(b'0'), bytes.get(at + 1)?.wrapping_sub(b'0'));
    (tens < 10 && ones < 10).then(|| i64::from(tens) * 10 + i64::from(ones))
}

fn yearless(month: i64, day: i64, time: Micros) -> Option<Stamp> {
    const LEAP_YEAR: i64 = 1972;
    Some(Stamp::new(Scale::Yearless, (days(LEAP_YEAR, month, day)? - days(LEAP_YEAR, 1, 1)?) * DAY + time))
}

/// Reads `6:13:15 PM`. A browser may write a narrow space in it.
fn twelve_hours(bytes: &[u8]) -> Option<(Micros, usize)> {
    let width = digits(bytes);
    let [b':', _, _, b':', _, _, rest @ ..] = &bytes[width..] else { return None };
    let half = rest.strip_prefix(b" ").or(rest.strip_prefix("\u{202f}".as_bytes()))?;
    let [half @ (b'A' | b'P'), b'M', after @ ..] = half else { return None };
    let hour =
        number(&bytes[..width]).filter(|hour| (1..=12).contains(hour))? % 12 + if *half == b'P' { 12 } else { 0 };
    let (minute, second) = (pair(bytes, width + 1)?, pair(bytes, width + 4)?);
    Some(((hour * 3600 + minute * 60 + second) * SECOND, bytes.len() - after.len()))
}

/// How far the zone is ahead of UTC.
#[inline]
fn zone(bytes: &[u8]) -> Option<(Micros, usize)> {
    if bytes.first() == Some(&b'Z') {
        return Some((0, 1));
    }
    let space = usize::from(bytes.first() == Some(&b' '));
    let (offset, length) = match &bytes[space..] {
        [b'U', b'T', b'C', ..] | [b'G', b'M', b'T', ..] => (0, 3),
        [sign @ (b'+' | b'-'), rest @ ..] => {
            let colon = usize::from(rest.get(2) == Some(&b':'));
            let hours = pair(rest, 0).filter(|&hours| hours <= 14)?;
            let (minutes, length) = match pair(rest, 2 + colon) {
                Some(minutes) => (minutes, 5 + colon),
                None if space == 0 => (0, 3),
                None => return None,
            };
            ((hours * 60 + minutes) * 60 * SECOND * if *sign == b'-' { -1 } else { 1 }, length)
        }
        _ => return None,
    };
    (!bytes.get(space + length).is_some_and(u8::is_ascii_alphanumeric)).then_some((offset, space + length))
}

/// Reads `Mar  1 10:00:00`.
fn syslog(line: &[u8]) -> Option<(Stamp, usize)> {
    let [a, b, c, b' ', tens, ones, b' ', rest @ ..] = line else { return None };
    let month = MONTHS.iter().position(|name| **name == [*a, *b, *c])? as i64 + 1;
    let (time, length) = time_of_day(rest)?;
    Some((yearless(month, number([*tens, *ones].trim_ascii_start())?, time)?, 7 + length))
}

/// Reads `Sun, 01 Mar 2026 10:00:00 +0000`.
pub fn rfc_2822(bytes: &[u8]) -> Option<(Stamp, usize)> {
    let [_, _, _, b',', b' ', _, _, b' ', a, b, c, b' ', _, _, _, _, b' ', rest @ ..] = bytes else { return None };
    let month = MONTHS.iter().position(|name| **name == [*a, *b, *c])? as i64 + 1;
    let day = days(number(&bytes[12..16])?, month, pair(bytes, 5)?)?;
    let (time, length) = time_of_day(rest)?;
    let (offset, zone_length) = zone(&rest[length..])?;
    Some((Stamp::utc(day * DAY + time - offset), 17 + length + zone_length))
}

/// Reads what follows glog's severity letter: `0301 10:00:00.123456`, with or without a year before it.
pub fn glog(bytes: &[u8]) -> Option<(Stamp, usize)> {
    let date = digits(bytes);
    let rest = bytes[date..].strip_prefix(b" ").filter(|_| matches!(date, 4 | 8))?;
    if let Some(unix) = rest.strip_prefix(b"00:00:").filter(|_| bytes.starts_with(b"0000")) {
        return epoch(unix).map(|(stamp, length)| (stamp, date + 7 + length));
    }
    let (time, length) = time_of_day(rest)?;
    let (month, day) = (pair(bytes, date - 4)?, pair(bytes, date - 2)?);
    let stamp = match date {
        4 => yearless(month, day, time)?,
        _ => Stamp::new(Scale::Local, days(number(&bytes[..4])?, month, day)? * DAY + time),
    };
    Some((stamp, date + 1 + length))
}

/// Reads a Unix time in seconds, or in whole milliseconds, microseconds or nanoseconds.
pub fn epoch(bytes: &[u8]) -> Option<(Stamp, usize)> {
    let length = digits(bytes);
    let (micros, length) = match length {
        10 => scan::seconds(bytes)?,
        13 => (number(&bytes[..13])? * 1000, length),
        16 | 19 => (number(&bytes[..16])?, length),
        _ => return None,
    };
    PLAUSIBLE_EPOCH.contains(&(micros / SECOND)).then(|| (Stamp::utc(micros), length))
}

/// A stamp that a program put at the start of its line.
pub struct Prefix<'a> {
    pub stamp: Stamp,
    pub written: &'a [u8],
    pub rest: &'a [u8],
}

/// Reads a stamp in any common spelling, bare or in square brackets.
///
/// Bare numbers are read only if `is_expected`, because any output may start with one.
#[inline]
pub fn prefix(line: &[u8], is_expected: bool) -> Option<Prefix<'_>> {
    let (inner, is_bracketed) =
        if let [b'[', inner @ ..] = line { (inner.trim_ascii_start(), true) } else { (line, false) };
    if !matches!(inner, [b'0'..=b'9', ..] | [b'A'..=b'S', _, _, b' ', _, b'0'..=b'9', ..]) {
        return None;
    }
    let (stamp, length) = any(inner, is_bracketed, is_expected)?;
    let rest = match (&inner[length..], is_bracketed) {
        ([b']', rest @ ..], true) => rest.strip_prefix(b":").unwrap_or(rest),
        // More fields share the brackets, so the line stays whole.
        ([b' ' | b':', ..], true) if stamp.scale != Scale::Elapsed => line,
        ([b':', rest @ ..], false) if rest.first().is_none_or(|&byte| byte == b' ') => rest,
        (rest @ ([] | [b' ' | b'\t' | b'|' | 0x1b, ..]), false) => rest,
        _ => return None,
    };
    let rest = rest.strip_prefix(b" ").or(rest.strip_prefix(b"\t")).unwrap_or(rest);
    Some(Prefix { stamp: stamp.styled(style(&inner[..length], is_bracketed)), written: &inner[..length], rest })
}

fn any(bytes: &[u8], is_bracketed: bool, is_expected: bool) -> Option<(Stamp, usize)> {
    let bare_time = || {
        twelve_hours(bytes)
            .or_else(|| time_of_day(bytes))
            .map(|(time, length)| (Stamp::new(Scale::TimeOfDay, time), length))
    };
    let elapsed = || {
        let (time, length) = scan::seconds(bytes)?;
        let has_unit = bytes.get(length) == Some(&b's');
        let is_time = has_unit || is_bracketed && bytes[..length].contains(&b'.');
        is_time.then(|| (Stamp::new(Scale::Elapsed, time), length + usize::from(has_unit)))
    };
    let numeric = || is_expected.then(|| epoch(bytes).or_else(elapsed))?;
    iso(bytes).or_else(bare_time).or_else(|| syslog(bytes)).or_else(numeric)
}

/// A hash of a stamp's punctuation, never zero.
fn style(written: &[u8], is_bracketed: bool) -> u8 {
    let marks = written.iter().filter(|byte| matches!(byte, b'-' | b'/' | b',' | b'.' | b'+' | b'T' | b'Z'));
    marks.fold(u8::from(is_bracketed), |hash, &mark| hash.wrapping_mul(31).wrapping_add(mark)) % 255 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(Scale, Micros, &str)> {
        let found = prefix(line.as_bytes(), true)?;
        Some((found.stamp.scale, found.stamp.micros, str::from_utf8(found.rest).unwrap()))
    }

    #[test]
    fn common_spellings_are_read() {
        let noon = 1_772_366_400 * SECOND;
        let cases = [
            ("2026-03-01T12:00:00.5Z go", Scale::Utc, noon + 500_000),
            ("2026-03-01T14:30:00+02:30 go", Scale::Utc, noon),
            ("2026-03-01 07:00:00 -0500 go", Scale::Utc, noon),
            ("[2026-03-01 12:00:00 UTC] go", Scale::Utc, noon),
            ("2026/03/01 12:00:00 go", Scale::Local, noon),
            ("2026-03-01 12:00:00,250 go", Scale::Local, noon + 250_000),
            ("2026-03-01 12:00:00.000001: go", Scale::Local, noon + 1),
            ("Jan  2 00:00:01 go", Scale::Yearless, DAY + SECOND),
            ("1772366400.25 go", Scale::Utc, noon + 250_000),
            ("[1772366400000] go", Scale::Utc, noon),
            ("12:01:02 AM: go", Scale::TimeOfDay, 62 * SECOND),
            ("1:00:00\u{202f}PM: go", Scale::TimeOfDay, 13 * 3600 * SECOND),
            ("[00:01:02] go", Scale::TimeOfDay, 62 * SECOND),
            ("[   12.500000] go", Scale::Elapsed, 12_500_000),
            ("[  7s] go", Scale::Elapsed, 7 * SECOND),
        ];
        for (line, scale, micros) in cases {
            assert_eq!(read(line), Some((scale, micros, "go")), "{line}");
        }
    }

    #[test]
    fn the_quick_reader_agrees_with_the_general_one() {
        let good = *b"2024-02-29T23:59:58.1234567Z";
        let quick = |line: &[u8]| Some((Stamp::utc(whyred_scan::runner_stamp(line)?), whyred_scan::RUNNER_STAMP_BYTES));
        assert_eq!(quick(&good).unwrap(), iso(&good).unwrap());
        for (at, byte) in (0..good.len()).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
            let mut line = good;
            line[at] = byte;
            assert!(quick(&line).is_none_or(|quick| Some(quick) == iso(&line)), "{line:?}");
        }
    }

    #[test]
    fn days_agree_with_the_calendar_library() {
        for (year, month, day) in (0..=2400)
            .flat_map(|year| (0..14).flat_map(move |month| [0, 1, 28, 29, 30, 31, 32].map(|day| (year, month, day))))
        {
            let date = time::Month::try_from(month).and_then(|month| time::Date::from_calendar_date(year, month, day));
            let expected = date.ok().map(|date| date.midnight().assume_utc().unix_timestamp() / 86_400);
            assert_eq!(days(year.into(), month.into(), day.into()), expected, "{year}-{month}-{day}");
        }
    }

    #[test]
    fn other_numbers_are_not() {
        let lines =
            ["2026-13-01 12:00:00 x", "25:00:00 x", "00:11:22:33:44:55 up", "[3/9] x", "[12] x", "1.5 kB", "12"];
        for line in lines {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
