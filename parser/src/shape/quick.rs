//! Hashes that read eight bytes at a time, to recognise a line without working out its shape again.

use super::Hash;
use super::mask::SHORTEST_HASH;
use super::tokens::{is_hex, is_in_word};

const EACH_BYTE: u64 = u64::MAX / 255;
const UUID_END: &[u8] = b"-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// Equal for lines that differ only in the values of their digits.
#[inline]
pub fn without_digits(text: &str) -> u64 {
    hash(text.as_bytes(), zero_digits)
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
            all.add(hash(&bytes[hashed..at], zero_digits));
            hashed = end;
        }
        at = end;
    }
    (hashed > 0).then(|| {
        all.add(hash(&bytes[hashed..], zero_digits));
        all.finish().0
    })
}

fn is_end_of_uuid(bytes: &[u8]) -> bool {
    bytes.iter().zip(UUID_END).all(|(&byte, &wanted)| if wanted == b'-' { byte == b'-' } else { is_hex(byte) })
}

#[inline]
pub fn exact(text: &str) -> u64 {
    hash(text.as_bytes(), |eight| eight)
}

/// Turns every ASCII digit into `0`.
#[inline(always)]
fn zero_digits(eight: u64) -> u64 {
    // Digits become 0 to 9, the only values that stay under 128 when 118 is added.
    let values = eight ^ (EACH_BYTE * 0x30);
    let others = ((values & (EACH_BYTE * 0x7f)) + EACH_BYTE * 0x76) | values;
    let digits = (!others & (EACH_BYTE * 0x80)) >> 7;
    eight & !(digits * 0x0f)
}

#[inline(always)]
fn hash(bytes: &[u8], mask: impl Fn(u64) -> u64) -> u64 {
    // Two lanes, so that neither waits for the other's multiplication.
    let (mut low, mut high) = (Hash(Hash::ODD.wrapping_mul(bytes.len() as u64)), Hash(1));
    let mut add = |sixteen: &[u8; 16]| {
        let both = u128::from_le_bytes(*sixteen);
        low.add(mask(both as u64));
        high.add(mask((both >> 64) as u64));
    };
    let mut rest = bytes;
    while let Some((sixteen, later)) = rest.split_first_chunk() {
        add(sixteen);
        rest = later;
    }
    match bytes.last_chunk() {
        Some(last) => add(last),
        None => {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            add(&padded);
        }
    }
    low.add(high.finish().0);
    low.finish().0
}
