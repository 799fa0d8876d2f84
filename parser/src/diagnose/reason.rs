//! One sentence on why a cause ranks where it does: what the line is, and the features that counted most for it.

use super::finding::Basis;
use super::rank::Ranked;
use super::rank::model::Model;
use crate::evidence::rules::Role;
use crate::words::{clip, number};

/// A reason quotes the log in one place only: a test's name, after these words.
pub const BEFORE_TEST: &str = "The test ";
pub const TEST_BYTES: usize = 100;
const MOST_MERITS: usize = 2;
/// A feature, whether it is a merit to have it or to lack it, and the words for that merit.
const MERITS: [(&str, bool, &str); 5] = [
    ("distance>=4", false, "is among the errors just before the failure"),
    ("tagged", true, "was reported to the CI system"),
    ("red", true, "is printed in red"),
    ("located", true, "points at a place in the code"),
    ("first-of-run", true, "is the first of several"),
];

pub(super) fn of(ranked: &Ranked, is_first: bool) -> String {
    let finding = ranked.finding;
    if let Some(why) = finding.rule().filter(|rule| rule.is_own).and_then(|rule| rule.why.clone()) {
        return why;
    }
    let mut reason = what(ranked, is_first);
    let is_named = finding.role() == Role::Cause && !ranked.candidate.is_placed;
    let mut merits: Vec<String> = if is_named { merits(ranked).map(str::to_owned).collect() } else { Vec::new() };
    if is_named && ranked.count >= 5 {
        merits.insert(0, format!("occurs {} times in what failed", number(ranked.count)));
    }
    merits.truncate(MOST_MERITS);
    if !merits.is_empty() {
        reason += &format!("; it {}", merits.join(" and "));
    }
    if ranked.candidate.is_in_baseline {
        reason += ", though the baseline printed it too";
    }
    reason + "."
}

fn what(ranked: &Ranked, is_first: bool) -> String {
    let finding = ranked.finding;
    let stated = finding.rule().and_then(|rule| rule.why.as_deref()).map(|why| why.trim_end_matches('.'));
    let test = finding.test.as_deref().map(|name| clip(name, TEST_BYTES));
    match (finding.basis, test) {
        (Basis::Ending, _) => "The CI system stopped the run here".into(),
        (Basis::Annotation, _) => "The failing step reported this error to the CI system".into(),
        (Basis::FatalWarning, _) => "The tool treats warnings as errors, and printed this one".into(),
        (Basis::Label, _) => "A guess: no rule fits, but this line is marked as an error".into(),
        (Basis::Red, _) => "A guess: no rule fits, but this line is printed in red".into(),
        (Basis::LastWords, _) => "A guess: this is among the last things that the failing command said".into(),
        (Basis::LastCommand, _) => "A guess: this is the last command that the script ran".into(),
        _ if finding.role() == Role::Wrapper && is_first => {
            "Nothing explains the failure better: there is only this wrapper, which says that something failed but not why".into()
        }
        _ if finding.role() == Role::Wrapper => "This wrapper says what failed, but not why".into(),
        _ if ranked.tests > 1 => format!("{} failed tests share this error", number(ranked.tests)),
        (_, Some(test)) if finding.is_detailed => format!("{BEFORE_TEST}{test} failed with this error"),
        (_, Some(_)) if finding.rule().is_some_and(|rule| rule.is_general()) => "This is marked as failed".into(),
        (_, Some(_)) => "This test failed".into(),
        _ if finding.is_relayed => "Another program's error is quoted in this line".into(),
        _ if finding.is_guess() => format!("A guess: {}", stated.unwrap_or("this line looks like an error")),
        _ => stated.unwrap_or("A rule of your own names this as a cause").to_owned(),
    }
}

/// Those that the fitted weights reward, and that the first part of the reason has not said.
fn merits(ranked: &Ranked) -> impl Iterator<Item = &'static str> {
    let said = match ranked.finding.basis {
        Basis::Annotation => "tagged",
        Basis::Red => "red",
        Basis::LastWords | Basis::LastCommand => "distance>=4",
        _ => "",
    };
    let counted = MERITS.into_iter().filter(move |&(feature, is_merit, _)| {
        let has_it = ranked.candidate.features.split(' ').any(|name| name == feature);
        let weight = Model::fitted().score(feature);
        feature != said && has_it == is_merit && if is_merit { weight > 0 } else { weight < 0 }
    });
    counted.map(|(_, _, words)| words)
}
