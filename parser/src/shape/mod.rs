//! A line's shape: what is left when the parts that vary are masked. What counts as varying depends on the
//! purpose, so there are three grains over one tokenizer.

mod coarse;
mod mask;
pub mod paths;
pub mod quick;
pub mod tokens;

use serde::{Deserialize, Serialize};

use mask::Grain;

/// The same on every platform, so that the page and the command line agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shape(pub u64);

impl Shape {
    /// For baselines: masks numbers, times, ids, hashes, durations, sizes and temporary paths.
    pub fn of(text: &str) -> Self {
        Self::with_digits(text).0
    }

    /// As [`Self::of`], and whether the values of digits counted, as they do in `Failures: 0`.
    pub fn with_digits(text: &str) -> (Self, bool) {
        mask::shape(text, Grain::Line)
    }

    /// For grouping errors and warnings: as [`Self::of`], but keeps names and codes such as `py3`, `E0308`
    /// and `exit code 137`, which tell causes apart.
    pub fn of_problem(text: &str) -> Self {
        mask::shape(text, Grain::Problem).0
    }

    /// For runs of like lines: keeps a line's labels, its first word and the outcome that it reports.
    pub fn coarse(text: &str) -> Self {
        coarse::shape(text)
    }
}

/// The libraries' fast hashes differ between 32 and 64 bits, or need a wide multiply that wasm lacks.
#[derive(Default, Clone, Copy)]
pub struct Hash(u64);

impl Hash {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline]
    pub fn add(&mut self, value: u64) {
        self.0 = ((self.0 ^ value).wrapping_mul(Self::ODD)).rotate_left(29);
    }

    #[inline]
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        let (whole, rest) = bytes.as_chunks();
        whole.iter().for_each(|&eight| self.add(u64::from_le_bytes(eight)));
        self.add(rest.iter().fold(1, |value, &byte| value << 8 | u64::from(byte)));
    }

    pub fn finish(mut self) -> Shape {
        self.add(self.0 >> 32);
        Shape(self.0)
    }
}

#[cfg(test)]
mod tests;
