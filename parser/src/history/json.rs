//! `whyred history --json`. Fields are only ever added.

use serde::Serialize;

use super::{History, Level, State};
use crate::verdict::Verdict;
use crate::words::rfc_3339;

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    runs: Vec<Run<'a>>,
    failures: Vec<Failure<'a>>,
    slower: Vec<Slowdown<'a>>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct Run<'a> {
    name: &'a str,
    verdict: Verdict,
    started_at: Option<String>,
    duration_s: Option<f64>,
    commit: Option<&'a str>,
    branch: Option<&'a str>,
}

#[derive(Serialize)]
struct Failure<'a> {
    name: &'a str,
    is_test: bool,
    state: State,
    failed: usize,
    retried: usize,
    ran: usize,
    since: &'a str,
    commit: Option<&'a str>,
    last_failed: Option<&'a str>,
    branch: Option<&'a str>,
    jobs: &'a [String],
}

#[derive(Serialize)]
struct Slowdown<'a> {
    title: &'a str,
    kind: &'static str,
    before_s: f64,
    after_s: f64,
    since: &'a str,
    commit: Option<&'a str>,
    branch: Option<&'a str>,
    jobs: &'a [String],
    versions: Vec<Version<'a>>,
}

#[derive(Serialize)]
struct Version<'a> {
    name: &'a str,
    from: Vec<&'a str>,
    to: Vec<&'a str>,
}

pub fn of<'a>(history: &'a History) -> Report<'a> {
    let runs = &history.runs;
    let run = |run: &'a super::Run| Run {
        name: &run.name,
        verdict: run.verdict,
        started_at: run.started.and_then(|started| rfc_3339(started, run.is_utc)),
        duration_s: run.duration_s,
        commit: run.commit.as_deref(),
        branch: run.branch.as_deref(),
    };
    let failure = |trend: &'a super::Trend| Failure {
        name: &trend.name,
        is_test: trend.is_test,
        state: trend.state,
        failed: trend.failed().count(),
        retried: trend.retried(),
        ran: trend.sightings.len(),
        since: &runs[trend.since].name,
        commit: runs[trend.since].commit.as_deref(),
        last_failed: trend.failed().next_back().map(|run| runs[run].name.as_str()),
        branch: trend.branch.as_deref(),
        jobs: &trend.jobs,
    };
    let version = |[name, from, to]: &'a [String; 3]| Version {
        name,
        from: from.split(", ").collect(),
        to: to.split(", ").collect(),
    };
    let slowdown = |slowdown: &'a super::Slowdown| Slowdown {
        title: &slowdown.title,
        kind: match slowdown.level {
            Level::Job => "job",
            Level::Step => "step",
            Level::Test => "test",
        },
        before_s: slowdown.before_s,
        after_s: slowdown.after_s,
        since: &runs[slowdown.since].name,
        commit: runs[slowdown.since].commit.as_deref(),
        branch: runs[slowdown.since].branch.as_deref(),
        jobs: &slowdown.jobs,
        versions: slowdown.versions.iter().map(version).collect(),
    };
    Report {
        version: 1,
        runs: runs.iter().map(run).collect(),
        failures: history.failures.iter().map(failure).collect(),
        slower: history.slower.iter().map(slowdown).collect(),
        notices: history.notices(),
    }
}
