//! The test runner's totals, and the list of tests that failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::extract::Reading;
use super::finding::Finding;
use super::{FailedTest, Tests};
use crate::evidence::Evidence;
use crate::evidence::counts::{self, Counts};
use crate::evidence::prefix;
use crate::evidence::rules::{Hit, Role};

const MOST_FAILURES: usize = 10_000;

pub fn of(steps: &[Reading], evidence: &Evidence) -> Option<Tests> {
    let mut totals: Vec<(Hit, Counts)> = steps.iter().flat_map(|step| step.totals.iter().copied()).collect();
    let is_named =
        |it: &&Finding| it.test.is_some() && !it.is_retried && it.restates.is_none_or(|runner| runner == it.runner());
    let named: Vec<&Finding> = steps.iter().flat_map(|step| &step.findings).filter(is_named).collect();
    if totals.is_empty() && named.is_empty() {
        let total = |shown: &String| {
            let bare = prefix::split(shown).bare;
            // Counts come first, because asking the rules builds them, and most logs that pass need none.
            let counts = Some(counts::of(bare)).filter(|counts| counts.passed.or(counts.failed).is_some())?;
            Some((evidence.rules.find(shown, bare).filter(|hit| hit.rule.role == Role::Totals)?, counts))
        };
        totals = evidence.tallies.iter().filter_map(total).collect();
    }
    let failures = failures(&named);
    let last_total = steps.iter().filter_map(|step| step.last_total).max();
    let (passed, failed) = match sum(&totals) {
        // These totals are an earlier runner's: the one that failed gave none.
        (_, None | Some(0)) if failures.first().is_some_and(|first| last_total < Some(first.line)) => (None, None),
        sums => sums,
    };
    let shared_error = shared_error(&named, failures.len());
    (passed.or(failed).is_some() || !failures.is_empty()).then_some(Tests { passed, failed, failures, shared_error })
}

fn sum(totals: &[(Hit, Counts)]) -> (Option<u64>, Option<u64>) {
    let add = |count: fn(&Counts) -> Option<u64>| {
        totals.iter().filter_map(|(_, counts)| count(counts)).reduce(u64::saturating_add)
    };
    let failed = add(Counts::failures);
    let rest = |total: u64| total.saturating_sub(failed.unwrap_or(0)).saturating_sub(add(|it| it.skipped).unwrap_or(0));
    let passed = add(|counts| counts.passed).or_else(|| add(|counts| counts.total).map(rest));
    (passed, failed)
}

/// Of a runner's rules, the one that knows the most names speaks for it, so that a test is listed once even where
/// its two names have nothing in common.
fn failures(named: &[&Finding]) -> Vec<FailedTest> {
    let mut by_rule: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    let mut seen = HashSet::default();
    // Mocha's progress lines and its headings fit one rule.
    let details: HashSet<&str> = named.iter().filter(|it| it.restates.is_none()).map(|it| it.family()).collect();
    let named = named.iter().filter(|it| it.restates.is_none() || !details.contains(it.family()));
    for finding in named.filter(|finding| seen.insert((finding.family(), &finding.test))) {
        by_rule.entry(finding.family()).or_default().push(finding);
    }
    let mut by_runner: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    for list in by_rule.into_values() {
        let best = by_runner.entry(list[0].runner()).or_default();
        let merit = |list: &[&Finding]| (list.len(), list.first().map(|first| first.weight));
        if merit(&list) > merit(best) {
            *best = list;
        }
    }
    let failure = |finding: &Finding| Some(FailedTest { name: finding.test.clone()?, line: finding.heading });
    let mut failures: Vec<FailedTest> = by_runner.into_values().flatten().filter_map(failure).collect();
    failures.sort_by_key(|failure| failure.line);
    failures.truncate(MOST_FAILURES);
    failures
}

fn shared_error(named: &[&Finding], failures: usize) -> Option<(String, u64)> {
    let mut tallies: HashMap<_, (u64, &Finding)> = HashMap::default();
    for finding in named.iter().filter(|it| it.is_detailed && it.restates.is_none()) {
        tallies.entry(finding.shape).or_insert((0, finding)).0 += 1;
    }
    let (count, finding) = tallies.into_values().max_by_key(|(count, finding)| (*count, Reverse(finding.at.line)))?;
    (count >= 2 && count * 2 >= failures as u64).then(|| (finding.text.clone(), count))
}
