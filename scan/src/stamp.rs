//! The timestamp that GitHub's runner puts on every line, and the calendar behind all timestamps.

pub const RUNNER_STAMP_BYTES: usize = "2026-03-01T10:00:00.1234567Z".len();

/// Reads just that spelling, as microseconds since 1970, with no loop that depends on the data.
pub fn runner_stamp(line: &[u8]) -> Option<i64> {
    let written: &[u8; RUNNER_STAMP_BYTES] = line.first_chunk()?;
    let date = digit_pairs(written, b"0000-00-", b"9999-19-")?;
    let time = digit_pairs(&written[8..], b"00T00:00", b"39T29:59")?;
    let second = digit_pairs(&written[16..], b":00.0000", b":59.9999")?;
    let fraction = digit_pairs(&written[20..], b"0000000Z", b"9999999Z")?;
    let day = days(date(0) * 100 + date(2), date(5), time(0)).filter(|_| time(3) < 24)?;
    let seconds = day * 86_400 + time(3) * 3600 + time(6) * 60 + second(1);
    Some(seconds * 1_000_000 + fraction(0) * 10_000 + fraction(2) * 100 + fraction(4))
}

/// If each of eight bytes lies between its bounds, gives the value of the two digits at any place among them.
#[inline(always)]
fn digit_pairs(written: &[u8], lowest: &[u8; 8], highest: &[u8; 8]) -> Option<impl Fn(u32) -> i64> {
    const HIGH_BITS: u64 = u64::MAX / 255 * 0x80;
    let eight = u64::from_le_bytes(*written.first_chunk()?);
    let digits = eight.wrapping_sub(u64::from_le_bytes(*lowest));
    let room = u64::from_le_bytes(*highest).wrapping_sub(eight);
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8);
    ((eight | digits | room) & HIGH_BITS == 0).then_some(move |place| ((pairs >> (8 * place)) & 0xff) as i64)
}

/// Days since 1970, for a real date with a year of four digits. A calendar library took a tenth of the first pass.
#[inline(always)]
pub fn days(year: i64, month: i64, day: i64) -> Option<i64> {
    const BEFORE_MONTH: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
    const BEFORE_1970: i64 = 719_528;
    let (year, month) = (u32::from(u16::try_from(year).ok()?), usize::try_from(month - 1).ok()?);
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let before = |month: usize| Some(BEFORE_MONTH.get(month)? + i64::from(is_leap && month > 1));
    let of_year = before(month)? + day - 1;
    let before_year = year * 365 + year.div_ceil(4) - year.div_ceil(100) + year.div_ceil(400);
    (day > 0 && of_year < before(month + 1)?).then_some(i64::from(before_year) + of_year - BEFORE_1970)
}
