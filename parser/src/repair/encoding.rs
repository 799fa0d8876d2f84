//! Text that must be converted before it can be split at `\n`: UTF-16, and lines that end in `\r` alone.
//!
//! Windows-1252 needs no pass of its own. The terminal decodes any byte that is not UTF-8.

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::shape::Shape;

pub struct Utf16 {
    unit: fn([u8; 2]) -> u16,
}

impl Utf16 {
    /// By its byte-order mark, or by the NULs beside its ASCII.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let pairs = head[..head.len().min(4 << 10)].as_chunks::<2>().0;
        let orders: [fn([u8; 2]) -> u16; 2] = [u16::from_le_bytes, u16::from_be_bytes];
        let fits = |unit: &fn([u8; 2]) -> u16| {
            let ascii = pairs.iter().filter(|&&pair| matches!(unit(pair), 9..=13 | 27 | 32..=126)).count();
            pairs.first().is_some_and(|&first| unit(first) == 0xfeff) || pairs.len() > 1 && ascii * 4 > pairs.len() * 3
        };
        orders.into_iter().find(fits).map(|unit| Self { unit })
    }
}

impl Filter for Utf16 {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let mut pairs = input[..input.len().min(2 * UNIT_BYTES)].as_chunks::<2>().0;
        if let [whole @ .., last] = pairs
            && pairs.len() * 2 + 2 <= input.len()
            && (0xd800..0xdc00).contains(&(self.unit)(*last))
        {
            pairs = whole;
        }
        for character in char::decode_utf16(pairs.iter().map(|&pair| (self.unit)(pair))) {
            match character.unwrap_or(char::REPLACEMENT_CHARACTER) {
                ascii @ ..='\x7f' => out.push(ascii as u8),
                other => out.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        Ok(pairs.len() * 2)
    }
}

/// Turns the carriage returns that end lines into line feeds.
#[derive(Default)]
pub struct CarriageReturns {
    is_after_marker: bool,
}

impl CarriageReturns {
    /// Whether there is no `\n`, and the `\r`s end lines instead of drawing one line again and again.
    pub fn end_lines(head: &[u8]) -> bool {
        let head = head.trim_ascii_end();
        if head.contains(&b'\n') || !head.contains(&b'\r') {
            return false;
        }
        let frames = head.split(|&byte| byte == b'\r').filter(|frame| !frame.is_empty());
        let (mut count, mut redrawn, mut previous) = (0, 0, None);
        for frame in frames {
            let shape = Some(Shape::of(&String::from_utf8_lossy(frame)));
            let is_meter = frame.windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b'%']));
            redrawn += usize::from(is_meter || std::mem::replace(&mut previous, shape) == shape);
            count += 1;
        }
        // Every frame of a progress bar is a redrawing, but for its first and what follows its last.
        count > 1 && redrawn * 10 < (count - 1) * 9
    }
}

impl Filter for CarriageReturns {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let end = input.len().min(UNIT_BYTES);
        out.extend_from_slice(&input[..end]);
        let mut start = 0;
        for at in memchr::memchr_iter(b'\r', &input[..end]) {
            // GitLab and Travis hide their markers by drawing over them.
            let is_hidden = input[at + 1..].starts_with(b"\x1b[0K")
                && (std::mem::take(&mut self.is_after_marker) || has_marker(&input[start..at]));
            if !is_hidden && input.get(at + 1) != Some(&b'\n') {
                out[at] = b'\n';
            }
            (start, self.is_after_marker) = (at + 1, false);
        }
        self.is_after_marker = has_marker(&input[start..end]);
        Ok(end)
    }
}

fn has_marker(line: &[u8]) -> bool {
    ["section_start:", "section_end:", "travis_"]
        .iter()
        .any(|marker| whyred_scan::find(line, marker.as_bytes()).is_some())
}
