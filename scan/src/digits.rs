//! Whole numbers, as counters and timestamps have on every line.

/// So many digits fit 64 bits unchecked. On wasm32 each check would be a call.
const MOST_DIGITS: usize = 19;

/// How many digits `bytes` start with.
pub fn digits(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The value of nothing but digits. `None` for none, or too many.
pub fn number(digits: &[u8]) -> Option<i64> {
    let add = |value: u64, digit: &u8| digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0'));
    (1..=MOST_DIGITS).contains(&digits.len()).then(|| digits.iter().try_fold(0, add))??.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_whole_or_refused() {
        assert_eq!(["007", "9223372036854775807"].map(|it| number(it.as_bytes())), [Some(7), Some(i64::MAX)]);
        for refused in ["", "1 ", "-1", "9223372036854775808", "99999999999999999999"] {
            assert_eq!(number(refused.as_bytes()), None, "{refused}");
        }
    }
}
