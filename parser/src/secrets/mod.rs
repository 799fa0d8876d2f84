//! Finds likely secrets, so that they can be masked before a log is shared.
//!
//! It works on bytes, so one finder serves both shown text and a raw log. No secret spans a line end: a private
//! key is one secret for each of its lines.
//!
//! What gives a secret away, such as its name, may be on one line only, or be lost when the line is clipped. So a
//! [`Mask`] first learns the values from whole lines, and then knows them wherever they stand.

mod assignments;
mod colours;
mod commands;
mod keys;
mod mask;
mod stream;
mod tokens;
mod urls;
mod values;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use mask::{Cache, Learner, Mask};
pub use stream::{Findings, Masker};
pub use urls::is_signed_url;

use colours::Uncoloured;

/// What stands in a secret's place, as on GitHub Actions.
pub const MASK: &str = "***";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SecretKind {
    /// Known by its provider's prefix.
    Token,
    PrivateKey,
    Jwt,
    UrlPassword,
    /// A signature or a token in a URL's query.
    UrlSignature,
    Authorization,
    /// The value of a name such as `password` or `SECRET_KEY`.
    Assignment,
    /// A password on a command line.
    Argument,
    /// The job said so, with `::add-mask::`.
    Declared,
    /// A value that another line gave away, or a part of one.
    Repeat,
}

impl SecretKind {
    /// A noun for the reader.
    pub fn title(self) -> &'static str {
        match self {
            Self::Token => "access token",
            Self::PrivateKey => "private key",
            Self::Jwt => "JSON Web Token",
            Self::UrlPassword => "password in a URL",
            Self::UrlSignature => "signed URL",
            Self::Authorization => "Authorization header",
            Self::Assignment => "password or key",
            Self::Argument => "password in a command",
            Self::Declared => "value that the job masks",
            Self::Repeat => "repeated secret",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// In bytes, on character boundaries.
    pub range: Range<usize>,
    pub kind: SecretKind,
}

/// The likely secrets that `text` gives away by itself, in order and disjoint.
pub fn find(text: &str) -> Vec<Secret> {
    Finder::default().find(text.as_bytes())
}

/// `text` without the likely secrets that it gives away by itself. For text from a log, use the log's [`Mask`].
pub fn mask(text: &str) -> std::borrow::Cow<'_, str> {
    Mask::default().text(text)
}

/// The colour codes inside a secret stay, since they colour what follows too.
fn write_masked(bytes: &[u8], secrets: &[Secret], out: &mut Vec<u8>) {
    let mut written = 0;
    for Secret { range, .. } in secrets {
        out.extend_from_slice(&bytes[written..range.start]);
        out.extend_from_slice(MASK.as_bytes());
        let inside = &bytes[range.clone()];
        colours::codes(inside).for_each(|code| out.extend_from_slice(&inside[code]));
        written = range.end;
    }
    out.extend_from_slice(&bytes[written..]);
}

#[derive(Clone, Default)]
struct Finder {
    /// Remembers a private key that is still open at the end of a piece.
    keys: keys::Keys,
    known: Mask,
}

impl Finder {
    fn find(&mut self, raw: &[u8]) -> Vec<Secret> {
        let (text, mut found) = (Uncoloured::of(raw), Vec::new());
        self.keys.find(&text.bytes, &mut found);
        tokens::find(&text, &mut found);
        urls::find(&text.bytes, &mut found);
        assignments::find(&text.bytes, &mut found);
        commands::find(&text.bytes, &mut found);
        self.known.find(&text, &mut found);
        found.iter_mut().for_each(|secret| secret.range = text.raw(&secret.range));
        merged(found)
    }
}

fn merged(mut found: Vec<Secret>) -> Vec<Secret> {
    found.sort_by_key(|secret| (secret.range.start, secret.kind));
    found.dedup_by(|later, earlier| {
        let does_overlap = later.range.start < earlier.range.end;
        if does_overlap {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        does_overlap
    });
    found
}

/// Where the run of wanted bytes from `start` ends.
fn run_end(bytes: &[u8], start: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    bytes[start..].iter().position(|&byte| !is_wanted(byte)).map_or(bytes.len(), |length| start + length)
}

#[cfg(test)]
mod tests;
