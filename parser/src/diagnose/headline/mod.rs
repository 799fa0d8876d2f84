//! Composes the line that stands for a cause: what went wrong, and to what.

mod details;
mod tidy;

pub use details::joined;
pub use tidy::{LONGEST, fit, is_advice, length, shorten, tidy};

use super::blocks;
use super::finding::Finding;
use super::rank::Ranked;
use crate::words::number;

const LONGEST_TEST: usize = 90;
/// A name keeps this much beside a long message.
const SHORT_TEST: usize = 60;
const LONGEST_PARAMETERS: usize = 24;
/// With less room than this, nothing more is added.
const LEAST_ROOM: usize = 30;

pub fn compose(ranked: &Ranked) -> String {
    let finding = ranked.finding;
    let is_own = finding.is_own();
    let test = finding.test.as_deref().filter(|_| !is_own);
    let subject = test.and_then(|test| subject(test, ranked.tests, &finding.text)).unwrap_or_default();
    let context = finding.context.as_ref().map(|context| format!(" — {context}")).unwrap_or_default();
    let room = LONGEST - length(&subject) - length(&context);

    let mut message = fit(&if is_own { finding.text.clone() } else { with_short_place(finding) }, room);
    if let Some((blocks, row)) = ranked.reading.locate(finding.at.line) {
        let has_room = !is_own && length(&message) + LEAST_ROOM <= room;
        if let Some(details) = details::stated(finding, &blocks, row) {
            message = join(&message, &details, room);
        } else if let Some(details) = has_room.then(|| details::found(finding, &blocks, row)).flatten() {
            message = join(&message, &fit(&details, room - length(&message) - 2), room);
        }
    }
    if let Some(location) = finding.location.as_deref().filter(|_| !is_own && test.is_none()) {
        let is_about_file = ["format", "lint", "compile"].contains(&finding.kind) && !names_something(&finding.text);
        message = with_place(location, message, is_about_file, room);
    }
    format!("{subject}{message}{context}")
}

/// The location gives the whole path, so a long one need not stand before the message.
fn with_short_place(finding: &Finding) -> String {
    match finding.location.as_deref().and_then(|location| location.rsplit_once(':')) {
        Some((path, _)) => finding.text.replacen(path, &tidy::short_path(path), 1),
        None => finding.text.clone(),
    }
}

/// The test's name, unless the message gives it.
fn subject(test: &str, tests: u64, message: &str) -> Option<String> {
    let own_name = test.rsplit([':', '.', '#', '/']).next().unwrap_or(test);
    if message.contains(test) || own_name.len() > 8 && message.contains(own_name) {
        return None;
    }
    // unittest gives the name twice.
    let test = tidy(test.split_once(" (").filter(|(name, rest)| rest.contains(name)).map_or(test, |(name, _)| name));
    let test = test.split_inclusive('(').map(tidy::without_package).collect::<String>();
    let name = short_name(test, LONGEST.saturating_sub(length(message) + LEAST_ROOM / 2).max(SHORT_TEST));
    let others = if tests > 1 { format!(" and {} more", number(tests - 1)) } else { String::new() };
    Some(format!("{name}{others}: "))
}

/// Parameters give way first, and then suites, since the end of a name tells it from its neighbours'.
fn short_name(mut name: String, room: usize) -> String {
    let room = room.min(LONGEST_TEST);
    if let Some((own, parameters)) = name.split_once('[').filter(|_| name.ends_with(']') && length(&name) > room) {
        name = format!("{own}[{}]", fit(&parameters[..parameters.len() - 1], LONGEST_PARAMETERS));
    }
    let end = |room: usize| name.char_indices().rev().nth(room).map(|(at, _)| &name[at..]);
    let after = |joints: &[&str], room| {
        let mut parts = joints.iter().filter_map(|joint| Some(end(room)?.split_once(joint)?.1.trim_start()));
        parts.find(|rest| rest.len() > LEAST_ROOM / 2)
    };
    let short =
        after(&[" › ", " > ", "::", "#", "."], room).or_else(|| after(&[" "], LONGEST_TEST)).or(end(LONGEST_TEST));
    short.map_or_else(|| name.clone(), |short| format!("…{short}"))
}

/// A stack's place is only where an error surfaced, so that is left to the location.
fn with_place(location: &str, message: String, is_about_file: bool, room: usize) -> String {
    let (path, line) = location.rsplit_once(':').unwrap_or((location, ""));
    if message.contains(path.rsplit(['/', '\\']).next().unwrap_or(path)) {
        message
    } else if let Some(rest) = message.trim_start_matches("Line ").strip_prefix(line).filter(|it| it.starts_with(':')) {
        // A linter gave the path above, and only the line and column here.
        fit(&format!("{location}{rest}"), room)
    } else if is_about_file && length(&message) + length(location) + " ()".len() <= room {
        format!("{message} ({location})")
    } else {
        message
    }
}

/// Both, in `room` characters. The second gets at least half, if it needs that much.
pub fn join(first: &str, second: &str, room: usize) -> String {
    let joint = if first.ends_with([':', '.', '!']) || details::breaks_off(first) { " " } else { ": " };
    let first = fit(first, room - joint.len() - length(second).min(room / 2));
    format!("{first}{joint}{}", fit(second, room - joint.len() - length(&first)))
}

/// Whether a line has words of its own, unlike a rule, a frame or a caret.
pub fn is_telling(bare: &str) -> bool {
    bare.chars().filter(|letter| letter.is_alphabetic()).nth(1).is_some() && !blocks::is_continuation(bare)
}

pub fn names_something(text: &str) -> bool {
    names(text).next().is_some()
}

/// The words that name a thing: quoted, or spelt as a path, a package or an identifier is.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter_map(|word| {
        let name = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_quoted = word.starts_with(['\'', '"', '`', '‘', '“', '»', '„']);
        let has_hump =
            name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_spelt = has_hump || name.contains(['/', '\\', '.', '_', '@', '=']);
        let is_address = name
            .split(':')
            .next()
            .is_some_and(|host| host.split('.').filter(|it| it.parse::<u8>().is_ok()).count() == 4);
        let is_class = ["Error", "Exception", "ERR_"].iter().any(|it| name.contains(it)) && !is_quoted;
        ((is_quoted || is_spelt) && !is_class && name.contains(char::is_alphabetic) || is_address).then_some(name)
    })
}
