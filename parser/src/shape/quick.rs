//! Quick hashes, to recognise a line without working out its shape again.

use whyred_scan::{hash, hash_without_digits};

use super::Hash;
use super::mask::SHORTEST_HASH;
use super::tokens::{is_hex, is_in_word};

const UUID_END: &[u8] = b"-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// Equal for lines that differ only in the values of their digits.
#[inline]
pub fn without_digits(text: &str) -> u64 {
    hash_without_digits(text.as_bytes())
}

/// As [`without_digits`], and blind to hashes and UUIDs too. `None` for a line that has neither.
pub fn without_ids(text: &str) -> Option<u64> {
    let bytes = text.as_bytes();
    let (mut all, mut hashed, mut at) = (Hash(2), 0, 0);
    // An id that starts at `at` or just after must cover the last byte of the window, and most bytes cannot.
    while let Some(window) = bytes.get(at..at + SHORTEST_HASH) {
        if let Some(other) = window.iter().rposition(|&byte| !is_hex(byte)) {
            at += other + 1;
            continue;
        }
        let mut end = at + bytes[at..].iter().take_while(|&&byte| is_hex(byte)).count();
        if bytes.get(end..end + UUID_END.len()).is_some_and(is_end_of_uuid) {
            end += UUID_END.len();
        }
        let is_apart = |at: usize| bytes.get(at).is_none_or(|&byte| !is_in_word(byte));
        if is_apart(at.wrapping_sub(1)) && is_apart(end) {
            all.add(hash_without_digits(&bytes[hashed..at]));
            hashed = end;
        }
        at = end;
    }
    (hashed > 0).then(|| {
        all.add(hash_without_digits(&bytes[hashed..]));
        all.finish().0
    })
}

fn is_end_of_uuid(bytes: &[u8]) -> bool {
    bytes.iter().zip(UUID_END).all(|(&byte, &wanted)| if wanted == b'-' { byte == b'-' } else { is_hex(byte) })
}

#[inline]
pub fn exact(text: &str) -> u64 {
    hash(text.as_bytes())
}
