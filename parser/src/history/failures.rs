//! Follows each failure through the runs of each branch.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use super::record::{hash_of_test, is_listed};
use super::{Failure, Job, Record, Run, State};
use crate::shape::Shape;
use crate::verdict::Verdict;

/// What broke twice may have had two reasons. What broke this often is flaky.
const FLAKY_STREAKS: usize = 3;

/// What one run says of a failure. A run that did not get as far says nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sighting {
    Passed,
    /// `job` is a place in the run's record.
    Failed {
        job: usize,
        line: u64,
        is_retried: bool,
    },
}

/// One failure on one branch.
#[derive(Debug, Clone, PartialEq)]
pub struct Trend {
    /// As it read last.
    pub name: String,
    pub is_test: bool,
    pub branch: Option<String>,
    pub state: State,
    /// By run, in order. At least one is a failure.
    pub sightings: Vec<(usize, Sighting)>,
    /// The run that began its latest streak.
    pub since: usize,
    /// The jobs that it failed in.
    pub jobs: Vec<String>,
}

impl Trend {
    /// The runs that it failed in, though a retry may have passed.
    pub fn failed(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.sightings.iter().filter(|(_, seen)| *seen != Sighting::Passed).map(|(run, _)| *run)
    }

    pub fn retried(&self) -> usize {
        self.sightings.iter().filter(|(_, seen)| matches!(seen, Sighting::Failed { is_retried: true, .. })).count()
    }
}

/// A failure's run, its job's place in that run, and itself.
pub(super) type Occurrence<'a> = (usize, usize, &'a Failure);

pub(super) fn trends(runs: &[Run], records: &[Record]) -> Vec<Trend> {
    let mut trends = Vec::new();
    for found in occurrences(records).into_values() {
        let (.., latest) = found[found.len() - 1];
        let all = sightings(records, &found, Place::of_failure(records, found[0]));
        let mut branches: HashMap<Option<&str>, Vec<(usize, Sighting)>> = HashMap::default();
        all.iter().for_each(|&seen| branches.entry(runs[seen.0].branch.as_deref()).or_default().push(seen));
        let is_flaky = is_flaky(runs, &all);
        for (branch, sightings) in branches {
            let Some((since, length)) = latest_streak(&sightings) else { continue };
            let state = match sightings.last() {
                _ if is_flaky => State::Flaky,
                Some((_, Sighting::Passed)) => State::Fixed,
                _ if length > 1 => State::Broken,
                _ => State::New,
            };
            let here = found.iter().filter(|(run, ..)| runs[*run].branch.as_deref() == branch);
            let mut jobs: Vec<String> = here.map(|&(run, job, _)| records[run].jobs[job].head.name.clone()).collect();
            jobs.retain(|name| !name.is_empty());
            jobs.sort();
            jobs.dedup();
            let (name, is_test, branch) = (latest.name.clone(), latest.is_test, branch.map(String::from));
            trends.push(Trend { name, is_test, branch, state, sightings, since, jobs });
        }
    }
    let rank = |trend: &Trend| {
        let weight = if trend.state == State::Flaky { trend.failed().count() } else { 0 };
        (trend.state, Reverse((weight, trend.failed().next_back())))
    };
    let mut ranked: Vec<_> = trends.into_iter().map(|trend| (rank(&trend), trend)).collect();
    ranked.sort_by(|(rank, one), (other_rank, other)| (rank, &one.name).cmp(&(other_rank, &other.name)));
    ranked.into_iter().map(|(_, trend)| trend).collect()
}

/// By key, each in the order of the runs.
pub(super) fn occurrences(records: &[Record]) -> HashMap<Cow<'_, str>, Vec<Occurrence<'_>>> {
    let mut all: HashMap<_, Vec<_>> = HashMap::default();
    for (run, record) in records.iter().enumerate() {
        for (place, job) in record.jobs.iter().enumerate() {
            job.failures.iter().for_each(|failure| all.entry(failure.key()).or_default().push((run, place, failure)));
        }
    }
    all
}

/// Where a failure has to be looked for, to say that it passed.
pub(super) struct Place<'a> {
    jobs: Vec<&'a str>,
    step: Option<&'a str>,
    test: Option<[u8; 5]>,
    is_named_only_if_failed: bool,
    /// How many tests ran beside the failure, until it has passed. A quiet run of fewer may lack this one.
    test_count: u64,
}

impl<'a> Place<'a> {
    pub fn of(job: &'a Job, failure: &Failure) -> Self {
        let step = failure.step.and_then(|step| job.steps.get(step)).map(|step| step.0.as_str());
        Self {
            jobs: vec![&job.head.name],
            step,
            test: failure.is_test.then(|| hash_of_test(&failure.name)),
            is_named_only_if_failed: failure.is_named_only_if_failed,
            test_count: 0,
        }
    }

    pub fn of_failure(records: &'a [Record], (run, job, failure): Occurrence) -> Self {
        Self::of(&records[run].jobs[job], failure)
    }

    fn has_passed(&self, record: &Record) -> bool {
        let mut jobs = record.jobs.iter().filter(|job| self.jobs.contains(&job.head.name.as_str())).peekable();
        // Shards trade tests, so any job may vouch for a test by name, once those that failed it have had their turn.
        let is_named = || self.test.is_some_and(|test| record.jobs.iter().any(|job| is_listed(&job.passed, &test)));
        if jobs.peek().is_none() {
            // A log by itself has no job's name to go by.
            let is_nameless = self.jobs == [""] || record.jobs.iter().all(|job| job.head.name.is_empty());
            // A lone job may be named after its run, as in `17/build-17.log`.
            let is_renamed = matches!((&self.jobs[..], &record.jobs[..]), ([one], [other]) if Shape::of(one) == Shape::of(&other.head.name));
            return (is_nameless || is_renamed)
                && (is_named() || record.jobs.iter().all(|job| self.has_passed_in(job)));
        }
        jobs.all(|job| self.has_passed_in(job) || job.has_run_tests && !self.is_skipped_in(job) && is_named())
    }

    fn is_skipped_in(&self, job: &Job) -> bool {
        self.test.is_some_and(|test| is_listed(&job.skipped, &test))
    }

    fn has_passed_in(&self, job: &Job) -> bool {
        let is_same = |title: &str, other: &str| title == other || Shape::of(title) == Shape::of(other);
        let step = || self.step.and_then(|title| job.steps.iter().find(|step| is_same(&step.0, title)));
        let is_green = || job.head.verdict == Verdict::Passed || step().is_some_and(|step| step.3 == Verdict::Passed);
        let Some(test) = self.test else { return is_green() };
        // A green job may have left out the step that holds the test.
        let is_reached = || self.step.is_none() || job.steps.is_empty() || step().is_some();
        is_listed(&job.passed, &test)
            || (!job.names_all_passes || self.is_named_only_if_failed)
                && !self.is_skipped_in(job)
                && job.unlisted == 0
                && !(1..self.test_count).contains(&job.test_count)
                && (job.has_run_tests && (job.head.verdict == Verdict::Passed || is_reached())
                    || is_reached() && is_green())
    }
}

/// What each run says. After a failure, it has passed only once all the jobs that it failed in have passed it.
pub(super) fn sightings<'a>(
    records: &'a [Record],
    mut found: &[Occurrence],
    mut place: Place<'a>,
) -> Vec<(usize, Sighting)> {
    let mut all = Vec::new();
    for (run, record) in records.iter().enumerate() {
        let here;
        (here, found) = found.split_at(found.iter().take_while(|(at, ..)| *at == run).count());
        if let Some(&worst) = here.iter().min_by_key(|(.., failure)| failure.is_retried) {
            let jobs = here.iter().map(|&(_, job, _)| record.jobs[job].head.name.as_str()).collect();
            let counts = here.iter().map(|&(_, job, _)| record.jobs[job].test_count);
            place = Place { jobs, test_count: counts.min().unwrap_or(0), ..Place::of_failure(records, worst) };
            all.push((run, Sighting::Failed { job: worst.1, line: worst.2.line, is_retried: worst.2.is_retried }));
        } else if place.has_passed(record) {
            place.test_count = 0;
            all.push((run, Sighting::Passed));
        }
    }
    all
}

/// It passed on a retry, passed and failed on one commit, or came several times on one branch.
pub(super) fn is_flaky(runs: &[Run], sightings: &[(usize, Sighting)]) -> bool {
    let mut commits: HashMap<&str, bool> = HashMap::default();
    let mut branches: HashMap<Option<&str>, (bool, usize)> = HashMap::default();
    sightings.iter().any(|&(run, seen)| {
        let has_failed = seen != Sighting::Passed;
        let (had_failed, streaks) = branches.entry(runs[run].branch.as_deref()).or_default();
        *streaks += usize::from(has_failed && !*had_failed);
        *had_failed = has_failed;
        let on_commit = runs[run].short_commit().and_then(|commit| commits.insert(commit, has_failed));
        matches!(seen, Sighting::Failed { is_retried: true, .. })
            || on_commit == Some(!has_failed)
            || *streaks >= FLAKY_STREAKS
    })
}

/// Its first run and its length.
pub(super) fn latest_streak(sightings: &[(usize, Sighting)]) -> Option<(usize, usize)> {
    let streak = sightings.rsplit(|(_, seen)| *seen == Sighting::Passed).find(|streak| !streak.is_empty())?;
    Some((streak[0].0, streak.len()))
}
