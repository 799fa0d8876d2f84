use std::array::from_fn;

use super::{MOST_LANES, Simd};

/// Plain arrays, which the compiler turns into what vectors it can.
#[derive(Clone, Copy)]
pub struct Portable;

#[cfg(not(target_arch = "aarch64"))]
impl Portable {
    #[inline(never)]
    pub fn run<K: super::Kernel>(self, kernel: K) -> K::Output {
        kernel.run_with(self)
    }
}

impl Simd for Portable {
    type Bytes = [u8; 16];
    const LANES: usize = 16;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> [u8; 16] {
        from_fn(|lane| bytes[lane])
    }

    #[inline(always)]
    fn store(self, bytes: [u8; 16], into: &mut [u8; MOST_LANES]) {
        into[..Self::LANES].copy_from_slice(&bytes);
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> [u8; 16] {
        [byte; 16]
    }

    #[inline(always)]
    fn and(self, one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
        from_fn(|lane| one[lane] & other[lane])
    }

    #[inline(always)]
    fn or(self, one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
        from_fn(|lane| one[lane] | other[lane])
    }

    #[inline(always)]
    fn xor(self, one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
        from_fn(|lane| one[lane] ^ other[lane])
    }

    #[inline(always)]
    fn min(self, one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
        from_fn(|lane| one[lane].min(other[lane]))
    }

    #[inline(always)]
    fn equal(self, one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
        from_fn(|lane| if one[lane] == other[lane] { u8::MAX } else { 0 })
    }

    #[inline(always)]
    fn unprintable(self, bytes: [u8; 16]) -> [u8; 16] {
        bytes.map(|byte| if (b' '..=b'~').contains(&byte) { 0 } else { u8::MAX })
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: [u8; 16]) -> [u8; 16] {
        bytes.map(|byte| table[usize::from(byte & 15)])
    }

    #[inline(always)]
    fn bits(self, bytes: [u8; 16]) -> u64 {
        bytes.iter().rfold(0, |bits, byte| bits << 1 | u64::from(byte >> 7))
    }

    #[inline(always)]
    fn is_zero(self, bytes: [u8; 16]) -> bool {
        bytes == [0; 16]
    }
}
