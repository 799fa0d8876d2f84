//! Values that their name gives away: `password=…`, `"api_key": "…"`, `--token …` and `Authorization: …`.

use std::ops::Range;

use memchr::memmem;

use super::{Secret, SecretKind, before_colour, colours_end, is_placeholder, run_end, urls};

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
    "masterkey", "deploykey", "licensekey", "secretkeybase", "credentials", "auth",
];
#[rustfmt::skip]
const NO_PASSWORDS: &[&str] = &[
    "true", "false", "null", "none", "undefined", "string", "required", "optional", "empty", "unset", "password",
];
const SCHEMES: &[&str] = &["bearer", "basic", "token", "negotiate", "ntlm", "apikey", "bot"];

#[derive(Clone, Copy, PartialEq)]
enum Name {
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
        } else if let Some(name) = classify(name).filter(|_| !is_coordinate(name, &bytes[at..])) {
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
    seen = 0;
    for at in memmem::find_iter(bytes, b" --").map(|at| at + 3) {
        let end = run_end(bytes, at, is_in_name);
        if let Some(name) = classify(&bytes[at..end]).filter(|_| at >= seen && bytes.get(end) == Some(&b' ')) {
            seen = value(bytes, end, name, false, found);
        }
    }
}

/// The name at the end of `bytes`, past its closing quote, a colour and a space.
fn name_before(bytes: &[u8]) -> &[u8] {
    let mut bytes = before_colour(bytes.strip_suffix(b" ").unwrap_or(bytes));
    if let [rest @ .., b'\\', b'"'] | [rest @ .., b'"' | b'\''] = bytes {
        bytes = rest;
    }
    &bytes[bytes.len() - bytes.iter().rev().take(LONGEST_NAME).take_while(|&&byte| is_in_name(byte)).count()..]
}

/// Maven's `org.example.auth:artifact`.
fn is_coordinate(name: &[u8], rest: &[u8]) -> bool {
    name.contains(&b'.') && matches!(rest, [b':', b'a'..=b'z', ..])
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn classify(name: &[u8]) -> Option<Name> {
    let ends_with = |ending: &&str| {
        let mut letters = name.iter().rev().filter(|byte| byte.is_ascii_alphanumeric());
        ending.bytes().rev().all(|wanted| letters.next().is_some_and(|letter| letter.eq_ignore_ascii_case(&wanted)))
    };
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
fn value(bytes: &[u8], start: usize, name: Name, is_tight: bool, found: &mut Vec<Secret>) -> usize {
    let (mut range, is_quoted) = extent(bytes, start);
    if name == Name::Authorization {
        let scheme = range.start..run_end(bytes, range.start, |byte| byte.is_ascii_alphabetic());
        if is_among(&bytes[scheme.clone()], SCHEMES) && bytes.get(scheme.end) == Some(&b' ') {
            range = extent(bytes, scheme.end).0;
        }
    }
    let text = &bytes[range.clone()];
    let before = bytes[..start].trim_ascii_end();
    let is_variable = before.ends_with(b"_PASSWORD:") && !is_among(text, NO_PASSWORDS);
    let is_secret = match name {
        // After `password: ` a plain word is more often prose or a type.
        Name::Password if is_quoted || is_tight => text.len() >= SHORTEST_PASSWORD && !is_among(text, NO_PASSWORDS),
        Name::Password => text.len() >= SHORTEST_PASSWORD + 2 && (is_variable || !is_plain_word(text)),
        Name::Key | Name::Authorization => text.len() >= SHORTEST_KEY && is_made_up(text) && !text.contains(&b' '),
    };
    if is_secret && !is_placeholder(text) && !is_path(text) && !is_variable_name(text) && (is_quoted || !is_code(text))
    {
        let kind = if name == Name::Authorization { SecretKind::Authorization } else { SecretKind::Assignment };
        found.push(Secret { range: range.clone(), kind });
    }
    // `url=…?token=…` may hide in a quoted value that is no secret itself.
    if is_quoted && !is_secret { range.start } else { range.end }
}

/// The value that follows, without its quotes, and whether it has them.
fn extent(bytes: &[u8], start: usize) -> (Range<usize>, bool) {
    let mut start = colours_end(bytes, run_end(bytes, colours_end(bytes, start), |byte| byte == b' '));
    if let Some(quote) = [&b"\""[..], b"'", b"\\\""].into_iter().find(|quote| bytes[start..].starts_with(quote)) {
        start += quote.len();
        let near = &bytes[..bytes.len().min(start + LONGEST_QUOTED)];
        let end = run_end(near, start, |byte| byte >= b' ' && byte != quote[0]);
        if bytes[end..].starts_with(quote) {
            return (start..end, true);
        }
    }
    let mut end = run_end(bytes, start, |byte| byte > b' ' && !b"\"'`\\,;&<>".contains(&byte));
    while end > start && matches!(bytes[end - 1], b')' | b']' | b'}' | b'.' | b':') {
        end -= 1;
    }
    (start..end, false)
}

/// A setting may name the variable that holds the secret, as in `password: DEPLOY_TOKEN`.
fn is_variable_name(text: &[u8]) -> bool {
    text.contains(&b'_') && text.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
}

fn is_plain_word(text: &[u8]) -> bool {
    text[1..].iter().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'_' | b'-'))
}

/// Whether it is no word or name: it mixes letters with digits, or keeps changing case.
fn is_made_up(text: &[u8]) -> bool {
    let has = |is_wanted: fn(&u8) -> bool| text.iter().any(is_wanted);
    let humps = text.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || humps >= 3 && humps * 5 >= text.len()
}

/// Base 64 may start with a slash too, but a path starts with a plain word.
fn is_path(text: &[u8]) -> bool {
    let is_rooted = matches!(text, [b'/', rest @ ..] if {
        let length = rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        length >= 3 && rest.get(length) == Some(&b'/')
    });
    is_rooted || ["./", "../", "~/", "--", "http://", "https://"].iter().any(|start| text.starts_with(start.as_bytes()))
}

/// Whether it reads as an expression in quoted source code: a call, an index or a field.
fn is_code(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.')).count();
    let is_field = text[..length].contains(&b'.');
    length >= 3 && matches!(text.get(length), Some(b'(' | b'[')) || is_field && length == text.len()
}

fn is_among(text: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}
