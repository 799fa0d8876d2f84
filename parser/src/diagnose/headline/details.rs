//! Finds, around a message, the lines that say what it is about.

use super::{is_advice, is_telling, names, names_something, tidy};
use crate::diagnose::blocks::{self, Blocks};
use crate::diagnose::finding::{Basis, Finding};
use crate::diagnose::{location, vague};
use crate::evidence::prefix::Level;
use crate::evidence::rules::Role;
use crate::words::is_web_address;

const MOST_DETAILS: usize = 4;
/// How far past its block a rule's `detail` is looked for.
const STATED_ROWS: usize = 30;
/// The same, for details that no rule describes.
const NEARBY_ROWS: usize = 3;
const STACK_STARTS: [&str; 5] = ["at ", "stack backtrace:", "goroutine ", "❯ ", "Stack:"];
const ADDRESS_ROWS: usize = 6;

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

/// For a message that names nothing or breaks off, what the lines around it say.
pub fn found(finding: &Finding, blocks: &Blocks, row: usize) -> Option<String> {
    // A place says where, and not what.
    let is_lead = |lead: &str| !lead.contains(' ') || location::of(lead).is_some();
    let message = finding.text.split_once(": ").filter(|(lead, _)| is_lead(lead)).map_or(&*finding.text, |it| it.1);
    let is_open = breaks_off(message);
    if finding.kind == "format"
        || names_something(message) && !is_open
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
    // A comparison shows its values, so pytest's account of how it came by them adds little.
    let is_working =
        |line: &String| message.contains(" == ") && (line.starts_with("+ where ") || line.starts_with("+ and "));
    let mut inside: Vec<String> = inside.filter(|line| !is_working(line)).collect();
    if let Some(changes) = changes(&inside).filter(|_| finding.test.is_some()) {
        return gather(&finding.text, changes.into_iter());
    }
    inside.truncate(MOST_DETAILS * 2);
    let next = (last + 1..blocks.hits.len()).take(NEARBY_ROWS);
    if inside.is_empty() && is_open {
        return gather(&finding.text, said(blocks, next.take_while(is_free)).take(1));
    }
    if inside.is_empty()
        && finding.location.is_none()
        && location::of(&finding.text).is_none()
        && finding.test.is_none()
    {
        let is_error = |row: usize| blocks.hits[row].is_some() || blocks.excerpt.rows[row].level == Level::Error;
        let nearby = next.take_while(|row| !bare(*row).is_empty() && is_free(row));
        let related = nearby.filter(|&row| is_error(row) && names_something(bare(row)));
        return gather(&finding.text, said(blocks, related).take(1)).or_else(|| address_above(finding, blocks, row));
    }
    if is_open && !message.ends_with(':') {
        // A sentence ends on its next line, and a value in brackets may not.
        let lines = if message.ends_with(['{', '[', '(']) { inside.len() } else { 1 };
        return gather(&finding.text, inside.into_iter().take(lines));
    }
    // The line before the one with a name leads up to it.
    let named = inside.iter().position(|line| names(line).any(|name| !message.contains(name)));
    gather(&finding.text, inside.into_iter().skip(named.map_or(0, |named| named.saturating_sub(1))))
}

/// The lines that differ, if these hold a diff: without those around them, or its key, such as `- Expected - 1`.
fn changes(lines: &[String]) -> Option<Vec<String>> {
    let is_key = |line: &str| {
        let mut words = vague::words(line).filter(|word| word.contains(char::is_alphabetic)).peekable();
        words.peek().is_some() && words.all(|word| vague::is_in("expected received actual snapshot", word))
    };
    let changes = lines.iter().filter(|line| (line.starts_with("- ") || line.starts_with("+ ")) && !is_key(line));
    let is_diff = ['-', '+'].iter().all(|&sign| lines.iter().any(|line| line.starts_with(sign)));
    Some(Vec::from_iter(changes.cloned())).filter(|changes| is_diff && !changes.is_empty())
}

/// Whether the message goes on in the next line.
pub fn breaks_off(message: &str) -> bool {
    let last = message.rsplit(' ').next().unwrap_or_default();
    message.ends_with([':', ',', '{', '[', '(']) || vague::is_in("a an and by for from in of or the to with", last)
}

/// A server's refusal seldom repeats what was asked for.
fn address_above(finding: &Finding, blocks: &Blocks, row: usize) -> Option<String> {
    let above = (0..row).rev().take(ADDRESS_ROWS).filter(|_| finding.kind == "network");
    let mut words = above.flat_map(|row| blocks.excerpt.bare(row).split([' ', '"', '\'']));
    let address = words.find(|word| is_web_address(word))?;
    // A query or a user's name may hold a token.
    address.split('?').next().filter(|address| !address.contains('@')).map(|address| format!("({address})"))
}

/// `head`, and what the rows after `row` say.
pub fn joined(blocks: &Blocks, head: &str, row: usize, last: usize) -> String {
    let head = tidy(head);
    let lines: Vec<String> = said(blocks, row + 1..last + 1).collect();
    match gather(&head, changes(&lines).unwrap_or(lines).into_iter()) {
        Some(details) if head.starts_with("Expected: ") => format!("{head} {details}"),
        Some(details) => super::join(&head, &details, super::LONGEST),
        None => head,
    }
}

/// The rows that go on with a message, up to its stack: no quoted source, no advice.
fn said(blocks: &Blocks, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = String> {
    let bare = |row| blocks.excerpt.bare(row);
    let message = rows.take_while(move |&row| !STACK_STARTS.iter().any(|start| bare(row).starts_with(start)));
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
    message.filter(is_own).map(move |row| tidy(unmarked(row))).filter(|line| !is_advice(line) && line != "E")
}

/// What a compiler writes beside the carets under its source.
fn pointed_out(bare: &str) -> Option<String> {
    let words = bare.strip_prefix('|')?.rsplit_once("^ ")?.1;
    is_telling(words).then(|| tidy(words))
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
