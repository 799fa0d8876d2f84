//! Timestamps at the start of a line.

use crate::outline::clock::Stamp;
use crate::units::SECOND;

/// Reads `2026-03-01T10:00:00.1234567Z`, and returns it with its length.
pub fn iso(line: &[u8]) -> Option<(Stamp, usize)> {
    let fixed: &[u8; 19] = line.first_chunk()?;
    if [fixed[4], fixed[7], fixed[10], fixed[13], fixed[16]] != *b"--T::" {
        return None;
    }
    let field = |start: usize, end: usize| number(&fixed[start..end]);
    let month = time::Month::try_from(field(5, 7)? as u8).ok()?;
    let date = time::Date::from_calendar_date(field(0, 4)? as i32, month, field(8, 10)? as u8).ok()?;
    let moment = date.with_hms(field(11, 13)? as u8, field(14, 16)? as u8, field(17, 19)? as u8).ok()?;
    let (mut length, mut micros) = (fixed.len(), 0);
    if let Some(fraction) = line[length..].strip_prefix(b".") {
        let digits = fraction.iter().take_while(|byte| byte.is_ascii_digit()).count();
        micros = number(&fraction[..digits.min(6)])? * 10_i64.pow(6 - digits.min(6) as u32);
        length += 1 + digits;
    }
    let stamp = Stamp::Utc(moment.assume_utc().unix_timestamp() * SECOND + micros);
    (line.get(length) == Some(&b'Z')).then_some((stamp, length + 1))
}

fn number(digits: &[u8]) -> Option<i64> {
    digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0')))
}
