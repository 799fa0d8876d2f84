//! The test runner's totals, and the list of tests that failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::extract::Reading;
use super::finding::Finding;
use super::{FailedTest, Tests, prefix};
use crate::evidence::Evidence;
use crate::evidence::counts::{self, Counts};
use crate::evidence::rules::{Hit, Role};

const MOST_FAILURES: usize = 10_000;

pub fn of(steps: &[Reading], evidence: &Evidence) -> Option<Tests> {
    let mut totals: Vec<(Hit, Counts)> = steps.iter().flat_map(|step| step.totals.iter().copied()).collect();
    let named: Vec<&Finding> =
        steps.iter().flat_map(|step| &step.findings).filter(|it| it.test.is_some() && !it.is_retried).collect();
    if totals.is_empty() && named.is_empty() {
        let total = |shown: &String| {
            let bare = prefix::split(shown).bare;
            Some((evidence.rules.find(shown, bare).filter(|hit| hit.rule.role == Role::Totals)?, counts::of(bare)))
        };
        totals = evidence.tallies.iter().filter_map(total).collect();
    }
    let (passed, failed) = sum(&totals);
    let failures = failures(&named);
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

/// A runner names a failure in several ways: as it happens, over its details, and in a summary. Its rules
/// are named `runner/…`, and the one that knows the most names speaks for it.
fn failures(named: &[&Finding]) -> Vec<FailedTest> {
    let mut by_rule: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    let mut seen = HashSet::default();
    for finding in named.iter().filter(|finding| seen.insert((finding.family(), &finding.test))) {
        by_rule.entry(finding.family()).or_default().push(finding);
    }
    let mut by_runner: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    for (rule, list) in by_rule {
        let best = by_runner.entry(rule.split('/').next().unwrap_or(rule)).or_default();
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
    let mut seen = HashSet::default();
    for finding in named.iter().filter(|it| it.is_detailed && seen.insert((it.family(), &it.test))) {
        tallies.entry((finding.family(), finding.shape)).or_insert((0, finding)).0 += 1;
    }
    let (count, finding) = tallies.into_values().max_by_key(|(count, finding)| (*count, Reverse(finding.at.line)))?;
    (count >= 2 && count * 2 >= failures as u64).then(|| (finding.text.clone(), count))
}
