//! Hashes of whole lines. Their values differ between processors, so they serve only as a cache's keys.

use crate::search::starts;
use crate::vector::{Kernel, MOST_LANES, Simd};

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

pub fn hash(text: &[u8]) -> u64 {
    Hash { text, highest_masked: 0 }.run()
}

/// Equal for texts that differ only in the values of their digits.
pub fn hash_without_digits(text: &[u8]) -> u64 {
    Hash { text, highest_masked: 9 }.run()
}

struct Hash<'a> {
    text: &'a [u8],
    /// The digits up to this one count as `0`.
    highest_masked: u8,
}

impl Kernel for Hash<'_> {
    type Output = u64;

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) -> u64 {
        let (mut text, mut padded) = (self.text, [0; MOST_LANES]);
        if text.len() < S::LANES {
            padded[..text.len()].copy_from_slice(text);
            text = &padded[..S::LANES];
        }
        // One sum for each word of a vector, so that none waits for another's multiplication.
        let (mut sums, mut masked) = ([ODD; MOST_LANES / 8], [0; MOST_LANES]);
        for start in starts::<S>(text.len()) {
            let values = simd.xor(simd.load(&text[start..]), simd.splat(b'0'));
            let is_masked = simd.equal(simd.min(values, simd.splat(self.highest_masked)), values);
            simd.store(simd.xor(values, simd.and(values, is_masked)), &mut masked);
            for (sum, word) in sums.iter_mut().zip(masked[..S::LANES].as_chunks().0) {
                *sum = mix(*sum, u64::from_le_bytes(*word));
            }
        }
        sums[..S::LANES / 8].iter().fold(mix(ODD, self.text.len() as u64), |all, &sum| mix(all, sum))
    }
}

#[inline(always)]
fn mix(sum: u64, word: u64) -> u64 {
    (sum ^ word).wrapping_mul(ODD).rotate_left(29)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::vector::Portable;

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn only_a_digit_s_value_is_ignored(before in "[a/09:]{0,70}", after in "[a/09:]{0,70}", middles in ["[/09:\\x00]?", "[/09:\\x00]?"]) {
            let texts = middles.map(|middle| format!("{before}{middle}{after}"));
            let [one, other] = texts.each_ref().map(String::as_bytes);
            let are_alike = texts[0].replace('9', "0") == texts[1].replace('9', "0");
            let scalar = |text| Hash { text, highest_masked: 9 }.run_with(Portable);
            prop_assert_eq!(hash_without_digits(one) == hash_without_digits(other), are_alike);
            prop_assert_eq!(scalar(one) == scalar(other), are_alike);
            prop_assert_eq!(hash(one) == hash(other), one == other);
        }
    }
}
