//! Where whyred stops. It keeps what it has read, and says which limit it met.

use std::cell::Cell;

use crate::store::Bytes;
use crate::words::number;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub log_bytes: u64,
    /// Everything that one file unpacks to.
    pub unpacked_bytes: u64,
    /// Past `ratio_from_bytes`, a file may unpack to this many times its size.
    pub ratio: u64,
    pub ratio_from_bytes: u64,
    /// The files in an archive, with those in the archives inside it.
    pub files: usize,
    pub nested_archives: u8,
    /// Layers of compression around one file. A gzip file can hold itself.
    pub layers: u8,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            log_bytes: 16 << 30,
            unpacked_bytes: 4 << 30,
            ratio: 2000,
            ratio_from_bytes: 256 << 20,
            files: 10_000,
            nested_archives: 2,
            layers: 4,
        }
    }
}

/// What one file may still unpack to. Everything inside it draws on the same allowance.
pub struct Allowance {
    limits: Limits,
    packed: Bytes,
    unpacked: Cell<u64>,
    pub files_left: Cell<usize>,
}

impl Allowance {
    pub fn new(packed: Bytes, limits: Limits) -> Self {
        Self { limits, packed, unpacked: Cell::new(0), files_left: Cell::new(limits.files) }
    }

    fn by_ratio(&self) -> u64 {
        self.packed.size().saturating_mul(self.limits.ratio).max(self.limits.ratio_from_bytes)
    }

    /// Grants as much of `wanted` as the limits allow. `None` while that depends on bytes yet to arrive.
    pub fn take(&self, wanted: usize) -> Option<usize> {
        let most = self.by_ratio().min(self.limits.unpacked_bytes);
        let granted = (most - self.unpacked.get()).min(wanted as u64);
        if granted < wanted as u64 && most < self.limits.unpacked_bytes && !self.packed.is_complete() {
            return None;
        }
        self.unpacked.set(self.unpacked.get() + granted);
        Some(granted as usize)
    }

    /// Why [`Self::take`] granted less than was wanted.
    pub fn refusal(&self) -> String {
        let limit = if self.by_ratio() < self.limits.unpacked_bytes {
            format!("{} times its packed size", number(self.limits.ratio))
        } else {
            in_words(self.limits.unpacked_bytes)
        };
        format!("Unpacking stopped at {limit}, the limit for one file. Unpack it yourself to see the rest.")
    }
}

/// A limit as people say it, such as `4 GiB`.
pub fn in_words(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    let (shift, name) = unit.unwrap_or((0, "bytes"));
    format!("{} {name}", bytes >> shift)
}
