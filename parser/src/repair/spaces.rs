//! Text copied from a web page may have no-break spaces for its spaces, which no marker, rule or search expects.

use memchr::memmem;

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;

const NO_BREAK: &[u8] = "\u{a0}".as_bytes();
/// Nobody copies more out of a page, and a larger file is not worth storing again.
const LARGEST_BYTES: u64 = 16 << 20;

pub struct NoBreakSpaces;

impl NoBreakSpaces {
    /// One must stand before a word. `tree` and French punctuation use them on purpose, and never there.
    pub fn detect(head: &[u8], size: u64) -> Option<Self> {
        let is_before_word = |at: usize| head.get(at + NO_BREAK.len()).is_some_and(u8::is_ascii_alphanumeric);
        (size <= LARGEST_BYTES && memmem::find_iter(head, NO_BREAK).any(is_before_word)).then_some(Self)
    }
}

impl Filter for NoBreakSpaces {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let mut start = 0;
        let end = input.len().min(UNIT_BYTES);
        for at in memmem::find_iter(input, NO_BREAK).take_while(|&at| at < end) {
            out.extend_from_slice(&input[start..at]);
            out.push(b' ');
            start = at + NO_BREAK.len();
        }
        let end = end.max(start);
        out.extend_from_slice(&input[start..end]);
        Ok(end)
    }
}
