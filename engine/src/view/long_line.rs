//! A long line is shown in pieces, one row each, so that a line of any length costs only a screenful.

use std::io;
use std::ops::{ControlFlow, Range};

use super::search::Search;
use whyred_parser::text::{Cursor, Line, Text};
use whyred_parser::units::{LineNo, LineRange};

pub const PIECE_BYTES: usize = 2000;

/// Where a piece lies, in the part of its line that holds it.
pub struct Piece {
    pub range: Range<usize>,
    /// Bytes of the line's text before and after the piece.
    pub before: u64,
    pub after: u64,
}

impl Piece {
    /// The `nth` piece of a part, given how much of the line's text lies before and after the part.
    pub fn of(part: &str, nth: usize, before: u64, after: u64) -> Self {
        let edge = |piece: usize| part.floor_char_boundary(piece.saturating_mul(PIECE_BYTES));
        let range = edge(nth)..edge(nth + 1);
        Self { before: before + range.start as u64, after: after + (part.len() - range.end) as u64, range }
    }
}

fn pieces_in(text_bytes: usize) -> usize {
    text_bytes.div_ceil(PIECE_BYTES)
}

pub fn piece_count(text: &Text, line: LineNo) -> u64 {
    let mut count: usize = text.index.parts_of(line).iter().map(|part| pieces_in(part.text_bytes as usize)).sum();
    if count == 0 {
        // After a fault the line keeps one row, and drawing that row reports the fault.
        _ = text.read(LineRange::single(line), |line| {
            count = pieces_in(line.text.len());
            ControlFlow::Continue(())
        });
    }
    count.max(1) as u64
}

/// Visits the part that holds a piece of a line that has several parts.
pub fn read_piece(text: &Text, line: LineNo, piece: u32, visit: &mut dyn FnMut(&Line, Piece)) -> io::Result<()> {
    let parts = text.index.parts_of(line);
    let mut after: u64 = parts.iter().map(|part| u64::from(part.text_bytes)).sum();
    let (mut before, mut nth) = (0, piece as usize);
    for part in parts {
        after -= u64::from(part.text_bytes);
        if let Some(later) = nth.checked_sub(pieces_in(part.text_bytes as usize)) {
            (before, nth) = (before + u64::from(part.text_bytes), later);
            continue;
        }
        Cursor::new(text.bytes.clone(), text.format, part.place).read(u64::MAX, |line| {
            visit(line, Piece::of(line.text, nth, before, after));
            ControlFlow::Break(())
        })?;
        break;
    }
    Ok(())
}

/// The pieces of a line in which a match starts, in order.
pub fn matching_pieces(text: &Text, line: LineNo, search: &Search) -> io::Result<Vec<u32>> {
    let (mut pieces, mut earlier) = (Vec::new(), 0);
    text.read(LineRange::single(line), |part| {
        for span in search.finder.spans(part.text) {
            let piece = (earlier + span.start / PIECE_BYTES) as u32;
            pieces.extend((pieces.last() != Some(&piece)).then_some(piece));
        }
        earlier += pieces_in(part.text.len());
        ControlFlow::Continue(())
    })?;
    Ok(pieces)
}
