//! One sentence on why a cause ranks where it does.

use super::finding::Basis;
use super::rank::Ranked;
use crate::evidence::rules::Role;
use crate::words::{clip, number};

/// A reason quotes the log in one place only: a test's name, after these words.
pub const BEFORE_TEST: &str = "The test ";
pub const TEST_BYTES: usize = 100;

pub(super) fn of(ranked: &Ranked, is_first: bool) -> String {
    let finding = ranked.finding;
    if let Some(why) = finding.rule().filter(|rule| rule.is_own).and_then(|rule| rule.why.clone()) {
        return why;
    }
    let stated = finding.rule().and_then(|rule| rule.why.as_deref()).map(|why| why.trim_end_matches('.'));
    let test = finding.test.as_deref().map(|name| clip(name, TEST_BYTES));
    let mut reason = match (finding.basis, test) {
        (Basis::Ending, _) => "The CI system stopped the run here".into(),
        (Basis::Annotation, _) => "The failing step reported this error to the CI system".into(),
        (Basis::FatalWarning, _) => "The tool treats warnings as errors, and printed this one".into(),
        (Basis::Label, _) => "A guess: no rule fits, but this line is marked as an error".into(),
        (Basis::Red, _) => "A guess: no rule fits, but this line is printed in red".into(),
        (Basis::LastWords, _) => "A guess: this is the last thing that the failing command said".into(),
        _ if finding.role() == Role::Wrapper && is_first => {
            "The log holds only this wrapper, which says that something failed but not why".into()
        }
        _ if finding.role() == Role::Wrapper => "This wrapper says what failed, but not why".into(),
        _ if ranked.tests > 1 => format!("{} failed tests share this error", number(ranked.tests)),
        (_, Some(test)) if finding.is_detailed => format!("{BEFORE_TEST}{test} failed with this error"),
        (_, Some(_)) => "This test failed".into(),
        _ if finding.is_guess() => format!("A guess: {}", stated.unwrap_or("this line looks like an error")),
        _ => stated.unwrap_or("A rule of your own names this as a cause").to_owned(),
    };
    if finding.test.is_none() && !finding.is_guess() && ranked.count >= 5 {
        reason += &format!(", and it occurs {} times in what failed", number(ranked.count));
    } else if ranked.is_last
        && !finding.is_guess()
        && finding.role() == Role::Cause
        && finding.is_firm()
        && finding.rule().is_some()
    {
        reason += ", just before the failure";
    }
    if ranked.is_in_baseline {
        reason += ", though the passing run printed it too";
    }
    reason + "."
}
