//! Lines that differ between any two runs, for reasons outside the build. They are never marked new.

use super::lines::speaks_of_trouble;
use crate::text::Line;

const SIZES: &[&str] = &["B", "kB", "KB", "MB", "GB", "KiB", "MiB", "GiB"];

/// How git and CI systems say which revision they check out, and git's advice on a detached head.
const CHECKOUT: &[&str] = &[
    "HEAD is now at ",
    "Previous HEAD position was ",
    "Commit message: ",
    "Switched to ",
    "Note: switching to ",
    "Note: checking out ",
    "* [new ",
    "You are in 'detached HEAD'",
    "changes and commit them, ",
    "state without impacting ",
    "If you want to create a new branch ",
    "do so (now or later) ",
    "git switch -",
    "Or undo this operation with:",
    "Turn off this advice ",
];
const REFS: &[&str] = &["refs/heads/", "refs/tags/", "refs/pull/", "refs/remotes/", "refs/merge-requests/"];

/// A line with a word of trouble never is.
pub fn is_routine(line: &Line, text: &str) -> bool {
    !speaks_of_trouble(line) && (is_meter(text) || is_download(text) || names_revision(text))
}

/// How a meter's frames fall into lines depends on timing.
fn is_meter(text: &str) -> bool {
    let is_size = |unit: &str| SIZES.iter().any(|size| unit.starts_with(size));
    let is_number = |character: char| character.is_ascii_digit() || character == '.';
    let measures = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_rate = before.ends_with('B') && after.starts_with('s') && !after[1..].starts_with(char::is_alphabetic);
        let is_part = before.ends_with(is_number) && after.starts_with(is_number);
        is_rate || is_part && after.trim_start_matches(is_number).strip_prefix(' ').is_some_and(is_size)
    };
    text.match_indices('/').any(measures) || text.contains("--:--:--")
}

/// What is fetched depends on what the cache held. A version that changed is listed as such.
fn is_download(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let verb = if first.ends_with([':', ']']) { words.next().unwrap_or_default() } else { first };
    verb.eq_ignore_ascii_case("downloading") || verb.eq_ignore_ascii_case("downloaded")
}

fn names_revision(text: &str) -> bool {
    CHECKOUT.iter().any(|start| text.starts_with(start))
        || text.match_indices("refs/").any(|(at, _)| REFS.iter().any(|start| text[at..].starts_with(start)))
}
