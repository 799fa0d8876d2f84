//! xz, of one stream or many.

use xz4rust::{DICT_SIZE_MIN, XzDecoder, XzError};

use super::{OUT_BYTES, after_the_end, cut_off, damaged, unsupported};
use crate::filter::Filter;

pub const MAGIC: &[u8] = b"\xfd7zXZ\0";
const KIND: &str = "xz";
/// Twice what `xz -9` asks for.
const LARGEST_DICTIONARY_BYTES: usize = 128 << 20;
/// The decoder does not say what it wrote before an error, so this much may be lost with one.
const CALL_BYTES: usize = 1 << 10;

#[derive(Default)]
pub struct Xz {
    decoder: Option<Box<XzDecoder<'static>>>,
    is_in_stream: bool,
}

impl Filter for Xz {
    fn run(&mut self, input: &[u8], is_last: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        if !self.is_in_stream && !input.starts_with(MAGIC) {
            return after_the_end(KIND, input);
        }
        let decoder = self
            .decoder
            .get_or_insert_with(|| XzDecoder::in_heap_with_alloc_dict_size(DICT_SIZE_MIN, LARGEST_DICTIONARY_BYTES));
        let (mut used, mut piece) = (0, [0; CALL_BYTES]);
        self.is_in_stream = true;
        while self.is_in_stream && out.len() < OUT_BYTES && (used < input.len() || is_last) {
            let result = decoder.decode(&input[used..], &mut piece).map_err(explain)?;
            used += result.input_consumed();
            out.extend_from_slice(&piece[..result.output_produced()]);
            if result.is_end_of_stream() {
                self.is_in_stream = false;
                decoder.reset();
            } else if !result.made_progress() {
                return if is_last { Err(cut_off(KIND)) } else { Ok(used) };
            }
        }
        Ok(used)
    }
}

fn explain(error: XzError) -> String {
    match error {
        XzError::NeedsLargerInputBuffer => cut_off(KIND),
        XzError::BcjFilterNotSupported
        | XzError::DeltaFilterUnsupported
        | XzError::Sha256NotSupported
        | XzError::DictionaryTooLarge(_) => unsupported(KIND),
        _ => damaged(KIND),
    }
}
