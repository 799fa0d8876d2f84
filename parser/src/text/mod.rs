//! From bytes to lines. Everything that reads a log's text does it through a [`Cursor`].

mod block;
pub mod clock;
mod cursor;
pub mod encoding;
mod index;
mod line;
mod syntax;
pub mod terminal;

use std::io;
use std::ops::ControlFlow;

pub use block::Block;
pub use cursor::{Cursor, PART_BYTES, Pause, Place};
pub use index::{Index, Part};
pub use line::Line;
pub use syntax::{Inner, Parts, Split, Syntax, Tag};

use crate::secrets::{self, Mask};
use crate::store::Bytes;
use crate::units::{LineNo, LineRange};

/// A log's text, readable from any line that the first pass has reached.
pub struct Text {
    pub bytes: Bytes,
    pub format: Syntax,
    pub index: Index,
    mask: secrets::Cache,
}

impl Text {
    pub fn new(bytes: Bytes, format: Syntax) -> Self {
        Self { bytes, format, index: Index::default(), mask: secrets::Cache::default() }
    }

    /// The first call reads all of it.
    pub fn mask(&self) -> Mask {
        self.mask.mask(&self.bytes)
    }

    /// Does a little of that reading, and returns whether [`Self::mask`] is now quick.
    pub fn learn_secrets(&self) -> bool {
        self.mask.learn(&self.bytes)
    }

    pub fn line_count(&self) -> u64 {
        self.index.line_count()
    }

    /// Every line indexed so far.
    pub fn lines(&self) -> LineRange {
        LineRange::new(LineNo::FIRST, LineNo(self.line_count()))
    }

    /// A cursor whose first line is `line`, for work that runs in slices.
    pub fn cursor_at(&self, line: LineNo) -> Cursor {
        Cursor::new(self.bytes.clone(), self.format, self.index.place_before(line)).skipping_to(line)
    }

    /// Visits `lines` in one go, until `visit` breaks. A very long line comes in several parts.
    pub fn read(&self, lines: LineRange, mut visit: impl FnMut(&Line) -> ControlFlow<()>) -> io::Result<()> {
        let lines = lines.intersection(self.lines());
        if lines.is_empty() {
            return Ok(());
        }
        self.cursor_at(lines.first).read(u64::MAX, |line| {
            visit(line)?;
            if line.number >= lines.last && line.is_last_part {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(())
    }

    /// As [`Self::read`], but passes over most of a very long line. It visits the first part, and the first that
    /// shows text if that is another.
    pub fn skim(&self, mut lines: LineRange, visit: &mut dyn FnMut(&Line) -> ControlFlow<()>) -> io::Result<()> {
        loop {
            let mut long = None;
            self.read(lines, |line| {
                visit(line)?;
                long = (!line.is_last_part).then_some(line.number);
                if long.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            let Some(long) = long else { return Ok(()) };
            let mut flow = ControlFlow::Continue(());
            if let Some(shown) = self.index.parts_of(long).first().filter(|part| part.place.is_mid_line) {
                Cursor::new(self.bytes.clone(), self.format, shown.place).read(1, |part| {
                    flow = visit(part);
                    flow
                })?;
            }
            if flow.is_break() {
                return Ok(());
            }
            lines.first = long + 1;
        }
    }
}

#[cfg(test)]
mod tests;
