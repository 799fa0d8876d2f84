//! A runner names a failed test as it happens, over its details, and again in a summary. That is one failure.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::finding::Finding;
use super::test_results::names::{are_alike, words};

/// A name is looked up by this many of its rarest words, and compared with this many tests for each.
const MOST_WORDS: usize = 3;
const MOST_COMPARED: usize = 200;

/// The mention that stands for a test.
struct Account<'f> {
    place: usize,
    words: Vec<&'f str>,
    /// The first restatement by each rule. A rule knows a test by one name, so a like name is another test.
    restated_by: Vec<&'f Finding<'f>>,
}

/// Leaves each test its fullest mention, and flags the others.
pub fn mark(findings: &mut [Finding]) {
    for (place, account) in restatements(findings) {
        findings[place].restates = Some(findings[account].runner());
        let command = findings[place].reproduce.take();
        findings[account].reproduce = findings[account].reproduce.take().or(command);
    }
}

/// Pairs of a restatement and the mention that stands for its test.
fn restatements(findings: &[Finding]) -> Vec<(usize, usize)> {
    let is_mention = |&place: &usize| findings[place].test.is_some() && !findings[place].is_retried;
    let mut mentions: Vec<usize> = (0..findings.len()).filter(is_mention).collect();
    let fullness = |finding: &Finding| (finding.is_detailed, finding.rule().map(|rule| rule.weight));
    mentions.sort_by_key(|&place| Reverse(fullness(&findings[place])));

    let mut accounts: Vec<Account> = Vec::new();
    let mut by_word: HashMap<&str, VecDeque<usize>> = HashMap::default();
    let mut pairs = Vec::new();
    for place in mentions {
        let finding = &findings[place];
        let words = words(finding.test.as_deref().unwrap_or_default());
        let mut rarest: Vec<&str> = words.iter().copied().filter(|word| by_word.contains_key(word)).collect();
        rarest.sort_by_key(|word| by_word[word].len());
        let found = rarest.iter().take(MOST_WORDS).find_map(|word| {
            let queue = by_word.get_mut(word)?;
            let fits = |&index: &usize| restates(finding, &words, &accounts[index], &findings[accounts[index].place]);
            let at = queue.iter().take(MOST_COMPARED).position(fits)?;
            let index = queue[at];
            // A summary keeps the order of the details, so its next test is then at the front.
            queue.rotate_left(at + 1);
            Some(index)
        });
        // `FAIL a.test.js` names no test of its own, next to a runner that gives details.
        let fullest = accounts.first().filter(|first| findings[first.place].is_detailed);
        let is_vague = !finding.is_detailed && !finding.is_firm() && fullest.is_some();
        match found {
            Some(index) => {
                let others = &mut accounts[index].restated_by;
                if others.iter().all(|other| other.family() != finding.family()) {
                    others.push(finding);
                }
                pairs.push((place, accounts[index].place));
            }
            None if is_vague => pairs.push((place, accounts[0].place)),
            None => {
                words.iter().for_each(|word| by_word.entry(word).or_default().push_back(accounts.len()));
                accounts.push(Account { place, words, restated_by: Vec::new() });
            }
        }
    }
    pairs
}

fn restates(finding: &Finding, words: &[&str], account: &Account, fuller: &Finding) -> bool {
    if let Some(earlier) = account.restated_by.iter().find(|earlier| earlier.family() == finding.family()) {
        return earlier.test == finding.test && earlier.shape == finding.shape;
    }
    if finding.family() == fuller.family() && finding.is_detailed == fuller.is_detailed {
        // A name of one word, such as `test_empty`, may well be in two files.
        let is_in_one_place = finding.location.is_some() && finding.location == fuller.location;
        return (words.len() > 1 || is_in_one_place) && finding.test == fuller.test && finding.shape == fuller.shape;
    }
    are_alike(words, &account.words)
}
