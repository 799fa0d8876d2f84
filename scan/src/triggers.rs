//! The words that make a line worth a closer look, and the tables that find them.

/// Eight buckets of words in lower case, each at least [`PRINT_BYTES`] long.
///
/// Words in one bucket share table bits, so every added word lets more innocent text through. Choose the
/// part of a word whose first letters are rare.
pub const TRIGGERS: [&[&str]; 8] = [
    &["error", "err!"],
    &["fail", "f memory"],
    &["warn", "efined "],
    &["fatal", "gmentation fault"],
    &["xception", "killed"],
    &["panic"],
    &["aceback"],
    &["passed", " left on"],
];

/// A word's fingerprint is the low nibbles of this many bytes, which are the same in either case.
pub const PRINT_BYTES: usize = 4;

/// For each byte of a fingerprint, the buckets that allow a nibble.
pub const BUCKETS: [[u8; 16]; PRINT_BYTES] = {
    let (mut tables, mut bucket) = ([[0; 16]; PRINT_BYTES], 0);
    while bucket < TRIGGERS.len() {
        let mut cell = 0;
        while cell < TRIGGERS[bucket].len() * PRINT_BYTES {
            let (word, position) = (TRIGGERS[bucket][cell / PRINT_BYTES].as_bytes(), cell % PRINT_BYTES);
            tables[position][(word[position] & 15) as usize] |= 1 << bucket;
            cell += 1;
        }
        bucket += 1;
    }
    tables
};

/// The buckets whose fingerprint `bytes` start with.
#[inline]
pub fn buckets(bytes: &[u8]) -> u8 {
    let Some(print) = bytes.first_chunk::<PRINT_BYTES>() else { return 0 };
    BUCKETS.iter().zip(print).fold(u8::MAX, |buckets, (table, byte)| buckets & table[usize::from(byte & 15)])
}

pub fn starts_with_trigger(bytes: &[u8]) -> bool {
    let starts = |word: &&str| bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    crate::vector::lanes(buckets(bytes).into()).any(|bucket| TRIGGERS[bucket].iter().any(starts))
}
