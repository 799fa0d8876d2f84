//! Makes a finding of a rule's block: which line of it says what went wrong, and what else it tells.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::diagnose::blocks::{Blocks, CAUSE_LABELS};
use crate::diagnose::finding::{Basis, FATAL_WEIGHT, FIRM_WEIGHT, Finding, Sighting};
use crate::diagnose::headline::{self, LONGEST, is_telling, joined};
use crate::diagnose::{location, vague};
use crate::evidence::rules::{Block, Headline, Hit, Role, Rule, Rules};
use crate::evidence::severity;
use crate::units::LineRange;
use crate::words::clip;

const LONGEST_NAME: usize = 280;
const MOST_JOINED: usize = 4;
/// What a failure gains by saying more than its name.
const DETAIL_WEIGHT: u8 = 14;
/// What is left of a diagnostic that only passes on a wrapper.
const WRAPPER_WEIGHT: u8 = 26;
/// These say more about a failure than the kind of the tool that met it.
const TELLING_KINDS: [&str; 6] = ["dependency", "infrastructure", "network", "time-out", "memory", "crash"];
const COMPILER_WEIGHT: u8 = 82;
/// An unknown tool's `error:` that names a place in a file.
const LOCATED_WEIGHT: u8 = 66;
const MOST_NAME_ROWS: usize = 6;
/// A message stands no further in than this under `1) name`. The rest of a name does.
const MESSAGE_INDENT: usize = "1) ".len();

/// `heading` is the row that `hit` fits, and `rows` is its block.
pub fn finding<'a>(
    blocks: &Blocks,
    hit: Hit<'a>,
    heading: usize,
    rows: RangeInclusive<usize>,
    rules: &'a Rules,
) -> Finding<'a> {
    let (excerpt, rule, last) = (blocks.excerpt, hit.rule, *rows.end());
    let (test, named) = test_name(blocks, hit, heading, last);
    let inner = (rule.headline == Headline::Inner).then(|| inner(blocks, heading..=named, rows.clone())).flatten();
    let (root, end) = chain(blocks, announced(blocks, inner.unwrap_or(heading), last), last);
    let is_telling_root = blocks.hits[root].is_none_or(|hit| TELLING_KINDS.contains(&hit.rule.kind.as_str()));
    let row = if is_telling_root || weight(blocks, root) > weight(blocks, end) { root } else { end };

    let words = |row| words(blocks, row);
    let is_joined = blocks.hits[row].is_some_and(|hit| hit.rule.headline == Headline::Joined)
        || words(row).ends_with(':') && rule.block != Block::Diff;
    let own = if is_joined { joined(blocks, words(row), row, last) } else { words(row).to_owned() };
    let mut finding = Finding::plain(Sighting::of(excerpt, row), &own, Basis::Rule(rule), rule.weight);
    if root != end && !words(end).contains(words(root)) {
        finding.text = caused_by(words(end), words(root));
        finding.shape = severity::shape(words(root));
    }

    finding.is_detailed = row != heading || words(row) != excerpt.bare(row);
    weigh(&mut finding, rule, excerpt.bare(heading + 1), last > heading);
    // A team's rule means what it says.
    if !rule.is_own && !rule.is_guess && matches!(rule.role, Role::Cause | Role::Test) {
        let below = (row + 1..=last).filter(|_| is_joined || row == heading && rule.headline == Headline::Inner);
        let said = [words(row)].into_iter().chain(below.map(|row| excerpt.bare(row)).take(MOST_JOINED));
        reconsider(&mut finding, rule, said.filter_map(|words| rules.find(words, words)));
    }
    finding.block = LineRange::new(excerpt.rows[*rows.start()].line, excerpt.rows[last].line);
    finding.heading = excerpt.rows[heading].line;
    finding.test = test;
    finding.reproduce = hit.capture("command", excerpt.bare(heading)).map(str::to_owned);
    finding.is_relayed = hit.start > 0;
    let stated = hit.capture("location", excerpt.bare(heading)).map(str::to_owned);
    finding.location = stated.or_else(|| location::in_block(excerpt, row, rows));
    finding
}

/// What the block adds to its rule's own kind and weight. `next` is the line under its heading.
fn weigh<'a>(finding: &mut Finding<'a>, rule: &'a Rule, next: &str, has_body: bool) {
    let is_bare_error = rule.kind == "error" && !rule.is_own && !rule.is_guess && rule.role == Role::Cause;
    finding.kind = &rule.kind;
    match rule.headline {
        Headline::Inner if finding.is_detailed && rule.role != Role::Wrapper => {
            finding.weight = rule.weight.saturating_add(DETAIL_WEIGHT).min(100);
        }
        Headline::Inner if rule.is_guess && !finding.is_detailed => (finding.weight, finding.is_wrapper) = (0, true),
        // A build tool names what failed, and gives no reason under it.
        Headline::Joined if !has_body && rule.kind == "build" && !rule.is_own => {
            (finding.weight, finding.is_wrapper) = (WRAPPER_WEIGHT, true);
        }
        // A bare `error:` is rustc's or clippy's when it points into the source.
        _ if is_bare_error && next.starts_with("--> ") => (finding.kind, finding.weight) = ("compile", COMPILER_WEIGHT),
        _ if is_bare_error && finding.location.is_some() => finding.weight = finding.weight.max(LOCATED_WEIGHT),
        _ => {}
    }
}

/// The root gets the more room, since it is the one to mend.
fn caused_by(end: &str, root: &str) -> String {
    let room = LONGEST - " (caused by )".len();
    let (end, root) = (headline::tidy(end), headline::tidy(root));
    let end = headline::fit(&end, room - headline::length(&root).min(room * 3 / 5));
    format!("{end} (caused by {})", headline::fit(&root, room - headline::length(&end)))
}

/// A rule knows its tool's frame. What stands in the frame may be graver than that, or only a wrapper.
fn reconsider<'a>(finding: &mut Finding<'a>, rule: &Rule, said: impl Iterator<Item = Hit<'a>>) {
    let mut others = said.map(|hit| hit.rule).filter(|other| !other.is_guess && !std::ptr::eq(*other, rule));
    match others.find(|other| matches!(other.role, Role::Cause | Role::Wrapper)) {
        Some(other) if other.role == Role::Cause => {
            finding.weight = finding.weight.max(other.weight);
            if TELLING_KINDS.contains(&other.kind.as_str()) || rule.kind == "build" && other.weight > rule.weight {
                finding.kind = &other.kind;
            }
        }
        Some(_) if rule.role == Role::Cause && rule.weight <= FATAL_WEIGHT => {
            (finding.weight, finding.is_wrapper) = (WRAPPER_WEIGHT, true);
        }
        _ => {}
    }
}

fn words<'a>(blocks: &Blocks<'a>, row: usize) -> &'a str {
    let bare = blocks.excerpt.bare(row);
    let message = blocks.hits[row].and_then(|hit| hit.capture("message", bare));
    // Words that lead up to a relayed error may say what it is about. Counters and times do not.
    let start = blocks.hits[row].map_or(0, |hit| hit.start);
    let is_sentence = bare[..start].ends_with(' ') && !bare[..start].contains(|it: char| it.is_ascii_digit());
    let words = message.unwrap_or(if is_sentence { bare } else { &bare[start..] });
    CAUSE_LABELS.iter().find_map(|label| words.strip_prefix(label)).unwrap_or(words)
}

fn weight(blocks: &Blocks, row: usize) -> u8 {
    blocks.hits[row].filter(|hit| hit.rule.role == Role::Cause).map_or(0, |hit| hit.rule.weight)
}

/// The name, and the last row that it takes. Some runners put it under the heading, or spread it over rows
/// up to a colon.
fn test_name(blocks: &Blocks, hit: Hit, heading: usize, last: usize) -> (Option<String>, usize) {
    let bare = |row| blocks.excerpt.bare(row);
    let stated = hit.capture("test", bare(heading));
    let is_open = stated.is_none() || bare(heading).starts_with(|first: char| first.is_ascii_digit());
    if hit.rule.role != Role::Test || hit.rule.headline != Headline::Inner || !is_open {
        return (stated.map(|name| clip(name, LONGEST_NAME)), heading);
    }
    let indent = |row: usize| blocks.excerpt.rows[row].indent;
    let first = heading + 1 + usize::from(stated.is_none() && bare(heading + 1).is_empty());
    let is_name = |&row: &usize| {
        !bare(row).is_empty() && weight(blocks, row) < FIRM_WEIGHT && (row == first || indent(row) > indent(row - 1))
    };
    let mut below = (first..=last).take(MOST_NAME_ROWS).take_while(is_name);
    let mut colons = below.clone().filter(|&row| bare(row).ends_with(':'));
    let named = match stated {
        // A suite's own name may end in a colon too.
        Some(_) => colons.last().filter(|_| indent(first) > indent(heading) + MESSAGE_INDENT),
        None => colons.next().or(below.next()),
    };
    let named = named.unwrap_or(heading);
    let parts: Vec<&str> = stated.into_iter().chain((first..=named).map(bare)).collect();
    let name = parts.join(" ");
    let name = name.trim_end_matches([':', '─', ' ']);
    let name = name.rsplit_once(" [").filter(|(_, place)| place.contains(".rb:")).map_or(name, |(name, _)| name);
    ((!name.is_empty()).then(|| clip(name.trim_end(), LONGEST_NAME)), named)
}

/// The most telling row of a block, or failing that the first that says anything.
fn inner(blocks: &Blocks, name: RangeInclusive<usize>, rows: RangeInclusive<usize>) -> Option<usize> {
    // A test that was meant to fail, and passed, printed nothing that explains it.
    if rows.contains(&(name.end() + 1)) && blocks.fits(name.end() + 1, Role::Passed) {
        return None;
    }
    let others = rows.filter(|row| !name.contains(row));
    let is_guess = |row: usize| blocks.hits[row].is_some_and(|hit| hit.rule.is_guess);
    let known = others.clone().filter(|&row| weight(blocks, row) > 0);
    let best = known.clone().filter(|&row| !is_guess(row)).min_by_key(|&row| Reverse(weight(blocks, row)));
    let is_free = |hit: Hit| hit.rule.is_guess || hit.rule.role == Role::Test && hit.rule.is_general();
    let is_plain = |&row: &usize| blocks.hits[row].is_none_or(is_free) && is_telling(blocks.excerpt.bare(row));
    let mut plain = others.clone().filter(|row| row > name.end()).filter(is_plain);
    // A path alone on its line is where, not what.
    let mut sentences = plain.clone().filter(|&row| blocks.excerpt.bare(row).contains(' '));
    // A test may log its progress just as it reports a fault, which then comes last.
    let mut logged = known.filter(|&row| {
        row < *name.start() || is_guess(row) && blocks.hits[row].is_some_and(|hit| hit.rule.kind == "test")
    });
    let is_trouble = |&row: &usize| vague::speaks_of_trouble(blocks.excerpt.bare(row));
    let logged = logged.clone().find(is_trouble).or(logged.next_back());
    let trouble = sentences.clone().take(MOST_JOINED).find(|&row| is_guess(row));
    best.or(logged).or(trouble).or_else(|| sentences.next()).or_else(|| plain.next())
}

/// Under words such as `Error Message:` stands the message itself.
fn announced(blocks: &Blocks, row: usize, last: usize) -> usize {
    let bare = |row| blocks.excerpt.bare(row);
    let is_own = blocks.hits[row].is_some_and(|hit| hit.rule.is_own);
    let is_label = bare(row).ends_with(':') && !is_own && vague::own_words(bare(row)) == Some(0);
    (row + 1..=last).take(2).find(|&row| is_label && is_telling(bare(row))).unwrap_or(row)
}

/// The rows of the root and the end of the chain of exceptions at `row`. They are equal where there is no chain.
fn chain(blocks: &Blocks, row: usize, last: usize) -> (usize, usize) {
    if blocks.hits[row].is_some_and(|hit| hit.rule.block == Block::Traceback) {
        return blocks.traceback(row, last);
    }
    let bare = |row| blocks.excerpt.bare(row);
    // Rust's tools put the reason under the words.
    let is_reason = |&row: &usize| {
        CAUSE_LABELS.iter().any(|label| bare(row).starts_with(label))
            || bare(row - 1) == "Caused by:" && is_telling(bare(row))
    };
    let root = (row + 1..=last).rev().find(is_reason);
    (root.unwrap_or(row), row)
}
