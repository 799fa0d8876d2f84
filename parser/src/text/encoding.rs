//! The one place where bytes become text.
//!
//! A file is UTF-8 or UTF-16. In a log, any byte that is not UTF-8 is read as Windows-1252, where it stands.

use std::borrow::Cow;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::filter::{Filter, UNIT_BYTES};

/// By its byte-order mark. UTF-16 without one shows by the NULs beside its ASCII, which the library does not look for.
fn of(head: &[u8]) -> &'static Encoding {
    let pairs = head[..head.len().min(4 << 10)].as_chunks::<2>().0;
    let is_mostly_ascii = |unit: fn([u8; 2]) -> u16| {
        let ascii = pairs.iter().filter(|&&pair| matches!(unit(pair), 9..=13 | 27 | 32..=126)).count();
        ascii * 4 > pairs.len() * 3
    };
    match Encoding::for_bom(head) {
        Some((encoding, _)) => encoding,
        None if is_mostly_ascii(u16::from_le_bytes) => UTF_16LE,
        None if is_mostly_ascii(u16::from_be_bytes) => UTF_16BE,
        None => UTF_8,
    }
}

/// The text of a whole file, without its byte-order mark. What is malformed becomes U+FFFD.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    of(file).decode(file).0
}

/// As [`decode`], for a file in which nothing may be lost. The error is a sentence that names the line.
pub fn decode_exactly(file: &[u8]) -> Result<Cow<'_, str>, String> {
    // Such a file starts in ASCII, whatever language follows.
    let (text, _, is_malformed) = of(&file[..file.len().min(3)]).decode(file);
    if !is_malformed {
        return Ok(text);
    }
    let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
    Err(format!("line {line}: This is not UTF-8. Save the file as UTF-8."))
}

/// Files get joined, so a mark may start any line of a log.
#[inline(always)]
pub fn without_mark(line: &[u8]) -> &[u8] {
    match line {
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest,
    }
}

/// The characters that bytes which are not UTF-8 stand for.
pub fn legacy(bytes: &[u8]) -> Vec<char> {
    let text = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    text.chars().map(|character| if character.is_control() { char::REPLACEMENT_CHARACTER } else { character }).collect()
}

/// Turns a log into UTF-8, which can be split at `\n`.
pub struct ToUtf8(Decoder);

impl ToUtf8 {
    /// `None` for a log that needs no converting.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let encoding = of(head);
        let is_telling = head.len() >= 4 || Encoding::for_bom(head).is_some();
        (encoding != UTF_8 && is_telling).then(|| Self(encoding.new_decoder_with_bom_removal()))
    }
}

impl Filter for ToUtf8 {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let Self(decoder) = self;
        let (input, start) = (&input[..input.len().min(2 * UNIT_BYTES)], out.len());
        out.resize(start + decoder.max_utf8_buffer_length(input.len()).unwrap_or_default(), 0);
        let (_, read, written, _) = decoder.decode_to_utf8(input, &mut out[start..], false);
        out.truncate(start + written);
        Ok(read)
    }
}
