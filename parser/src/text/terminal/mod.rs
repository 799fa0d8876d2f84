//! Shows one line as a terminal would have: colours, carriage returns, erasures and column moves.

mod style;

use unicode_width::UnicodeWidthChar;

pub use style::{Colour, Style};

/// How far a cursor move may reach past the text, so that a short escape cannot make a huge line.
const FARTHEST_COLUMN: usize = 1000;
/// Stands in the second column of a wide character.
const FILLER: char = '\0';
/// Bytes 0x80 to 0x9f in Windows-1252. The rest of its upper half is Latin-1.
const WINDOWS_1252: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";

/// A stretch of [`Screen::text`] in one style.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run<'a> {
    pub range: std::ops::Range<usize>,
    pub style: Style,
    /// The target of an OSC 8 link, unchecked.
    pub link: Option<&'a str>,
}

/// A terminal one line high. Reuse it: its buffers are kept.
#[derive(Default)]
pub struct Screen {
    cells: Vec<Cell>,
    column: usize,
    pens: Vec<Pen>,
    links: Vec<String>,
    text: String,
    is_recoded: bool,
}

#[derive(Clone, Copy)]
struct Cell {
    character: char,
    pen: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    style: Style,
    link: Option<usize>,
}

const BLANK: Cell = Cell { character: ' ', pen: 0 };

impl Screen {
    /// Draws `body` on a clean line, starting in `style`, and returns the style that it ends in.
    pub fn draw(&mut self, body: &[u8], style: Style) -> Style {
        self.cells.clear();
        self.links.clear();
        self.pens.clear();
        self.pens.extend([Pen::default(), Pen { style, link: None }]);
        (self.column, self.is_recoded) = (0, false);

        let mut parser = vte::Parser::new();
        for chunk in body.utf8_chunks() {
            parser.advance(self, chunk.valid().as_bytes());
            for &byte in chunk.invalid() {
                self.is_recoded = true;
                let character = WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or(char::from(byte));
                parser.advance(self, character.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        self.text.clear();
        self.text.extend(self.cells.iter().map(|cell| cell.character).filter(|&character| character != FILLER));
        self.pen().style
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_recoded(&self) -> bool {
        self.is_recoded
    }

    /// Runs that cover the text, in order.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let pen = |cell: &Cell| self.pens[cell.pen as usize];
        let mut start = 0;
        let runs = self.cells.chunk_by(|left, right| pen(left) == pen(right)).map(|cells| {
            let shown = cells.iter().filter(|cell| cell.character != FILLER);
            let range = start..start + shown.map(|cell| cell.character.len_utf8()).sum::<usize>();
            start = range.end;
            let Pen { style, link } = pen(&cells[0]);
            Run { range, style, link: link.map(|link| self.links[link].as_str()) }
        });
        runs.collect()
    }

    fn pen(&self) -> Pen {
        self.pens.last().copied().unwrap_or_default()
    }

    #[inline]
    fn put(&mut self, character: char) {
        let cell = Cell { character, pen: self.pens.len() as u32 - 1 };
        if self.column < self.cells.len() {
            self.cells[self.column] = cell;
        } else {
            self.cells.resize(self.column, BLANK);
            self.cells.push(cell);
        }
        self.column += 1;
    }

    fn move_to(&mut self, column: usize) {
        self.column = column.min(self.cells.len().max(FARTHEST_COLUMN));
    }

    fn erase_line(&mut self, mode: u16) {
        match mode {
            0 => self.cells.truncate(self.column),
            1 => self.cells.iter_mut().take(self.column + 1).for_each(|cell| *cell = BLANK),
            _ => self.cells.clear(),
        }
    }
}

impl vte::Perform for Screen {
    #[inline]
    fn print(&mut self, character: char) {
        if character.is_control() {
            return;
        }
        self.put(character);
        if !character.is_ascii() && character.width() == Some(2) {
            self.put(FILLER);
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.column = 0,
            0x08 => self.column = self.column.saturating_sub(1),
            b'\t' => self.put('\t'),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &vte::Params, intermediates: &[u8], _ignore: bool, action: char) {
        if !intermediates.is_empty() {
            return;
        }
        let first = params.iter().next().map_or(0, |param| param[0]);
        let steps = usize::from(first.max(1));
        match action {
            'm' => self.pens.push(Pen { style: self.pen().style.after(params), ..self.pen() }),
            'K' => self.erase_line(first),
            'G' => self.move_to(steps - 1),
            'C' => self.move_to(self.column + steps),
            'D' => self.column = self.column.saturating_sub(steps),
            _ => {}
        }
    }

    fn osc_dispatch(&mut self, params: &[&[u8]], _bell_terminated: bool) {
        if let [b"8", _options, target @ ..] = params {
            let target = String::from_utf8_lossy(&target.join(&b';')).into_owned();
            let link = (!target.is_empty()).then_some(self.links.len());
            self.links.push(target);
            self.pens.push(Pen { link, ..self.pen() });
        }
    }
}
