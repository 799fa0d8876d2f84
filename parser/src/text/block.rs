//! The part of reading lines that keeps no state, so that another thread can do it ahead of a cursor.

use std::io;

use whyred_scan::Sighting;

use crate::store::Bytes;

/// No more than a part, so that no line in a block comes in parts.
const BLOCK_BYTES: usize = super::PART_BYTES;

/// Whole lines, with their ends and triggers found. Inside a longer line it is empty.
#[derive(Default)]
pub struct Block {
    start: u64,
    end: u64,
    /// The bytes are in `text` if they are UTF-8, and else in `other`.
    text: String,
    other: Vec<u8>,
    sightings: Vec<Sighting>,
}

impl Block {
    /// Where the next block starts.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Reads anew, into the same memory. It fails near the end of `bytes`, and leaves the rest to the cursor.
    pub fn fill(&mut self, bytes: &Bytes, start: u64) -> io::Result<()> {
        let (text, other) = (std::mem::take(&mut self.text), std::mem::take(&mut self.other));
        let mut buffer = if other.is_empty() { text.into_bytes() } else { other };
        buffer.resize(BLOCK_BYTES, 0);
        bytes.read_at(start, &mut buffer)?;
        let length = memchr::memrchr(b'\n', &buffer).map(|newline| newline + 1);
        buffer.truncate(length.unwrap_or(0));
        (self.start, self.end) = (start, start + length.unwrap_or(BLOCK_BYTES) as u64);
        whyred_scan::lines(&buffer, true, &mut self.sightings);
        match String::from_utf8(buffer) {
            Ok(text) => self.text = text,
            Err(error) => self.other = error.into_bytes(),
        }
        Ok(())
    }

    pub(super) fn holds(&self, start: u64, end: u64) -> bool {
        (start, end) == (self.start, self.start + self.contents().0.len() as u64)
    }

    /// Its bytes, the same as text or else nothing, and its lines.
    pub(super) fn contents(&self) -> (&[u8], &str, &[Sighting]) {
        (if self.other.is_empty() { self.text.as_bytes() } else { &self.other }, &self.text, &self.sightings)
    }
}
