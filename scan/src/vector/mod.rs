//! The few vector operations that the loops are written in, for each processor.
//!
//! All of the project's `unsafe` is here. The portable set is also the twin that tests hold the others to.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "wasm32", target_arch = "aarch64"))))]
mod portable;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(test)]
pub use portable::Portable;

pub const MOST_LANES: usize = 32;

/// A value of the type is the proof that the processor has its instructions.
pub trait Simd: Copy {
    type Bytes: Copy;
    const LANES: usize;

    /// Panics if there are fewer bytes than lanes.
    fn load(self, bytes: &[u8]) -> Self::Bytes;
    fn store(self, bytes: Self::Bytes, into: &mut [u8; MOST_LANES]);
    fn splat(self, byte: u8) -> Self::Bytes;
    fn and(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn or(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn xor(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn min(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    /// All ones in the lanes that are equal.
    fn equal(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    /// All ones in the lanes outside `' '..='~'`.
    fn unprintable(self, bytes: Self::Bytes) -> Self::Bytes;
    /// The table's entry for each lane's low nibble.
    fn look_up(self, table: &[u8; 16], bytes: Self::Bytes) -> Self::Bytes;
    /// The top bit of each lane.
    fn bits(self, bytes: Self::Bytes) -> u64;
    fn is_zero(self, bytes: Self::Bytes) -> bool;

    /// All ones in the lanes that hold an ASCII control character other than a tab.
    #[inline(always)]
    fn controls(self, bytes: Self::Bytes) -> Self::Bytes {
        let below_space = self.equal(self.min(bytes, self.splat(0x1f)), bytes);
        self.or(self.xor(below_space, self.equal(bytes, self.splat(b'\t'))), self.equal(bytes, self.splat(0x7f)))
    }
}

/// A loop that is written once for every [`Simd`].
pub trait Kernel: Sized {
    type Output;

    /// This and all that it calls with `simd` must be `#[inline(always)]`, or AVX2 is not used in them.
    fn run_with<S: Simd>(self, simd: S) -> Self::Output;

    #[cfg(target_arch = "wasm32")]
    fn run(self) -> Self::Output {
        self.run_with(wasm::Simd128)
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn run(self) -> Self::Output {
        self.run_with(neon::Neon)
    }

    #[cfg(not(any(target_arch = "wasm32", target_arch = "aarch64")))]
    #[inline(always)]
    fn run(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = avx2::Avx2::detect() {
            return simd.run(self);
        }
        portable::Portable.run(self)
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}
