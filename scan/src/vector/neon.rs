use std::arch::aarch64::*;

use super::{MOST_LANES, Simd};

/// Every 64-bit ARM processor that runs an operating system has NEON, so there is nothing to detect.
#[derive(Clone, Copy)]
pub struct Neon;

// SAFETY: this is built only for targets with NEON. Loads and stores stay in bounds, and need no alignment.
impl Simd for Neon {
    type Bytes = uint8x16_t;
    const LANES: usize = 16;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> uint8x16_t {
        unsafe { vld1q_u8(bytes[..Self::LANES].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, bytes: uint8x16_t, into: &mut [u8; MOST_LANES]) {
        unsafe { vst1q_u8(into.as_mut_ptr(), bytes) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> uint8x16_t {
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn and(self, one: uint8x16_t, other: uint8x16_t) -> uint8x16_t {
        unsafe { vandq_u8(one, other) }
    }

    #[inline(always)]
    fn or(self, one: uint8x16_t, other: uint8x16_t) -> uint8x16_t {
        unsafe { vorrq_u8(one, other) }
    }

    #[inline(always)]
    fn xor(self, one: uint8x16_t, other: uint8x16_t) -> uint8x16_t {
        unsafe { veorq_u8(one, other) }
    }

    #[inline(always)]
    fn min(self, one: uint8x16_t, other: uint8x16_t) -> uint8x16_t {
        unsafe { vminq_u8(one, other) }
    }

    #[inline(always)]
    fn equal(self, one: uint8x16_t, other: uint8x16_t) -> uint8x16_t {
        unsafe { vceqq_u8(one, other) }
    }

    #[inline(always)]
    fn unprintable(self, bytes: uint8x16_t) -> uint8x16_t {
        unsafe { vcgtq_u8(vsubq_u8(bytes, self.splat(b' ')), self.splat(b'~' - b' ')) }
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: uint8x16_t) -> uint8x16_t {
        unsafe { vqtbl1q_u8(self.load(table), self.and(bytes, self.splat(15))) }
    }

    /// NEON has no instruction for this. Each top bit becomes its lane's bit of a byte, and each half is summed.
    #[inline(always)]
    fn bits(self, bytes: uint8x16_t) -> u64 {
        const LANE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        unsafe {
            let placed = self.and(vcltzq_s8(vreinterpretq_s8_u8(bytes)), self.load(&LANE_BITS));
            u64::from(vaddv_u8(vget_low_u8(placed))) | u64::from(vaddv_u8(vget_high_u8(placed))) << 8
        }
    }

    #[inline(always)]
    fn is_zero(self, bytes: uint8x16_t) -> bool {
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(bytes)) == 0 }
    }
}
