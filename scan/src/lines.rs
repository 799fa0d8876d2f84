//! The prefilter: one pass finds each line's end, its control characters, and words of trouble.
//!
//! Each trigger's fingerprint is looked up in small tables, a vector at a time, and the few candidates are
//! then compared in full.

use crate::triggers::{BUCKETS, PRINT_BYTES, starts_with_trigger};
use crate::vector::{Kernel, Simd, lanes};

const BLOCK_BYTES: usize = 64;
/// A block and the bytes after it, which complete the fingerprints that start near its end.
type Window = [u8; BLOCK_BYTES + PRINT_BYTES - 1];

/// One line. Its places count from the start of the bytes that were scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sighting {
    /// Its newline, or the end of the bytes.
    pub end: u32,
    /// The first byte that may be a control character other than a tab, or `end` or later if there is none.
    pub first_control: u32,
    pub is_triggered: bool,
}

/// Replaces `found` with the lines of `bytes`, which are under 4 GiB. The last one is what follows the last newline.
///
/// Without `wants_triggers`, every line counts as triggered.
#[inline(never)]
pub fn lines(bytes: &[u8], wants_triggers: bool, found: &mut Vec<Sighting>) {
    Lines { bytes, wants_triggers, found }.run();
}

/// Where the first trigger starts.
pub fn first_trigger(bytes: &[u8]) -> Option<usize> {
    FirstTrigger(bytes).run()
}

struct Lines<'a> {
    bytes: &'a [u8],
    wants_triggers: bool,
    found: &'a mut Vec<Sighting>,
}

impl Kernel for Lines<'_> {
    type Output = ();

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) {
        let Self { bytes, wants_triggers, found } = self;
        let unseen = Sighting { end: bytes.len() as u32, first_control: u32::MAX, is_triggered: !wants_triggers };
        let (mut line, mut padded) = (unseen, [b' '; _]);
        found.clear();
        for start in (0..bytes.len()).step_by(BLOCK_BYTES) {
            let window = window(&bytes[start..], &mut padded);
            let (mut newlines, mut controls) = newlines_and_controls(simd, window);
            let mut triggers = if wants_triggers { triggers(simd, window, &bytes[start..]) } else { 0 };
            while newlines | controls | triggers != 0 {
                let of_line = newlines ^ newlines.wrapping_sub(1);
                if controls & of_line != 0 {
                    line.first_control = line.first_control.min(start as u32 + controls.trailing_zeros());
                }
                line.is_triggered |= triggers & of_line != 0;
                if newlines != 0 {
                    found.push(Sighting { end: start as u32 + newlines.trailing_zeros(), ..line });
                    line = unseen;
                }
                (newlines, controls, triggers) = (newlines & !of_line, controls & !of_line, triggers & !of_line);
            }
        }
        found.push(line);
    }
}

struct FirstTrigger<'a>(&'a [u8]);

impl Kernel for FirstTrigger<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) -> Option<usize> {
        let mut padded = [b' '; _];
        for start in (0..self.0.len()).step_by(BLOCK_BYTES) {
            let rest = &self.0[start..];
            if let Some(lane) = lanes(triggers(simd, window(rest, &mut padded), rest)).next() {
                return Some(start + lane);
            }
        }
        None
    }
}

#[inline(always)]
fn window<'a>(rest: &'a [u8], padded: &'a mut Window) -> &'a Window {
    rest.first_chunk().unwrap_or_else(|| pad(rest, padded))
}

#[cold]
fn pad<'a>(rest: &[u8], padded: &'a mut Window) -> &'a Window {
    padded.fill(b' ');
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

#[inline(always)]
fn newlines_and_controls<S: Simd>(simd: S, window: &Window) -> (u64, u64) {
    let (mut newlines, mut unusual) = (0, simd.splat(0));
    for start in (0..BLOCK_BYTES).step_by(S::LANES) {
        let bytes = simd.load(&window[start..]);
        let newline = simd.equal(bytes, simd.splat(b'\n'));
        newlines |= simd.bits(newline) << start;
        unusual = simd.or(unusual, simd.xor(simd.unprintable(bytes), newline));
    }
    let mut controls = 0;
    if !simd.is_zero(unusual) {
        for start in (0..BLOCK_BYTES).step_by(S::LANES) {
            let bytes = simd.load(&window[start..]);
            // UTF-8 starts the C1 controls with 0xc2.
            controls |= simd.bits(simd.or(simd.controls(bytes), simd.equal(bytes, simd.splat(0xc2)))) << start;
        }
    }
    (newlines, controls & !newlines)
}

/// The lanes where a trigger starts. `rest` starts where the window does.
#[inline(always)]
fn triggers<S: Simd>(simd: S, window: &Window, rest: &[u8]) -> u64 {
    let (mut buckets, mut any) = ([simd.splat(u8::MAX); BLOCK_BYTES / 16], simd.splat(0));
    for (index, buckets) in buckets[..BLOCK_BYTES / S::LANES].iter_mut().enumerate() {
        for (position, table) in BUCKETS.iter().enumerate() {
            *buckets = simd.and(*buckets, simd.look_up(table, simd.load(&window[index * S::LANES + position..])));
        }
        any = simd.or(any, *buckets);
    }
    if simd.is_zero(any) {
        return 0;
    }
    let mut innocent = 0;
    for (index, &buckets) in buckets[..BLOCK_BYTES / S::LANES].iter().enumerate() {
        innocent |= simd.bits(simd.equal(buckets, simd.splat(0))) << (index * S::LANES);
    }
    confirmed(!innocent, rest)
}

#[cold]
fn confirmed(candidates: u64, rest: &[u8]) -> u64 {
    let is_trigger = |&lane: &usize| rest.get(lane..).is_some_and(starts_with_trigger);
    lanes(candidates).filter(is_trigger).fold(0, |found, lane| found | 1 << lane)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::triggers::TRIGGERS;
    use crate::vector::Portable;

    fn words() -> impl Iterator<Item = &'static str> {
        TRIGGERS.iter().flat_map(|bucket| bucket.iter().copied())
    }

    fn fragments() -> impl Strategy<Value = Vec<u8>> {
        let words: Vec<Vec<u8>> = words().flat_map(|word| [word.into(), word.to_uppercase().into()]).collect();
        let fragment = prop_oneof![
            1 => prop::sample::select(words),
            2 => prop::sample::select(vec![b"\n".to_vec(), b"\r\n".to_vec(), b"\xc2\x85".to_vec()]),
            2 => any::<u8>().prop_map(|byte| vec![byte]),
            8 => "[a-z\t ]{0,20}".prop_map(String::into_bytes),
        ];
        prop::collection::vec(fragment, 0..40).prop_map(|fragments| fragments.concat())
    }

    fn naive_trigger(bytes: &[u8]) -> Option<usize> {
        let lower = bytes.to_ascii_lowercase();
        (0..bytes.len()).find(|&at| words().any(|word| lower[at..].starts_with(word.as_bytes())))
    }

    fn naive_lines(bytes: &[u8], wants_triggers: bool) -> Vec<Sighting> {
        let mut next = 0;
        let sight = |line: &[u8]| {
            let start = next;
            next += line.len() + 1;
            let control = line.iter().position(|&byte| byte.is_ascii_control() && byte != b'\t' || byte == 0xc2);
            Sighting {
                end: (start + line.len()) as u32,
                first_control: control.map_or(u32::MAX, |at| (start + at) as u32),
                is_triggered: !wants_triggers || naive_trigger(line).is_some(),
            }
        };
        bytes.split(|&byte| byte == b'\n').map(sight).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn simd_and_scalar_agree_with_a_naive_scan(bytes in fragments(), wants_triggers: bool) {
            let (mut simd, mut scalar) = (Vec::new(), Vec::new());
            lines(&bytes, wants_triggers, &mut simd);
            Lines { bytes: &bytes, wants_triggers, found: &mut scalar }.run_with(Portable);
            prop_assert_eq!(&simd, &naive_lines(&bytes, wants_triggers));
            prop_assert_eq!(simd, scalar);
            prop_assert_eq!(first_trigger(&bytes), naive_trigger(&bytes));
            prop_assert_eq!(FirstTrigger(&bytes).run_with(Portable), naive_trigger(&bytes));
        }
    }
}
