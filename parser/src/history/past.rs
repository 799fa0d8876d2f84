//! What the runs before say of the failures of this one.

use super::failures::{Place, is_flaky, latest_streak, occurrences, sightings};
use super::{Failure, History, Job, Past, Record, Run, Sighting, State, trunk};
use crate::verdict::Verdict;
use crate::words::number;

/// How far back a flaky failure is counted.
const RECENT_RUNS: usize = 30;

impl History {
    /// `record` as the last of `records`. Those after it are left out, and so is its own.
    pub fn up_to(records: Vec<Record>, record: Record) -> Self {
        let (now, record) = (Run::of(&record), record.without_gates());
        let is_same_job = |one: &Run, other: &Run| {
            one.started.is_some()
                && (one.started, &one.commit, one.duration_s) == (other.started, &other.commit, other.duration_s)
        };
        let is_itself = |other: &Record| {
            let has_same_job =
                other.jobs.iter().any(|one| record.jobs.iter().any(|other| is_same_job(&one.head, &other.head)));
            has_same_job || now.started.is_none() && other.name == record.name
        };
        let mut pairs = super::in_order(records);
        let is_later = |run: &Run| now.started.is_some() && run.started > now.started;
        pairs.truncate(pairs.iter().position(|(run, other)| is_later(run) || is_itself(other)).unwrap_or(pairs.len()));
        let (mut runs, records): (Vec<Run>, Vec<Record>) = pairs.into_iter().chain([(now, record)]).unzip();
        super::put_on_trunk(&mut runs);
        Self { runs, records, failures: Vec::new(), slower: Vec::new(), is_partial: false }
    }

    /// For each job of the last run, the past of each of its failures.
    pub fn pasts(&self) -> Vec<Vec<Past>> {
        let found = occurrences(&self.records);
        let of_job = |job: &Job| {
            let past = |failure: &Failure| {
                let (state, sentence) =
                    self.tell(&sightings(&self.records, &found[&failure.key()], Place::of(job, failure)));
                Past { line: failure.line, state, sentence }
            };
            job.failures.iter().map(past).collect()
        };
        self.records.last().into_iter().flat_map(|record| &record.jobs).map(of_job).collect()
    }

    /// The latest run before the last in which `job` passed, on the same branch or else on the trunk.
    pub fn last_green(&self, job: &str) -> Option<(&Run, &Job)> {
        let (now, earlier) = self.runs.split_last()?;
        let on = |branch: Option<&str>| {
            let runs = earlier.iter().zip(&self.records).rev().filter(|(run, _)| run.branch.as_deref() == branch);
            let mut jobs =
                runs.filter_map(|(run, record)| Some((run, record.jobs.iter().find(|it| it.head.name == job)?)));
            jobs.find(|(_, job)| job.head.verdict == Verdict::Passed && !job.url.is_empty())
        };
        on(now.branch.as_deref()).or_else(|| on(trunk(&self.runs)))
    }

    fn tell(&self, all: &[(usize, Sighting)]) -> (State, String) {
        let (own, trunk) = (self.runs.last().and_then(|run| run.branch.as_deref()), trunk(&self.runs));
        let is_related = |run: &usize| [own, trunk].contains(&self.runs[*run].branch.as_deref());
        let recent: Vec<usize> = (0..self.runs.len()).rev().filter(is_related).take(RECENT_RUNS).collect();
        let lately: Vec<_> = all.iter().copied().filter(|(run, _)| recent.last() <= Some(run)).collect();
        if is_flaky(&self.runs, &lately) {
            let failed = lately.iter().filter(|(run, seen)| *seen != Sighting::Passed && is_related(run)).count();
            let sentence = match recent.len() {
                1 => "Flaky: it passed on a retry".into(),
                runs => format!("Flaky: {} of the last {runs} runs", number(failed as u64)),
            };
            return (State::Flaky, sentence);
        }
        // What fails on the trunk is not this branch's doing, so that is told first.
        let failing = [trunk, own].into_iter().find_map(|branch| {
            let here: Vec<_> =
                all.iter().copied().filter(|(run, _)| self.runs[*run].branch.as_deref() == branch).collect();
            let (since, _) = latest_streak(&here).filter(|_| here[here.len() - 1].1 != Sighting::Passed)?;
            let run = self.runs.get(since).filter(|_| since + 1 < self.runs.len())?;
            let start = run.short_commit().map_or_else(|| format!("run {}", run.name), String::from);
            let start = start + self.or_before(&here, since);
            Some(format!("Failing {}since {start}", branch.map(|branch| format!("on {branch} ")).unwrap_or_default()))
        });
        failing.map_or((State::New, "New in this run".into()), |sentence| (State::Broken, sentence))
    }
}
