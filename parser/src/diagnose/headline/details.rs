//! Finds, around a message, the lines that say what it is about.

use super::{is_advice, is_telling, names, names_something, tidy};
use crate::diagnose::blocks::{self, Blocks};
use crate::diagnose::finding::{Basis, Finding};
use crate::diagnose::location;
use crate::evidence::rules::Role;

const MOST_DETAILS: usize = 4;
/// How far past its block a rule's `detail` is looked for.
const STATED_ROWS: usize = 30;
/// The same, for details that no rule describes.
const NEARBY_ROWS: usize = 3;

/// What the rule's `detail` pattern finds.
pub fn stated(finding: &Finding, blocks: &Blocks, row: usize) -> Option<String> {
    let rules = [blocks.hits[row].map(|hit| hit.rule), finding.rule()];
    let (rule, pattern) = rules.into_iter().flatten().find_map(|rule| Some((rule, rule.detail.as_ref()?)))?;
    let block = blocks.rows_of(finding.block);
    let is_next =
        |row: usize| blocks.hits[row].is_some_and(|hit| hit.rule.role == Role::Test || std::ptr::eq(hit.rule, rule));
    let beyond = (block.end() + 1..blocks.hits.len()).take(STATED_ROWS).take_while(|&row| !is_next(row));
    let lines = block.chain(beyond).map(|row| blocks.excerpt.bare(row)).filter(|bare| pattern.is_match(bare));
    gather(&finding.text, lines.map(|bare| tidy(pattern.capture("message", bare).unwrap_or(bare))))
}

/// For a message that names nothing, what the lines under it say.
pub fn found(finding: &Finding, blocks: &Blocks, row: usize) -> Option<String> {
    let message =
        finding.text.split_once(": ").filter(|(place, _)| !place.contains(' ')).map_or(&*finding.text, |it| it.1);
    if finding.kind == "format"
        || names_something(message) && !message.ends_with(':')
        || matches!(finding.basis, Basis::Ending | Basis::LastWords)
    {
        return None;
    }
    let (last, bare) = (*blocks.rows_of(finding.block).end(), |row| blocks.excerpt.bare(row));
    let is_free = |&row: &usize| blocks.hits[row].is_none_or(|hit| hit.rule.role == Role::Cause);
    let is_progress = |row: usize| blocks.fits(row, Role::Progress) || blocks.fits(row, Role::Success);
    // A line that starts with a place is a frame, or a message of its own.
    let is_detail = |&row: &usize| bare(row).split(' ').find(|word| word.len() > 1).and_then(location::of).is_none();
    let inside = (row + 1..=last)
        .take_while(|row| finding.test.is_none() && !is_progress(*row) || is_free(row))
        .filter(is_detail);
    let inside = said(blocks, inside).chain((row + 1..=last).filter_map(|row| pointed_out(bare(row))));
    let inside: Vec<String> = inside.take(MOST_DETAILS * 2).collect();
    if inside.is_empty() && message.ends_with(':') {
        let next = (last + 1..blocks.hits.len()).take(NEARBY_ROWS).take_while(is_free);
        return gather(&finding.text, said(blocks, next).take(1));
    }
    if inside.is_empty() && finding.location.is_none() && finding.test.is_none() {
        let nearby = (last + 1..blocks.hits.len()).take(NEARBY_ROWS).take_while(|&row| !bare(row).is_empty());
        let is_related = |&row: &usize| blocks.hits[row].is_some() && names_something(bare(row));
        return gather(&finding.text, said(blocks, nearby.take_while(is_free).filter(is_related)).take(1));
    }
    // The line before the one with a name leads up to it.
    let named = inside.iter().position(|line| names(line).any(|name| !message.contains(name)));
    gather(&finding.text, inside.into_iter().skip(named.map_or(0, |named| named.saturating_sub(1))))
}

/// `head`, and what the rows after `row` say.
pub fn joined(blocks: &Blocks, head: &str, row: usize, last: usize) -> String {
    let head = tidy(head);
    match gather(&head, said(blocks, row + 1..last + 1)) {
        Some(details) if head.starts_with("Expected: ") => format!("{head} {details}"),
        Some(details) => super::join(&head, &details, super::LONGEST),
        None => head,
    }
}

/// The rows that go on with a message, up to its stack: no quoted source, no advice.
fn said(blocks: &Blocks, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = String> {
    let bare = |row| blocks.excerpt.bare(row);
    let message = rows.take_while(move |&row| !bare(row).starts_with("at "));
    let is_own = move |&row: &usize| {
        let is_quoted = blocks::is_caret(bare(row + 1)) || blocks::is_continuation(bare(row));
        // Gradle's reasons stand each under the last, and the deepest is the root.
        let is_reason = |row: usize| bare(row).starts_with("> ") && bare(row)[2..].contains(' ');
        let has_reason = is_reason(row)
            && is_reason(row + 1)
            && blocks.excerpt.rows[row + 1].indent > blocks.excerpt.rows[row].indent;
        !is_quoted && !has_reason && bare(row).contains(char::is_alphanumeric)
    };
    // Gradle marks each reason with `>`, and a diff each new line.
    let unmarked = move |row: usize| {
        bare(row).strip_prefix("> ").filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(bare(row))
    };
    message.filter(is_own).map(move |row| tidy(unmarked(row))).filter(|line| !is_advice(line))
}

/// What a compiler writes beside the carets under its source.
fn pointed_out(bare: &str) -> Option<String> {
    let words = bare.strip_prefix('|')?.rsplit_once("^ ")?.1;
    is_telling(words).then(|| words.to_owned())
}

fn gather(message: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let mut details: Vec<String> = Vec::new();
    for line in lines.filter(|line| !message.contains(line.as_str())) {
        if details.len() == MOST_DETAILS {
            details.push("…".into());
            break;
        }
        if !details.contains(&line) {
            details.push(line);
        }
    }
    (!details.is_empty()).then(|| details.join(" "))
}
