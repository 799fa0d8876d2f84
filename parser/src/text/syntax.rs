//! The half of a format that keeps no state: how one line comes apart.

use serde::{Deserialize, Serialize};

use super::clock::Stamp;

/// Takes a line apart. A body that is no slice of the line is built in the scratch buffer.
pub type Split = for<'a> fn(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a>;

/// What a reader of lines needs to know of their format.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub name: &'static str,
    pub title: &'static str,
    pub is_clocked: bool,
    /// Whether its own lines are records.
    pub has_records: bool,
    pub split: Split,
    pub inner: Option<Inner>,
    /// Reads a body that starts with `{`, since any format may hold JSON records.
    pub record: for<'a> fn(body: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Parts<'a>>,
}

/// The format of the output that another format holds.
#[derive(Clone, Copy)]
pub struct Inner {
    pub title: &'static str,
    pub split: Split,
    /// Takes the outer format's part of a line off, and gives the rest to `split`.
    pub split_around: for<'a> fn(split: Split, line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a>,
}

impl Syntax {
    pub fn full_title(&self) -> String {
        self.inner.map_or_else(|| self.title.into(), |inner| format!("{} in {}", inner.title, self.title))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Parts<'a> {
    pub body: &'a [u8],
    pub stamp: Option<Stamp>,
    pub written_time: &'a [u8],
    pub tag: Tag,
}

impl<'a> Parts<'a> {
    pub fn bare(body: &'a [u8]) -> Self {
        Self { body, stamp: None, written_time: b"", tag: Tag::None }
    }

    /// A line whose time is spelt `written_time`.
    pub fn timed(stamp: Stamp, written_time: &'a [u8], body: &'a [u8]) -> Self {
        Self { body, stamp: Some(stamp), written_time, tag: Tag::None }
    }

    /// With the record that its body proved to be. The envelope's own clock comes first.
    pub(super) fn holding(self, record: Self, is_clocked: bool) -> Self {
        let is_timed = self.stamp.is_some() || is_clocked;
        Self { body: record.body, tag: record.tag, ..if is_timed { self } else { record } }
    }

    pub fn tagged(self, tag: Tag) -> Self {
        Self { tag, ..self }
    }
}

/// What the envelope says about a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    #[default]
    None,
    /// It starts a step or a group. Colours are reset here.
    Heading,
    /// It holds only a marker, so its text is empty.
    Marker,
    /// The CI system echoes a command.
    Command,
    Error,
    Warning,
    Notice,
    Debug,
}
