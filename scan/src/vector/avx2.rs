use std::arch::x86_64::*;

use super::{Kernel, MOST_LANES, Simd};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2")]
        fn enabled<K: Kernel>(simd: Avx2, kernel: K) -> K::Output {
            kernel.run_with(simd)
        }
        // SAFETY: `self` exists only where AVX2 was detected.
        unsafe { enabled(self, kernel) }
    }
}

// SAFETY: `self` exists only where AVX2 was detected. Loads and stores stay in bounds, and need no alignment.
impl Simd for Avx2 {
    type Bytes = __m256i;
    const LANES: usize = 32;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        unsafe { _mm256_loadu_si256(bytes[..Self::LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, bytes: __m256i, into: &mut [u8; MOST_LANES]) {
        unsafe { _mm256_storeu_si256(into.as_mut_ptr().cast(), bytes) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn and(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(one, other) }
    }

    #[inline(always)]
    fn xor(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_xor_si256(one, other) }
    }

    #[inline(always)]
    fn min(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_min_epu8(one, other) }
    }

    #[inline(always)]
    fn equal(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_cmpeq_epi8(one, other) }
    }

    #[inline(always)]
    fn unprintable(self, bytes: __m256i) -> __m256i {
        unsafe { _mm256_cmpgt_epi8(self.splat(b' ' + 1), _mm256_add_epi8(bytes, self.splat(1))) }
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: __m256i) -> __m256i {
        let nibbles = self.and(bytes, self.splat(15));
        unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast())), nibbles) }
    }

    #[inline(always)]
    fn bits(self, bytes: __m256i) -> u64 {
        u64::from(unsafe { _mm256_movemask_epi8(bytes) } as u32)
    }

    #[inline(always)]
    fn is_zero(self, bytes: __m256i) -> bool {
        unsafe { _mm256_testz_si256(bytes, bytes) != 0 }
    }
}
