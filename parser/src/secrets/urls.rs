//! Secrets in URLs: a password before the host, and a signature in the query.

use memchr::memmem;

use super::{Secret, SecretKind, is_placeholder, run_end};

const SHORTEST_SIGNATURE: usize = 12;
/// A user's name alone is a secret only when it is as long as a token.
const SHORTEST_BARE_TOKEN: usize = 32;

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
        let end = run_end(bytes, start, |byte| is_in_url(byte) && !matches!(byte, b'/' | b'?' | b'#' | b','));
        let Some(user) = memchr::memrchr(b'@', &bytes[start..end]).map(|length| &bytes[start..start + length]) else {
            continue;
        };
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
