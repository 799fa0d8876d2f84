use std::arch::wasm32::*;

use super::{MOST_LANES, Simd};

#[cfg(not(target_feature = "simd128"))]
compile_error!("whyred needs wasm SIMD: build with `-C target-feature=+simd128`, as `./x build` does");

#[derive(Clone, Copy)]
pub struct Simd128;

impl Simd for Simd128 {
    type Bytes = v128;
    const LANES: usize = 16;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> v128 {
        // SAFETY: the slice is bounds-checked, and the load needs no alignment.
        unsafe { v128_load(bytes[..Self::LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, bytes: v128, into: &mut [u8; MOST_LANES]) {
        // SAFETY: the array is longer than a vector, and the store needs no alignment.
        unsafe { v128_store(into.as_mut_ptr().cast(), bytes) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> v128 {
        u8x16_splat(byte)
    }

    #[inline(always)]
    fn and(self, one: v128, other: v128) -> v128 {
        v128_and(one, other)
    }

    #[inline(always)]
    fn or(self, one: v128, other: v128) -> v128 {
        v128_or(one, other)
    }

    #[inline(always)]
    fn xor(self, one: v128, other: v128) -> v128 {
        v128_xor(one, other)
    }

    #[inline(always)]
    fn min(self, one: v128, other: v128) -> v128 {
        u8x16_min(one, other)
    }

    #[inline(always)]
    fn equal(self, one: v128, other: v128) -> v128 {
        u8x16_eq(one, other)
    }

    #[inline(always)]
    fn unprintable(self, bytes: v128) -> v128 {
        i8x16_lt(i8x16_add(bytes, self.splat(1)), self.splat(b' ' + 1))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: v128) -> v128 {
        u8x16_swizzle(self.load(table), self.and(bytes, self.splat(15)))
    }

    #[inline(always)]
    fn bits(self, bytes: v128) -> u64 {
        u8x16_bitmask(bytes).into()
    }

    #[inline(always)]
    fn is_zero(self, bytes: v128) -> bool {
        !v128_any_true(bytes)
    }
}
