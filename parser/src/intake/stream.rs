//! Bytes that are made from other bytes, a piece at a time and without ever blocking.

use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::limits::Allowance;
use crate::filter::{Filter, unreadable};
use crate::store::{Bytes, Spool, Store};

/// A filter sees at least this much, unless the input ends sooner. It holds any zstd block or gzip header.
const LEAST_WINDOW_BYTES: usize = 132 << 10;
const WINDOW_BYTES: usize = 256 << 10;

/// Bytes, with whatever makes them grow. Those of a download grow by themselves.
pub struct Stream {
    pub bytes: Bytes,
    pump: Option<Box<Pump>>,
}

struct Pump {
    input: Window,
    filter: Box<dyn Filter>,
    /// Gone once the filter has finished.
    spool: Option<Spool>,
    allowance: Option<Rc<Allowance>>,
    out: Vec<u8>,
    fault: Option<String>,
}

impl From<Bytes> for Stream {
    fn from(bytes: Bytes) -> Self {
        Self { bytes, pump: None }
    }
}

impl Stream {
    /// From now on, this stream is what `filter` makes of it.
    pub fn pipe(&mut self, filter: Box<dyn Filter>, store: &Arc<dyn Store>, allowance: Option<Rc<Allowance>>) {
        let spool = Spool::new(store.clone());
        let input = Window::new(std::mem::replace(self, spool.bytes().into()));
        self.pump = Some(Box::new(Pump { input, filter, spool: Some(spool), allowance, out: Vec::new(), fault: None }));
    }

    /// Leaves a stream of the same bytes that no longer makes them grow.
    pub fn take(&mut self) -> Self {
        Self { bytes: self.bytes.clone(), pump: self.pump.take() }
    }

    /// Does a piece of work towards more bytes. False when there is none to do for now.
    pub fn feed(&mut self) -> bool {
        self.pump.as_mut().is_some_and(|pump| pump.step())
    }

    /// The size of the bytes that all this is made from.
    pub fn packed_size(&self) -> u64 {
        self.pump.as_ref().map_or(self.bytes.size(), |pump| pump.input.stream.packed_size())
    }

    /// How far into those it has come, when its reader is at `offset`.
    pub fn packed_offset(&self, offset: u64) -> u64 {
        self.pump.as_ref().map_or(offset, |pump| pump.input.packed_offset())
    }
}

impl Pump {
    fn step(&mut self) -> bool {
        let Some(spool) = &mut self.spool else { return false };
        let mut is_finished = false;
        if self.out.is_empty() {
            match self.input.peek() {
                Ok(Peek::Ready(input, is_last)) => match self.filter.run(input, is_last, &mut self.out) {
                    Ok(used) => {
                        self.input.advance(used);
                        is_finished = used == 0 && self.out.is_empty();
                    }
                    Err(fault) => self.fault = Some(fault),
                },
                Ok(Peek::Later { has_worked }) => return has_worked,
                Err(error) => self.fault = Some(unreadable(&error)),
            }
        }
        let mut limit = None;
        if let Some(allowance) = &self.allowance {
            let Some(granted) = allowance.take(self.out.len()) else { return false };
            limit = (granted < self.out.len()).then(|| allowance.refusal());
            self.out.truncate(granted);
        }
        let stop = spool.write(&self.out).err().map(|error| unstorable(&error)).or(limit);
        self.out.clear();
        if is_finished || stop.is_some() || self.fault.is_some() {
            // A broken download explains a broken gzip stream, but only if the filter came as far as the break.
            let earlier = self.input.stream.bytes.fault().filter(|_| self.input.is_last);
            if let Some((spool, fault)) = self.spool.take().zip(stop.or(earlier).or(self.fault.take())) {
                spool.fail(fault);
            }
        }
        true
    }
}

pub fn unstorable(error: &io::Error) -> String {
    format!("There was no room to store the rest. Free some space, or open the log as plain UTF-8 text. ({error})")
}

/// Reads a stream in windows whose bounds never depend on how its bytes arrived.
pub struct Window {
    pub stream: Stream,
    /// `buffer[start..]` holds the bytes from `offset` on.
    buffer: Vec<u8>,
    start: usize,
    offset: u64,
    is_last: bool,
}

pub enum Peek<'a> {
    /// The next bytes, and whether they are the last.
    Ready(&'a [u8], bool),
    Later {
        has_worked: bool,
    },
}

impl Window {
    pub fn new(stream: Stream) -> Self {
        Self { stream, buffer: Vec::new(), start: 0, offset: 0, is_last: false }
    }

    pub fn peek(&mut self) -> io::Result<Peek<'_>> {
        let held = self.buffer.len() - self.start;
        if held < LEAST_WINDOW_BYTES && !self.is_last {
            let left = self.stream.bytes.size() - self.offset;
            let is_last = left <= WINDOW_BYTES as u64;
            if is_last && !self.stream.bytes.is_complete() {
                return Ok(Peek::Later { has_worked: self.stream.feed() });
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            self.buffer.resize(left.min(WINDOW_BYTES as u64) as usize, 0);
            self.stream.bytes.read_at(self.offset + held as u64, &mut self.buffer[held..])?;
            self.is_last = is_last;
        }
        Ok(Peek::Ready(&self.buffer[self.start..], self.is_last))
    }

    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
        self.offset += bytes as u64;
    }

    pub fn packed_offset(&self) -> u64 {
        self.stream.packed_offset(self.offset)
    }
}
