//! Streams the bytes that a pass over a log will want next.
//!
//! The parser reads synchronously, but a BYOB stream is about twice as fast as slices, and overlaps with parsing:
//! Chromium fills a pipe of 2 MB from another process meanwhile, so no read need be left pending.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

const CHUNK_BYTES: u32 = 1 << 20;
/// One step of the parser may read twice.
const AHEAD_BYTES: u64 = 2 << 20;
/// A comparison reads two logs at once.
const MOST_STREAMS: usize = 2;

thread_local! {
    static STREAMS: RefCell<VecDeque<Rc<Stream>>> = RefCell::default();
}

struct Stream {
    source: u32,
    reader: ReadableStreamByobReader,
    queue: RefCell<Queue>,
}

#[derive(Default)]
struct Queue {
    /// What has not been taken yet: the bytes from `start` to `end`.
    chunks: VecDeque<Uint8Array>,
    start: u64,
    end: u64,
    has_ended: bool,
    spare: Vec<ArrayBuffer>,
}

impl Drop for Stream {
    fn drop(&mut self) {
        let cancelled = JsFuture::from(self.reader.cancel());
        // A stream that failed refuses to be cancelled, and an unhandled refusal would look like a crash.
        wasm_bindgen_futures::spawn_local(async { _ = cancelled.await });
    }
}

/// Starts to stream `blob` from `offset`. Where that cannot be done, the source reads slices instead.
pub fn start(source: u32, blob: &Blob, offset: u64) {
    if offset as f64 >= blob.size() {
        return;
    }
    let reader = blob.slice_with_f64(offset as f64).and_then(|rest| ReadableStreamByobReader::new(&rest.stream()));
    let Ok(reader) = reader else { return };
    let queue = RefCell::new(Queue { start: offset, end: offset, ..Queue::default() });
    STREAMS.with_borrow_mut(|streams| {
        streams.push_front(Rc::new(Stream { source, reader, queue }));
        streams.truncate(MOST_STREAMS);
    });
}

/// Fills `buffer` if a stream has those bytes next.
pub fn take(source: u32, offset: u64, mut buffer: &mut [u8]) -> bool {
    let end = offset + buffer.len() as u64;
    let is_next = |stream: &&Rc<Stream>| {
        let queue = stream.queue.borrow();
        stream.source == source && queue.start == offset && end <= queue.end
    };
    let Some(stream) = STREAMS.with_borrow(|streams| streams.iter().find(is_next).cloned()) else { return false };
    let mut queue = stream.queue.borrow_mut();
    while let Some(chunk) = queue.chunks.pop_front_if(|_| !buffer.is_empty()) {
        let (length, wanted) = (chunk.length(), chunk.length().min(buffer.len() as u32));
        let (here, rest) = buffer.split_at_mut(wanted as usize);
        chunk.subarray(0, wanted).copy_to(here);
        buffer = rest;
        if wanted < length {
            queue.chunks.push_front(chunk.subarray(wanted, length));
        } else {
            queue.spare.push(chunk.buffer());
        }
    }
    queue.start = end;
    true
}

pub async fn fill() {
    for stream in STREAMS.with_borrow(VecDeque::clone) {
        while stream.is_hungry() {
            let spare = stream.queue.borrow_mut().spare.pop();
            // After a fault the source reads a slice, which says what is wrong.
            let chunk = stream.read_chunk(spare.unwrap_or_else(|| ArrayBuffer::new(CHUNK_BYTES))).await.ok();
            let length = chunk.as_ref().map_or(0, Uint8Array::length);
            let mut queue = stream.queue.borrow_mut();
            queue.has_ended = length < CHUNK_BYTES;
            queue.end += u64::from(length);
            queue.chunks.extend(chunk);
        }
    }
}

impl Stream {
    fn is_hungry(&self) -> bool {
        let queue = self.queue.borrow();
        !queue.has_ended && queue.end - queue.start < AHEAD_BYTES
    }

    /// Only the last chunk is short.
    async fn read_chunk(&self, mut buffer: ArrayBuffer) -> Result<Uint8Array, JsValue> {
        let mut filled = 0;
        while filled < CHUNK_BYTES {
            let room = Uint8Array::new_with_byte_offset(&buffer, filled);
            let result = JsFuture::from(self.reader.read_with_array_buffer_view(&room)).await?;
            let read: Uint8Array = result.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into()?;
            (buffer, filled) = (read.buffer(), filled + read.length());
            if read.length() == 0 {
                break;
            }
        }
        Ok(Uint8Array::new_with_byte_offset_and_length(&buffer, 0, filled))
    }
}
