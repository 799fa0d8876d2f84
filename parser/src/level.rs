//! The words that logging libraries print for their levels.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

/// The commonest first.
pub const WORDS: [(&str, Level); 17] = [
    ("INFO", Level::Info),
    ("DEBUG", Level::Debug),
    ("TRACE", Level::Debug),
    ("WARN", Level::Warning),
    ("WARNING", Level::Warning),
    ("ERROR", Level::Error),
    ("FATAL", Level::Error),
    ("CRITICAL", Level::Error),
    ("SEVERE", Level::Error),
    ("PANIC", Level::Error),
    ("CRIT", Level::Error),
    ("NOTICE", Level::Info),
    ("INFORMATION", Level::Info),
    ("ERR", Level::Error),
    ("WRN", Level::Warning),
    ("INF", Level::Info),
    ("DBG", Level::Debug),
];

impl Level {
    /// The level that a word names, in any case.
    #[inline]
    pub fn of(word: impl AsRef<[u8]>) -> Option<Self> {
        let word = word.as_ref();
        WORDS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|&(_, level)| level)
    }
}
