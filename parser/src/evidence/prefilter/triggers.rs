//! The words that make a line worth a closer look, and the nibble tables that find them.

/// Eight buckets of words in lower case, each at least three bytes long.
///
/// Words in one bucket share table bits, so every added word lets more innocent text through. Choose the
/// part of a word whose first three letters are rare.
pub const TRIGGERS: [&[&str]; 8] =
    [&["rror", "rr!"], &["fail"], &["warn"], &["fatal"], &["xception"], &["panic"], &["aceback"], &["passed"]];

/// For each of a word's first three bytes, the buckets that allow a low nibble and a high nibble.
pub struct Tables {
    pub low: [[u8; 16]; 3],
    pub high: [[u8; 16]; 3],
}

impl Tables {
    pub const fn new() -> Self {
        let mut tables = Self { low: [[0; 16]; 3], high: [[0; 16]; 3] };
        let mut bucket = 0;
        while bucket < TRIGGERS.len() {
            let mut word = 0;
            while word < TRIGGERS[bucket].len() {
                tables.allow(TRIGGERS[bucket][word].as_bytes(), 1 << bucket);
                word += 1;
            }
            bucket += 1;
        }
        tables
    }

    const fn allow(&mut self, word: &[u8], bit: u8) {
        let mut position = 0;
        while position < 3 {
            let byte = word[position];
            self.low[position][(byte & 15) as usize] |= bit;
            self.high[position][(byte >> 4) as usize] |= bit;
            self.high[position][(byte.to_ascii_uppercase() >> 4) as usize] |= bit;
            position += 1;
        }
    }

    #[inline]
    pub fn buckets(&self, position: usize, byte: u8) -> u8 {
        self.low[position][usize::from(byte & 15)] & self.high[position][usize::from(byte >> 4)]
    }
}
