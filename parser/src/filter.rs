//! What turns bytes into other bytes, a piece at a time.

use std::io;

/// About how much one piece of work reads.
pub const UNIT_BYTES: usize = 64 << 10;

/// A decompressor, a decoder or a repair.
pub trait Filter {
    /// Does a short piece of work, and returns how much of `input` it used. To use nothing and write nothing
    /// is to finish. An error is a sentence for the user, and what was written before it is kept.
    fn run(&mut self, input: &[u8], is_last: bool, out: &mut Vec<u8>) -> Result<usize, String>;
}

pub fn unreadable(error: &io::Error) -> String {
    format!("The file could not be read to its end: {error}")
}
