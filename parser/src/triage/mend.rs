//! Mends JSON that lost a level of backslashes, as it does in a shell or a chat, that was cut off, or that
//! has a comma after its last item.

const DEEPEST: usize = 32;

pub struct Mended {
    pub json: String,
    pub was_cut_off: bool,
}

/// `text` starts with an object. What follows that object is dropped.
pub fn mend(text: &str) -> Option<Mended> {
    let (mut json, mut closers) = (String::new(), Vec::new());
    // Where the last whole object or array ended, and what was open there.
    let mut whole = None;
    let (mut rest, mut is_key) = (text, false);
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        if character == ',' && is_closed(rest) {
            continue;
        }
        json.push(character);
        match character {
            '"' => rest = string(rest, if is_key { ':' } else { *closers.last()? }, &mut json),
            '{' | '[' if closers.len() == DEEPEST => return None,
            '{' | '[' => closers.push(if character == '{' { '}' } else { ']' }),
            '}' | ']' => {
                closers.pop();
                if closers.is_empty() {
                    return Some(Mended { json, was_cut_off: false });
                }
                whole = Some((json.len(), closers.clone()));
            }
            _ => {}
        }
        if !character.is_whitespace() {
            is_key = matches!(character, '{' | ',') && closers.last() == Some(&'}');
        }
    }
    let (length, closers) = whole?;
    json.truncate(length);
    json.extend(closers.iter().rev());
    Some(Mended { json, was_cut_off: true })
}

/// Copies a string up to its real end, and returns what follows. `place` is `:` for a key, else the closer
/// of what holds the string.
fn string<'a>(mut rest: &'a str, place: char, json: &mut String) -> &'a str {
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match (character, rest.as_bytes()) {
            ('"', _) if can_follow(rest, place) => {
                json.push('"');
                break;
            }
            ('\\', [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..]) => {
                json.extend(["\\", &rest[..1]]);
                rest = &rest[1..];
            }
            ('\\', [b'u', a, b, c, d, ..]) if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => {
                json.push('\\')
            }
            ('"' | '\\' | ..' ', _) => json.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => json.push(character),
        }
    }
    rest
}

/// Whether `rest` reads as what comes after a string in that place.
fn can_follow(rest: &str, place: char) -> bool {
    let ends_array = |rest| closed(rest, ']').is_some_and(follows_value);
    match place {
        ':' => after(rest, ':').is_some(),
        '}' => follows_value(rest),
        // A line that ends in `",` looks like the gap between two strings, but the real gap or end comes right after.
        _ => ends_array(rest) || next_string(rest).is_some_and(|rest| !ends_array(rest) && next_string(rest).is_none()),
    }
}

/// Whether `rest` reads as what comes after a value in an object: another key, or the object's end.
fn follows_value(rest: &str) -> bool {
    let is_in_key = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let has_key =
        next_string(rest).and_then(|key| after(key.trim_start_matches(is_in_key).strip_prefix('"')?, ':')).is_some();
    let ends = |rest: &str| {
        let is_next_object = after(rest, ',').is_some_and(|rest| rest.trim_start().starts_with(['{', '"', ']', '}']));
        is_next_object || rest.trim_start().chars().next().is_none_or(|next| matches!(next, ']' | '}' | '`'))
    };
    has_key || closed(rest, '}').is_some_and(ends)
}

fn is_closed(text: &str) -> bool {
    text.trim_start().starts_with([']', '}'])
}

/// What follows `closer`, which may have a comma before it.
fn closed(text: &str, closer: char) -> Option<&str> {
    after(after(text, ',').unwrap_or(text), closer)
}

fn next_string(text: &str) -> Option<&str> {
    after(after(text, ',')?, '"')
}

fn after(text: &str, mark: char) -> Option<&str> {
    text.trim_start().strip_prefix(mark)
}
