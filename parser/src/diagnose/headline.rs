//! Chooses the line that stands for a block, and words it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::blocks::{self, Blocks};
use super::finding::{Basis, Finding, Sighting};
use super::location;
use super::prefix::Level;
use crate::evidence::rules::{Block, Headline, Hit, Role, Rules};
use crate::evidence::severity;
use crate::units::LineRange;
use crate::words::clip;

const LONGEST: usize = 280;
const LONGEST_PATH: usize = 60;
const MOST_JOINED: usize = 4;
/// What a failure gains by saying more than its name.
const DETAIL_WEIGHT: u8 = 14;
/// These say more about a failure than the kind of the tool that met it.
const TELLING_KINDS: [&str; 7] = ["dependency", "infrastructure", "network", "time-out", "memory", "crash", "compile"];

/// `heading` is the row that `hit` fits, and `rows` is its block.
pub fn finding<'a>(
    blocks: &Blocks,
    hit: Hit<'a>,
    heading: usize,
    rows: RangeInclusive<usize>,
    rules: &'a Rules,
) -> Finding<'a> {
    let (excerpt, rule) = (blocks.excerpt, hit.rule);
    let bare = |row| excerpt.bare(row);
    let inner = (rule.headline == Headline::Inner).then(|| inner(blocks, heading, rows.clone())).flatten();
    let (root, end) = chain(blocks, inner.unwrap_or(heading), *rows.end());
    let row = if root != end && weight(blocks, root) > weight(blocks, end) { root } else { end };
    let message = |row: usize| blocks.hits[row].and_then(|hit| hit.pattern.capture("message", bare(row)));
    let words = |row: usize| message(row).unwrap_or(bare(row)).trim_start_matches("Caused by: ");

    let is_joined =
        blocks.hits[row].is_some_and(|hit| hit.rule.headline == Headline::Joined) || words(row).ends_with(':');
    let own = if is_joined { joined(blocks, words(row), row, *rows.end()) } else { words(row).to_owned() };
    let mut finding = Finding::plain(Sighting::of(excerpt, row), &own, Basis::Rule(rule), rule.weight);
    if root != end && !words(end).contains(words(root)) {
        let half = |row| clip(words(row), LONGEST / 2 - 8);
        finding.text = format!("{} (caused by {})", half(end), half(root));
        finding.shape = severity::shape(words(root));
    }

    finding.is_detailed = row != heading || message(heading).is_some();
    if rule.headline == Headline::Inner && finding.is_detailed && rule.role != Role::Wrapper {
        finding.weight = rule.weight.saturating_add(DETAIL_WEIGHT).min(100);
    }
    let again = rules.find(words(row), words(row)).filter(|hit| hit.rule.role == Role::Cause);
    let telling = again.map(|hit| hit.rule.kind.as_str()).filter(|kind| TELLING_KINDS.contains(kind));
    finding.kind = telling.filter(|_| rule.weight < 100).unwrap_or(&rule.kind);
    finding.block = LineRange::new(excerpt.rows[*rows.start()].line, excerpt.rows[*rows.end()].line);
    finding.heading = excerpt.rows[heading].line;
    finding.test = hit.pattern.capture("test", bare(heading)).map(|name| clip(name, LONGEST));
    finding.reproduce = hit.pattern.capture("command", bare(heading)).map(str::to_owned);
    finding.is_stressed = [heading, row]
        .map(|row| &excerpt.rows[row])
        .iter()
        .any(|row| row.is_red || row.is_tagged || row.level == Level::Error);

    // Python lists the innermost frame last, just above the exception. Others list it first, below.
    let (above, below) = ((*rows.start()..row).rev().map(bare), (row..=*rows.end()).map(bare));
    let is_python = rows.clone().any(|row| bare(row).starts_with("File \""));
    finding.location = hit.pattern.capture("location", bare(heading)).map(str::to_owned).or_else(|| match is_python {
        true => location::best(above),
        false => location::best(below.chain(above)),
    });
    finding
}

fn weight(blocks: &Blocks, row: usize) -> u8 {
    blocks.hits[row].filter(|hit| hit.rule.role == Role::Cause).map_or(0, |hit| hit.rule.weight)
}

/// The most telling row of a block, or failing that the first that says anything.
fn inner(blocks: &Blocks, heading: usize, rows: RangeInclusive<usize>) -> Option<usize> {
    let others = rows.filter(|&row| row != heading);
    let best = others.clone().filter(|&row| weight(blocks, row) > 0).min_by_key(|&row| Reverse(weight(blocks, row)));
    let is_plain = |&row: &usize| blocks.hits[row].is_none() && is_telling(blocks.excerpt.bare(row));
    best.or_else(|| others.clone().filter(|&row| row > heading).find(is_plain))
}

/// The rows of the root and the end of the chain of exceptions at `row`. They are equal where there is no chain.
fn chain(blocks: &Blocks, row: usize, last: usize) -> (usize, usize) {
    if blocks.hits[row].is_some_and(|hit| hit.rule.block == Block::Traceback) {
        return blocks.traceback(row, last);
    }
    let root = (row + 1..=last).rev().find(|&row| blocks.excerpt.bare(row).starts_with("Caused by: "));
    (root.unwrap_or(row), row)
}

fn joined(blocks: &Blocks, head: &str, row: usize, last: usize) -> String {
    let mut details = (row + 1..=last).map(|row| blocks.excerpt.bare(row)).filter(|bare| is_telling(bare));
    let shown: Vec<String> = details.by_ref().take(MOST_JOINED).map(shorten_paths).collect();
    let joint = if head.ends_with(':') || shown.is_empty() { "" } else { ":" };
    let more = if details.next().is_some() { " …" } else { "" };
    format!("{head}{joint} {}{more}", shown.join(" ")).trim_end().to_owned()
}

/// Whether a line has words of its own, unlike a rule, a frame or a caret.
pub fn is_telling(bare: &str) -> bool {
    bare.chars().filter(|letter| letter.is_alphabetic()).nth(1).is_some() && !blocks::is_continuation(bare)
}

/// Fits a line into a headline. Long paths give way first, since the message follows them.
pub fn shorten(text: &str) -> String {
    let text = text.trim();
    if text.len() <= LONGEST { text.to_owned() } else { clip(&shorten_paths(text), LONGEST) }
}

fn shorten_paths(text: &str) -> String {
    let shorten = |word: &str| match word.rmatch_indices(['/', '\\']).nth(2) {
        Some((at, _)) if word.len() > LONGEST_PATH && !word.contains("://") => format!("…{}", &word[at..]),
        _ => word.to_owned(),
    };
    text.split_whitespace().map(shorten).collect::<Vec<_>>().join(" ")
}
