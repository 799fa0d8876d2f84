//! gzip, of one member or many, and the deflate stream that it shares with zip.

use flate2::{Decompress, FlushDecompress, Status};

use super::{OUT_BYTES, after_the_end, cut_off, damaged, little};
use crate::filter::Filter;

pub const MAGIC: &[u8] = b"\x1f\x8b\x08";
const KIND: &str = "gzip";
const TRAILER_BYTES: usize = 8;

#[derive(Default)]
pub struct Gzip {
    member: Option<(Deflate, crc32fast::Hasher)>,
}

impl Filter for Gzip {
    fn run(&mut self, input: &[u8], is_last: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let Some((deflate, checksum)) = &mut self.member else {
            if !input.starts_with(MAGIC) {
                return after_the_end(KIND, input);
            }
            self.member = Some((Deflate::new(KIND), crc32fast::Hasher::new()));
            return header_length(input).ok_or_else(|| cut_off(KIND));
        };
        let used = deflate.run(input, is_last, out)?;
        checksum.update(out);
        if used > 0 || !out.is_empty() {
            return Ok(used);
        }
        let trailer = input.get(..TRAILER_BYTES).ok_or_else(|| cut_off(KIND))?;
        let is_intact = u64::from(checksum.clone().finalize()) == little(trailer, 0, 4);
        self.member = None;
        if is_intact { Ok(TRAILER_BYTES) } else { Err(damaged(KIND)) }
    }
}

/// RFC 1952, 2.3.
fn header_length(input: &[u8]) -> Option<usize> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let (flags, mut length) = (*input.get(3)?, 10);
    if flags & EXTRA != 0 {
        length += 2 + little(input, length, 2) as usize;
    }
    for _ in 0..(flags & (NAME | COMMENT)).count_ones() {
        length += memchr::memchr(0, input.get(length..)?)? + 1;
    }
    length += usize::from(flags & CHECKSUM);
    (length <= input.len()).then_some(length)
}

pub struct Deflate {
    kind: &'static str,
    inflater: Decompress,
    has_ended: bool,
}

impl Deflate {
    /// `kind` names the container in messages.
    pub fn new(kind: &'static str) -> Self {
        Self { kind, inflater: Decompress::new(false), has_ended: false }
    }
}

impl Filter for Deflate {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        if self.has_ended {
            return Ok(0);
        }
        let (read, written) = (self.inflater.total_in(), self.inflater.total_out());
        // A step file or a tiny member should not pay for a large buffer.
        out.resize(OUT_BYTES.min(1024 + input.len() * 16), 0);
        let status = self.inflater.decompress(input, out, FlushDecompress::None);
        out.truncate((self.inflater.total_out() - written) as usize);
        self.has_ended = status.map_err(|_| damaged(self.kind))? == Status::StreamEnd;
        match (self.inflater.total_in() - read) as usize {
            0 if out.is_empty() && !self.has_ended => Err(cut_off(self.kind)),
            used => Ok(used),
        }
    }
}
