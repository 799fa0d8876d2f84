//! Tells whether a log is still the one that a link was made for. Links hold these, so the method must never change.

use std::io;

use serde::{Deserialize, Serialize};

use whyred_parser::log::Log;
use whyred_parser::store::Bytes;

const SAMPLES: u64 = 32;
const SAMPLE_BYTES: u64 = 128 << 10;

/// Of the text before any repair. A log of up to 4 MiB is hashed whole, and a larger one at 32 even places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub size: u64,
    pub hash: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Likeness {
    Same,
    /// It starts as it did, so its lines have kept their numbers.
    Grown,
    Changed,
}

impl Fingerprint {
    pub fn of(log: &Log) -> io::Result<Self> {
        Self::of_bytes(&log.source(false).bytes)
    }

    pub fn likeness(self, log: &Log) -> io::Result<Likeness> {
        let bytes = log.source(false).bytes;
        Ok(match Self::of_bytes(&bytes.slice(0, self.size))? == self {
            true if bytes.size() == self.size => Likeness::Same,
            true => Likeness::Grown,
            false => Likeness::Changed,
        })
    }

    pub(super) fn of_bytes(bytes: &Bytes) -> io::Result<Self> {
        let (size, mut hasher) = (bytes.size(), crc32fast::Hasher::new());
        let unread = size.saturating_sub(SAMPLES * SAMPLE_BYTES);
        for sample in 0..SAMPLES {
            hasher.update(&bytes.read(sample * SAMPLE_BYTES + sample * unread / (SAMPLES - 1), SAMPLE_BYTES as usize)?);
        }
        Ok(Self { size, hash: hasher.finalize() })
    }
}
