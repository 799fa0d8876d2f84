//! Escape sequences whose ESC was written out, as `gh`, `cat -v` and syslog do, or lost in a copy.

use whyred_scan::escapes::{IN_SOURCE_CODE, STAND_INS};

use crate::filter::{Filter, UNIT_BYTES};

const ESC: u8 = 0x1b;
const LONGEST_PARAMETERS: usize = 40;
/// A link's target, or a window's title.
const LONGEST_STRING: usize = 2 << 10;

#[derive(Default)]
pub struct Escapes {
    /// Whether a sequence may come with nothing in place of its ESC.
    are_bare: bool,
    /// Whether `cat -v` wrote it, which also spells carriage returns and all that is not ASCII.
    is_all_spelled: bool,
    /// The last bytes of the piece before.
    before: Vec<u8>,
}

impl Escapes {
    /// A log that has real escapes lost none, so what looks like one there is text.
    pub fn detect(head: &[u8]) -> Option<Self> {
        if memchr::memchr(ESC, head).is_some() {
            return None;
        }
        let (mut spelled, mut bare, mut bare_resets, mut at) = (0, 0, 0, 0);
        while at < head.len() {
            let rest = &head[at..];
            let sequence = spelled_sequence(rest);
            if let Some((stand_in, length)) = sequence {
                // A lone letter after ESC is too like a regular expression to be a sign.
                spelled += usize::from(length > stand_in + 1);
            } else if is_bare_sequence(&head[..at], rest) {
                let is_reset = ["[0m", "[m", "[39m", "[0;m"].iter().any(|reset| rest.starts_with(reset.as_bytes()));
                *(if is_reset { &mut bare_resets } else { &mut bare }) += 1;
            }
            at += sequence.map_or(1, |(_, length)| length);
        }
        let are_bare = bare > 0 && bare_resets > 0 && bare + bare_resets > spelled;
        let has = |sign: &str| whyred_scan::find(head, sign.as_bytes()).is_some();
        let is_all_spelled =
            head.is_ascii() && !head.contains(&b'\r') && ["^M\n", "^M^[", "M-bM-^", "M-oM-;"].into_iter().any(has);
        (are_bare || spelled > 1).then_some(Self { are_bare, is_all_spelled, before: Vec::new() })
    }

    /// Appends what `rest` starts with, if that is spelled, and returns its length.
    fn restore(&self, before: &[u8], rest: &[u8], out: &mut Vec<u8>) -> Option<usize> {
        if let Some((stand_in, length)) = spelled_sequence(rest) {
            let sequence = &rest[stand_in..length];
            let closed =
                sequence.strip_suffix(b"^G").or_else(|| sequence.strip_suffix(b"\\")?.strip_suffix(&rest[..stand_in]));
            out.push(ESC);
            out.extend_from_slice(closed.unwrap_or(sequence));
            out.extend(closed.map(|_| 0x07));
            Some(length)
        } else if self.are_bare && (is_bare_sequence(before, rest) || rest.starts_with(b"(B[m")) {
            out.extend([ESC, rest[0]]);
            Some(1)
        } else if self.is_all_spelled && rest.starts_with(b"^M") {
            out.push(b'\r');
            Some(2)
        } else {
            self.is_all_spelled.then(|| meta_character(rest, out))?
        }
    }
}

impl Filter for Escapes {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        const KEPT_BYTES: usize = 8;
        let mut at = 0;
        while at < input.len().min(UNIT_BYTES) {
            let joined;
            let before = if at < KEPT_BYTES {
                joined = [&self.before, &input[..at]].concat();
                &joined
            } else {
                &input[..at]
            };
            let may_start = matches!(input[at], b'^' | b'[' | b'(' | b'E' | b'#' | b'M' | 0xe2 | 0xef);
            at += may_start.then(|| self.restore(before, &input[at..], out)).flatten().unwrap_or_else(|| {
                out.push(input[at]);
                1
            });
        }
        self.before = input[at.saturating_sub(KEPT_BYTES)..at].to_vec();
        Ok(at)
    }
}

/// If `text` starts with a stand-in and the rest of a sequence, the length of the first and of both.
fn spelled_sequence(text: &[u8]) -> Option<(usize, usize)> {
    let stand_in =
        STAND_INS.iter().map(|it| it.as_bytes()).find(|it| text.first() == it.first() && text.starts_with(it))?;
    let rest = &text[stand_in.len()..];
    let length = match rest {
        [b'[', ..] => control_sequence(rest)?.1,
        [b'(' | b')', b'B' | b'0', ..] => 2,
        // The rest would be found in ordinary words.
        _ if !matches!(stand_in, b"^[" | b"\xe2\x90\x9b" | b"#033") => return None,
        [b']', b'0'..=b'9', ..] | [b'_', b'b', b'k', b';', ..] => {
            let string = rest[..rest.len().min(LONGEST_STRING)].split(|&byte| byte == b'\n').next()?;
            let ends = [b"^G".to_vec(), [stand_in, b"\\"].concat()];
            ends.iter().filter_map(|end| Some(whyred_scan::find(string, end)? + end.len())).min()?
        }
        // `^[78]` and `^[=>]` are classes in a regular expression.
        [b'7' | b'8' | b'=' | b'>' | b'M', after @ ..] if !after.iter().take(3).any(|&byte| byte == b']') => 1,
        _ => return None,
    };
    Some((stand_in.len(), stand_in.len() + length))
}

/// Reads what follows ESC, from the bracket on, and returns its parameters and its length.
fn control_sequence(text: &[u8]) -> Option<(&[u8], usize)> {
    let after = text.strip_prefix(b"[")?;
    let is_parameter =
        |(at, byte): &(usize, &u8)| matches!(byte, b'0'..=b'9' | b';' | b'?') || **byte == b':' && *at > 0;
    let length = after.iter().take(LONGEST_PARAMETERS).enumerate().take_while(is_parameter).count();
    let is_known = match after.get(length)? {
        b'm' | b'K' => true,
        b'A'..=b'H' | b'J' | b'S' | b'T' | b'f' | b'h' | b'l' | b's' | b'u' => length > 0 || !is_in_class(&after[1..]),
        _ => false,
    };
    is_known.then_some((&after[..length], length + 2))
}

/// Whether a `]` follows soon, as in `^[[A-Z]` or `^[[space]]`.
fn is_in_class(rest: &[u8]) -> bool {
    rest.iter().take(12).take_while(|byte| !b"[ \n".contains(byte)).any(|&byte| byte == b']')
}

/// Whether `text` starts with a colour or an erasure that has nothing in place of its ESC.
fn is_bare_sequence(before: &[u8], text: &[u8]) -> bool {
    let Some((parameters, length)) = control_sequence(text) else { return false };
    // `[main]`, `rate(x[5m])`, `[10ms]` and `[2m30s]` are no colours.
    let rest = &text[length..];
    let is_text = match parameters {
        [] => rest.first().is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != b'[') && !before.ends_with(b"(B"),
        _ => {
            matches!(rest, [b's' | b'B', b']', ..] | [b' ', _, _, b's', b']', ..] | [_, _, b's', b']', ..])
                || rest.starts_with(b"]") && !matches!(parameters, b"0" | b"39")
                || parameters.contains(&b':')
        }
    };
    // In a script that is echoed, it is text, and stays text.
    let is_source = before.last() == Some(&ESC) || IN_SOURCE_CODE.iter().any(|code| before.ends_with(code.as_bytes()));
    matches!(text[length - 1], b'm' | b'K') && !is_text && !is_source
}

/// Appends the character that `cat -v` wrote as `M-bM-^\M-^S`, and returns the length of that.
fn meta_character(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while bytes.len() < 4 {
        let (byte, after) = match rest {
            [b'M', b'-', b'^', control @ b'?'..=b'_', after @ ..] => (control ^ 0x40, after),
            [b'M', b'-', byte, after @ ..] => (*byte, after),
            _ => return None,
        };
        bytes.push(byte | 0x80);
        rest = after;
        if str::from_utf8(&bytes).is_ok() {
            out.extend(bytes);
            return Some(text.len() - rest.len());
        }
    }
    None
}
