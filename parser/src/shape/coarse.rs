//! The coarse grain: what kind of line this is, whatever it is about.

use super::tokens::{Kind, Tokens};
use super::{Hash, Shape};
use crate::level::Level;

const NAME: u64 = 1;
const SETTING: u64 = 2;

pub fn shape(text: &str) -> Shape {
    let mut hash = Hash(1);
    let mut fields = text.split_ascii_whitespace();
    let mut is_after_name = false;
    while let Some(field) = fields.next() {
        if is_setting(field, fields.clone()) {
            hash.add(SETTING);
            break;
        }
        let mut words = Tokens::new(field).filter(|token| token.kind != Kind::Mark);
        let is_name = match (words.next(), words.next()) {
            (None, _) => {
                hash.add(u64::from(field.as_bytes()[0]));
                false
            }
            (Some(word), None) if word.kind == Kind::Letters => {
                hash.add_bytes(word.bytes);
                if !is_label(field) {
                    break;
                }
                false
            }
            // A logger's `INFO:name:Message` has its first word inside the field.
            (Some(level), Some(_)) if level.bytes.iter().all(u8::is_ascii_uppercase) && field.contains(':') => {
                hash.add(Shape::of(field).0);
                false
            }
            _ => true,
        };
        if is_name && !is_after_name {
            hash.add(NAME);
        }
        is_after_name = is_name;
    }
    fields.filter(|field| is_outcome(field)).for_each(|field| hash.add_bytes(field.as_bytes()));
    hash.finish()
}

/// Whether the line ends here with `key=value`, `key = value` or `key: value`.
fn is_setting<'a>(field: &str, mut later: impl Iterator<Item = &'a str>) -> bool {
    let key = field.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)).count();
    field.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && match &field.as_bytes()[key..] {
            [b'=', ..] => true,
            [b':'] => later.nth(1).is_none(),
            [] => matches!(later.next(), Some("=" | ":")),
            _ => false,
        }
}

/// Whether a word only says who is speaking, or how loudly.
fn is_label(field: &str) -> bool {
    field.ends_with([':', ']', '>', '|'])
        || field.len() == 1 && field.is_ascii()
        || field.eq_ignore_ascii_case("npm")
        || Level::of(field).is_some_and(|level| level < Level::Error)
}

fn is_outcome(field: &str) -> bool {
    matches!(field, "PASSED" | "Passed" | "ok" | "SKIPPED" | "XFAIL" | "XPASS" | "FAILED" | "ERROR")
}
