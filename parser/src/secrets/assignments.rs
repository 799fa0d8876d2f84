//! Values that their name gives away: `password=…`, `"api_key": "…"`, `<password>…` and `Authorization: …`.

use std::ops::Range;

use memchr::memmem;

use super::values::{is_among, is_code, is_made_up, is_path, is_placeholder, is_plain_word, is_variable_name};
use super::{Secret, SecretKind, run_end, urls};

const LONGEST_NAME: usize = 80;
/// A quoted value ends at its quote only within this many bytes, and else at a space.
const LONGEST_QUOTED: usize = 200;
const SHORTEST_PASSWORD: usize = 4;
const SHORTEST_KEY: usize = 12;

/// The endings of names, in lower case and without marks.
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "storepass", "keypass"];
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "accountkey", "signingkey", "encryptionkey",
    "masterkey", "deploykey", "licensekey", "secretkeybase", "credentials", "auth", "keydata", "tlskey", "sshkey",
    "dockerconfigjson",
];
#[rustfmt::skip]
const NO_PASSWORDS: &[&str] = &[
    "true", "false", "null", "none", "undefined", "string", "required", "optional", "empty", "unset", "password",
    "failed", "passed", "skipped", "error",
];
/// After one of these, a token is a piece of source code.
#[rustfmt::skip]
const OF_A_PARSER: &[&str] = &[
    "unexpected", "expected", "illegal", "unknown", "unrecognized", "unrecognised", "stray", "next", "last", "near",
];
const SCHEMES: &[&str] = &["bearer", "basic", "token", "negotiate", "ntlm", "apikey", "bot"];

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Password,
    Key,
    Authorization,
}

pub fn find(bytes: &[u8], found: &mut Vec<Secret>) {
    // No value is read twice, however many signs it holds.
    let mut seen = 0;
    for at in memchr::memchr2_iter(b'=', b':', bytes) {
        // Most colons are in times.
        if at < seen || at == 0 || bytes[at - 1].is_ascii_digit() {
            continue;
        }
        let name = name_before(&bytes[..at]);
        if let Some(signature) =
            Some(at).filter(|&at| bytes[at] == b'=').and_then(|at| urls::signature(bytes, name, at))
        {
            seen = signature.range.end;
            found.push(signature);
        } else if let Some(name) = classify(name).filter(|_| !is_no_setting(bytes, name, at)) {
            let start = match bytes[at..] {
                [b'=', b'>', ..] | [b':', b'=', ..] => at + 2,
                [b'=', b'=', ..] | [b':', b':', ..] => continue,
                _ => at + 1,
            };
            let is_tight = bytes[at] == b'=' && bytes[at - 1] != b' ';
            // `NAME= OTHER=1` sets nothing.
            if !(is_tight && bytes.get(start) == Some(&b' ')) {
                seen = value(bytes, start, name, is_tight, found);
            }
        }
    }
    elements(bytes, found);
}

/// `<password>…</password>`
fn elements(bytes: &[u8], found: &mut Vec<Secret>) {
    for end in memmem::find_iter(bytes, b"</") {
        let tag = &bytes[end + 2..run_end(bytes, end + 2, |byte| is_in_name(byte) || byte == b':')];
        let Some(name) = classify(tag) else { continue };
        let Some(open) = memchr::memrchr3(b'>', b'<', b'\n', &bytes[..end]).filter(|&at| bytes[at] == b'>') else {
            continue;
        };
        let start = run_end(bytes, open + 1, |byte| byte == b' ');
        let range = start..start + bytes[start..end].trim_ascii_end().len();
        if is_secret(&bytes[range.clone()], name, true) {
            found.push(Secret { range, kind: SecretKind::Assignment });
        }
    }
}

/// The name at the end of `bytes`, past its closing quote and a space.
fn name_before(bytes: &[u8]) -> &[u8] {
    let mut bytes = bytes.strip_suffix(b" ").unwrap_or(bytes);
    if let [rest @ .., b'\\', b'"'] | [rest @ .., b'"' | b'\''] = bytes {
        bytes = rest;
    }
    &bytes[bytes.len() - bytes.iter().rev().take(LONGEST_NAME).take_while(|&&byte| is_in_name(byte)).count()..]
}

/// Maven's `org.example.auth:artifact`, a URL's user, a parser's token and a test's result only look like settings.
fn is_no_setting(bytes: &[u8], name: &[u8], at: usize) -> bool {
    let (Some(before), [b':', rest @ ..]) = (bytes[..at].strip_suffix(name), &bytes[at..]) else { return false };
    let is_result = || {
        let start = run_end(rest, 0, |byte| byte == b' ');
        let word = &rest[start..run_end(rest, start, |byte| byte.is_ascii_alphanumeric() || byte == b'.')];
        let is_time = word.first().is_some_and(u8::is_ascii_digit) && word.ends_with(b"s");
        !word.is_empty() && (is_time || !is_made_up(word))
    };
    name.contains(&b'.') && matches!(rest, [b'a'..=b'z', ..])
        || before.ends_with(b"://")
        || is_among(name, &["token"]) && is_among(name_before(before), OF_A_PARSER)
        || (name.starts_with(b"test") || name.starts_with(b"Test")) && is_result()
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn classify(name: &[u8]) -> Option<Name> {
    let mut tail = [0; 16];
    let letters = name.iter().rev().filter(|byte| byte.is_ascii_alphanumeric());
    tail.iter_mut().rev().zip(letters).for_each(|(place, letter)| *place = letter.to_ascii_lowercase());
    // Comparing two letters first spares nearly every call.
    let ends_with =
        |ending: &&str| tail.last_chunk::<2>() == ending.as_bytes().last_chunk() && tail.ends_with(ending.as_bytes());
    if PASSWORDS.iter().any(ends_with) || name.ends_with(b"_PASS") || name.ends_with(b"_PWD") {
        Some(Name::Password)
    } else if KEYS.iter().any(ends_with) {
        // .NET names an assembly by its public key.
        (!ends_with(&"publickeytoken")).then_some(Name::Key)
    } else {
        ends_with(&"authorization").then_some(Name::Authorization)
    }
}

/// Notes the value at `start` if it looks secret, and returns its end. A tight one follows `name=` directly.
pub fn value(bytes: &[u8], start: usize, name: Name, is_tight: bool, found: &mut Vec<Secret>) -> usize {
    let (mut range, is_quoted) = extent(bytes, start);
    if name == Name::Authorization {
        let scheme = range.start..run_end(bytes, range.start, |byte| byte.is_ascii_alphabetic());
        if is_among(&bytes[scheme.clone()], SCHEMES) && bytes.get(scheme.end) == Some(&b' ') {
            range = extent(bytes, scheme.end).0;
        }
    }
    let text = &bytes[range.clone()];
    let before = bytes[..start].trim_ascii_end();
    let is_secret = is_secret(text, name, is_quoted || is_tight || before.ends_with(b"_PASSWORD:"));
    let is_secret = is_secret && (is_quoted || !is_code(text));
    if is_secret {
        let kind = if name == Name::Authorization { SecretKind::Authorization } else { SecretKind::Assignment };
        found.push(Secret { range: range.clone(), kind });
    }
    // `url=…?token=…` may hide in a quoted value that is no secret itself.
    if is_quoted && !is_secret { range.start } else { range.end }
}

/// Unless the value is surely one, as it is in quotes, a plain word after `password: ` is more often prose or a type.
fn is_secret(text: &[u8], name: Name, is_surely_value: bool) -> bool {
    let looks_so = match name {
        Name::Password if is_surely_value => text.len() >= SHORTEST_PASSWORD && !is_among(text, NO_PASSWORDS),
        Name::Password => text.len() >= SHORTEST_PASSWORD + 2 && !is_plain_word(text),
        Name::Key | Name::Authorization => text.len() >= SHORTEST_KEY && is_made_up(text) && !text.contains(&b' '),
    };
    looks_so && !is_placeholder(text) && !is_path(text) && !is_variable_name(text)
}

/// The value that follows, without its quotes, and whether it has them.
pub fn extent(bytes: &[u8], start: usize) -> (Range<usize>, bool) {
    let mut start = run_end(bytes, start, |byte| byte == b' ');
    if let Some(quote) = [&b"\""[..], b"'", b"\\\""].into_iter().find(|quote| bytes[start..].starts_with(quote)) {
        start += quote.len();
        let near = &bytes[..bytes.len().min(start + LONGEST_QUOTED)];
        let end = run_end(near, start, |byte| byte >= b' ' && byte != quote[0]);
        if bytes[end..].starts_with(quote) {
            return (start..end, true);
        }
    }
    let is_in_value = |byte: u8| byte > b' ' && !b"\"'`\\<>".contains(&byte);
    let ends_here = |at: &usize| !is_in_value(bytes[*at]) || is_separator(&bytes[*at..]);
    let mut end = (start..bytes.len()).find(ends_here).unwrap_or(bytes.len());
    while end > start && b")]}.:,;&".contains(&bytes[end - 1]) {
        end -= 1;
    }
    (start..end, false)
}

/// `&`, `;` and `,` may be part of a password. They end it only before the next setting, as in `…;User Id=ann`.
fn is_separator(rest: &[u8]) -> bool {
    let [mark @ (b'&' | b';' | b','), rest @ ..] = rest else { return false };
    let rest = &rest[..rest.len().min(LONGEST_NAME)];
    let end = run_end(rest, 0, |byte| byte.is_ascii_alphabetic() || byte == b'_' || byte == b' ' && *mark == b';');
    // Base 64 ends in `=` too, but nothing follows that.
    end > 0 && matches!(rest[end..], [b'=', next, ..] if next > b' ' && next != b'=')
}
