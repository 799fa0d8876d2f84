//! The prefilter's vector kernel, for wasm32 and x86-64. All of the project's `unsafe` is here.
#![allow(unsafe_code)]

use super::{Sighting, TABLES, is_control, scalar_first_line, scalar_first_trigger, starts_with_trigger};

const LANES: usize = 16;
/// A vector and the two bytes after it, which complete the triggers that start in its last lanes.
type Window = [u8; LANES + 2];

/// `None` on a processor without the instructions.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn first_line(bytes: &[u8]) -> Option<Sighting> {
    // SAFETY: the kernel needs SSSE3, which is checked first.
    is_x86_feature_detected!("ssse3").then(|| unsafe { kernel(bytes) })
}

#[cfg(target_arch = "wasm32")]
#[inline]
pub fn first_line(bytes: &[u8]) -> Option<Sighting> {
    Some(kernel(bytes))
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "ssse3"))]
fn kernel(bytes: &[u8]) -> Sighting {
    let mut seen = Sighting::default();
    let mut start = 0;
    while let Some(window) = bytes[start..].first_chunk() {
        let mut lanes = lanes_of_interest(window);
        while lanes != 0 {
            let at = start + lanes.trailing_zeros() as usize;
            if bytes[at] == b'\n' {
                seen.newline = Some(at);
                return seen;
            }
            if is_control(bytes[at], Some(bytes[at + 1])) {
                seen.first_control.get_or_insert(at);
            } else if !seen.is_triggered {
                seen.is_triggered = starts_with_trigger(&bytes[at..]);
            }
            lanes &= lanes - 1;
        }
        start += LANES;
    }
    scalar_first_line(bytes, start, seen)
}

/// `None` on a processor without the instructions.
#[cfg(target_arch = "x86_64")]
pub fn first_trigger(bytes: &[u8]) -> Option<Option<usize>> {
    // SAFETY: the kernel needs SSSE3, which is checked first.
    is_x86_feature_detected!("ssse3").then(|| unsafe { trigger_kernel(bytes) })
}

#[cfg(target_arch = "wasm32")]
pub fn first_trigger(bytes: &[u8]) -> Option<Option<usize>> {
    Some(trigger_kernel(bytes))
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "ssse3"))]
fn trigger_kernel(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(window) = bytes[start..].first_chunk() {
        let mut lanes = lanes_of_interest(window);
        while lanes != 0 {
            let at = start + lanes.trailing_zeros() as usize;
            if starts_with_trigger(&bytes[at..]) {
                return Some(at);
            }
            lanes &= lanes - 1;
        }
        start += LANES;
    }
    scalar_first_trigger(bytes, start)
}

/// One bit for each lane that may hold a control character or start a trigger.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "ssse3")]
#[inline]
fn lanes_of_interest(window: &Window) -> u32 {
    use std::arch::x86_64::*;

    // SAFETY: the slice is bounds-checked to 16 bytes, and the load needs no alignment.
    let load = |bytes: &[u8]| unsafe { _mm_loadu_si128(bytes[..LANES].as_ptr().cast()) };
    let nibble = _mm_set1_epi8(15);
    let buckets = |position: usize| {
        let bytes = load(&window[position..]);
        let low = _mm_shuffle_epi8(load(&TABLES.low[position]), _mm_and_si128(bytes, nibble));
        let high = _mm_shuffle_epi8(load(&TABLES.high[position]), _mm_and_si128(_mm_srli_epi16(bytes, 4), nibble));
        _mm_and_si128(low, high)
    };
    let candidates = _mm_and_si128(_mm_and_si128(buckets(0), buckets(1)), buckets(2));
    let bytes = load(window);
    let equals = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
    let below_space = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1f)), bytes);
    let any = _mm_or_si128(_mm_or_si128(candidates, below_space), _mm_or_si128(equals(0x7f), equals(0xc2)));
    _mm_movemask_epi8(_mm_cmpeq_epi8(any, _mm_setzero_si128())) as u32 ^ 0xffff
}

#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn lanes_of_interest(window: &Window) -> u32 {
    use std::arch::wasm32::*;

    // SAFETY: the slice is bounds-checked to 16 bytes, and the load needs no alignment.
    let load = |bytes: &[u8]| unsafe { v128_load(bytes[..LANES].as_ptr().cast()) };
    let buckets = |position: usize| {
        let bytes = load(&window[position..]);
        let low = u8x16_swizzle(load(&TABLES.low[position]), v128_and(bytes, u8x16_splat(15)));
        v128_and(low, u8x16_swizzle(load(&TABLES.high[position]), u8x16_shr(bytes, 4)))
    };
    let candidates = v128_and(v128_and(buckets(0), buckets(1)), buckets(2));
    let bytes = load(window);
    let equals = |byte: u8| u8x16_eq(bytes, u8x16_splat(byte));
    let below_space = u8x16_lt(bytes, u8x16_splat(0x20));
    let any = v128_or(v128_or(candidates, below_space), v128_or(equals(0x7f), equals(0xc2)));
    u32::from(u8x16_bitmask(u8x16_eq(any, u8x16_splat(0)))) ^ 0xffff
}
