//! One decoded line, borrowed from a cursor.

use super::terminal::Style;
use super::{Place, Tag};
use crate::units::{LineNo, Micros};

/// A line, or one part of a line longer than [`super::PART_BYTES`].
#[derive(Debug)]
pub struct Line<'a> {
    pub number: LineNo,
    /// Where it starts, with the state needed to decode it again.
    pub place: &'a Place,
    /// As in the file, without the line end.
    pub raw: &'a [u8],
    /// Without the envelope's prefix and markers. Escapes are still in it.
    pub body: &'a [u8],
    /// As the viewer shows it: no prefix, no escapes, no control characters but tabs.
    pub text: &'a str,
    /// Its own timestamp. `None` when the line has none.
    pub time: Option<Micros>,
    /// The timestamp as the log wrote it.
    pub written_time: &'a [u8],
    pub tag: Tag,
    /// The style in force where `body` starts.
    pub style: Style,
    /// Whether the prefilter found a word of trouble in it.
    pub is_triggered: bool,
    /// Whether some bytes were not UTF-8, and were read as Windows-1252.
    pub is_recoded: bool,
    /// Whether it shows a record in other words, so that the viewer offers the raw line beside it.
    pub is_record: bool,
    /// False while more parts of this line follow.
    pub is_last_part: bool,
}

impl Line<'_> {
    /// Whether this part carries on the text of the part before it.
    pub fn is_continuation(&self) -> bool {
        self.place.continues_text
    }
}
