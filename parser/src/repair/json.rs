//! Lays out JSON that is all on one line as text to read. It streams, and the result is not JSON: strings are
//! unescaped, so that a log inside one has its lines again.

use serde::de::IgnoredAny;

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::text::encoding::without_mark;

const DEEPEST_INDENT: usize = 16;

/// Whether `head` is an object or an array, or the start of one.
pub fn is_minified(head: &[u8]) -> bool {
    let text = without_mark(head).trim_ascii_start();
    matches!(text, [b'{' | b'[', ..])
        && serde_json::from_slice::<IgnoredAny>(text).err().is_none_or(|error| error.is_eof())
}

#[derive(Default)]
pub struct Layout {
    depth: usize,
    is_in_string: bool,
}

impl Filter for Layout {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let mut at = 0;
        while at < input.len() && at.max(out.len()) < UNIT_BYTES {
            at += if self.is_in_string { self.string(&input[at..], out) } else { self.syntax(&input[at..], out) };
        }
        Ok(at)
    }
}

impl Layout {
    fn syntax(&mut self, rest: &[u8], out: &mut Vec<u8>) -> usize {
        match *rest {
            [b'{', b'}', ..] | [b'[', b']', ..] => {
                out.extend_from_slice(&rest[..2]);
                return 2;
            }
            [b':', ..] => out.extend_from_slice(b": "),
            [byte @ (b'{' | b'[' | b','), ..] => {
                out.push(byte);
                self.depth = self.depth.saturating_add(usize::from(byte != b','));
                self.start_line(out);
            }
            [byte @ (b'}' | b']'), ..] => {
                self.depth = self.depth.saturating_sub(1);
                self.start_line(out);
                out.push(byte);
            }
            [byte, ..] if !byte.is_ascii_whitespace() => {
                self.is_in_string = byte == b'"';
                out.push(byte);
            }
            _ => {}
        }
        1
    }

    fn start_line(&self, out: &mut Vec<u8>) {
        out.push(b'\n');
        out.resize(out.len() + 2 * self.depth.min(DEEPEST_INDENT), b' ');
    }

    fn string(&mut self, rest: &[u8], out: &mut Vec<u8>) -> usize {
        let (character, length) = match *rest {
            [b'\\', b'n', ..] => ('\n', 2),
            [b'\\', b'r', ..] => ('\r', 2),
            [b'\\', b't', ..] => ('\t', 2),
            [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => (char::from(byte), 2),
            [b'\\', b'u', ..] if let Some(unit) = code_unit(rest) => {
                let units = [Some(unit), rest.get(6..).and_then(code_unit)].into_iter().flatten();
                let character = char::decode_utf16(units).next().and_then(Result::ok).unwrap_or('\u{fffd}');
                (character, 6 * character.len_utf16())
            }
            _ => {
                self.is_in_string = rest[0] != b'"';
                out.push(rest[0]);
                return 1;
            }
        };
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        length
    }
}

/// Reads `\uXXXX`.
fn code_unit(text: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(text.strip_prefix(b"\\u")?.get(..4)?).ok()?, 16).ok()
}
