//! Restores the line breaks of a log that was flattened onto one line, and maps the result to the original.

mod breaker;
mod shapes;

use std::io;
use std::sync::Arc;

use breaker::{Breaker, LOOKAHEAD_BYTES, Mode, Piece};

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::store::{Bytes, Lock};
use crate::units::LineNo;

/// A title, a prompt and blank lines may stand around the flattened line.
const MOST_LINES: u64 = 8;
const SHORTEST_BYTES: u64 = 200;
/// What it takes to believe that a line was once many: this many firm starts, at least this close together.
const FEWEST_STARTS: usize = 3;
const WIDEST_SPACING_BYTES: usize = 8 << 10;
/// This many other starts count as one that is firm.
const FIRM_WEIGHT: usize = 3;

/// Counts a file's lines, to see whether it is all one.
#[derive(Default)]
pub struct Census {
    pub bytes: u64,
    newlines: u64,
    filled_lines: u64,
    line_bytes: u64,
    longest: u64,
}

impl Census {
    /// Takes the next bytes. It stops counting once there are many lines.
    pub fn count(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        let mut start = 0;
        for at in memchr::memchr_iter(b'\n', chunk).take(MOST_LINES as usize + 1) {
            let length = std::mem::take(&mut self.line_bytes) + (at - start) as u64;
            (self.newlines, self.longest) = (self.newlines + 1, self.longest.max(length));
            self.filled_lines += u64::from(length > 1);
            start = at + 1;
        }
        self.line_bytes += (chunk.len() - start) as u64;
    }

    pub fn has_many_lines(&self) -> bool {
        self.newlines > MOST_LINES
    }

    pub fn filled_lines(&self) -> u64 {
        self.filled_lines + u64::from(self.line_bytes > 1)
    }

    pub fn is_one_line(&self) -> bool {
        let longest = self.longest.max(self.line_bytes);
        !self.has_many_lines() && longest >= SHORTEST_BYTES && longest >= self.bytes / 5 * 4
    }
}

/// The breaks in one log. They are not kept, but found again from the nearest anchor.
pub struct Breaks {
    original: Bytes,
    start: Anchor,
    anchors: Lock<Vec<Anchor>>,
}

/// All the state at one offset of the original.
#[derive(Clone)]
struct Anchor {
    offset: u64,
    line: LineNo,
    breaker: Breaker,
}

impl Anchor {
    /// Goes through one unit of `input`, showing `visit` each piece with its bytes and the anchor after it.
    fn walk(&mut self, input: &[u8], mut visit: impl FnMut(Piece, &[u8], &Self)) -> usize {
        let mut at = 0;
        while at < input.len().min(UNIT_BYTES) {
            let (piece, length) = self.breaker.next(&input[at..]);
            self.offset += length as u64;
            self.line = self.line + u64::from(piece != Piece::Text);
            visit(piece, &input[at..at + length], self);
            at += length;
        }
        at
    }
}

impl Breaks {
    /// `None` unless `head`, the start of `original`, is full of the shapes that start lines.
    pub fn detect(head: &[u8], original: &Bytes) -> Option<Arc<Self>> {
        let start = Anchor { offset: 0, line: LineNo::FIRST, breaker: Breaker::new(Mode::of(head))? };
        let mut weight = 0;
        start.clone().walk(head, |piece, _, _| {
            if let Piece::Break { is_firm, .. } = piece {
                weight += if is_firm { FIRM_WEIGHT } else { 1 };
            }
        });
        (weight >= FIRM_WEIGHT * FEWEST_STARTS.max(head.len() / WIDEST_SPACING_BYTES))
            .then(|| Arc::new(Self { original: original.clone(), start, anchors: Lock::default() }))
    }

    pub fn restorer(self: &Arc<Self>) -> Restorer {
        Restorer { breaks: self.clone(), place: self.start.clone() }
    }

    /// Where a restored line starts in the original. `None` for a line that is not there yet.
    pub fn offset_of(&self, line: LineNo) -> io::Result<Option<u64>> {
        let mut offset = (line == LineNo::FIRST).then_some(0);
        self.replay(
            |anchor| anchor.line < line,
            |after| offset = offset.or((after.line == line).then_some(after.offset)),
        )?;
        Ok(offset)
    }

    /// The restored line that holds an offset of the original. `None` for an offset that is not reached yet.
    pub fn line_at(&self, offset: u64) -> io::Result<Option<LineNo>> {
        let (mut line, mut found) = (None, None);
        let start = self.replay(
            |anchor| anchor.offset <= offset,
            |after| match after.offset <= offset {
                true => line = Some(after.line),
                false => found = Some(line),
            },
        )?;
        Ok(found.and_then(|line| line.or(start)))
    }

    /// Walks one unit from the last anchor that `is_before` the place wanted, and returns that anchor's line.
    fn replay(
        &self,
        is_before: impl Fn(&Anchor) -> bool,
        mut visit: impl FnMut(&Anchor),
    ) -> io::Result<Option<LineNo>> {
        let anchors = self.anchors.read();
        let Some(anchor) = anchors[..anchors.partition_point(is_before)].last() else { return Ok(None) };
        let input = self.original.read(anchor.offset, UNIT_BYTES + LOOKAHEAD_BYTES)?;
        anchor.clone().walk(&input, |_, _, after| visit(after));
        Ok(Some(anchor.line))
    }
}

pub struct Restorer {
    breaks: Arc<Breaks>,
    place: Anchor,
}

impl Filter for Restorer {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        self.breaks.anchors.write().push(self.place.clone());
        Ok(self.place.walk(input, |piece, bytes, _| match piece {
            Piece::Text | Piece::Newline => out.extend_from_slice(bytes),
            Piece::Break { indent, .. } => {
                out.push(b'\n');
                out.resize(out.len() + indent, b' ');
            }
        }))
    }
}
