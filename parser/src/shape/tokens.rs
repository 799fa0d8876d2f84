//! Splits a line into words and marks, without allocating.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Anything outside ASCII counts as a letter.
    Letters,
    Digits,
    /// Letters and digits.
    Mixed,
    /// One byte of punctuation.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub bytes: &'a [u8],
    /// The byte before it, which is a space at the start of the line.
    pub before: u8,
    /// Whether it has only hexadecimal digits.
    pub is_hex: bool,
}

/// White space only separates tokens.
pub struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
}

const DIGIT: u8 = 1;
const HEX_LETTER: u8 = 2;
const OTHER_LETTER: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT,
            b'a'..=b'f' | b'A'..=b'F' => HEX_LETTER,
            b'g'..=b'z' | b'G'..=b'Z' | 0x80.. => OTHER_LETTER,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
pub(super) fn is_hex(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & (DIGIT | HEX_LETTER) != 0
}

#[inline(always)]
pub(super) fn is_in_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] != 0
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), at: 0 }
    }

    /// What follows the last token.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn pass_over(&mut self, bytes: usize) {
        self.at = (self.at + bytes).min(self.bytes.len());
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let mut start = self.at;
        while *self.bytes.get(start)? <= b' ' {
            start += 1;
        }
        let (mut end, mut seen) = (start, 0);
        while let Some(class @ 1..) = self.bytes.get(end).map(|&byte| CLASSES[usize::from(byte)]) {
            seen |= class;
            end += 1;
        }
        let kind = match seen {
            0 => Kind::Mark,
            DIGIT => Kind::Digits,
            _ if seen & DIGIT == 0 => Kind::Letters,
            _ => Kind::Mixed,
        };
        self.at = end.max(start + 1);
        let before = self.bytes.get(start.wrapping_sub(1)).map_or(b' ', |&byte| byte);
        Some(Token { kind, bytes: &self.bytes[start..self.at], before, is_hex: seen != 0 && seen & OTHER_LETTER == 0 })
    }
}
