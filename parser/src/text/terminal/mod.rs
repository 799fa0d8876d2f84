//! Shows one line as a terminal would have: colours, carriage returns, erasures and cursor moves.

mod grid;
mod style;

use std::ops::Range;

use grid::Grid;
pub use grid::Motion;
pub use style::{Colour, Style};
use whyred_scan::escapes::{Piece, pieces};
use whyred_scan::is_printable;

use super::encoding;

/// What `j` to `x` stand for in the DEC line-drawing set.
const LINE_DRAWING: &str = "┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│";

/// A stretch of [`Screen::text`] in one style.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run<'a> {
    pub range: Range<usize>,
    pub style: Style,
    /// The target of an OSC 8 link, unchecked.
    pub link: Option<&'a str>,
}

/// A terminal for one line of a log. Reuse it: its buffers are kept.
#[derive(Default)]
pub struct Screen {
    shown: Shown,
    pen: Pen,
    links: Vec<String>,
    grid: Grid,
    is_on_grid: bool,
    is_recoded: bool,
}

#[derive(Default)]
struct Shown {
    text: String,
    /// Where each run starts.
    runs: Vec<(usize, Pen)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    style: Style,
    /// It ends with the line, so that a lost reset cannot hide the rest of the log.
    is_concealed: bool,
    /// Counts from 1 in [`Screen::links`]; 0 is no link.
    link: u32,
}

impl Pen {
    const PLAIN: Self = Self { style: Style::PLAIN, is_concealed: false, link: 0 };
}

impl Screen {
    /// Draws `body` on a clean line, starting in `style`, and returns the style that it ends in.
    pub fn draw(&mut self, body: &[u8], style: Style) -> Style {
        let body = without_covered_frames(body);
        if self.append(body, style).is_none() {
            self.draw_on_grid(body, style);
        }
        self.pen.style
    }

    pub fn text(&self) -> &str {
        &self.shown.text
    }

    pub fn is_recoded(&self) -> bool {
        self.is_recoded
    }

    /// Runs that cover the text, in order.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let Shown { text, runs } = &self.shown;
        let ends = runs.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
        let link = |pen: Pen| pen.link.checked_sub(1).map(|index| self.links[index as usize].as_str());
        let run =
            |(&(start, pen), end): (&(usize, Pen), usize)| Run { range: start..end, style: pen.style, link: link(pen) };
        runs.iter().zip(ends).map(run).collect()
    }

    /// What the line did to the rows around it, if anything.
    pub fn motion(&self) -> Option<Motion> {
        self.is_on_grid.then(|| self.grid.motion()).flatten()
    }

    fn start(&mut self, style: Style, is_on_grid: bool) {
        self.shown.clear();
        self.links.clear();
        (self.pen, self.is_on_grid, self.is_recoded) = (Pen { style, ..Pen::PLAIN }, is_on_grid, false);
    }

    /// The fast path, for lines that only add text at their end, or wipe it all and start again. It gives up on any other.
    fn append(&mut self, body: &[u8], style: Style) -> Option<()> {
        self.start(style, false);
        // Escapes are ASCII, so every piece of valid text is valid, and is found again by its address.
        let whole = simdutf8::basic::from_utf8(body).ok()?;
        if memchr::memchr_iter(0xc2, body).any(|at| body[at + 1] < 0xa0) {
            return None;
        }
        // Wiping takes both a return to the first column and an erasure, in either order.
        let (mut has_returned, mut is_erased) = (false, false);
        for piece in pieces(body) {
            match piece {
                Piece::Text(_) if self.pen.is_concealed => {}
                Piece::Text(text) if !has_returned && !is_erased => {
                    self.shown.push(whyred_scan::part_of(whole, text)?, self.pen);
                }
                Piece::Csi(params, b'm') => self.pen.select(params),
                Piece::Link(target) => self.link_to(target),
                Piece::Csi(b"" | b"0", b'K') => is_erased |= has_returned,
                Piece::Csi(b"2", b'K') => is_erased = true,
                Piece::Control(b'\r') | Piece::Csi(b"" | b"0" | b"1", b'G') => has_returned = true,
                Piece::Ignored | Piece::LineDrawing(false) => {}
                _ => return None,
            }
            if has_returned && is_erased || self.shown.text.is_empty() {
                self.shown.clear();
                (has_returned, is_erased) = (false, false);
            }
        }
        (!is_erased).then_some(())
    }

    fn draw_on_grid(&mut self, body: &[u8], style: Style) {
        let respelled = without_c1(body);
        let body = respelled.as_deref().unwrap_or(body);
        self.start(style, true);
        self.grid.clear(body.len());
        let mut is_line_drawing = false;
        for piece in pieces(body) {
            match piece {
                Piece::Text(_) if self.pen.is_concealed => {}
                Piece::Text(text) => self.print(text, is_line_drawing),
                Piece::Csi(params, b'm') => self.pen.select(params),
                Piece::Link(target) => self.link_to(target),
                Piece::LineDrawing(is_on) => is_line_drawing = is_on,
                _ => self.grid.apply(piece),
            }
        }
        self.grid.read(|text, pen| self.shown.push(text, pen));
    }

    fn print(&mut self, text: &[u8], is_line_drawing: bool) {
        if !is_line_drawing
            && is_printable(text)
            && let Ok(text) = str::from_utf8(text)
        {
            return self.grid.print_narrow(text, self.pen);
        }
        for chunk in text.utf8_chunks() {
            for character in chunk.valid().chars().filter(|&character| character == '\t' || !character.is_control()) {
                let drawn = match character {
                    'j'..='x' if is_line_drawing => LINE_DRAWING.chars().nth(character as usize - 'j' as usize),
                    _ => None,
                };
                self.grid.print(drawn.unwrap_or(character), self.pen);
            }
            for character in encoding::legacy(chunk.invalid()) {
                self.is_recoded = true;
                self.grid.print(character, self.pen);
            }
        }
    }

    fn link_to(&mut self, target: &[u8]) {
        self.pen.link = 0;
        if !target.is_empty() {
            self.links.push(String::from_utf8_lossy(target).into_owned());
            self.pen.link = self.links.len() as u32;
        }
    }
}

/// `body` with `ESC [` for each U+009B, which means the same. `None` if it has none.
fn without_c1(body: &[u8]) -> Option<Vec<u8>> {
    let mut places = memchr::memmem::find_iter(body, "\u{9b}").peekable();
    let mut respelled = places.peek().map(|_| body.to_vec())?;
    places.for_each(|at| respelled[at..at + 2].copy_from_slice(b"\x1b["));
    Some(respelled)
}

/// Drops the first frames of a progress bar, as far as they are plain and a later one covers them all.
fn without_covered_frames(body: &[u8]) -> &[u8] {
    let (mut shown, mut start, mut widest) = (0, 0, 0);
    for end in memchr::memchr_iter(b'\r', body).chain([body.len()]) {
        let frame = &body[start..end];
        if end - start == body.len() || !is_printable(frame) {
            break;
        }
        if frame.len() >= widest {
            (shown, widest) = (start, frame.len());
        }
        start = end + 1;
    }
    &body[shown..]
}

impl Shown {
    fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
    }

    #[inline]
    fn push(&mut self, text: &str, pen: Pen) {
        if !text.is_empty() && self.runs.last().is_none_or(|(_, last)| *last != pen) {
            self.runs.push((self.text.len(), pen));
        }
        self.text.push_str(text);
    }
}

#[cfg(test)]
mod tests;
