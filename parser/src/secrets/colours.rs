//! Text without its colour codes, which `grep --color` and `jq -C` put inside names and secrets.

use std::borrow::Cow;
use std::ops::Range;

use whyred_scan::escapes::{IN_SOURCE_CODE, STAND_INS};

use super::run_end;

pub struct Uncoloured<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// For each code: where it stood in `bytes`, and the length of all codes up to its end.
    seams: Vec<(usize, usize)>,
}

impl<'a> Uncoloured<'a> {
    pub fn of(raw: &'a [u8]) -> Self {
        let (mut bytes, mut seams, mut copied) = (Vec::new(), Vec::new(), 0);
        for code in codes(raw) {
            bytes.extend_from_slice(&raw[copied..code.start]);
            seams.push((bytes.len(), code.end - bytes.len()));
            copied = code.end;
        }
        if seams.is_empty() {
            return Self { bytes: raw.into(), seams };
        }
        bytes.extend_from_slice(&raw[copied..]);
        Self { bytes: bytes.into(), seams }
    }

    /// Whether the colour changes at `at`, which sets two words apart as a space would.
    pub fn is_seam(&self, at: usize) -> bool {
        self.seams.binary_search_by_key(&at, |seam| seam.0).is_ok()
    }

    /// Where a range lies in the coloured text, without the codes at its edges.
    pub fn raw(&self, range: &Range<usize>) -> Range<usize> {
        let place = |at: usize| {
            at + self.seams[..self.seams.partition_point(|seam| seam.0 <= at)].last().map_or(0, |seam| seam.1)
        };
        place(range.start)..place(range.end - 1) + 1
    }
}

/// In order.
pub fn codes(raw: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut previous: Option<usize> = None;
    memchr::memchr2_iter(b'[', 0x1b, raw).filter_map(move |at| {
        let from = previous.unwrap_or(0);
        let code = match raw.get(from..at).map(|before| (before, &raw[at..]))? {
            // `tput sgr0` starts with this.
            (_, [0x1b, b'(', b'B', ..]) => at..at + 3,
            (before, [b'[', ..]) => {
                let letter = run_end(raw, at + 1, |byte| matches!(byte, b'0'..=b';'));
                raw.get(letter).filter(|letter| matches!(letter, b'm' | b'K'))?;
                let mut spellings = ["\x1b"].iter().chain(&STAND_INS).chain(&IN_SOURCE_CODE);
                let introducer = spellings.find(|spelling| before.ends_with(spelling.as_bytes()));
                // A copy may have lost its ESC, but `[main]` never had one.
                let is_bare_code = letter > at + 1 || previous == Some(at) || raw[at..].starts_with(b"[m[K");
                let start = at - introducer.map(|spelling| spelling.len()).or(is_bare_code.then_some(0))?;
                start..letter + 1 + usize::from(raw.get(letter + 1) == Some(&0x0f))
            }
            _ => return None,
        };
        previous = Some(code.end);
        Some(code)
    })
}
