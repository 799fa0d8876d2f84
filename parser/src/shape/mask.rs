//! Decides which tokens vary from run to run, and hashes the rest.

use super::tokens::{Kind, Token, Tokens};
use super::{Hash, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Line,
    Problem,
}

/// Stands for any stretch of varying tokens, so that `59s` equals `1m 02.5s`.
const MASK: u64 = 0;
/// An abbreviated commit.
pub const SHORTEST_HASH: usize = 7;

/// The shape, and whether it would change if only the values of digits did.
#[inline]
pub fn shape(text: &str, grain: Grain) -> (Shape, bool) {
    let mut hash = Hash(1);
    // One bit for each tally of failures, set unless it is zero, after a leading one.
    let mut tallies = 1_u64;
    let mut is_after_count = false;
    // The hash just after the last mask, while nothing but joining marks has followed it.
    let mut at_mask = None;
    let mut last_word: &[u8] = b"";
    let mut last_mark = 0;
    let mut tokens = Tokens::new(text);
    while let Some(token) = tokens.next() {
        let varies = match token.kind {
            Kind::Mark => {
                let mark = token.bytes[0];
                // Rules and bars are as long as the room that the numbers leave.
                if std::mem::replace(&mut last_mark, mark) != mark {
                    hash.add(u64::from(mark));
                }
                at_mask = at_mask.filter(|_| matches!(mark, b'.' | b',' | b':' | b'-' | b'+' | b'/' | b'_'));
                continue;
            }
            _ if let Some(length) = temporary_name(&token, tokens.rest()) => {
                tokens.pass_over(length);
                true
            }
            _ if token.is_hex && token.bytes.len() >= SHORTEST_HASH => true,
            _ if token.before == b'-' && at_mask.is_some() && is_end_of_id(&token) => true,
            _ if token.before == b'-' && at_mask.is_some() && grain == Grain::Line && is_release_stage(token.bytes) => {
                true
            }
            // The JVM's `Object@1b6d35`.
            Kind::Mixed if token.is_hex && token.before == b'@' => true,
            Kind::Letters => is_day_or_month(token.bytes) || at_mask.is_some() && is_unit(token.bytes),
            Kind::Digits => grain == Grain::Line || at_mask.is_some() || !is_code(&token, last_word),
            Kind::Mixed => grain == Grain::Line && !has_stem(token.bytes) || is_id(token.bytes),
        };
        let is_count = token.kind == Kind::Digits && is_whole_number(&token, tokens.rest());
        if is_count && is_tally_label(last_word) {
            tallies = tallies << 1 | u64::from(token.bytes != b"0");
        } else if is_after_count && last_mark == 0 && is_tally_noun(token.bytes) {
            tallies = tallies << 1 | u64::from(last_word != b"0");
        }
        is_after_count = is_count;
        if varies {
            hash = at_mask.unwrap_or_else(|| {
                hash.add(MASK);
                hash
            });
            at_mask = Some(hash);
        } else {
            at_mask = None;
            match (grain, token.kind) {
                (Grain::Line, Kind::Mixed) => token
                    .bytes
                    .split(u8::is_ascii_digit)
                    .filter(|part| !part.is_empty())
                    .for_each(|part| hash.add_bytes(part)),
                _ => hash.add_bytes(token.bytes),
            }
        }
        (last_word, last_mark) = (token.bytes, 0);
    }
    hash.add(tallies);
    (hash.finish(), tallies != 1 || grain == Grain::Problem)
}

/// Whether a word carries on an id: a UUID's group that has no digit, or the random end of a pod's name.
fn is_end_of_id(word: &Token) -> bool {
    match word.bytes.len() {
        4 => word.is_hex,
        5 => {
            word.bytes.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase() && !b"aeiou".contains(byte))
        }
        _ => false,
    }
}

/// Whether a word carries on a version, as in `1.2-rc1` and `git describe`'s `1.2-4-g0a1b2c3`.
fn is_release_stage(word: &[u8]) -> bool {
    let letters = word.iter().take_while(|byte| !byte.is_ascii_digit()).count();
    matches!(&word[..letters], b"rc" | b"RC" | b"alpha" | b"beta" | b"dev" | b"pre" | b"SNAPSHOT")
        || matches!(word, [b'g', hash @ ..] if hash.len() >= SHORTEST_HASH && hash.iter().all(u8::is_ascii_hexdigit))
}

/// Whether digits stand alone, and are no part of a time, a fraction or a position.
#[inline]
fn is_whole_number(digits: &Token, rest: &[u8]) -> bool {
    digits.bytes.len() < SHORTEST_HASH
        && matches!(digits.before, b' ' | b'=' | b'(')
        && !matches!(rest, [b'.' | b':' | b'-' | b'/', b'0'..=b'9', ..])
}

/// `Failures: 0` and `exit code 0` say the opposite of the same words with any other number.
fn is_tally_label(word: &[u8]) -> bool {
    matches!(word, b"Failures" | b"failures" | b"Errors" | b"errors" | b"Failed" | b"failed" | b"code" | b"status")
}

fn is_tally_noun(word: &[u8]) -> bool {
    matches!(word, b"failed" | b"failing" | b"failures" | b"errors" | b"Error")
}

/// If `token` starts a temporary name, how much of `rest` belongs to it.
#[inline]
fn temporary_name(token: &Token, rest: &[u8]) -> Option<usize> {
    let components = match (token.bytes, rest) {
        (b"tmp" | b"temp" | b"Temp" | b"TEMP", [b'/' | b'\\', ..]) if token.before != b' ' => 1,
        // macOS: /var/folders/xx/yyyy/T/name
        (b"folders", [b'/', _, _, b'/', ..]) => 4,
        // mktemp's `tmp.XXXXXX`, and the `tmpXXXXXX` of Python and Rust.
        (b"tmp", [b'.', name @ ..]) if name.iter().take(6).filter(|byte| byte.is_ascii_alphanumeric()).count() == 6 => {
            0
        }
        ([b't', b'm', b'p', ..], _) if matches!(token.before, b'/' | b'\\' | b'.') => 0,
        _ => return None,
    };
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_' | b'+');
    let name_end = |start: usize| start + rest[start..].iter().take_while(is_name).count();
    let slashes_end = |start: usize| start + rest[start..].iter().take_while(|byte| b"/\\".contains(byte)).count();
    Some((0..components).fold(name_end(0), |end, _| name_end(slashes_end(end))))
}

/// Whether a word with digits starts as a name does: `python3`, but not `v2` or `15ms`.
fn has_stem(word: &[u8]) -> bool {
    !word.iter().take(2).any(u8::is_ascii_digit)
}

/// Whether a word of letters and digits is a quantity or was made up by a machine.
fn is_id(word: &[u8]) -> bool {
    let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
    let numbers = word.windows(2).filter(|pair| !pair[0].is_ascii_digit() && pair[1].is_ascii_digit()).count();
    word[0].is_ascii_digit() || digits >= 6 || numbers >= 3 || word.len() >= 8 && is_jumbled(word)
}

/// Names change case once in a syllable at most; random text does so at every other letter.
fn is_jumbled(word: &[u8]) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    word.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count() * 2 >= word.len()
}

/// Whether a number names something, as in `exit code 137`, `HTTP 404` and `x86_64`.
fn is_code(number: &Token, last_word: &[u8]) -> bool {
    const LABELS: [&[u8]; 7] = [b"code", b"status", b"errno", b"error", b"signal", b"http", b"exit"];
    number.bytes.len() <= 3
        && (number.before == b'_' || LABELS.iter().any(|label| label.eq_ignore_ascii_case(last_word)))
}

#[inline]
#[rustfmt::skip]
fn is_day_or_month(word: &[u8]) -> bool {
    matches!(
        word,
        b"Mon" | b"Tue" | b"Wed" | b"Thu" | b"Fri" | b"Sat" | b"Sun"
            | b"Jan" | b"Feb" | b"Mar" | b"Apr" | b"May" | b"Jun" | b"Jul" | b"Aug" | b"Sep" | b"Oct" | b"Nov" | b"Dec"
    )
}

#[rustfmt::skip]
fn is_unit(word: &[u8]) -> bool {
    matches!(
        word,
        b"ns" | b"us" | b"\xc2\xb5s" | b"ms" | b"s" | b"m" | b"h" | b"sec" | b"secs" | b"min" | b"mins"
            | b"milliseconds" | b"second" | b"seconds" | b"minute" | b"minutes" | b"hour" | b"hours" | b"day" | b"days"
            | b"AM" | b"PM" | b"am" | b"pm"
            | b"B" | b"k" | b"K" | b"M" | b"G" | b"kB" | b"KB" | b"MB" | b"GB" | b"KiB" | b"MiB" | b"GiB" | b"bytes"
    )
}
