//! Where whyred stops. It keeps what it has read, and says which limit it met.

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub log_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { log_bytes: 16 << 30 }
    }
}

/// A limit as people say it, such as `4 GiB`.
pub fn in_words(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    let (shift, name) = unit.unwrap_or((0, "bytes"));
    format!("{} {name}", bytes >> shift)
}
