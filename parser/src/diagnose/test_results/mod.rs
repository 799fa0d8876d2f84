//! The test runners' totals, and the tests that failed.
//!
//! Two sources meet here. The first pass knows the common runners' tests by their full ids, however long the log.
//! The rules know many more runners, and each test's error, but see only what is read again.

pub mod names;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::excerpt::Reader;
use super::extract::Reading;
use super::finding::Finding;
use super::{FailedTest, Tests};
use crate::evidence::counts::{self, Counts};
use crate::evidence::prefix;
use crate::evidence::rules::{Hit, Role};
use crate::outline::test_cases::{Test, TestOutcome};
use crate::outline::{Ending, Outline};
use crate::units::LineNo;
use crate::verdict::Verdict;
use names::Names;

pub fn of(steps: &[Reading], reader: &Reader, verdict: Verdict) -> Option<Tests> {
    let (evidence, known) = (reader.evidence, &reader.outline.tests);
    let is_final = |line: &LineNo| reader.outline.has_final_totals_at(*line);
    let stated = steps.iter().flat_map(|step| &step.totals).filter(|(line, ..)| is_final(line));
    let mut totals: Vec<(Hit, Counts)> = stated.clone().map(|&(_, hit, counts)| (hit, counts)).collect();
    let is_named =
        |it: &&Finding| it.test.is_some() && !it.is_retried && it.restates.is_none_or(|runner| runner == it.runner());
    let named: Vec<&Finding> = steps.iter().flat_map(|step| &step.findings).filter(is_named).collect();
    if totals.is_empty() && named.is_empty() {
        let total = |(_, shown): &(LineNo, String)| {
            let bare = prefix::split(without_any_prefix(shown)).bare;
            // Counts come first, because asking the rules builds them, and most logs that pass need none.
            let counts = Some(counts::of(bare)).filter(|counts| counts.passed.or(counts.failed).is_some())?;
            Some((evidence.rules.find(shown, bare).filter(|hit| hit.rule.role == Role::Totals)?, counts))
        };
        totals = evidence.tallies.iter().filter(|(line, _)| is_final(line)).filter_map(total).collect();
    }
    // Any totals in a test report are those of a runner that some test ran.
    totals.retain(|_| !known.is_complete);
    let failures = failures(&named, &known_failures(reader, verdict), reader.outline, sum(&totals).1);
    let last_total = stated.map(|&(line, ..)| line).max();
    let (mut passed, mut failed) = match sum(&totals) {
        // These totals are an earlier runner's: the one that failed gave none.
        (_, None | Some(0)) if failures.first().is_some_and(|first| last_total < Some(first.line)) => (None, None),
        sums => sums,
    };
    if totals.is_empty() && (known.is_complete || known.failed > 0 && !failures.is_empty()) {
        passed = known.is_complete.then_some(known.passed);
        failed = Some(failures.len() as u64 + known.unlisted_failures);
    }
    let failed_ids: HashSet<&str> = failures.iter().map(|test| test.id.as_str()).collect();
    let flaky: Vec<Test> =
        known.with(TestOutcome::Flaky).filter(|it| !failed_ids.contains(it.id.as_str())).cloned().collect();
    // Where a second run passed, the first one's totals still count the test as failed.
    let listed = failures.len() as u64;
    failed =
        failed.map(|failed| if (listed..=listed + flaky.len() as u64).contains(&failed) { listed } else { failed });
    let flaky_count = flaky.len() as u64 + known.unnamed_flaky;
    let shared_error = shared_error(&named, failures.len());
    let is_known = passed.or(failed).is_some() || !failures.is_empty() || flaky_count > 0;
    is_known.then_some(Tests { passed, failed, failures, flaky, flaky_count, shared_error })
}

/// A tally is kept as it was shown, with no word of its line.
fn without_any_prefix(shown: &str) -> &str {
    use crate::outline::tasks::prefix::{Style, find, first_word_end};
    let prefix = first_word_end(shown).and_then(|end| find(shown, end));
    // `test result: ok. 3 passed` starts as a script's line does.
    let is_script = |name: &str| name.contains(['/', '.']);
    prefix.filter(|it| it.style != Style::Script || is_script(it.name)).map_or(shown, |prefix| prefix.rest)
}

/// The errors of a test that passed on a retry are no causes, unless there is nothing else to blame.
pub fn set_aside_flaky(steps: &mut [Reading], outline: &Outline) {
    let tests: Vec<&Test> =
        [TestOutcome::Failed, TestOutcome::Flaky].iter().flat_map(|&it| outline.tests.with(it)).collect();
    if tests.last().is_none_or(|test| test.outcome != TestOutcome::Flaky) {
        return;
    }
    let names = Names::new(tests.iter().map(|test| test.id.as_str()));
    let is_flaky = |finding: &Finding| {
        let place = finding.test.as_deref().and_then(|name| names.closest(name, |_| true));
        place.is_some_and(|place| tests[place].outcome == TestOutcome::Flaky)
    };
    let mut others = steps.iter().flat_map(|step| &step.findings).filter(|it| it.restates.is_none() && !is_flaky(it));
    if others.any(|finding| finding.is_firm() && finding.role() != Role::Wrapper)
        || tests[0].outcome == TestOutcome::Failed
    {
        steps.iter_mut().flat_map(|step| &mut step.findings).for_each(|it| it.is_retried |= is_flaky(it));
    }
}

/// The first pass's failures that count against the run, with the tests that were running when it died.
pub fn known_failures<'a>(reader: &Reader<'a>, verdict: Verdict) -> Vec<&'a Test> {
    let tests = &reader.outline.tests;
    let is_cancelled = reader.outline.outcome.is_some_and(|outcome| outcome.ending == Ending::Cancelled);
    let unfinished = tests.unfinished.iter().filter(|_| verdict == Verdict::Failed && !is_cancelled);
    let failed = tests.with(TestOutcome::Failed).chain(unfinished);
    failed.filter(|test| verdict != Verdict::Passed && !reader.is_cleared(test.line)).collect()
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

/// `stated` is how many failed by the runners' totals.
fn failures(named: &[&Finding], failed: &[&Test], outline: &Outline, stated: Option<u64>) -> Vec<FailedTest> {
    // A flaky test that was not set aside is what failed the run.
    let known: Vec<&Test> = failed.iter().copied().chain(outline.tests.with(TestOutcome::Flaky)).collect();
    let (tasks, names) = (&outline.tasks, Names::new(known.iter().map(|test| test.id.as_str())));
    let stream = |line| tasks.prefixed_at(line);
    let mut is_listed = vec![false; known.len()];
    let mut failures: Vec<FailedTest> = Vec::new();
    for (finding, name) in one_for_each_test(named).into_iter().filter_map(|it| Some((it, it.test.as_deref()?))) {
        let (line, task) = (finding.heading, tasks.at(finding.heading));
        let place = names.closest(name, |place| !is_listed[place] && stream(known[place].line) == stream(line));
        if place.is_none() && is_no_test(finding, outline, !failed.is_empty(), stated.is_some()) {
            continue;
        }
        place.into_iter().for_each(|place| is_listed[place] = true);
        let test = place.map(|place| known[place]);
        failures.push(FailedTest {
            name: name.into(),
            line,
            id: test.map_or(name, |test| &test.id).into(),
            task,
            reproduce: finding.reproduce.clone().or_else(|| test?.reproduce.clone()),
            error: finding.is_detailed.then(|| (finding.text.clone(), finding.shape.0)),
        });
    }
    // Where the two sources have no word of a name in common, that is still one test.
    let room =
        usize::try_from(stated.unwrap_or(0)).unwrap_or(usize::MAX).max(failed.len()).saturating_sub(failures.len());
    failures.extend(failed.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed).take(room).map(|(test, _)| {
        let Test { id, line, task, reproduce, .. } = (*test).clone();
        FailedTest { name: id.clone(), line, id, task, reproduce, error: None }
    }));
    failures.sort_by_key(|failure| failure.line);
    add_errors(&mut failures, named);
    failures
}

/// The loosest rules also fit a hook's heading, a runner's summary, and any tool's cross or `state: FAILED`.
fn is_no_test(finding: &Finding, outline: &Outline, knows_failures: bool, has_totals: bool) -> bool {
    let (tasks, line) = (&outline.tasks, finding.heading);
    let is_heading = tasks.at(line).is_some_and(|id| tasks.get(id).lines.first == line);
    let words = finding.at.shown.trim_end().to_lowercase();
    let is_common = !words.trim_start().starts_with(|first: char| first.is_ascii()) || words.ends_with(": failed");
    let has_sign = has_totals || words.contains("test") || words.contains("spec");
    finding.rule().is_some_and(|rule| rule.is_general()) && (is_heading || knows_failures || is_common && !has_sign)
}

/// For tests that were listed by a line that gives only their names.
fn add_errors(failures: &mut [FailedTest], named: &[&Finding]) {
    let details: Vec<&Finding> = named.iter().copied().filter(|it| it.is_detailed && it.restates.is_none()).collect();
    let names = Names::new(details.iter().map(|finding| finding.test.as_deref().unwrap_or_default()));
    for failure in failures.iter_mut().filter(|failure| failure.error.is_none()) {
        let finding = names.closest(&failure.id, |_| true).map(|place| details[place]);
        failure.error = finding.map(|finding| (finding.text.clone(), finding.shape.0));
    }
}

/// Of a runner's rules, the one that knows the most names speaks for it, so that a test is listed once even where
/// its two names have nothing in common.
fn one_for_each_test<'f, 'a>(named: &[&'f Finding<'a>]) -> Vec<&'f Finding<'a>> {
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
    let mut findings: Vec<&Finding> = by_runner.into_values().flatten().collect();
    findings.sort_by_key(|finding| finding.heading);
    findings
}

fn shared_error(named: &[&Finding], failures: usize) -> Option<(String, u64)> {
    let mut tallies: HashMap<_, (u64, &Finding)> = HashMap::default();
    for finding in named.iter().filter(|it| it.is_detailed && it.restates.is_none()) {
        tallies.entry(finding.shape).or_insert((0, finding)).0 += 1;
    }
    let (count, finding) = tallies.into_values().max_by_key(|(count, finding)| (*count, Reverse(finding.at.line)))?;
    (count >= 2 && count * 2 >= failures as u64).then(|| (finding.text.clone(), count))
}
