//! The syntax of terminal output: splits a line into text, controls and escape sequences.
//!
//! A terminal's state machine, such as the `vte` crate, would wait for the end of a broken sequence and swallow what follows. Here the
//! whole line is at hand, so a sequence that never ends loses only its own introducer.

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// What a download, a copy or `cat -v` leaves in place of ESC.
pub const STAND_INS: [&str; 6] = ["^[", "␛", "\u{fffd}", "←", "ESC", "#033"];
/// How a script or JSON writes ESC.
pub const IN_SOURCE_CODE: [&str; 8] = ["\\033", "\\33", "\\e", "\\E", "\\x1b", "\\x1B", "\\u001b", "\\u001B"];

#[derive(Debug, Clone, Copy)]
pub enum Piece<'a> {
    /// It may hold tabs, and bytes that are not UTF-8.
    Text(&'a [u8]),
    Control(u8),
    /// `ESC` and one byte.
    Escape(u8),
    /// `ESC [ params action`
    Csi(&'a [u8], u8),
    /// An OSC 8 target, which is empty where the link ends.
    Link(&'a [u8]),
    /// Whether letters now stand for box-drawing characters.
    LineDrawing(bool),
    Ignored,
}

pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || take_piece(&mut rest))
}

fn take_piece<'a>(rest: &mut &'a [u8]) -> Option<Piece<'a>> {
    let (piece, length) = match **rest {
        [] => return None,
        [ESC, b'[', ..] => control_sequence(rest),
        [ESC, b']' | b'P' | b'X' | b'^' | b'_' | b'k', ..] => string(rest),
        [ESC, b'(', set @ b'0'..=b'~', ..] => (Piece::LineDrawing(set == b'0'), 3),
        [ESC, b'#' | b'%' | b'('..=b'/', b'0'..=b'~', ..] => (Piece::Ignored, 3),
        [ESC, b'#' | b'%' | b'('..=b'/', ..] => (Piece::Ignored, 2),
        [ESC, action @ b'0'..=b'~', ..] => (Piece::Escape(action), 2),
        [byte, ..] if is_control(byte) => (Piece::Control(byte), 1),
        _ => {
            let length = crate::first_control(rest).unwrap_or(rest.len());
            (Piece::Text(&rest[..length]), length)
        }
    };
    *rest = &rest[length..];
    Some(piece)
}

/// The number that `param` starts with, or 0.
pub fn number(param: &[u8]) -> u16 {
    let digits = param.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |value, digit| value.saturating_mul(10).saturating_add(u16::from(digit - b'0')))
}

fn is_control(byte: u8) -> bool {
    byte < b' ' && byte != b'\t' || byte == 0x7f
}

fn count(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !is_wanted(byte)).unwrap_or(bytes.len())
}

fn control_sequence(bytes: &[u8]) -> (Piece<'_>, usize) {
    let end = 2 + count(&bytes[2..], |byte| matches!(byte, b'0'..=b'?'));
    match (&bytes[2..end], &bytes[end..]) {
        ([b'<'..=b'?', ..], [b'@'..=b'~', ..]) => (Piece::Ignored, end + 1),
        (params, &[action @ b'@'..=b'~', ..]) => (Piece::Csi(params, action), end + 1),
        // The cursor's shape and the soft reset. After any other space comes the text of a broken sequence.
        (_, [b' ' | b'"', b'q', ..] | [b'!' | b'$' | b'"', b'p', ..]) => (Piece::Ignored, end + 2),
        _ => (Piece::Ignored, end),
    }
}

/// OSC, DCS, SOS, PM, APC and screen's title. Buildkite ends an APC with BEL, which is strictly for OSC alone.
fn string(bytes: &[u8]) -> (Piece<'_>, usize) {
    let end = memchr::memchr2(BEL, ESC, &bytes[2..]).map_or(bytes.len(), |at| 2 + at);
    let length = match bytes[end..] {
        [BEL, ..] => end + 1,
        [ESC, b'\\', ..] => end + 2,
        _ => return (Piece::Ignored, 2 + count(&bytes[2..], |byte| matches!(byte, b'0'..=b'9' | b';'))),
    };
    let target = bytes[1..end].strip_prefix(b"]8;").and_then(|rest| rest.splitn(2, |&byte| byte == b';').nth(1));
    (target.map_or(Piece::Ignored, Piece::Link), length)
}
