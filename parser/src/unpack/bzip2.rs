//! bzip2, of one stream or many, as pbzip2 writes.

use bzip2::{Decompress, Status};

use super::{OUT_BYTES, after_the_end, cut_off, damaged};
use crate::filter::Filter;

const KIND: &str = "bzip2";

/// The magic is plain letters, so that of the first block or of the end must follow.
pub fn starts(head: &[u8]) -> bool {
    matches!(head, [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] if rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P"))
}

#[derive(Default)]
pub struct Bzip2 {
    stream: Option<Decompress>,
}

impl Filter for Bzip2 {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        if self.stream.is_none() && !input.starts_with(b"BZh") {
            return after_the_end(KIND, input);
        }
        let stream = self.stream.get_or_insert_with(|| Decompress::new(false));
        let (read, written) = (stream.total_in(), stream.total_out());
        out.resize(OUT_BYTES, 0);
        let status = stream.decompress(input, out);
        out.truncate((stream.total_out() - written) as usize);
        let used = (stream.total_in() - read) as usize;
        match status.map_err(|_| damaged(KIND))? {
            Status::StreamEnd => self.stream = None,
            _ if used == 0 && out.is_empty() => return Err(cut_off(KIND)),
            _ => {}
        }
        Ok(used)
    }
}
