//! Scratch space for downloads and unpacked logs, kept in blobs that the browser may move to disk.
//!
//! Blobs work in every context, and go when their worker does, so nothing is left to sweep.

use std::io;
use std::sync::Arc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Response};
use whyred_parser::store::{Lock, Source, Store};

use super::blob::BlobSource;

const PART_BYTES: u32 = 16 << 20;

#[derive(Default)]
pub struct BlobStore {
    parts: Arc<Lock<Vec<Part>>>,
    size: Lock<u64>,
    is_full: Arc<Lock<bool>>,
}

enum Part {
    /// In memory: still being written, on its way to a blob, or refused by the browser.
    Held(Uint8Array),
    Stored(BlobSource),
}

impl BlobStore {
    fn put_away(&self, index: usize, bytes: Uint8Array) {
        let (parts, is_full) = (self.parts.clone(), self.is_full.clone());
        spawn_local(async move {
            if index == 0 {
                settle_quota().await;
            }
            match stored(&bytes).await {
                Some(source) => parts.write()[index] = Part::Stored(source),
                None => *is_full.write() = true,
            }
        });
    }
}

/// A Chromium that has just started loses blobs past 500 MB, until it has worked out its quota. It does that at once
/// for a blob that is made from a stream.
async fn settle_quota() -> Option<JsValue> {
    let stream = Response::new_with_opt_str(Some(" ")).ok()?.body();
    JsFuture::from(Response::new_with_opt_readable_stream(stream.as_ref()).ok()?.blob().ok()?).await.ok()
}

/// Firefox keeps a `new Blob` in memory, but not a response's. A full store may not throw, so this reads back.
async fn stored(bytes: &Uint8Array) -> Option<BlobSource> {
    let blob = Response::new_with_opt_buffer_source(Some(bytes)).and_then(|response| response.blob()).ok()?;
    let blob: Blob = JsFuture::from(blob).await.ok()?.unchecked_into();
    let last_byte = blob.slice_with_f64(f64::from(PART_BYTES - 1)).ok()?;
    let last_byte = Uint8Array::new(&JsFuture::from(last_byte.array_buffer()).await.ok()?);
    (last_byte.length() == 1).then(|| BlobSource::new(blob))
}

/// The part that holds `offset`, where in it that is, and how many of `wanted` bytes fit from there.
fn locate(offset: u64, wanted: usize) -> (usize, u32, usize) {
    let start = (offset % u64::from(PART_BYTES)) as u32;
    ((offset / u64::from(PART_BYTES)) as usize, start, wanted.min((PART_BYTES - start) as usize))
}

impl Source for BlobStore {
    fn size(&self) -> u64 {
        *self.size.read()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let (index, start, length) = locate(offset, buffer.len());
            let (here, rest) = buffer.split_at_mut(length);
            match self.parts.read().get(index).ok_or(io::ErrorKind::UnexpectedEof)? {
                Part::Held(bytes) => bytes.subarray(start, start + length as u32).copy_to(here),
                Part::Stored(source) => source.read_at(start.into(), here)?,
            }
            (offset, buffer) = (offset + length as u64, rest);
        }
        Ok(())
    }
}

impl Store for BlobStore {
    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        if *self.is_full.read() {
            let advice = "the browser's storage is full. Save the log as a plain file and drop that, which needs none.";
            return Err(io::Error::new(io::ErrorKind::StorageFull, advice));
        }
        let mut parts = self.parts.write();
        while !bytes.is_empty() {
            let (index, start, length) = locate(*self.size.read(), bytes.len());
            if index == parts.len() {
                parts.push(Part::Held(Uint8Array::new_with_length(PART_BYTES)));
            }
            if let Part::Held(part) = &parts[index] {
                let end = start + length as u32;
                part.subarray(start, end).copy_from(&bytes[..length]);
                if end == PART_BYTES {
                    self.put_away(index, part.clone());
                }
            }
            *self.size.write() += length as u64;
            bytes = &bytes[length..];
        }
        Ok(())
    }
}
