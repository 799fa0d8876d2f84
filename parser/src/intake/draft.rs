//! The text of an input that is still being written, as far as it can be had without waiting for more.

use std::sync::Arc;

use super::Source;
use crate::envelope::SAMPLE_BYTES;
use crate::filter::{Filter, UNIT_BYTES};
use crate::store::{Bytes, Spool, Store};
use crate::text::encoding;
use crate::unpack;

pub struct Draft {
    source: Source,
    decoding: Option<Decoding>,
}

struct Decoding {
    input: Bytes,
    offset: u64,
    decoder: Box<dyn Filter>,
    text: Spool,
}

impl Draft {
    /// `None` for an archive or a compressed file, which only the intake can read.
    pub fn of(path: &str, bytes: &Bytes, store: &Arc<dyn Store>) -> Option<Self> {
        let head = bytes.head(SAMPLE_BYTES).ok()?;
        if unpack::decompressor(&head).is_some() || unpack::archive(&head).is_some() {
            return None;
        }
        let decoding = encoding::ToUtf8::detect(&head).map(|decoder| Decoding {
            input: bytes.clone(),
            offset: 0,
            decoder: Box::new(decoder),
            text: Spool::new(store.clone()),
        });
        let text = decoding.as_ref().map_or_else(|| bytes.clone(), |decoding| decoding.text.bytes());
        let mut draft = Self { source: Source::new(path, text), decoding };
        // The format is guessed from the text.
        draft.feed();
        Some(draft)
    }

    pub fn source(&self) -> Source {
        self.source.clone()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.decoding.is_some() == other.decoding.is_some()
    }

    /// Decodes some of what has come, and returns how much. A fault here comes again in the intake, which reports it.
    pub fn feed(&mut self) -> Option<u64> {
        let Decoding { input, offset, decoder, text } = self.decoding.as_mut()?;
        let (piece, mut out) = (input.read(*offset, 2 * UNIT_BYTES).ok()?, Vec::new());
        let used = decoder.run(&piece, false, &mut out).ok()? as u64;
        text.write(&out).ok()?;
        *offset += used;
        (used > 0).then_some(used)
    }
}
