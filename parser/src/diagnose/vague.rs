//! Knows a wrapper that no rule lists, by its having no words of its own: `Task failed, see above for details`.

use super::finding::{Finding, NAMELESS_WEIGHT};
use crate::evidence::rules::{Headline, Role, Rule};

const FAILURE_WORDS: &str = "fail fails failed failing failure failures error errors errored fatal aborted aborting";
const STOCK_WORDS: &str = "a above all an and are at been build builds check checks command compilation compile \
    completed detected details did due during err execution exit exited exiting finished following for found had has \
    have in info information is issues job log logs message more ms not occurred of one or output please previous process \
    result results run running script see some status step stopped subcommand subprocess suite summary target task \
    tasks test testing tests the there this to was were while with";
const TROUBLE_WORDS: &str = "want wanted got expected unexpected actual mismatch not no cannot can't couldn't unable \
    invalid missing denied refused crashed timeout timed wrong";
const COUNTED_WORDS: &str = "error errors problem problems issue issues offense offenses violation violations";
/// A program that says one of these goes on.
const MILD_WORDS: &str = "warn warning warnings deprecated deprecation notice note skip skipped skipping ignored \
    ignoring continuing fallback falling optional will may might recommended ⚠ ⚠️ (!)";

/// Makes a wrapper of general evidence that says nothing but that something failed.
pub fn marked(finding: Finding<'_>) -> Finding<'_> {
    // Such a rule knows only where a message stands, and nothing of what it says.
    let is_frame =
        |rule: &Rule| finding.kind == "error" || rule.role == Role::Cause && rule.headline == Headline::Inner;
    let is_general = finding.is_guess() || finding.rule().is_some_and(is_frame);
    let is_own = finding.is_own();
    match own_words(&finding.text) {
        Some(0) if is_general && !is_own => Finding { weight: NAMELESS_WEIGHT, is_wrapper: true, ..finding },
        // It announces what the next finding says.
        Some(0 | 1) if finding.text.ends_with(':') && !is_own && finding.test.is_none() => {
            Finding { weight: NAMELESS_WEIGHT, is_wrapper: true, ..finding }
        }
        _ => finding,
    }
}

pub fn speaks_of_trouble(text: &str) -> bool {
    words(text).any(|word| is_in(TROUBLE_WORDS, word) || is_in(FAILURE_WORDS, word))
}

pub fn is_mild(text: &str) -> bool {
    words(text).chain(text.split(' ').next()).any(|word| is_in(MILD_WORDS, word))
}

/// `Found 3 errors`, unlike `3 tests failed`, is also said by tools that then pass.
pub fn is_tally(text: &str) -> bool {
    let is_count = |(number, noun): (&str, &str)| number.parse::<u32>().is_ok() && is_in(COUNTED_WORDS, noun);
    words(text).zip(words(text).skip(1)).any(is_count) && !text.to_ascii_lowercase().contains("fail")
}

/// Without the punctuation around them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
}

pub fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// How many words of a line that speaks of failure are not stock ones. A path or a test's name counts for two, and
/// a status code for one. A tally of 0 is no failure.
pub fn own_words(text: &str) -> Option<usize> {
    let (mut own, mut speaks_of_failure) = (0, false);
    for word in words(text) {
        if is_in(FAILURE_WORDS, word) {
            speaks_of_failure = true;
        } else if word == "0" {
            return None;
        } else if word.len() == "404".len() && word.parse::<u16>().is_ok() {
            own += 1;
        } else if word.starts_with(char::is_alphabetic) && !is_in(STOCK_WORDS, word) {
            own += if word.bytes().all(|byte| byte.is_ascii_alphabetic()) { 1 } else { 2 };
        }
    }
    speaks_of_failure.then_some(own)
}
