//! General evidence, for lines that no rule fits.

use super::Severity;
use super::excerpt::Excerpt;
use super::finding::{Basis, Finding, Sighting};
use super::headline::is_telling;
use crate::evidence::prefix::Level;

const TAGGED_WEIGHT: u8 = 63;
/// For a line that is both worded and marked as trouble.
const AGREEMENT_WEIGHT: u8 = 4;
const LABEL_WEIGHT: u8 = 44;
const RED_WEIGHT: u8 = 36;
const LAST_WORDS_WEIGHT: u8 = 27;
/// Advice follows a problem, and tools nag whatever happened.
const ADVICE: [&str; 17] = [
    "for more ",
    "get more ",
    "visit ",
    "run ",
    "see ",
    "try ",
    "use ",
    "you ",
    "to ",
    "please report ",
    "reference ",
    "learn more",
    "npm warn",
    "npm notice",
    "[notice]",
    "(node:",
    "picked up ",
];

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
            Finding { weight: finding.weight.max(marked.weight) + AGREEMENT_WEIGHT, is_stressed: false, ..finding }
        }
        Some(marked) => Finding { basis: marked.basis, weight: marked.weight, ..finding },
        None => finding,
    }
}

/// The last thing that a command said of its own accord. `ordinary` holds the rows that nothing else claimed.
pub fn last_words(excerpt: &Excerpt, ordinary: &[usize], position: u64) -> Option<Finding<'static>> {
    let latest = ordinary.iter().copied().rev().take(4);
    let is_advice = |bare: &str| {
        let is_aside = bare.starts_with('(') && bare.ends_with(')');
        let bare = bare.trim_start_matches(['*', '>', '-', ' ']);
        is_aside || ADVICE.iter().any(|start| bare.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
    };
    let mut sentences = latest.clone().filter(|&row| excerpt.bare(row).contains([' ', '/']));
    let statement = sentences.clone().find(|&row| !is_advice(excerpt.bare(row)));
    let row = statement.or(sentences.next()).or(latest.clone().next())?;
    let finding = Finding::plain(Sighting::of(excerpt, row), excerpt.bare(row), Basis::LastWords, LAST_WORDS_WEIGHT);
    Some(Finding { position, ..finding })
}
