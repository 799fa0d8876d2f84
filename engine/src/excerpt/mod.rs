//! An excerpt: a log's verdict and a few of its lines, packed small enough for a link.
//!
//! It is JSON, compressed with zlib, whose checksum tells a damaged link, and written in URL-safe base64. The link
//! gives its version. A field may be added, but never changed.

#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::units::{LineNo, LineRange};

use crate::link::DAMAGED;

pub const MOST_LINES: u64 = 2000;
pub const CONTEXT_LINES: u64 = 20;
const MOST_UNPACKED_BYTES: usize = 1 << 20;
const TOO_LARGE: &str = "This link's excerpt is past the limit of 1 MiB or 2,000 lines, so it was not opened.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub name: String,
    pub verdict: Verdict,
    /// As in the JSON report.
    pub ending: Option<String>,
    pub cause: Option<Cause>,
    /// Where the time went, for a log with no cause.
    pub timing: Option<String>,
    pub total_lines: u64,
    pub selected: Option<(u64, u64)>,
    pub first_line: u64,
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub line: u64,
    pub text: String,
    pub why: String,
}

impl Excerpt {
    /// The error is a message for the reader.
    pub fn unpack(packed: &str) -> Result<Self, &'static str> {
        let (zlib, mut json) = (URL_SAFE_NO_PAD.decode(packed).or(Err(DAMAGED))?, Vec::new());
        let mut decoder = ZlibDecoder::new(&zlib[..]).take(MOST_UNPACKED_BYTES as u64 + 1);
        decoder.read_to_end(&mut json).or(Err(DAMAGED))?;
        if json.len() > MOST_UNPACKED_BYTES {
            return Err(TOO_LARGE);
        }
        let excerpt: Self =
            str::from_utf8(&json).ok().and_then(|json| serde_json::from_str(json).ok()).ok_or(DAMAGED)?;
        match excerpt.lines.len() as u64 {
            count if count > MOST_LINES => Err(TOO_LARGE),
            _ if !LineRange::ALL.contains(LineNo(excerpt.first_line)) => Err(DAMAGED),
            _ => Ok(excerpt),
        }
    }

    /// `None` when it is past what [`Self::unpack`] takes.
    fn pack(&self) -> Option<String> {
        let json = serde_json::to_vec(self).ok().filter(|json| json.len() <= MOST_UNPACKED_BYTES)?;
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
        zlib.write_all(&json).ok()?;
        Some(URL_SAFE_NO_PAD.encode(zlib.finish().ok()?))
    }

    pub fn range(&self) -> LineRange {
        LineRange::new(LineNo(self.first_line), LineNo(self.first_line) + self.lines.len() as u64 - 1)
    }

    /// As many lines as fit in `room` characters once packed: first those of `focus` nearest to `anchor`, and then
    /// the lines around `focus`. `None` when not even one fits.
    pub fn fitted(&self, focus: LineRange, anchor: LineNo, room: usize) -> Option<(Self, String)> {
        let (all, mut best) = (self.range(), None);
        let focus = focus.intersection(all);
        let (mut fewest, mut most) = (all.len().min(1), all.len().min(MOST_LINES));
        while fewest <= most {
            let count = fewest.midpoint(most);
            let kept = match count.checked_sub(focus.len()) {
                Some(more) => stretch(focus.first - more.div_ceil(2), count, all),
                None => stretch(anchor - count / 2, count, focus),
            };
            let lines = self.lines[(kept.first.0 - all.first.0) as usize..][..count as usize].to_vec();
            let shorter = Self { first_line: kept.first.0, lines, ..self.clone() };
            match shorter.pack().filter(|packed| packed.len() <= room) {
                Some(packed) => (best, fewest) = (Some((shorter, packed)), count + 1),
                None => most = count.checked_sub(1)?,
            }
        }
        best
    }
}

/// `count` lines from `first`, moved to lie within `bounds`.
fn stretch(first: LineNo, count: u64, bounds: LineRange) -> LineRange {
    let first = first.min(bounds.last + 1 - count).max(bounds.first);
    LineRange::new(first, first + count - 1)
}
