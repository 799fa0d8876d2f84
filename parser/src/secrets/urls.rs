//! Secrets in URLs: a password before the host, and a signature in the query.

use memchr::memmem;

use super::values::is_placeholder;
use super::{Secret, SecretKind, run_end};

const SHORTEST_SIGNATURE: usize = 12;
/// A user's name alone is a secret only when it is as long as a token.
const SHORTEST_BARE_TOKEN: usize = 32;
const LONGEST_UNESCAPED: usize = 200;

#[rustfmt::skip]
const SIGNING: &[&str] = &[
    "sig", "signature", "x-amz-signature", "x-amz-security-token", "x-goog-signature", "urlSignature", "hmac", "jwt",
    "token", "access_token", "private_token", "job_token", "auth_token", "circle-token", "api_key", "apikey",
    "__token__",
];

/// Whether the URL itself grants access, so that whoever gets it can read what it points to.
pub fn is_signed_url(url: &str) -> bool {
    !super::find(url).is_empty()
}

pub fn find(bytes: &[u8], found: &mut Vec<Secret>) {
    for start in memmem::find_iter(bytes, b"://").map(|at| at + 3) {
        let Some(user) = user(&bytes[start..]) else { continue };
        let password = match memchr::memchr(b':', user) {
            Some(colon) if colon < SHORTEST_BARE_TOKEN => &user[colon + 1..],
            _ if user.len() >= SHORTEST_BARE_TOKEN && !user.contains(&b'.') => user,
            colon => colon.map_or(&[][..], |colon| &user[colon + 1..]),
        };
        if !is_placeholder(password) {
            let end = start + user.len();
            found.push(Secret { range: end - password.len()..end, kind: SecretKind::UrlPassword });
        }
    }
}

/// What stands before the `@` and the host.
fn user(rest: &[u8]) -> Option<&[u8]> {
    let authority = &rest[..run_end(rest, 0, |byte| is_in_url(byte) && !matches!(byte, b'/' | b'?' | b'#' | b','))];
    let at = memchr::memrchr(b'@', authority).or_else(|| {
        // A colon that leads to no port, and follows no drive, leads to a password that nobody escaped.
        let colon = memchr::memchr(b':', authority).filter(|&colon| colon != 1 && authority[0] != b'[')?;
        let port = &authority[colon + 1..];
        let near = &rest[..rest.len().min(LONGEST_UNESCAPED)];
        let at = memchr::memchr(b'@', &near[..run_end(near, 0, is_in_url)])?;
        (port.is_empty() || !port.iter().all(u8::is_ascii_digit)).then_some(at).filter(|&at| rest[at - 1] != b'/')
    })?;
    // `docker://node:22@sha256:…` names an image.
    (!rest[at..].starts_with(b"@sha256:")).then(|| &rest[..at])
}

/// The signature after the `=` at `at`, if `name` is a query parameter that holds one.
pub fn signature(bytes: &[u8], name: &[u8], at: usize) -> Option<Secret> {
    let before = &bytes[..at.checked_sub(name.len())?];
    // JSON may spell the ampersand out, which leaves its code at the start of the name.
    let name = match before {
        [.., b'?' | b'&'] | [.., b'&', b'a', b'm', b'p', b';'] => name,
        [.., b'\\'] => name.strip_prefix(b"u0026")?,
        _ => return None,
    };
    SIGNING.iter().find(|known| known.as_bytes().eq_ignore_ascii_case(name))?;
    let range = at + 1..run_end(bytes, at + 1, |byte| is_in_url(byte) && !b"&?#,;)]".contains(&byte));
    let is_secret = range.len() >= SHORTEST_SIGNATURE && !is_placeholder(&bytes[range.clone()]);
    is_secret.then_some(Secret { range, kind: SecretKind::UrlSignature })
}

fn is_in_url(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'"' | b'\'' | b'`' | b'<' | b'>' | b'\\' | b'|')
}
