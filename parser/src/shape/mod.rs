//! A line's shape: what is left when the parts that vary from run to run are masked.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(pub u64);

impl Shape {
    pub fn of(text: &str) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        let words = text.split(|character: char| !character.is_alphanumeric());
        words
            .filter(|word| !word.bytes().any(|byte| byte.is_ascii_digit()))
            .for_each(|word| hasher.write(word.as_bytes()));
        Self(hasher.finish())
    }
}
