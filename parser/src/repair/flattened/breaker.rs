//! Decides, word by word, where the lines of a flattened log began.

use crate::text::encoding::without_mark;
use memchr::memmem;

use super::shapes::{SHAPES, Shapes, Start};

/// A decision rests on no more of what follows than this, so it is the same however the text is read.
pub const LOOKAHEAD_BYTES: usize = 512;
/// The start of a line is kept up to this length, to see whether the line is whole.
const KEPT_BYTES: usize = 640;
/// Words that are never a line's last.
const LEADING_WORDS: &[&str] = &[
    "from", "at", "in", "to", "of", "for", "the", "a", "with", "except", "raise", "by", "since", "echo", "-->", "E",
    "fatal", "returned", "grep",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The breaks were written as `\n`, as in a string.
    Escaped,
    /// The CI system stamps every line, so the stamps alone tell.
    Stamped {
        /// That of the first stamp. A time in a message is seldom written the same way.
        kind: StampKind,
        /// Whether the breaks were dropped with no space in their place.
        is_glued: bool,
    },
    Shapes,
}

/// The length of a bare time, or `None` for one in brackets.
type StampKind = Option<usize>;

fn stamp_kind(stamp: &[u8]) -> StampKind {
    let stamp = without_mark(stamp);
    stamp.starts_with(b"2").then_some(stamp.len())
}

impl Mode {
    pub fn of(head: &[u8]) -> Self {
        let escapes = memmem::find_iter(head, b"\\n").count();
        let stamps: Vec<_> = SHAPES.iter().flat_map(|shapes| shapes.any_envelope_stamp.find_iter(head)).collect();
        match &stamps[..] {
            _ if escapes > (head.len() / 400).max(2) && escapes * 2 > stamps.len() => Self::Escaped,
            [first, others @ ..] if first.start() < 200 && others.len() > 1 => {
                let glued = others.iter().filter(|stamp| !head[stamp.start() - 1].is_ascii_whitespace()).count();
                Self::Stamped { kind: stamp_kind(first.as_bytes()), is_glued: glued * 3 > others.len() }
            }
            _ => Self::Shapes,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Text,
    /// One that the file still had.
    Newline,
    /// It takes the place of its bytes. `indent` is what the next line had before its spaces were collapsed.
    Break {
        indent: usize,
        is_firm: bool,
    },
}

#[derive(Clone)]
pub struct Breaker {
    shapes: &'static Shapes,
    mode: Mode,
    /// The start of the current line, without its indent.
    line: Vec<u8>,
    /// The length of the shape that it starts with, which is never broken.
    shape_bytes: usize,
    last_word: Vec<u8>,
    /// Whether the line quotes source code, where most shapes mean nothing.
    is_source: bool,
}

impl Breaker {
    pub fn new(mode: Mode) -> Option<Self> {
        Some(Self {
            shapes: SHAPES.as_ref()?,
            mode,
            line: Vec::new(),
            shape_bytes: 0,
            last_word: Vec::new(),
            is_source: false,
        })
    }

    /// The next piece of `rest`, which is not empty, and its length. Only a break may have none.
    pub fn next(&mut self, rest: &[u8]) -> (Piece, usize) {
        let rest = &rest[..rest.len().min(LOOKAHEAD_BYTES)];
        let found = match self.mode {
            _ if rest[0] == b'\n' => Some((Piece::Newline, 1)),
            Mode::Escaped => escaped_break(rest),
            Mode::Stamped { kind, is_glued } => self.stamped_break(rest, kind, is_glued),
            Mode::Shapes => self.shaped_break(rest),
        };
        if let Some(found) = found {
            self.is_source &= found.0 != Piece::Newline;
            self.line.clear();
            return found;
        }
        let length = self.text_length(rest);
        let text = if self.line.is_empty() { rest[..length].trim_ascii_start() } else { &rest[..length] };
        self.line.extend_from_slice(&text[..text.len().min(KEPT_BYTES - self.line.len())]);
        if self.mode == Mode::Shapes {
            text.trim_ascii().clone_into(&mut self.last_word);
        }
        (Piece::Text, length)
    }

    /// Up to the next place where a line could end.
    fn text_length(&self, rest: &[u8]) -> usize {
        let start = match self.mode {
            Mode::Escaped if rest.starts_with(b"\\\\") => 2,
            Mode::Escaped => 1,
            Mode::Stamped { .. } if self.line.is_empty() => {
                self.shapes.envelope_stamp.find(rest).map_or(1, |stamp| stamp.end())
            }
            Mode::Stamped { .. } => 1,
            Mode::Shapes => blanks(rest),
        };
        let ends = |byte: &u8| match self.mode {
            Mode::Escaped => matches!(byte, b'\n' | b'\\'),
            Mode::Stamped { .. } => matches!(byte, b'\n' | b' ' | b'2' | b'[' | 0x1b | 0xef),
            Mode::Shapes => matches!(byte, b'\n' | b' '),
        };
        rest[start..].iter().position(ends).map_or(rest.len(), |at| start + at).max(1)
    }

    fn stamped_break(&self, rest: &[u8], kind: StampKind, is_glued: bool) -> Option<(Piece, usize)> {
        let space = usize::from(rest[0] == b' ');
        let is_stamp = matches!(rest.get(space), Some(b'2' | b'[' | 0x1b | 0xef))
            && !self.line.is_empty()
            && (is_glued || space == 1)
            && self
                .shapes
                .envelope_stamp
                .find(&rest[space..])
                .is_some_and(|stamp| stamp_kind(stamp.as_bytes()) == kind);
        is_stamp.then_some((Piece::Break { indent: 0, is_firm: true }, space))
    }

    fn shaped_break(&mut self, rest: &[u8]) -> Option<(Piece, usize)> {
        let (shapes, blanks) = (self.shapes, blanks(rest));
        let next = &rest[blanks..];
        if self.line.is_empty() {
            self.shape_bytes = shapes.start.find(next).map_or(0, |shape| shape.as_bytes().trim_ascii_end().len());
            return None;
        }
        if blanks == 0 || self.line.len() < self.shape_bytes || next.first().is_none_or(|&byte| byte == b'\n') {
            return None;
        }
        let start = shapes.start_of(next);
        let is_firm = matches!(start, Some(Start::Firm | Start::Exception));
        // A page that drops `<module>` as a tag leaves a frame that ends at "in".
        let is_after_frame =
            shapes.frame.is_match(&self.line) && (self.last_word != b"in" || is_firm || starts_statement(next));
        let is_whole = is_after_frame || self.line.len() < KEPT_BYTES && shapes.whole_line.is_match(&self.line);
        if !is_whole && start.is_none_or(|start| self.leads_on(start, next)) {
            return None;
        }
        self.is_source = start == Some(Start::Excerpt) || is_after_frame && !is_firm;
        let indent = match next {
            _ if blanks > 1 => 0,
            _ if self.is_source || next.starts_with(b"at ") => 4,
            _ if next.starts_with(b"File \"") => 2,
            _ => 0,
        };
        Some((Piece::Break { indent, is_firm }, 1))
    }

    /// Whether the line so far asks for more, so that `next` belongs to it although it looks like a start.
    fn leads_on(&self, start: Start, next: &[u8]) -> bool {
        let word = &self.last_word[..];
        let ends_in = |marks: &[u8]| word.last().is_some_and(|last| marks.contains(last));
        let repeats_start = self.line.first_chunk::<4>().is_some_and(|start| next.starts_with(start));
        if self.shapes.prefix.is_match(&self.line) {
            return !repeats_start;
        }
        let is_word = word.iter().all(u8::is_ascii_alphabetic);
        let is_in_phrase = || {
            let is_bullet = word.len() < 4 && (ends_in(b"*>#-") || word.starts_with(b"-"));
            is_bullet
                || is_word
                    && (word.first().is_some_and(u8::is_ascii_uppercase) || self.shapes.prefixed.is_match(&self.line))
        };
        let is_in_date = || {
            let is_time = matches!(next, [_, _, b':', _, _, b':', ..]);
            let is_day = word.len() < 3 || matches!(word, [.., b'-' | b'/', _, _, b'-' | b'/', _, _]);
            is_time && is_day && word.last().is_some_and(u8::is_ascii_digit) && !repeats_start
        };
        let is_value = next[0].is_ascii_digit() && ends_in(b":;,") && !repeats_start;
        LEADING_WORDS.iter().any(|leading| leading.as_bytes() == word)
            || match start {
                Start::Firm => is_value || is_in_date(),
                Start::Exception => (ends_in(b":") || word == b"-") && !self.is_source,
                Start::Excerpt => {
                    word == b"|"
                        || !self.is_source && !self.shapes.diagnostic.is_match(&self.line) && next[0].is_ascii_digit()
                }
                Start::Soft => self.is_source || ends_in(b":,(=|") || is_in_date(),
                Start::Listing => {
                    self.line.len() < KEPT_BYTES && self.line.get(..12).is_none_or(|start| !next.starts_with(start))
                }
                Start::Phrase => self.is_source || ends_in(b":,(=|") || is_in_phrase(),
            }
    }
}

fn blanks(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}

fn escaped_break(rest: &[u8]) -> Option<(Piece, usize)> {
    let ending = ["\\n", "\\r\\n"].into_iter().find(|ending| rest.starts_with(ending.as_bytes()))?;
    Some((Piece::Break { indent: 0, is_firm: true }, ending.len()))
}

/// Whether `next` is Python code, and not the name of a function.
fn starts_statement(next: &[u8]) -> bool {
    let word = next.split(|&byte| byte == b' ').next().unwrap_or_default();
    let is_name = word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_<>".contains(byte));
    !is_name
        || matches!(word, b"import" | b"from" | b"raise" | b"assert" | b"class")
        || next[word.len()..].starts_with(b" = ")
}
