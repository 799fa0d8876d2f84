//! Finds likely secrets, so that they can be masked before a log is shared.
//!
//! It works on bytes, so one finder serves both shown text and a raw log. No secret spans a line end: a private
//! key is one secret for each of its lines.

mod assignments;
mod keys;
mod stream;
mod tokens;
mod urls;

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use stream::{Findings, Masker};
pub use urls::is_signed_url;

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
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// In bytes, on character boundaries.
    pub range: Range<usize>,
    pub kind: SecretKind,
}

/// The likely secrets in `text`, in order and disjoint. Pass many lines at once, or a private key goes unseen.
pub fn find(text: &str) -> Vec<Secret> {
    Finder::default().find(text.as_bytes())
}

/// `text` with each likely secret replaced by [`MASK`]. It keeps its number of lines.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = Vec::new();
    write_masked(text.as_bytes(), &secrets, &mut masked);
    Cow::Owned(String::from_utf8_lossy(&masked).into_owned())
}

fn write_masked(bytes: &[u8], secrets: &[Secret], out: &mut Vec<u8>) {
    let mut written = 0;
    for secret in secrets {
        out.extend_from_slice(&bytes[written..secret.range.start]);
        out.extend_from_slice(MASK.as_bytes());
        written = secret.range.end;
    }
    out.extend_from_slice(&bytes[written..]);
}

/// Remembers a private key that is still open at the end of a piece.
#[derive(Default)]
struct Finder {
    keys: keys::Keys,
}

impl Finder {
    fn find(&mut self, bytes: &[u8]) -> Vec<Secret> {
        let mut found = Vec::new();
        self.keys.find(bytes, &mut found);
        tokens::find(bytes, &mut found);
        urls::find(bytes, &mut found);
        assignments::find(bytes, &mut found);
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
}

/// Where the run of wanted bytes from `start` ends.
fn run_end(bytes: &[u8], start: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    bytes[start..].iter().position(|&byte| !is_wanted(byte)).map_or(bytes.len(), |length| start + length)
}

/// Where the colour escapes from `start` end. A raw log may have them between a name and its value.
fn colours_end(bytes: &[u8], mut start: usize) -> usize {
    while bytes[start..].starts_with(b"\x1b[") {
        let end = run_end(bytes, start + 2, |byte| byte.is_ascii_digit() || byte == b';');
        start = end + usize::from(matches!(bytes.get(end), Some(b'm' | b'K')));
    }
    start
}

/// `bytes` without a colour escape at their end.
fn before_colour(bytes: &[u8]) -> &[u8] {
    let [params @ .., b'm' | b'K'] = bytes else { return bytes };
    let length = params.iter().rev().take(40).take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    params[..params.len() - length].strip_suffix(b"\x1b[").unwrap_or(bytes)
}

/// Whether a value only stands for a secret: a mask, a variable, or a blank to fill in.
fn is_placeholder(value: &[u8]) -> bool {
    const WORDS: &[&str] =
        &["***", "xxxx", "....", "redacted", "masked", "hidden", "filtered", "[secure]", "your_", "your-", "example"];
    let has = |word: &&str| value.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    match value {
        [] | [b'$', b'{' | b'(' | b'_' | b'A'..=b'Z', ..] | [b'{' | b'<' | b'[' | b'(', ..] | [b'%', .., b'%'] => true,
        [b'#' | b'%', b'{' | b'(', ..] => true,
        [b'$', name @ ..] if name.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b'_') => true,
        // A long random value holds any short word by chance.
        _ => value.len() <= 64 && WORDS.iter().any(has) || value.iter().all(|byte| *byte == value[0]),
    }
}

#[cfg(test)]
mod tests;
