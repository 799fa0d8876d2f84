//! Hashes that read eight bytes at a time, to recognise a line without working out its shape again.

use super::Hash;

const EACH_BYTE: u64 = u64::MAX / 255;

/// Equal for lines that differ only in the values of their digits.
#[inline]
pub fn without_digits(text: &str) -> u64 {
    hash(text.as_bytes(), zero_digits)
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
