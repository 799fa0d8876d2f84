//! Rows of cells, for the lines that move the cursor.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::Pen;
use whyred_scan::escapes::{Piece, number};

/// How far the cursor may go up or down within one line of the log.
const FARTHEST_ROW: i32 = 250;
/// How far a move may reach past the text, so that a short escape cannot make a huge line.
const FARTHEST_COLUMN: usize = 1000;
const TAB_STOP: usize = 8;
/// A letter keeps taking combining marks up to this size, once something else has been drawn after it.
const LONGEST_GLYPH: usize = 32;

/// What a line did to the rows around it. Rows count down from the one that it started on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Motion {
    /// The rows that it wrote on or erased, from the top, and whether it left text there.
    pub rows: Vec<(i32, bool)>,
    /// It erased this row and all below.
    pub erased_from: Option<i32>,
    pub last_row: i32,
}

#[derive(Default)]
pub struct Grid {
    /// From the top.
    rows: Vec<Row>,
    /// The text of every cell, overwritten ones too.
    glyphs: String,
    row: i32,
    column: usize,
    saved: (i32, usize),
    erased_from: Option<i32>,
    /// How many more cells may be filled or erased in bulk. It keeps the time linear.
    fuel: usize,
}

struct Row {
    number: i32,
    cells: Vec<Cell>,
}

#[derive(Clone)]
struct Cell {
    /// Empty in the later columns of a tab or a wide character.
    glyph: Range<usize>,
    pen: Pen,
}

const BLANK: Cell = Cell { glyph: 0..1, pen: Pen::PLAIN };

impl Grid {
    pub fn clear(&mut self, body_bytes: usize) {
        self.rows.truncate(1);
        let cells = self.rows.pop().map(|row| row.cells).unwrap_or_default();
        self.rows.push(Row { number: 0, cells });
        self.rows[0].cells.clear();
        self.glyphs.clear();
        self.glyphs.push(' ');
        (self.row, self.column, self.saved, self.erased_from) = (0, 0, (0, 0), None);
        self.fuel = 2 * FARTHEST_COLUMN + 16 * body_bytes;
    }

    pub fn print(&mut self, character: char, pen: Pen) {
        let start = self.glyphs.len();
        let width = match character {
            '\t' => TAB_STOP - self.column % TAB_STOP,
            _ => character.width().unwrap_or(1),
        };
        let row = self.current_row();
        let length = self.rows[row].cells.len();
        if character == '\t' && self.column < length {
            self.column += width;
            return;
        }
        if width == 0 && self.combine(row, character) {
            return;
        }
        if self.column > length && !self.spend(self.column - length) {
            self.column = length;
        }
        self.glyphs.push(character);
        let columns = self.column..self.column + width.max(1);
        let cells = &mut self.rows[row].cells;
        if cells.len() < columns.end {
            cells.resize(columns.end, BLANK);
        }
        split_at(cells, columns.start);
        split_at(cells, columns.end);
        cells[columns.clone()].fill(Cell { glyph: 0..0, pen });
        cells[columns.start].glyph = start..self.glyphs.len();
        self.column = columns.end;
    }

    /// As [`Self::print`] for each character, all of which are one byte and one column. Progress bars are so.
    pub fn print_narrow(&mut self, text: &str, pen: Pen) {
        let row = self.current_row();
        let length = self.rows[row].cells.len();
        if self.column > length && !self.spend(self.column - length) {
            self.column = length;
        }
        let columns = self.column..self.column + text.len();
        let cells = &mut self.rows[row].cells;
        if cells.len() < columns.end {
            cells.resize(columns.end, BLANK);
        }
        split_at(cells, columns.start);
        split_at(cells, columns.end);
        self.column = columns.end;
        for (cell, start) in cells[columns].iter_mut().zip(self.glyphs.len()..) {
            *cell = Cell { glyph: start..start + 1, pen };
        }
        self.glyphs.push_str(text);
    }

    /// Carries out a cursor move or an erasure.
    pub fn apply(&mut self, piece: Piece) {
        let first = if let Piece::Csi(params, _) = piece { number(params) } else { 0 };
        let (steps, rows) = (usize::from(first.max(1)), i32::from(first.max(1)));
        let (row, column) = (self.row, self.column);
        let (row, column) = match piece {
            Piece::Control(b'\r') => (row, 0),
            Piece::Control(0x08) | Piece::Csi(_, b'D') => (row, column.saturating_sub(steps)),
            Piece::Csi(_, b'C') => (row, (column + steps).min(column.max(FARTHEST_COLUMN))),
            Piece::Csi(_, b'G' | b'`') => (row, (steps - 1).min(FARTHEST_COLUMN)),
            Piece::Csi(_, b'A') | Piece::Escape(b'M') => (row - rows, column),
            Piece::Csi(_, b'B') | Piece::Escape(b'D') => (row + rows, column),
            Piece::Csi(_, b'F') => (row - rows, 0),
            Piece::Csi(_, b'E') | Piece::Escape(b'E') | Piece::Control(b'\n') => (row + rows, 0),
            // A log does not say where the top of the screen was, so take a fresh row and lose nothing.
            Piece::Csi(params, b'H' | b'f') => {
                let column = params.split(|&byte| byte == b';').nth(1).map_or(0, number).saturating_sub(1);
                (row + i32::from(self.column > 0), usize::from(column).min(FARTHEST_COLUMN))
            }
            Piece::Csi(_, b'u') | Piece::Escape(b'8') => self.saved,
            Piece::Csi(_, b's') | Piece::Escape(b'7') => return self.saved = (row, column),
            Piece::Csi(_, b'K') if first == 1 => return self.erase(0..column + 1),
            Piece::Csi(_, b'K') => return self.erase(if first == 0 { column } else { 0 }..usize::MAX),
            Piece::Csi(_, b'X') => return self.erase(column..column + steps),
            // Clearing the whole screen is left out: what it hid is still in the scrollback.
            Piece::Csi(_, b'J') if first == 0 => return self.erase_below(),
            _ => return,
        };
        (self.row, self.column) = (row.clamp(-FARTHEST_ROW, FARTHEST_ROW), column);
    }

    /// Gives the text in order. Rows follow one another on the one line, two spaces apart.
    pub fn read(&self, mut visit: impl FnMut(&str, Pen)) {
        let mut is_first = true;
        for Row { cells, .. } in self.rows.iter().filter(|row| !row.cells.is_empty()) {
            let mut cells = &cells[..];
            if !std::mem::take(&mut is_first) {
                visit("  ", Pen::PLAIN);
                cells = &cells[cells.iter().take_while(|cell| self.glyphs[cell.glyph.clone()] == *" ").count()..];
            }
            for run in cells.chunk_by(|left, right| left.glyph.end == right.glyph.start && left.pen == right.pen) {
                visit(&self.glyphs[run[0].glyph.start..run[run.len() - 1].glyph.end], run[0].pen);
            }
        }
    }

    /// `None` when the line kept to its own row.
    pub fn motion(&self) -> Option<Motion> {
        let has_moved = self.row != 0 || self.rows.len() > 1 || self.erased_from.is_some();
        let rows = self.rows.iter().map(|row| (row.number, !row.cells.is_empty()));
        // The starting row is always there, whether or not the line touched it.
        let rows = rows.filter(|&row| row != (0, false));
        has_moved.then(|| Motion { rows: rows.collect(), erased_from: self.erased_from, last_row: self.row })
    }

    #[inline]
    fn current_row(&mut self) -> usize {
        self.rows.binary_search_by_key(&self.row, |row| row.number).unwrap_or_else(|index| {
            self.rows.insert(index, Row { number: self.row, cells: Vec::new() });
            index
        })
    }

    fn spend(&mut self, cells: usize) -> bool {
        self.fuel.checked_sub(cells).map(|left| self.fuel = left).is_some()
    }

    /// Adds a mark to the glyph before the cursor, if there is one.
    fn combine(&mut self, row: usize, mark: char) -> bool {
        let before = self.rows[row].cells.get_mut(..self.column).unwrap_or_default();
        let Some(Cell { glyph, .. }) = before.iter_mut().rfind(|cell| !cell.glyph.is_empty()) else { return false };
        if glyph.end != self.glyphs.len() {
            if glyph.len() > LONGEST_GLYPH {
                return true;
            }
            let start = self.glyphs.len();
            self.glyphs.extend_from_within(glyph.clone());
            glyph.start = start;
        }
        self.glyphs.push(mark);
        glyph.end = self.glyphs.len();
        true
    }

    fn erase(&mut self, columns: Range<usize>) {
        let row = self.current_row();
        let is_to_end = columns.end >= self.rows[row].cells.len();
        if is_to_end || self.spend(columns.len()) {
            let cells = &mut self.rows[row].cells;
            split_at(cells, columns.start);
            split_at(cells, columns.end);
            if is_to_end { cells.truncate(columns.start) } else { cells[columns].fill(BLANK) }
        }
    }

    fn erase_below(&mut self) {
        self.erase(self.column..usize::MAX);
        let below = self.current_row() + 1;
        self.rows[below..].iter_mut().for_each(|row| row.cells.clear());
        self.erased_from = Some(self.erased_from.map_or(self.row, |row| row.min(self.row)));
    }
}

/// Turns a tab or a wide character that lies across the start of `column` into spaces.
#[inline]
fn split_at(cells: &mut [Cell], column: usize) {
    let is_tail = |cell: &Cell| cell.glyph.is_empty();
    if cells.get(column).is_some_and(is_tail) {
        let start = cells[..column].iter().rposition(|cell| !is_tail(cell)).unwrap_or(0);
        let end = column + cells[column..].iter().take_while(|cell| is_tail(cell)).count();
        cells[start..end].fill(BLANK);
    }
}
