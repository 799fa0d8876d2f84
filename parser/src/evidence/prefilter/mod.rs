//! The one pass over every byte: it finds the line's end, its control characters, and words of trouble.
//!
//! Rules run only on lines that hold a trigger. Each trigger's first three letters are looked up by
//! nibble in small tables, 16 bytes at a time, and the few candidates are then compared in full.

#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
mod simd;
mod triggers;

use triggers::{TRIGGERS, Tables};

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("whyred needs wasm SIMD: build with `-C target-feature=+simd128`, as `./x build` does");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sighting {
    pub newline: Option<usize>,
    /// The first control character before the newline, other than a tab.
    pub first_control: Option<usize>,
    pub is_triggered: bool,
}

/// Looks at `bytes` up to their first newline. Without `wants_triggers`, every line counts as triggered.
#[inline(always)]
pub fn first_line(bytes: &[u8], wants_triggers: bool) -> Sighting {
    #[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
    if let Some(sighting) = simd::first_line(bytes, wants_triggers) {
        return sighting;
    }
    scalar_first_line(bytes, 0, Sighting { is_triggered: !wants_triggers, ..Sighting::default() })
}

pub fn is_triggered(line: &[u8]) -> bool {
    first_line(line, true).is_triggered
}

/// Where the first trigger starts.
pub fn first_trigger(bytes: &[u8]) -> Option<usize> {
    #[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
    if let Some(found) = simd::first_trigger(bytes) {
        return found;
    }
    scalar_first_trigger(bytes, 0)
}

fn scalar_first_trigger(bytes: &[u8], start: usize) -> Option<usize> {
    (start..bytes.len()).find(|&at| starts_with_trigger(&bytes[at..]))
}

static TABLES: Tables = Tables::new();

/// The SIMD kernel's twin. It also finishes the last few bytes for the kernel, from `start`.
fn scalar_first_line(bytes: &[u8], start: usize, mut seen: Sighting) -> Sighting {
    for (at, &byte) in bytes.iter().enumerate().skip(start) {
        if byte == b'\n' {
            seen.newline = Some(at);
            break;
        }
        if is_control(byte, bytes.get(at + 1).copied()) {
            seen.first_control.get_or_insert(at);
        }
        seen.is_triggered = seen.is_triggered || starts_with_trigger(&bytes[at..]);
    }
    seen
}

/// C0 controls, DEL, and the C1 controls as UTF-8 writes them.
fn is_control(byte: u8, next: Option<u8>) -> bool {
    (byte < 0x20 && byte != b'\t') || byte == 0x7f || (byte == 0xc2 && matches!(next, Some(0x80..=0x9f)))
}

#[inline]
fn starts_with_trigger(bytes: &[u8]) -> bool {
    let [first, second, third, ..] = *bytes else { return false };
    let mut buckets = TABLES.buckets(0, first) & TABLES.buckets(1, second) & TABLES.buckets(2, third);
    while buckets != 0 {
        let starts =
            |word: &&str| bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
        if TRIGGERS[buckets.trailing_zeros() as usize].iter().any(starts) {
            return true;
        }
        buckets &= buckets - 1;
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn fragments() -> impl Strategy<Value = Vec<u8>> {
        let words = TRIGGERS.iter().flat_map(|bucket| bucket.iter());
        let words: Vec<Vec<u8>> =
            words.flat_map(|word| [word.to_string().into(), word.to_uppercase().into()]).collect();
        let fragment = prop_oneof![
            1 => prop::sample::select(words),
            1 => prop::sample::select(vec![b"\n".to_vec(), b"\xc2\x85".to_vec(), b"\xc2\xa0".to_vec()]),
            2 => any::<u8>().prop_map(|byte| vec![byte]),
            8 => "[a-z\t ]{0,12}".prop_map(String::into_bytes),
        ];
        prop::collection::vec(fragment, 0..24).prop_map(|fragments| fragments.concat())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn simd_and_scalar_agree(bytes in fragments(), wants_triggers: bool) {
            let unseen = Sighting { is_triggered: !wants_triggers, ..Sighting::default() };
            prop_assert_eq!(first_line(&bytes, wants_triggers), scalar_first_line(&bytes, 0, unseen));
            prop_assert_eq!(first_trigger(&bytes), scalar_first_trigger(&bytes, 0));
        }

        #[test]
        fn triggers_agree_with_a_naive_search(bytes in fragments()) {
            let line = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap()).to_ascii_lowercase();
            let found = TRIGGERS.iter().flat_map(|bucket| bucket.iter()).any(|word| line.contains(word));
            prop_assert_eq!(is_triggered(&bytes), found);
        }
    }
}
