//! General evidence, for lines that no rule fits.

use super::Severity;
use super::excerpt::Excerpt;
use super::finding::{Basis, Finding, Sighting};
use super::headline::is_telling;
use super::prefix::Level;

const TAGGED_WEIGHT: u8 = 56;
const LABEL_WEIGHT: u8 = 44;
const RED_WEIGHT: u8 = 36;
const LAST_WORDS_WEIGHT: u8 = 30;

/// A line that is labelled as an error, or printed in red.
pub fn marked(excerpt: &Excerpt, row: usize) -> Option<Finding<'static>> {
    let (facts, bare) = (&excerpt.rows[row], excerpt.bare(row));
    let is_labelled = facts.level == Level::Error || matches!(facts.counted, Some((Severity::Error, _)));
    let (basis, weight) = match () {
        () if facts.is_tagged => (Basis::Label, TAGGED_WEIGHT),
        () if matches!(facts.level, Level::Warning | Level::Info) => return None,
        () if is_labelled => (Basis::Label, LABEL_WEIGHT),
        () if facts.is_red && facts.counted.is_none() => (Basis::Red, RED_WEIGHT),
        () => return None,
    };
    is_telling(bare).then(|| Finding::plain(Sighting::of(excerpt, row), bare, basis, weight))
}

/// The last thing that the step said of its own accord. `ordinary` holds the rows that nothing else claimed.
pub fn last_words(excerpt: &Excerpt, ordinary: &[usize], position: u64) -> Option<Finding<'static>> {
    let row = ordinary.iter().copied().rev().find(|&row| is_telling(excerpt.bare(row)))?;
    let finding = Finding::plain(Sighting::of(excerpt, row), excerpt.bare(row), Basis::LastWords, LAST_WORDS_WEIGHT);
    Some(Finding { position, ..finding })
}
