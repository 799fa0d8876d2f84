//! Runs in a row: their order, their trunk, and whether they are a series at all.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Job, Record, Run};
use crate::triage::Role;
use crate::verdict::Verdict;
use crate::words::name_order;

const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];
/// What else is numbered, beside runs.
const JOBS: [&str; 4] = ["job", "shard", "part", "worker"];
const LONG_SERIES: u64 = 10;
const SHORT_COMMIT: usize = 7;

impl Run {
    /// What a record's jobs say of their run.
    pub fn of(record: &Record) -> Self {
        let jobs = || record.jobs.iter().map(|job| &job.head);
        let counted = |job: &Job| if job.role == Role::Allowed { Verdict::Passed } else { job.head.verdict };
        let has = |verdict| record.jobs.iter().any(|job| counted(job) == verdict);
        let verdict = [Verdict::Failed, Verdict::Unknown, Verdict::Passed].into_iter().find(|&verdict| has(verdict));
        let first = jobs().filter(|job| job.started.is_some()).min_by_key(|job| job.started);
        let started = first.and_then(|job| job.started);
        let wait = |start: Option<i64>| start.zip(started).map_or(0, |(start, first)| start.saturating_sub(first));
        Self {
            name: record.name.clone(),
            verdict: verdict.unwrap_or_default(),
            started,
            is_utc: first.is_some_and(|job| job.is_utc),
            duration_s: jobs().filter_map(|job| Some(wait(job.started) as f64 + job.duration_s?)).reduce(f64::max),
            commit: jobs().find_map(|job| job.commit.clone()),
            branch: jobs().find_map(|job| job.branch.clone()),
            project: jobs().find_map(|job| job.project.clone()),
        }
    }

    pub fn short_commit(&self) -> Option<&str> {
        self.commit.as_deref().map(|commit| &commit[..commit.floor_char_boundary(SHORT_COMMIT)])
    }
}

/// Oldest first: by the clock, and else by name, with numbers as numbers. A run with no clock follows its namesake.
pub fn order<T>(items: &mut Vec<T>, run: impl Fn(&T) -> &Run) {
    let mut keyed: Vec<_> = items.drain(..).map(|item| (None, name_order(&run(&item).name), item)).collect();
    keyed.sort_by(|one, other| one.1.cmp(&other.1));
    let mut latest = None;
    for (started, _, item) in &mut keyed {
        latest = run(item).started.or(latest);
        *started = latest;
    }
    keyed.sort_by_key(|(started, ..)| *started);
    items.extend(keyed.into_iter().map(|(.., item)| item));
}

/// The branch that the others are measured against: one of a customary name, and else the one with most runs.
pub fn trunk<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<&'a str> {
    let mut counts: HashMap<&str, u64> = HashMap::default();
    runs.into_iter().filter_map(|run| run.branch.as_deref()).for_each(|branch| *counts.entry(branch).or_default() += 1);
    let rank = |&(branch, count): &(&'a str, u64)| (TRUNKS.contains(&branch), count, Reverse(branch));
    counts.into_iter().max_by_key(rank).map(|(branch, _)| branch)
}

/// Whether these are runs one after another, and neither unrelated logs nor the jobs of one run, as `mac.log` is.
pub fn is_series(runs: &[&Run]) -> bool {
    let commits: HashSet<&str> = runs.iter().filter_map(|run| run.short_commit()).collect();
    let mut names: HashMap<String, usize> = HashMap::default();
    for run in runs {
        let words = run.name.split(|mark: char| !mark.is_alphanumeric());
        let is_id =
            |word: &str| word.contains(|it: char| it.is_ascii_digit()) && word.bytes().all(|it| it.is_ascii_hexdigit());
        *names
            .entry(words.filter(|word| !is_id(word)).flat_map(str::chars).filter(|it| !it.is_ascii_digit()).collect())
            .or_default() += 1;
    }
    let is_of_jobs = |name: &str| JOBS.iter().any(|word| name.to_lowercase().contains(word));
    let is_numbered = names.iter().any(|(name, &count)| count >= 2 && count * 2 > runs.len() && !is_of_jobs(name));
    // The jobs of a matrix are numbered too, but run side by side on one commit.
    let mut spans: Vec<(i64, i64)> =
        runs.iter().filter_map(|run| Some((run.started?, run.duration_s? as i64))).collect();
    spans.sort_unstable();
    let overlaps = spans.windows(2).filter(|pair| pair[1].0 < pair[0].0.saturating_add(pair[0].1)).count();
    // One job of a run may check out another commit than the rest.
    let has_own_commits = commits.len() >= 2 && commits.len() * 2 > runs.len();
    is_of_one_project(runs) && (has_own_commits || is_numbered && (commits.is_empty() || overlaps * 2 < runs.len()))
}

/// Of those that name a project. A long series may hold a few strays, or a renaming.
fn is_of_one_project(runs: &[&Run]) -> bool {
    let mut counts: HashMap<&str, u64> = HashMap::default();
    runs.iter().filter_map(|run| run.project.as_deref()).for_each(|name| *counts.entry(name).or_default() += 1);
    let named: u64 = counts.values().sum();
    counts.len() < 2 || named >= LONG_SERIES && counts.values().any(|&count| count * 2 >= named)
}
