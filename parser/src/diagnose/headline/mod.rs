//! Composes the line that stands for a cause: what went wrong, and to what.

mod details;
mod tidy;

pub use details::joined;
pub use tidy::{LONGEST, fit, is_advice, length, shorten, tidy};

use super::blocks;
use super::rank::Ranked;
use crate::words::number;

const LONGEST_TEST: usize = 90;
/// With less room than this, nothing more is added.
const LEAST_ROOM: usize = 30;

pub fn compose(ranked: &Ranked) -> String {
    let finding = ranked.finding;
    let mut text = finding.text.clone();
    let located = ranked.reading.locate(finding.at.line);
    let stated = located.as_ref().and_then(|(blocks, row)| details::stated(finding, blocks, *row));
    // A team's rule means what it says.
    let is_own = finding.rule().is_some_and(|rule| rule.is_own);
    let found = || located.filter(|_| !is_own).and_then(|(blocks, row)| details::found(finding, &blocks, row));
    if let Some(details) = stated.or_else(found) {
        text = join(&text, &details, LONGEST);
    }
    if is_own {
        return text;
    }
    let text = match (&finding.test, &finding.location) {
        (Some(test), _) => with_test(test, ranked.tests, &text),
        (None, Some(location)) => with_place(location, &text, ["format", "lint", "compile"].contains(&finding.kind)),
        (None, None) => text,
    };
    match &finding.context {
        Some(context) => format!("{} — {context}", fit(&text, LONGEST - length(context) - 3)),
        None => text,
    }
}

fn with_test(test: &str, tests: u64, message: &str) -> String {
    let own_name = test.rsplit([':', '.', '#', '/']).next().unwrap_or(test);
    if message.contains(test) || own_name.len() > 8 && message.contains(own_name) {
        return message.to_owned();
    }
    // unittest gives the name twice, and JUnit its parameters' types.
    let test = tidy(test.split_once(" (").filter(|(name, rest)| rest.contains(name)).map_or(test, |(name, _)| name));
    // The end of a name tells it from its neighbours'.
    let name = match test.char_indices().rev().nth(LONGEST_TEST) {
        Some((at, _)) => format!("…{}", &test[at..]),
        None => test,
    };
    let others = if tests > 1 { format!(" and {} more", number(tests - 1)) } else { String::new() };
    let subject = format!("{name}{others}: ");
    format!("{subject}{}", fit(message, LONGEST - length(&subject)))
}

/// A stack's place is only where an error surfaced, so that is left to the location.
fn with_place(location: &str, message: &str, is_about_file: bool) -> String {
    let path = location.rsplit_once(':').map_or(location, |(path, _)| path);
    let line = &location[path.len()..];
    if message.contains(path.rsplit(['/', '\\']).next().unwrap_or(path)) {
        message.to_owned()
    } else if message.starts_with(&format!("{}:", line.trim_start_matches(':'))) {
        // A linter gave the path above, and only the line and column here.
        fit(&format!("{path}:{message}"), LONGEST)
    } else if is_about_file && !names_something(message) && length(message) + length(location) + LEAST_ROOM <= LONGEST {
        format!("{message} ({location})")
    } else {
        message.to_owned()
    }
}

/// Both, in `room` characters. The second gets at least half, if it needs that much.
pub fn join(first: &str, second: &str, room: usize) -> String {
    let joint = if first.ends_with([':', '.', '!']) { " " } else { ": " };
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
        let is_class = ["Error", "Exception", "ERR_"].iter().any(|it| name.contains(it)) && !is_quoted;
        ((is_quoted || is_spelt) && !is_class && name.contains(char::is_alphabetic)).then_some(name)
    })
}
