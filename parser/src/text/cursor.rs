//! Splits bytes into lines and decodes them, from any recorded place, in bounded memory.

use std::io;
use std::ops::ControlFlow;

use super::Line;
use super::terminal::{Screen, Style};
use crate::envelope::{Format, Parts, Tag};
use crate::evidence::prefilter::{self, Sighting};
use crate::outline::clock::Clock;
use crate::store::Bytes;
use crate::units::LineNo;

/// A longer line is delivered in parts of at most this size.
pub const PART_BYTES: usize = 128 << 10;
/// Reads start small, for a screenful of rows, and double up to the larger size for a pass over the log.
const FIRST_READ_BYTES: usize = 80 << 10;
const LARGEST_READ_BYTES: usize = 1 << 20;
/// Room after a part to see whether a carriage return at its end belongs to the line end.
const LOOKAHEAD_BYTES: usize = 8;

/// The start of a line or a part, with all the decoder's state.
#[derive(Debug, Clone, Copy, Default)]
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
    format: &'static Format,
    place: Place,
    first_wanted: LineNo,
    wants_triggers: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` holds the bytes from `place.offset` on.
    start: usize,
    end: usize,
    read_bytes: usize,
    screen: Screen,
    scratch: Vec<u8>,
}

/// The extent of the next line or part in the buffer.
struct Cut {
    length: usize,
    advance: usize,
    is_last_part: bool,
    is_overdrawn: bool,
}

impl Cursor {
    pub fn new(bytes: Bytes, format: &'static Format, place: Place) -> Self {
        Self {
            bytes,
            format,
            place,
            first_wanted: LineNo::FIRST,
            wants_triggers: true,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            read_bytes: FIRST_READ_BYTES,
            screen: Screen::default(),
            scratch: Vec::new(),
        }
    }

    pub(super) fn skipping_to(self, line: LineNo) -> Self {
        Self { first_wanted: line, ..self }
    }

    /// Spares the prefilter's work. Every line then counts as triggered.
    pub fn without_triggers(self) -> Self {
        Self { wants_triggers: false, ..self }
    }

    /// Where the next line starts.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Visits lines until about `budget` bytes are read. How the bytes arrived never changes the lines.
    pub fn read(&mut self, budget: u64, mut visit: impl FnMut(&Line) -> ControlFlow<()>) -> io::Result<Pause> {
        self.read_with(budget, &mut visit)
    }

    /// Not generic, because a copy of the decoder for each caller would weigh on the download.
    fn read_with(&mut self, budget: u64, visit: &mut dyn FnMut(&Line) -> ControlFlow<()>) -> io::Result<Pause> {
        let budget_end = self.place.offset.saturating_add(budget);
        while self.place.offset < budget_end {
            let rest = &self.buffer[self.start..self.end];
            let sighting = prefilter::first_line(&rest[..rest.len().min(PART_BYTES)], self.wants_triggers);
            let cut = match sighting.newline {
                Some(length) => Cut { length, advance: length + 1, is_last_part: true, is_overdrawn: false },
                None if rest.len() >= PART_BYTES + LOOKAHEAD_BYTES => cut_long_line(rest),
                None if self.place.offset + (rest.len() as u64) < self.bytes.size() => {
                    self.refill()?;
                    continue;
                }
                None if !self.bytes.is_complete() => return Ok(Pause::Starved),
                None if rest.is_empty() => return Ok(Pause::Finished),
                None => cut_last_bytes(rest),
            };
            if self.deliver(&cut, sighting, visit).is_break() {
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

    #[inline]
    fn deliver(
        &mut self,
        cut: &Cut,
        seen: Sighting,
        visit: &mut dyn FnMut(&Line) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut raw = &self.buffer[self.start..self.start + cut.length];
        while let [rest @ .., b'\r'] = raw {
            raw = rest;
        }
        let parts = if self.place.is_mid_line {
            Parts::bare(raw)
        } else {
            (self.format.split)(raw.strip_prefix(b"\xef\xbb\xbf").unwrap_or(raw), &mut self.scratch)
        };
        let mut clock = self.place.clock;
        let time = parts.stamp.and_then(|stamp| clock.read(stamp));
        let style = if parts.tag == Tag::Heading { Style::default() } else { self.place.style };
        let mut next_style = style;

        // A body that the envelope rewrote may hold controls that the raw bytes only spelled out.
        let is_rewritten = !raw.as_ptr_range().contains(&parts.body.as_ptr()) && !parts.body.is_empty();
        let is_plain = !is_rewritten && seen.first_control.is_none_or(|at| at >= raw.len());
        let plain = if is_plain { simdutf8::basic::from_utf8(parts.body).ok() } else { None };
        let (text, is_triggered, is_recoded) = match plain {
            Some(text) => (text, seen.is_triggered, false),
            None => {
                next_style = self.screen.draw(parts.body, style);
                let text = self.screen.text();
                (text, seen.is_triggered || prefilter::is_triggered(text.as_bytes()), self.screen.is_recoded())
            }
        };

        let flow = if self.place.line < self.first_wanted {
            ControlFlow::Continue(())
        } else {
            visit(&Line {
                number: self.place.line,
                place: &self.place,
                raw,
                body: if cut.is_overdrawn { b"" } else { parts.body },
                text: if cut.is_overdrawn { "" } else { text },
                time,
                written_time: parts.written_time,
                tag: parts.tag,
                style,
                is_triggered,
                is_recoded,
                is_last_part: cut.is_last_part,
            })
        };
        self.start += cut.advance;
        self.place = Place {
            offset: self.place.offset + cut.advance as u64,
            line: self.place.line + u64::from(cut.is_last_part),
            is_mid_line: !cut.is_last_part,
            continues_text: !cut.is_last_part && (self.place.continues_text || !cut.is_overdrawn),
            style: next_style,
            clock,
        };
        flow
    }
}

/// The log's final bytes, which are less than a part and its lookahead.
fn cut_last_bytes(rest: &[u8]) -> Cut {
    let newline = memchr::memchr(b'\n', rest);
    let length = newline.unwrap_or(rest.len());
    Cut { length, advance: length + usize::from(newline.is_some()), is_last_part: true, is_overdrawn: false }
}

/// Cuts where nothing is split: before a progress bar's next frame, an escape, or a character.
fn cut_long_line(rest: &[u8]) -> Cut {
    const LONGEST_ESCAPE: usize = 64;
    let seen = &rest[..PART_BYTES + LOOKAHEAD_BYTES];
    if memchr::memchr(b'\n', &seen[PART_BYTES..]).is_some() {
        return cut_last_bytes(seen);
    }
    let part = |length, is_overdrawn| Cut { length, advance: length, is_last_part: false, is_overdrawn };
    if let Some(frame) = memchr::memrchr(b'\r', &seen[1..PART_BYTES]) {
        return part(frame + 1, true);
    }
    let near_end = PART_BYTES - LONGEST_ESCAPE;
    let escape = memchr::memrchr(0x1b, &seen[near_end..PART_BYTES]).map(|at| near_end + at);
    let character = (near_end..=PART_BYTES).rev().find(|&at| seen[at] & 0xc0 != 0x80);
    part(escape.or(character).unwrap_or(PART_BYTES), false)
}
