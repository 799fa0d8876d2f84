//! A `File` or `Blob` as a source of bytes.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};
use whyred_parser::store::{Lock, Source};

use super::read_ahead;

const BLOCK_BYTES: u64 = 128 << 10;
const CACHED_BLOCKS: usize = 48;
/// Only a pass over a whole log reads this much at once.
const PASS_READ_BYTES: usize = 512 << 10;
const FINGERPRINT_BYTES: usize = 64;

thread_local! {
    static NEXT_ID: Cell<u32> = const { Cell::new(0) };
    /// Least recently used first.
    static CACHE: RefCell<VecDeque<Block>> = RefCell::default();
}

struct Block {
    source: u32,
    index: u64,
    bytes: Vec<u8>,
}

pub struct BlobSource {
    id: u32,
    blob: Blob,
    size: u64,
    /// Of the start of each block, as first read; 0 until then. Firefox reads a changed file without complaint.
    fingerprints: Lock<Vec<u32>>,
}

impl BlobSource {
    pub fn new(blob: Blob) -> Self {
        let id = NEXT_ID.replace(NEXT_ID.get() + 1);
        Self { id, size: blob.size() as u64, blob, fingerprints: Lock::default() }
    }

    fn read_directly(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let read = || -> Result<Uint8Array, JsValue> {
            let slice = self.blob.slice_with_f64_and_f64(offset as f64, (offset + buffer.len() as u64) as f64)?;
            Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
        };
        let bytes = read().ok().filter(|bytes| bytes.length() as usize == buffer.len()).ok_or_else(changed)?;
        bytes.copy_to(buffer);
        // This frees it at once. The collector would let hundreds of megabytes pile up in a long read.
        _ = bytes.buffer().transfer_with_length(0);
        Ok(())
    }

    fn read_cached(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        CACHE.with_borrow_mut(move |cache| {
            while !buffer.is_empty() {
                let (index, start) = (offset / BLOCK_BYTES, (offset % BLOCK_BYTES) as usize);
                let known = cache.iter().rposition(|block| (block.source, block.index) == (self.id, index));
                let block = known.and_then(|at| cache.remove(at)).map_or_else(|| self.read_block(index), Ok)?;
                let (here, rest) = buffer.split_at_mut(buffer.len().min(block.bytes.len() - start));
                here.copy_from_slice(&block.bytes[start..][..here.len()]);
                (offset, buffer) = (offset + here.len() as u64, rest);
                if cache.len() == CACHED_BLOCKS {
                    cache.pop_front();
                }
                cache.push_back(block);
            }
            Ok(())
        })
    }

    fn read_block(&self, index: u64) -> io::Result<Block> {
        let offset = index * BLOCK_BYTES;
        let mut bytes = vec![0; BLOCK_BYTES.min(self.size - offset) as usize];
        self.read_directly(offset, &mut bytes)?;
        self.check(offset, &bytes)?;
        Ok(Block { source: self.id, index, bytes })
    }

    /// Compares the start of each block in `bytes` with what was there before.
    fn check(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut fingerprints = self.fingerprints.write();
        fingerprints.resize(self.size.div_ceil(BLOCK_BYTES) as usize, 0);
        for index in offset.div_ceil(BLOCK_BYTES).. {
            let start = (index * BLOCK_BYTES - offset) as usize;
            let Some(sample) = bytes.get(start..start + FINGERPRINT_BYTES) else { break };
            let now = sample.iter().fold(0_u32, |hash, &byte| hash.wrapping_mul(257).wrapping_add(byte.into())).max(1);
            match &mut fingerprints[index as usize] {
                known @ 0 => *known = now,
                known if *known != now => return Err(changed()),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let end = offset.saturating_add(buffer.len() as u64);
        if end > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if !read_ahead::take(self.id, offset, buffer) {
            if buffer.len() < PASS_READ_BYTES {
                return self.read_cached(offset, buffer);
            }
            self.read_directly(offset, buffer)?;
            read_ahead::start(self.id, &self.blob, end);
        }
        self.check(offset, buffer)
    }
}

fn changed() -> io::Error {
    io::Error::other("the file has changed or gone since it was opened. Open it again.")
}
