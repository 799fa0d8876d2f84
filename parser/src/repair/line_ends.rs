//! Lines that end in `\r` alone, which must become `\n` before they can be split.

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::shape::Shape;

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
