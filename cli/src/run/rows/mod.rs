//! Sorts what a command writes to a terminal into the terminal's rows, so that each becomes one line of the log.
//!
//! Many tools keep a status under their output, and go back up to wipe it before they print more. Some end their lines
//! only by filling them to the edge. So a row is held for a moment, and takes whatever is written over it. What
//! happens inside a row is left in its bytes, for the viewer to draw. Output that does neither passes unchanged.

use std::collections::VecDeque;
use std::mem::take;

use anstyle_parse::{Params, Parser, Perform};
use unicode_width::UnicodeWidthChar;
use whyred_parser::units::Micros;

/// The height of the tallest terminal. No more rows are held.
const MOST_ROWS: usize = 300;
/// A longer sequence moves no cursor, and need not be held back.
const LONGEST_SEQUENCE: usize = 32;
const TAB_STOP: usize = 8;

/// Bytes for the recording, with the time that they came.
pub type Piece = (Vec<u8>, Micros);

#[derive(Default)]
pub struct Rows {
    parser: Parser,
    page: Page,
}

#[derive(Default)]
struct Page {
    /// From the top. Those that were released are gone.
    rows: VecDeque<Row>,
    /// The cursor's place in `rows`.
    at: usize,
    column: usize,
    width: usize,
    now: Micros,
    /// The character or the sequence that is coming in.
    coming: Vec<u8>,
    /// How far the recording must go back up to the first row, when that stands for one that was released.
    climb: usize,
    /// Whether it must end a line before that.
    has_left_line: bool,
    /// Whether the start of the first row's line has been released.
    is_open: bool,
    /// Whether the cursor was moved since the last character.
    has_moved: bool,
    /// Whether a row was wiped since the last line feed.
    is_redrawing: bool,
    /// How many spaces were printed last.
    padding: usize,
}

#[derive(Default)]
struct Row {
    bytes: Vec<u8>,
    /// Its changes of colour, which outlast its text.
    styles: Vec<u8>,
    has_text: bool,
    /// When it was first written to. `None` if the cursor has only passed it.
    since: Option<Micros>,
    /// Whether the line of the row above ran on into it.
    continues: bool,
}

impl Rows {
    /// `width` is the terminal's, or 0 if it has none. Gives the rows that there is no room to hold.
    pub fn write(&mut self, bytes: &[u8], width: usize, now: Micros) -> Vec<Piece> {
        let (page, mut pieces) = (&mut self.page, Vec::new());
        (page.width, page.now) = (if width == 0 { usize::MAX } else { width }, now);
        for &byte in bytes {
            page.coming.push(byte);
            self.parser.advance(page, byte);
            if page.coming.len() > LONGEST_SEQUENCE {
                page.keep_coming();
            }
            while page.at > MOST_ROWS {
                pieces.push(page.release_first());
            }
        }
        pieces
    }

    /// The rows down to the cursor, as far as they were begun by `time`.
    pub fn release(&mut self, time: Micros) -> Vec<Piece> {
        let (page, mut pieces) = (&mut self.page, Vec::new());
        while page.at > 0 && page.rows[0].since <= Some(time) {
            pieces.push(page.release_first());
        }
        if let (0, Some(since)) = (page.at, page.row().since)
            && since <= time
        {
            let Row { bytes, continues, .. } = take(page.row());
            (page.row().continues, page.row().has_text, page.is_open) = (continues, true, true);
            pieces.push(([page.take_lead(), bytes].concat(), since));
        }
        pieces
    }

    /// All that is left.
    pub fn finish(&mut self) -> Vec<Piece> {
        if !self.page.coming.is_empty() {
            self.page.keep_coming();
        }
        self.page.at = self.page.at.max(self.page.rows.iter().rposition(|row| row.has_text).unwrap_or(0));
        self.release(Micros::MAX)
    }
}

impl Page {
    fn row(&mut self) -> &mut Row {
        if self.rows.len() <= self.at {
            self.rows.resize_with(self.at + 1, Row::default);
        }
        &mut self.rows[self.at]
    }

    fn is_on_open_row(&self) -> bool {
        self.at == 0 && self.is_open
    }

    fn keep_coming(&mut self) {
        let now = self.now;
        self.row().since.get_or_insert(now);
        self.rows[self.at].bytes.append(&mut self.coming);
    }

    fn release_first(&mut self) -> Piece {
        let (row, was_open) = (self.rows.pop_front().unwrap_or_default(), take(&mut self.is_open));
        self.is_open = self.rows.front().is_some_and(|next| next.continues);
        self.at -= 1;
        let end: &[u8] = match () {
            () if self.is_open => b"",
            // It still shows what it showed before.
            () if row.since.is_none() && !was_open => b"\x1b[E",
            () => b"\n",
        };
        ([&self.take_lead(), &row.bytes, end].concat(), row.since.unwrap_or(0))
    }

    fn take_lead(&mut self) -> Vec<u8> {
        let end = take(&mut self.has_left_line).then_some(b'\n');
        let climb = (self.climb > 0).then(|| format!("\x1b[{}A", take(&mut self.climb)));
        end.into_iter().chain(climb.unwrap_or_default().bytes()).collect()
    }

    fn go_up(&mut self, rows: usize, column: usize) {
        let released = rows.saturating_sub(self.at).min(MOST_ROWS.saturating_sub(self.rows.len()));
        if released > 0 {
            let is_open = take(&mut self.is_open);
            self.has_left_line |= is_open;
            self.climb += released + usize::from(is_open);
            self.row();
            self.rows[0].continues = false;
            (0..released).for_each(|_| self.rows.push_front(Row::default()));
        }
        self.go_to((self.at + released).saturating_sub(rows), column);
    }

    fn go_to(&mut self, row: usize, column: usize) {
        (self.at, self.column, self.has_moved) = (row, column, true);
        self.set_row_apart();
        let (now, row) = (self.now, self.row());
        if !row.has_text {
            // It may have been wiped long ago.
            row.since = row.since.and(Some(now));
        }
        row.move_to(column);
    }

    /// Writing over one row of a long line must leave its other rows alone.
    fn set_row_apart(&mut self) {
        if take(&mut self.has_moved) {
            self.rows.get_mut(self.at + 1).into_iter().for_each(|next| next.continues = false);
            if take(&mut self.row().continues) && self.is_on_open_row() {
                self.row().bytes.insert(0, b'\n');
            }
        }
    }

    fn wrap(&mut self) {
        let is_filled = take(&mut self.padding) > 1 && self.is_redrawing;
        if is_filled {
            let bytes = &mut self.row().bytes;
            while bytes.pop_if(|byte| *byte == b' ').is_some() {}
            bytes.extend(b"\x1b[K");
        }
        self.go_to(self.at + 1, 0);
        if !self.row().has_text {
            self.row().wipe();
            self.row().continues = !is_filled;
        }
    }

    fn erase(&mut self, is_whole_row: bool) {
        self.set_row_apart();
        self.keep_coming();
        self.is_redrawing |= is_whole_row;
        if is_whole_row && !self.is_on_open_row() {
            self.rows[self.at].wipe();
            self.rows[self.at].move_to(self.column);
        }
    }
}

impl Row {
    fn move_to(&mut self, column: usize) {
        if self.has_text || !self.bytes.is_empty() || column > 0 {
            self.bytes.extend(format!("\x1b[{}G", column + 1).bytes());
        }
    }

    fn wipe(&mut self) {
        (self.bytes, self.has_text, self.continues) = (self.styles.clone(), false, false);
    }
}

impl Perform for Page {
    fn print(&mut self, letter: char) {
        let columns = letter.width().unwrap_or(0);
        if self.column + columns > self.width {
            self.wrap();
        }
        self.set_row_apart();
        self.keep_coming();
        (self.row().has_text, self.column) = (true, self.column + columns);
        self.padding = if letter == ' ' { self.padding + 1 } else { 0 };
    }

    fn execute(&mut self, control: u8) {
        self.coming.pop_if(|_| control == b'\n');
        self.keep_coming();
        match control {
            b'\n' => {
                self.go_to(self.at + 1, 0);
                self.is_redrawing = false;
            }
            b'\r' => (self.column, self.has_moved) = (0, true),
            b'\t' => self.column = (self.column + 1).next_multiple_of(TAB_STOP).min(self.width),
            0x08 => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: u8) {
        let number = usize::from(params.iter().next().map_or(0, |param| param[0]));
        let (steps, action) = (number.max(1), if intermediates.is_empty() { action } else { 0 });
        let column = if matches!(action, b'E' | b'F') { 0 } else { self.column };
        match action {
            b'A' | b'F' => self.go_up(steps, column),
            b'B' | b'E' => self.go_to(self.at + steps.min(MOST_ROWS), column),
            b'K' => self.erase(number == 2 || number == 0 && column == 0),
            b'J' if number == 0 => {
                self.erase(column == 0);
                self.rows.iter_mut().skip(self.at + 1).for_each(Row::wipe);
            }
            _ => {
                match action {
                    b'C' => self.column = (column + steps).min(self.width),
                    b'D' => (self.column, self.has_moved) = (column.saturating_sub(steps), true),
                    b'G' => (self.column, self.has_moved) = (steps - 1, true),
                    b'm' => {
                        let style = self.coming.clone();
                        self.row().styles.extend(style);
                    }
                    _ => {}
                }
                self.keep_coming();
            }
        }
        self.coming.clear();
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, _: u8) {
        self.keep_coming();
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        self.keep_coming();
    }
}

#[cfg(test)]
mod tests;
