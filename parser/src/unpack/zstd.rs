//! Zstandard, of one frame or many.

use std::io::Read;

use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::{OUT_BYTES, after_the_end, cut_off, damaged, little, unsupported};
use crate::filter::Filter;

const KIND: &str = "zstd";
const MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
/// An empty last block and a checksum. The decoder holds back a whole window until its frame ends.
const FORCED_END: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

pub fn starts(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || is_skippable(head)
}

fn is_skippable(frame: &[u8]) -> bool {
    matches!(frame, [0x50..=0x5f, 0x2a, 0x4d, 0x18, _, _, _, _, ..])
}

#[derive(Default)]
pub struct Zstd {
    decoder: FrameDecoder,
    is_in_frame: bool,
    to_skip: u64,
    /// Told once the decoder has given up all that it holds.
    fault: Option<String>,
}

impl Filter for Zstd {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        if !self.is_in_frame {
            return self.start_frame(input);
        }
        let mut rest = input;
        if self.decoder.can_collect() == 0
            && !self.decoder.is_finished()
            && self.fault.is_none()
            && self.decoder.decode_blocks(&mut rest, BlockDecodingStrategy::UptoBlocks(1)).is_err()
        {
            self.fault = Some(if rest.is_empty() { cut_off(KIND) } else { damaged(KIND) });
            _ = self.decoder.decode_blocks(&FORCED_END[..], BlockDecodingStrategy::UptoBlocks(1));
        }
        out.resize(self.decoder.can_collect().min(OUT_BYTES), 0);
        let written = self.decoder.read(out).unwrap_or_default();
        out.truncate(written);
        if self.decoder.can_collect() == 0 && (self.decoder.is_finished() || self.fault.is_some()) {
            self.is_in_frame = false;
            let stated = self.decoder.get_checksum_from_data();
            let is_wrong = stated.is_some() && stated != self.decoder.get_calculated_checksum();
            if let Some(fault) = self.fault.take().or_else(|| is_wrong.then(|| damaged(KIND))) {
                return Err(fault);
            }
        }
        Ok(input.len() - rest.len())
    }
}

impl Zstd {
    fn start_frame(&mut self, input: &[u8]) -> Result<usize, String> {
        if self.to_skip == 0 && is_skippable(input) {
            self.to_skip = 8 + little(input, 4, 4);
        }
        if self.to_skip > 0 {
            let skipped = self.to_skip.min(input.len() as u64);
            self.to_skip -= skipped;
            return if skipped > 0 { Ok(skipped as usize) } else { Err(cut_off(KIND)) };
        }
        if !input.starts_with(MAGIC) {
            return after_the_end(KIND, input);
        }
        let mut rest = input;
        self.decoder.reset(&mut rest).map_err(|error| match error {
            FrameDecoderError::WindowSizeTooBig { .. } | FrameDecoderError::DictNotProvided { .. } => unsupported(KIND),
            _ if rest.is_empty() => cut_off(KIND),
            _ => damaged(KIND),
        })?;
        self.is_in_frame = true;
        Ok(input.len() - rest.len())
    }
}
