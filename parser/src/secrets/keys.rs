//! Private keys in PEM armour, over many lines or on one with `\n` spelled out.

use memchr::memmem;

use super::{Secret, SecretKind, run_end};

/// A 16,384-bit RSA key takes about 200 lines.
const MOST_LINES: u32 = 400;
/// A key's lines are 64 or 70 long. A CI system's prefix holds no such stretch.
const SHORTEST_FULL_LINE: usize = 40;
/// Headers and a blank line may come first.
const MOST_OTHER_LINES: u32 = 4;

#[derive(Clone, Default)]
pub struct Keys {
    open: Option<Open>,
}

#[derive(Clone, Default)]
struct Open {
    lines: u32,
    other_lines: u32,
    is_after_full_line: bool,
}

impl Keys {
    pub fn find(&mut self, bytes: &[u8], found: &mut Vec<Secret>) {
        let mut at = 0;
        while at < bytes.len() {
            let Some(open) = &mut self.open else {
                let Some(body) = body_start(&bytes[at..]) else { return };
                (at, self.open) = (at + body, Some(Open::default()));
                continue;
            };
            let end = line_end(bytes, at);
            let is_last = bytes[end..].starts_with(b"-----");
            open.line(bytes, at, end, is_last, found);
            if is_last || open.lines > MOST_LINES || open.other_lines > MOST_OTHER_LINES {
                self.open = None;
            }
            at = if is_last { end } else { end + 1 };
        }
    }
}

impl Open {
    fn line(&mut self, bytes: &[u8], start: usize, end: usize, is_last: bool, found: &mut Vec<Secret>) {
        let line = &bytes[..end];
        let mut mark = |range| found.push(Secret { range, kind: SecretKind::PrivateKey });
        let (mut at, mut last_word, mut has_full_line) = (start, None, false);
        while at < end {
            let word = at..run_end(line, at, is_base64);
            at = word.end + if line[word.end..].starts_with(b"\\") { 2 } else { 1 };
            if word.len() >= SHORTEST_FULL_LINE {
                (has_full_line, last_word) = (true, None);
                mark(word);
            } else if !word.is_empty() {
                last_word = Some(word);
            }
        }
        // The key's last line is short. On the line of the closing armour, a last word may be the CI's prefix.
        let is_short_line = if has_full_line { is_last } else { self.is_after_full_line && !is_last };
        last_word.filter(|word| is_short_line && word.len().is_multiple_of(4)).into_iter().for_each(mark);
        self.lines += 1;
        self.other_lines += u32::from(!has_full_line);
        self.is_after_full_line = has_full_line;
    }
}

/// The place just after the opening armour.
fn body_start(bytes: &[u8]) -> Option<usize> {
    const LABEL: &[u8] = b"PRIVATE KEY";
    memmem::find_iter(bytes, LABEL).find_map(|at| {
        let before = &bytes[at.saturating_sub(24)..at];
        let ending =
            [&b"-----"[..], b" BLOCK-----"].into_iter().find(|it| bytes[at + LABEL.len()..].starts_with(it))?;
        whyred_scan::find(before, b"BEGIN ").map(|_| at + LABEL.len() + ending.len())
    })
}

/// Where the line ends, or the next armour starts.
fn line_end(bytes: &[u8], start: usize) -> usize {
    let mut ends = memchr::memchr2_iter(b'\n', b'-', &bytes[start..]).map(|at| start + at);
    ends.find(|&at| bytes[at] == b'\n' || bytes[at..].starts_with(b"-----")).unwrap_or(bytes.len())
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}
