//! Bytes as the archive libraries read them.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use crate::store::Bytes;

/// The libraries keep in memory what they read, so one listing reads no more. A real directory of the most files
/// that are allowed takes a twentieth of it.
const MOST_BYTES: usize = 32 << 20;

pub struct Reader {
    bytes: Bytes,
    offset: u64,
    allowed: usize,
}

/// A read costs a millisecond in a browser, however small it is.
pub fn buffered(bytes: Bytes) -> BufReader<Reader> {
    BufReader::new(Reader { bytes, offset: 0, allowed: MOST_BYTES })
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.size().saturating_sub(self.offset).min(buffer.len().min(self.allowed) as u64) as usize;
        self.bytes.read_at(self.offset.min(self.bytes.size()), &mut buffer[..length])?;
        (self.offset, self.allowed) = (self.offset + length as u64, self.allowed - length);
        Ok(length)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.bytes.size().checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
