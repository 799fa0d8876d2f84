//! General evidence, for lines that no rule fits.

use super::Severity;
use super::blocks::Blocks;
use super::excerpt::Excerpt;
use super::finding::{Basis, Finding, Sighting};
use super::headline::{is_advice, is_telling};
use crate::evidence::prefix::Level;
use crate::units::LineRange;

const TAGGED_WEIGHT: u8 = 63;
/// For a line that is both worded and marked as trouble.
const AGREEMENT_WEIGHT: u8 = 4;
const LABEL_WEIGHT: u8 = 44;
const RED_WEIGHT: u8 = 36;
const COMMAND_WEIGHT: u8 = 50;
const LAST_WORDS_WEIGHT: u8 = 27;
/// How many of a command's last lines are weighed.
const MOST_LAST_LINES: usize = 12;

/// A line that is labelled as an error, or printed in red.
pub fn marked(excerpt: &Excerpt, row: usize) -> Option<Finding<'static>> {
    let (facts, bare) = (&excerpt.rows[row], excerpt.bare(row));
    let is_labelled = facts.level == Level::Error || matches!(facts.counted, Some((Severity::Error, _)));
    let (basis, weight) = match () {
        () if facts.is_tagged => (Basis::Annotation, TAGGED_WEIGHT),
        () if matches!(facts.level, Level::Warning | Level::Info) => return None,
        () if is_labelled => (Basis::Label, LABEL_WEIGHT),
        () if facts.is_red && facts.counted.is_none() => (Basis::Red, RED_WEIGHT),
        () => return None,
    };
    is_telling(bare).then(|| Finding::plain(Sighting::of(excerpt, row), bare, basis, weight))
}

/// A guess from a line's wording gains from how the line is marked.
pub fn strengthened<'a>(finding: Finding<'a>, excerpt: &Excerpt, row: usize) -> Finding<'a> {
    match marked(excerpt, row).filter(|_| finding.is_guess()) {
        Some(marked) if marked.is_guess() => {
            Finding { weight: finding.weight.max(marked.weight) + AGREEMENT_WEIGHT, ..finding }
        }
        Some(marked) => Finding { basis: marked.basis, weight: marked.weight, ..finding },
        None => finding,
    }
}

/// The last things that a command said of its own accord. `ordinary` holds the rows that nothing else claimed, and
/// their positions.
pub fn last_words<'a>(excerpt: &Excerpt, ordinary: &[(usize, u64)]) -> impl Iterator<Item = Finding<'a>> {
    let is_aside = |bare: &str| bare.starts_with('(') && bare.ends_with(')');
    let latest = ordinary.iter().rev().take(MOST_LAST_LINES);
    latest.filter(move |&&(row, _)| !is_advice(excerpt.bare(row)) && !is_aside(excerpt.bare(row))).map(
        |&(row, position)| {
            let at = Sighting::of(excerpt, row);
            Finding { position, ..Finding::plain(at, excerpt.bare(row), Basis::LastWords, LAST_WORDS_WEIGHT) }
        },
    )
}

/// The command that a shell traced at `row`, just before it failed without a word. An assignment fails through the
/// commands that give its value, which are traced before it and deeper.
pub fn last_command(blocks: &Blocks, row: usize, position: u64) -> Option<Finding<'static>> {
    let bare = |row| blocks.excerpt.bare(row);
    let command = |row: usize| blocks.hits[row]?.capture("command", bare(row));
    let depth = |row| bare(row).bytes().take_while(|&byte| byte == b'+').count();
    let name = command(row)?.split(' ').next()?;
    if ["exit", "return", "echo", "printf", "set", "false"].contains(&name) {
        return None;
    }
    let deeper = (0..row).rev().take_while(|&above| depth(above) > depth(row) && name.contains('='));
    let first = deeper.take(MOST_LAST_LINES).last().unwrap_or(row);
    let commands: Vec<&str> = (first..row.max(first + 1)).filter_map(command).collect();
    let text = format!("Failed without a message: {}", commands.join(" | "));
    let finding = Finding::plain(Sighting::of(blocks.excerpt, first), &text, Basis::LastCommand, COMMAND_WEIGHT);
    let block = LineRange::new(finding.at.line, blocks.excerpt.rows[row].line);
    Some(Finding { position, block, kind: "script", ..finding })
}
