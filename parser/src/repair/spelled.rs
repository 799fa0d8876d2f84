//! Escape sequences whose ESC was written out, as `gh`, `cat -v` and syslog do, or lost in a copy.

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;

const ESC: u8 = 0x1b;
const STAND_INS: [&str; 6] = ["^[", "␛", "\u{fffd}", "←", "ESC", "#033"];
/// How a script that is echoed in a log writes ESC. That is text, and stays text.
const IN_SOURCE_CODE: [&str; 8] = ["\\033", "\\33", "\\e", "\\E", "\\x1b", "\\x1B", "\\u001b", "\\u001B"];
const LONGEST_STAND_IN: usize = 8;
const LONGEST_PARAMETERS: usize = 40;

pub struct Escapes {
    /// Whether a sequence may come with nothing in place of its ESC.
    are_bare: bool,
}

impl Escapes {
    /// A log that has real escapes lost none, so what looks like one there is text.
    pub fn detect(head: &[u8]) -> Option<Self> {
        if memchr::memchr(ESC, head).is_some() {
            return None;
        }
        let (mut spelled, mut bare, mut bare_resets) = (0, 0, 0);
        for at in memchr::memchr_iter(b'[', head) {
            match stand_in(head, at) {
                Some(0)
                    if ["[0m", "[m", "[39m", "[0;m"].iter().any(|reset| head[at..].starts_with(reset.as_bytes())) =>
                {
                    bare_resets += 1;
                }
                Some(0) => bare += 1,
                Some(_) => spelled += 1,
                None => {}
            }
        }
        let are_bare = bare > 0 && bare_resets > 0 && bare + bare_resets > spelled;
        (are_bare || spelled > 1).then_some(Self { are_bare })
    }
}

impl Filter for Escapes {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let (mut end, mut copied) = (input.len().min(UNIT_BYTES), 0);
        let mut brackets = memchr::memchr_iter(b'[', input);
        // The piece grows until no sequence has its start on one side of the end and its bracket on the other.
        while let Some(at) = brackets.next().filter(|&at| at < end + LONGEST_STAND_IN && at < 2 * UNIT_BYTES) {
            end = end.max(at + 1);
            if let Some(length) = stand_in(input, at).filter(|&length| length > 0 || self.are_bare) {
                out.extend_from_slice(&input[copied..at - length]);
                out.push(ESC);
                copied = at;
            }
        }
        out.extend_from_slice(&input[copied..end]);
        Ok(end)
    }
}

/// If the bracket at `at` starts a control sequence that lacks its ESC, the length of what stands in its place.
fn stand_in(text: &[u8], at: usize) -> Option<usize> {
    let (before, after) = (&text[..at], &text[at + 1..]);
    let length =
        after.iter().take(LONGEST_PARAMETERS).take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?')).count();
    let is_styling = matches!(after.get(length)?, b'm' | b'K');
    if !is_styling && (length == 0 || !matches!(after[length], b'A'..=b'H' | b'J' | b'h' | b'l')) {
        return None;
    }
    if let Some(stand_in) = STAND_INS.iter().find(|stand_in| before.ends_with(stand_in.as_bytes())) {
        return Some(stand_in.len());
    }
    // `[main]`, `rate(x[5m])`, `[10ms]` and `[2m30s]` are no colours.
    let rest = &after[length + 1..];
    let is_text = match length {
        0 => rest.first().is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != b'['),
        _ => {
            matches!(rest, [b's' | b'B', b']', ..] | [b' ', _, _, b's', b']', ..] | [_, _, b's', b']', ..])
                || rest.starts_with(b"]") && !matches!(&after[..length], b"0" | b"39")
        }
    };
    let is_source = before.last() == Some(&ESC) || IN_SOURCE_CODE.iter().any(|code| before.ends_with(code.as_bytes()));
    (is_styling && !is_text && !is_source).then_some(0)
}
