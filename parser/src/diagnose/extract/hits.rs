//! Which rule has each row.

use foldhash::HashMap;

use crate::diagnose::excerpt::Excerpt;
use crate::diagnose::location;
use crate::evidence::Severity;
use crate::evidence::prefix::Level;
use crate::evidence::rules::{Hit, Role, Rules};

/// From this weight a rule knows better than a `WARNING:` in its line, as with a sanitizer's report.
const GRAVE_WEIGHT: u8 = 68;
/// From this one it knows better than a logger's level too.
const SURE_WEIGHT: u8 = 84;

pub fn of<'a>(excerpt: &Excerpt, rules: &'a Rules) -> Vec<Option<Hit<'a>>> {
    // Failures that share a cause share most of their lines.
    let mut known: HashMap<&str, Option<Hit>> = HashMap::default();
    let find = |shown, bare| match rules.find(shown, bare) {
        Some(hit) if !hit.rule.is_guess || hit.rule.is_own => Some(hit),
        weak => relayed(bare, rules).or(weak),
    };
    let hit = |row| {
        let (shown, bare) = (excerpt.shown(row), excerpt.bare(row));
        let hit = (!bare.is_empty()).then(|| *known.entry(shown).or_insert_with(|| find(shown, bare)))?;
        hit.filter(|&hit| !is_played_down(excerpt, row, hit))
    };
    (0..excerpt.rows.len()).map(hit).collect()
}

/// An error that starts in the middle of a line: after a progress bar, a logger's fields or a lost line break.
fn relayed<'a>(bare: &str, rules: &'a Rules) -> Option<Hit<'a>> {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '.';
    let mut end = 0;
    while let Some(found) = whyred_scan::first_trigger(&bare.as_bytes()[end..]) {
        let at = end + found;
        let word = bare[..at].trim_end_matches(is_name).len();
        end = (bare.len() - bare[at..].trim_start_matches(is_name).len()).max(at + 1);
        let has_code =
            bare[end..].split(':').next().is_some_and(|code| code.len() < 10 && code.len() < bare.len() - end);
        let lead = bare[..word].trim_end_matches("fatal ").trim_end();
        let place = lead.rsplit(' ').next().filter(|place| place.ends_with(':') && location::of(place).is_some());
        let start = place.map_or(word, |place| lead.len() - place.len());
        // A parameter in a signature has a colon after it too.
        let is_label = bare[word..].starts_with(char::is_uppercase) || word == at || bare[word..end].contains('.');
        let hit = (start > 0 && has_code && is_label).then(|| rules.find(&bare[start..], &bare[start..])).flatten();
        if let Some(hit) = hit.filter(|hit| hit.rule.role == Role::Cause && !hit.rule.is_guess && !hit.rule.is_own) {
            return Some(Hit { start, ..hit });
        }
    }
    None
}

/// What its own tool calls a warning, or mere information, is no error for looking like one.
fn is_played_down(excerpt: &Excerpt, row: usize, hit: Hit) -> bool {
    match excerpt.rows[row].level {
        _ if hit.rule.is_own => false,
        // Formatters warn, and then fail.
        Level::Warning => hit.rule.role == Role::Cause && hit.rule.kind != "format" && hit.rule.weight < SURE_WEIGHT,
        Level::Info => hit.rule.is_guess,
        _ => {
            let is_warning = matches!(excerpt.rows[row].counted, Some((Severity::Warning, _)));
            is_warning && hit.rule.role == Role::Cause && !hit.rule.is_guess && hit.rule.weight < GRAVE_WEIGHT
        }
    }
}
