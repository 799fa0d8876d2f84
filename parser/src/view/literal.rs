//! Finds ASCII text in any case, eight bytes at a time. On wasm32 a regex does that a byte at a time.

use crate::envelope::scan::eight;

const EACH_BYTE: u64 = u64::MAX / 255;
/// The bit that tells a small letter from its capital.
const CASE: u64 = EACH_BYTE * 0x20;

pub struct Literal {
    bytes: Vec<u8>,
    /// The first and last byte with [`CASE`] set, in every lane.
    first: u64,
    last: u64,
}

impl Literal {
    /// `None` for text that is empty or not ASCII.
    pub fn new(text: &str) -> Option<Self> {
        let bytes = text.is_ascii().then(|| text.as_bytes().to_vec())?;
        let lanes = |byte: &u8| (EACH_BYTE * u64::from(*byte)) | CASE;
        Some(Self { first: lanes(bytes.first()?), last: lanes(bytes.last()?), bytes })
    }

    pub fn is_in(&self, text: &[u8]) -> bool {
        let Some(places) = (text.len() + 1).checked_sub(self.bytes.len()) else { return false };
        if places < 8 {
            return self.starts_among(text, 0, places);
        }
        let (firsts, lasts) = (&text[..places], &text[self.bytes.len() - 1..]);
        let mut start = 0;
        loop {
            let unlike = ((eight(firsts, start) | CASE) ^ self.first) | ((eight(lasts, start) | CASE) ^ self.last);
            let has_zero_byte = unlike.wrapping_sub(EACH_BYTE) & !unlike & (EACH_BYTE * 0x80) != 0;
            if has_zero_byte && self.starts_among(text, start, 8) {
                return true;
            }
            if start + 8 == places {
                return false;
            }
            start = if start + 16 < places { start + 8 } else { places - 8 };
        }
    }

    fn starts_among(&self, text: &[u8], start: usize, places: usize) -> bool {
        (start..start + places).any(|at| {
            text[at] | 0x20 == self.first as u8 && text[at..at + self.bytes.len()].eq_ignore_ascii_case(&self.bytes)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn it_agrees_with_a_naive_search(text in "[aAb{\\[é]{0,40}", sought in "[aAB\\[]{1,4}") {
            let expected = text.to_ascii_lowercase().contains(&sought.to_ascii_lowercase());
            prop_assert_eq!(Literal::new(&sought).unwrap().is_in(text.as_bytes()), expected);
        }
    }
}
