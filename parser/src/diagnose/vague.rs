//! Knows a wrapper that no rule lists, by its having no words of its own: `Task failed, see above for details`.

use super::finding::Finding;

const FAILURE_WORDS: &str = "fail fails failed failing failure failures error errors errored fatal aborted aborting";
const STOCK_WORDS: &str = "a above all an and are at been build builds check checks command compilation compile \
    completed detected details did due during err execution exit exited exiting finished following for found had has \
    have in info information is issues job log logs more ms not occurred of one or output please previous process \
    result results run running script see some status step stopped subcommand subprocess suite summary target task \
    tasks test testing tests the there this to was were while with";
/// Below a command's last words, which are likelier to say why.
const NAMELESS_WEIGHT: u8 = 20;
/// Below any line that speaks of trouble at more length.
const TERSE_WEIGHT: u8 = 30;

/// Lowers general evidence that says nothing but that something failed, or only what did.
pub fn discounted(finding: Finding<'_>) -> Finding<'_> {
    if !finding.is_guess() && finding.family() != "general/error" || finding.kind == "compile" || finding.is_hollow {
        return finding;
    }
    match own_words(&finding.text) {
        Some(0) => Finding { weight: NAMELESS_WEIGHT, is_hollow: true, is_stressed: false, ..finding },
        Some(1) if finding.is_guess() => {
            Finding { weight: finding.weight.min(TERSE_WEIGHT), is_stressed: false, ..finding }
        }
        _ => finding,
    }
}

/// How many words of a line that speaks of failure are not stock ones. A path or a test's name counts for two, and
/// a status code for one. A tally of 0 is no failure.
fn own_words(text: &str) -> Option<usize> {
    let (mut own, mut speaks_of_failure) = (0, false);
    for word in text.split_whitespace() {
        let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_in = |list: &str| list.split(' ').any(|stock| stock.eq_ignore_ascii_case(word));
        if is_in(FAILURE_WORDS) {
            speaks_of_failure = true;
        } else if word == "0" {
            return None;
        } else if word.len() == "404".len() && word.parse::<u16>().is_ok() {
            own += 1;
        } else if word.starts_with(char::is_alphabetic) && !is_in(STOCK_WORDS) {
            own += if word.bytes().all(|byte| byte.is_ascii_alphabetic()) { 1 } else { 2 };
        }
    }
    speaks_of_failure.then_some(own)
}
