//! Splits bytes into lines and decodes them, from any recorded place, in bounded memory.

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use whyred_scan::Sighting;

use super::clock::Clock;
use super::encoding::without_mark;
use super::terminal::{Screen, Style};
use super::{Block, Line, Parts, Syntax, Tag};
use crate::store::Bytes;
use crate::units::LineNo;

/// A longer line is delivered in parts of at most this size.
pub const PART_BYTES: usize = 128 << 10;
/// Reads start small, for a screenful of rows, and double up to the larger size for a pass over the log.
const FIRST_READ_BYTES: usize = 80 << 10;
const LARGEST_READ_BYTES: usize = 1 << 20;
/// Lines are decoded in batches. The first is small, for a caller that wants one line, and the largest fits the cache.
const FIRST_BATCH_BYTES: usize = 512;
const LARGEST_BATCH_BYTES: usize = 16 << 10;
/// Room after a part to see whether a carriage return at its end belongs to the line end.
const LOOKAHEAD_BYTES: usize = 8;

/// The start of a line or a part, with all the decoder's state.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Place {
    pub offset: u64,
    pub line: LineNo,
    pub is_mid_line: bool,
    /// False at the start of a line, and after a part that a carriage return drew over.
    pub continues_text: bool,
    pub style: Style,
    pub clock: Clock,
}

/// Why [`Cursor::read`] returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    BudgetSpent,
    /// The bytes are still growing, and the next line is not all there.
    Starved,
    Stopped,
    Finished,
}

pub struct Cursor {
    bytes: Bytes,
    format: Syntax,
    place: Place,
    first_wanted: LineNo,
    wants_triggers: bool,
    /// Whether to wait for the end of a last line that is still being written.
    is_patient: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` holds the bytes from `place.offset` on.
    start: usize,
    end: usize,
    read_bytes: usize,
    sightings: Vec<Sighting>,
    screen: Screen,
    scratch: Vec<u8>,
    record_scratch: Vec<u8>,
}

/// How much of the buffer to decode next: whole lines, or one part of a long line.
struct Cut {
    length: usize,
    ends_line: bool,
    is_overdrawn: bool,
}

impl Cursor {
    pub fn new(bytes: Bytes, format: Syntax, place: Place) -> Self {
        Self {
            bytes,
            format,
            place,
            first_wanted: LineNo::FIRST,
            wants_triggers: true,
            is_patient: true,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            read_bytes: FIRST_READ_BYTES,
            sightings: Vec::new(),
            screen: Screen::default(),
            scratch: Vec::new(),
            record_scratch: Vec::new(),
        }
    }

    /// It shows the text as it is now, with a last line that is still being written.
    pub(super) fn skipping_to(self, line: LineNo) -> Self {
        Self { first_wanted: line, is_patient: false, ..self }
    }

    /// For a cursor that is kept while the text grows. It sees each line once, when that has ended.
    pub fn patient(self) -> Self {
        Self { is_patient: true, ..self }
    }

    /// A cursor for what is there beyond this one, with a last line that is still being written.
    pub fn rest(&self) -> Self {
        Self::new(self.bytes.clone(), self.format, self.place).skipping_to(self.first_wanted)
    }

    /// Spares the prefilter's work. Every line then counts as triggered.
    pub fn without_triggers(self) -> Self {
        Self { wants_triggers: false, ..self }
    }

    /// Where the next line starts.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Moves on to a later place, and returns the bytes on the way, undecoded. None is read twice.
    pub fn take_until(&mut self, later: &Place) -> io::Result<Vec<u8>> {
        let mut taken = vec![0; (later.offset - self.place.offset) as usize];
        let buffered = taken.len().min(self.end - self.start);
        let (here, rest) = taken.split_at_mut(buffered);
        here.copy_from_slice(&self.buffer[self.start..][..buffered]);
        self.bytes.read_at(self.place.offset + buffered as u64, rest)?;
        (self.start, self.place) = (self.start + buffered, *later);
        Ok(taken)
    }

    /// Visits lines until about `budget` bytes are read. How the bytes arrived never changes the lines.
    pub fn read(&mut self, budget: u64, mut visit: impl FnMut(&Line) -> ControlFlow<()>) -> io::Result<Pause> {
        self.read_with(budget, None, &mut visit)
    }

    /// A block spares it work, if it holds just the bytes that are asked for.
    ///
    /// Not generic, because a copy of the decoder for each caller would weigh on the download.
    pub fn read_with(
        &mut self,
        budget: u64,
        block: Option<&Block>,
        visit: &mut dyn FnMut(&Line) -> ControlFlow<()>,
    ) -> io::Result<Pause> {
        let budget_end = self.place.offset.saturating_add(budget);
        if block.is_some_and(|block| !self.place.is_mid_line && block.holds(self.place.offset, budget_end)) {
            (self.start, self.end) = (0, 0);
            let flow = self.deliver(&Cut::lines(budget as usize), block, budget_end, visit);
            return Ok(if flow.is_break() { Pause::Stopped } else { Pause::BudgetSpent });
        }
        let mut batch_bytes = FIRST_BATCH_BYTES;
        while self.place.offset < budget_end {
            let rest = &self.buffer[self.start..self.end];
            let cut = match batch_end(rest, batch_bytes) {
                Some(newline) => Cut::lines(newline + 1),
                None if rest.len() >= PART_BYTES + LOOKAHEAD_BYTES => cut_long_line(rest),
                None => match (self.bytes.is_complete(), self.bytes.size()) {
                    (_, size) if self.place.offset + (rest.len() as u64) < size => {
                        self.refill()?;
                        continue;
                    }
                    (false, _) if self.is_patient || rest.is_empty() => return Ok(Pause::Starved),
                    _ if rest.is_empty() => return Ok(Pause::Finished),
                    _ => Cut::lines(rest.len()),
                },
            };
            let before = self.place.offset;
            let flow = self.deliver(&cut, None, budget_end, visit);
            self.start += (self.place.offset - before) as usize;
            batch_bytes = LARGEST_BATCH_BYTES.min(batch_bytes * 2);
            if flow.is_break() {
                return Ok(Pause::Stopped);
            }
        }
        Ok(Pause::BudgetSpent)
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let offset = self.place.offset + self.end as u64;
        let end = self.end + (self.bytes.size() - offset).min(self.read_bytes as u64) as usize;
        if self.buffer.len() < end {
            self.buffer.resize(end, 0);
        }
        self.bytes.read_at(offset, &mut self.buffer[self.end..end])?;
        self.end = end;
        self.read_bytes = (self.read_bytes * 2).min(LARGEST_READ_BYTES);
        Ok(())
    }

    /// The viewer is built for size, so this loop avoids the helpers that would not be inlined.
    fn deliver(
        &mut self,
        cut: &Cut,
        block: Option<&Block>,
        budget_end: u64,
        visit: &mut dyn FnMut(&Line) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { place, screen, scratch, record_scratch, .. } = self;
        let (batch, valid, sightings) = match block {
            Some(block) => block.contents(),
            None => {
                let batch = &self.buffer[self.start..self.start + cut.length];
                whyred_scan::lines(batch, self.wants_triggers, &mut self.sightings);
                (batch, simdutf8::basic::from_utf8(batch).unwrap_or_default(), &self.sightings[..])
            }
        };
        let mut start = 0;
        for seen in sightings {
            if start >= batch.len() || place.offset >= budget_end {
                break;
            }
            let mut raw = &batch[start..seen.end as usize];
            while let [rest @ .., b'\r'] = raw {
                raw = rest;
            }
            let mut parts = match &self.format.inner {
                _ if place.is_mid_line => Parts::bare(raw),
                None => (self.format.split)(without_mark(raw), scratch),
                Some(inner) => (inner.split_around)(inner.split, without_mark(raw), scratch),
            };
            let mut is_record = self.format.has_records && parts.body.as_ptr() != raw.as_ptr();
            if let ([b'{', ..], Tag::None, false) = (parts.body, parts.tag, self.format.has_records)
                && let Some(record) = (self.format.record)(parts.body, record_scratch)
            {
                (parts, is_record) = (parts.holding(record, self.format.is_clocked), true);
            }
            let style = if parts.tag == Tag::Heading { Style::PLAIN } else { place.style };

            // A body that the envelope rewrote may hold controls that the raw bytes only spelled out.
            let is_plain = seen.first_control as usize >= start + raw.len();
            let plain = if is_plain { text_within(valid, raw, parts.body) } else { None };
            let (text, is_triggered, is_recoded, next_style) = match plain {
                Some(text) => (text, seen.is_triggered, false, style),
                None => {
                    let next_style = screen.draw(parts.body, style);
                    let text = screen.text();
                    let is_triggered = seen.is_triggered || whyred_scan::first_trigger(text.as_bytes()).is_some();
                    (text, is_triggered, screen.is_recoded(), next_style)
                }
            };

            let flow = if place.line.0 < self.first_wanted.0 {
                ControlFlow::Continue(())
            } else {
                visit(&Line {
                    number: place.line,
                    place,
                    raw,
                    body: if cut.is_overdrawn { b"" } else { parts.body },
                    text: if cut.is_overdrawn { "" } else { text },
                    time: if let Some(stamp) = &parts.stamp { place.clock.peek(stamp) } else { None },
                    written_time: parts.written_time,
                    tag: parts.tag,
                    style,
                    is_triggered,
                    is_recoded,
                    is_record,
                    is_last_part: cut.ends_line,
                })
            };

            let next = seen.end as usize + usize::from((seen.end as usize) < batch.len());
            place.offset += (next - start) as u64;
            place.line.0 += u64::from(cut.ends_line);
            place.is_mid_line = !cut.ends_line;
            place.continues_text = !cut.ends_line && (place.continues_text || !cut.is_overdrawn);
            place.style = next_style;
            if let Some(stamp) = &parts.stamp {
                place.clock.read(stamp);
            }
            start = next;
            flow?;
        }
        ControlFlow::Continue(())
    }
}

/// `body` as text, if it is UTF-8 and a slice of `raw`. `valid` holds `raw`, unless something near it is not UTF-8.
#[inline(always)]
fn text_within<'a>(valid: &'a str, raw: &[u8], body: &'a [u8]) -> Option<&'a str> {
    if let found @ Some(_) = whyred_scan::part_of(valid, body) {
        return found;
    }
    if body.is_empty() || raw.as_ptr_range().contains(&body.as_ptr()) {
        simdutf8::basic::from_utf8(body).ok()
    } else {
        None
    }
}

impl Cut {
    fn lines(length: usize) -> Self {
        Self { length, ends_line: true, is_overdrawn: false }
    }
}

/// The last newline in `batch_bytes`, or else the first in a part.
fn batch_end(rest: &[u8], batch_bytes: usize) -> Option<usize> {
    let within = |bytes: usize| &rest[..rest.len().min(bytes)];
    memchr::memrchr(b'\n', within(batch_bytes)).or_else(|| memchr::memchr(b'\n', within(PART_BYTES)))
}

/// Cuts where nothing is split: before a progress bar's next frame, an escape, or a character.
fn cut_long_line(rest: &[u8]) -> Cut {
    const LONGEST_ESCAPE: usize = 64;
    let seen = &rest[..PART_BYTES + LOOKAHEAD_BYTES];
    if let Some(newline) = memchr::memchr(b'\n', &seen[PART_BYTES..]) {
        return Cut::lines(PART_BYTES + newline + 1);
    }
    let part = |length, is_overdrawn| Cut { length, ends_line: false, is_overdrawn };
    if let Some(frame) = memchr::memrchr(b'\r', &seen[1..PART_BYTES]) {
        return part(frame + 1, true);
    }
    let near_end = PART_BYTES - LONGEST_ESCAPE;
    let escape = memchr::memrchr(0x1b, &seen[near_end..PART_BYTES]).map(|at| near_end + at);
    let character = (near_end..=PART_BYTES).rev().find(|&at| seen[at] & 0xc0 != 0x80);
    part(escape.or(character).unwrap_or(PART_BYTES), false)
}
