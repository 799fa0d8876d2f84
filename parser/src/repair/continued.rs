//! GitLab's runner stamps each write, so it breaks a line after a carriage return or 8 KiB, and flags the rest with
//! `+`. This puts the whole text on the last piece. The others keep only their stamps, so no line's number changes.

use crate::filter::{Filter, UNIT_BYTES};

/// `2026-03-01T10:00:00.123456Z 01O+`
const PREFIX_BYTES: usize = 32;
/// Other streams may write this much between two pieces.
const MOST_LINES_BETWEEN: usize = 32;
/// Past this, the next piece starts a line again.
const LONGEST_LINE: usize = 1 << 20;
const MOST_STREAMS: usize = 16;

/// A stream's number, and `O` or `E`.
type Stream = [u8; 3];

#[derive(Default)]
pub struct Pieces {
    /// The text so far of each line that goes on.
    unfinished: Vec<(Stream, Vec<u8>)>,
    is_mid_line: bool,
    /// Whether a carriage return was added to every line, as Windows does.
    has_crlf: bool,
}

/// The line's stream, and whether it carries on that stream's last line.
fn prefix(line: &[u8]) -> Option<(Stream, bool)> {
    match *line.first_chunk::<PREFIX_BYTES>()? {
        [b'2', .., b'Z', b' ', high, low, kind @ (b'O' | b'E'), flag @ (b' ' | b'+')] => {
            Some(([high, low, kind], flag == b'+'))
        }
        _ => None,
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Whether the stream's next line is a further piece.
fn goes_on(stream: Stream, later: &[u8]) -> bool {
    let mut prefixes = lines(&later[..later.len().min(UNIT_BYTES)]).take(MOST_LINES_BETWEEN).filter_map(prefix);
    prefixes.find(|(other, _)| *other == stream).is_some_and(|(_, is_continued)| is_continued)
}

impl Pieces {
    pub fn detect(head: &[u8]) -> Option<Self> {
        let is_piece = |line: &[u8]| prefix(line).is_some_and(|(_, is_continued)| is_continued);
        let has_crlf = || lines(head).all(|line| line.ends_with(b"\r\n") || !line.ends_with(b"\n"));
        let is_needed = lines(head).any(|line| is_piece(line) && line.trim_ascii_end().len() > PREFIX_BYTES);
        is_needed.then(|| Self { has_crlf: has_crlf(), ..Self::default() })
    }
}

impl Filter for Pieces {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let mut end = 0;
        for line in lines(input) {
            if end >= UNIT_BYTES {
                break;
            }
            end += line.len();
            let is_rest = std::mem::replace(&mut self.is_mid_line, !line.ends_with(b"\n"));
            let Some((stream, _)) = prefix(line).filter(|_| !is_rest) else {
                out.extend_from_slice(line);
                continue;
            };
            let earlier = self.unfinished.iter().position(|(other, _)| *other == stream);
            let mut text = earlier.map(|at| self.unfinished.swap_remove(at).1).unwrap_or_default();
            text.extend_from_slice(&line[PREFIX_BYTES..]);
            out.extend_from_slice(&line[..PREFIX_BYTES - 1]);
            let has_room = text.len() < LONGEST_LINE && self.unfinished.len() < MOST_STREAMS;
            if has_room && goes_on(stream, &input[end..]) {
                text.pop();
                text.pop_if(|last| *last == b'\r' && self.has_crlf);
                self.unfinished.push((stream, text));
                out.extend_from_slice(b"+\n");
            } else {
                out.push(b' ');
                out.extend_from_slice(&text);
            }
        }
        Ok(end)
    }
}
