//! Markers that hide behind a carriage return, as Travis CI's and GitLab's do. A line may hold several.

use std::ops::Range;

use super::scan::after_escapes;

/// The markers of one format.
#[derive(Clone)]
pub struct Markers {
    stem: &'static str,
    kinds: &'static [&'static str],
}

pub struct Marker<'a> {
    /// An index into the kinds.
    pub kind: usize,
    /// What follows the kind.
    pub fields: &'a str,
    /// Its bytes in the line, with the sequence that erases it.
    extent: Range<usize>,
}

impl Markers {
    /// Each marker starts with `stem` and one of `kinds`.
    pub const fn new(stem: &'static str, kinds: &'static [&'static str]) -> Self {
        Self { stem, kinds }
    }

    pub fn find<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Marker<'a>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let start = from + whyred_scan::find(&line[from..], self.stem.as_bytes())?;
                from = start + self.stem.len();
                let Some(kind) = self.kinds.iter().position(|kind| line[from..].starts_with(kind.as_bytes())) else {
                    continue;
                };
                let fields = &line[from + self.kinds[kind].len()..];
                let length = fields.iter().position(|byte| matches!(byte, b'\r' | 0x1b)).unwrap_or(fields.len());
                let (fields, rest) = fields.split_at(length);
                from = line.len() - rest.len();
                // A script that prints a marker spells its carriage return out.
                let Some(fields) = str::from_utf8(fields).ok().filter(|fields| !fields.contains('\\')) else {
                    continue;
                };
                if rest.is_empty() && !after_escapes(&line[..start]).is_empty() && fields.contains([' ', '"', '\'']) {
                    continue;
                }
                let rest = rest.strip_prefix(b"\r").unwrap_or(rest);
                from = line.len() - rest.strip_prefix(b"\x1b[0K").unwrap_or(rest).len();
                return Some(Marker { kind, fields: fields.trim_end(), extent: start..from });
            }
        })
    }

    /// The line without its markers, each of which `visit` sees.
    pub fn strip<'a>(&self, line: &'a [u8], scratch: &'a mut Vec<u8>, mut visit: impl FnMut(&Marker)) -> &'a [u8] {
        scratch.clear();
        let mut from = 0;
        for marker in self.find(line) {
            visit(&marker);
            let before = &line[from..marker.extent.start];
            scratch.extend_from_slice(before.strip_suffix(b"\r").unwrap_or(before));
            from = marker.extent.end;
        }
        if scratch.is_empty() {
            return &line[from..];
        }
        scratch.extend_from_slice(&line[from..]);
        scratch
    }
}
