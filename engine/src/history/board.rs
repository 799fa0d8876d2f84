//! The dashboard, ready to draw: runs, a grid of failures by runs, and one of durations. Its size is bounded.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::history::words::seconds;
use whyred_parser::history::{self, Course, History, Job, Level, Record, Run, Sighting, State, Trend};
use whyred_parser::words::{clip, count};

use super::stored::VERSION;
use crate::link::RunFilter;

/// A month of nights.
pub const SHOWN_RUNS: usize = 31;
/// A month's median may be a time that no run took, if it changed halfway.
const LATEST_RUNS: usize = 7;
const MOST_FAILURES: usize = 50;
const MOST_FLAKIEST: usize = 5;
const MOST_SLOWER: usize = 10;
const LONGEST_STEPS: usize = 6;
/// Of the longest job. A shorter step is not worth a row.
const LEAST_SHARE: f64 = 0.01;
const MOST_CHOICES: usize = 200;
const NAME_BYTES: usize = 240;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub version: u32,
    pub summary: String,
    /// How many failures there are in each of [`State::ALL`].
    pub counts: [usize; 4],
    /// Oldest first. Each row of a grid has a cell for each.
    pub runs: Vec<Column>,
    pub failures: Vec<FailureRow>,
    /// How many more the filter lets through.
    pub more_failures: usize,
    /// A name, the runs that it failed in, and those that it ran in.
    pub flakiest: Vec<(String, usize, usize)>,
    pub times: Vec<TimeRow>,
    pub logs: Vec<LogPlace>,
    /// What the filter may choose from.
    pub branches: Vec<String>,
    pub jobs: Vec<String>,
    /// The filter's `until` for the pages on either side.
    pub older: Option<String>,
    pub newer: Option<String>,
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub run: Run,
    /// Its first failure, or else its longest job.
    pub spot: Option<Spot>,
    pub failure: Option<String>,
    pub other_failures: usize,
}

/// Where a log is: the address of its file, and its path inside that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LogPlace {
    pub url: String,
    pub member: Option<String>,
}

impl LogPlace {
    pub fn of(job: &Job) -> Self {
        Self { url: job.url.clone(), member: job.member.clone() }
    }
}

/// A place in [`Board::logs`], and a line there, or 0 for where the log opens by itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot(pub usize, pub u64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailureRow {
    pub name: String,
    pub state: State,
    pub sentence: String,
    pub cells: Vec<Cell>,
}

/// It has no spot when its log was dropped.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Failed(Option<Spot>),
    Retried(Option<Spot>),
    Passed,
    NotRun,
    OtherBranch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TimeRow {
    pub title: String,
    pub sentence: String,
    pub is_slower: bool,
    pub bars: Vec<Option<Bar>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub seconds: f64,
    /// Of the row's height.
    pub percent: u8,
    /// Whether a slowdown had begun by this run.
    pub is_slow: bool,
    pub spot: Option<Spot>,
    /// The same job in the run before, as a place in [`Board::logs`].
    pub baseline: Option<usize>,
}

impl Board {
    /// `all` is the whole series in order, and `records` are those of it that the filter [needs](RunFilter::needs).
    pub fn of(all: &[&Run], mut records: Vec<Record>, filter: &RunFilter) -> Self {
        let jobs = choices(records.iter().rev().flat_map(|record| &record.jobs).map(|job| job.head.name.as_str()));
        records
            .iter_mut()
            .for_each(|record| record.jobs.retain(|job| filter.job.is_empty() || job.head.name == filter.job));
        let (on_branch, read) = (filter.on_branch(all), records.len());
        records.retain(|record| !record.jobs.is_empty());
        let end = filter.end(&on_branch);
        let history = History { is_partial: end > read, ..History::of(records) };
        let first = history.runs.len().saturating_sub(SHOWN_RUNS);
        let place = |run: &Run| on_branch.iter().position(|it| it.name == run.name);
        let start = history.runs.get(first).and_then(place).unwrap_or(end.saturating_sub(read));
        let mut drawing = Drawing { history: &history, first, logs: Vec::new() };

        let is_in_sight = |trend: &&Trend| trend.failed().next_back() >= Some(first);
        let trends: Vec<&Trend> = history.failures.iter().filter(is_in_sight).collect();
        let text = filter.text.to_lowercase();
        let is_wanted = |trend: &&&Trend| {
            filter.state.is_none_or(|state| state == trend.state) && trend.name.to_lowercase().contains(&text)
        };
        let mut wanted = trends.iter().filter(is_wanted);
        let flaky = history.failures.iter().filter(|trend| trend.state == State::Flaky && trend.is_test);
        let rate = |trend: &Trend| (clip(&trend.name, NAME_BYTES), trend.failed().count(), trend.sightings.len());
        let of_all = if on_branch.len() > read {
            format!(" There are {} in all.", count(on_branch.len() as u64, "run"))
        } else {
            String::new()
        };
        Self {
            version: VERSION,
            summary: if history.runs.is_empty() { "No run matches.".into() } else { history.summary() + &of_all },
            counts: State::ALL.map(|state| trends.iter().filter(|trend| trend.state == state).count()),
            runs: (first..history.runs.len()).map(|run| drawing.column(run)).collect(),
            failures: wanted.by_ref().take(MOST_FAILURES).map(|trend| drawing.failure(trend)).collect(),
            more_failures: wanted.count(),
            flakiest: flaky.take(MOST_FLAKIEST).map(rate).collect(),
            times: drawing.times(),
            branches: choices(
                history::trunk(all.iter().copied())
                    .into_iter()
                    .chain(all.iter().rev().filter_map(|run| run.branch.as_deref())),
            ),
            jobs,
            older: start.checked_sub(1).map(|last| on_branch[last].name.clone()),
            newer: (end < on_branch.len()).then(|| {
                on_branch
                    .get(end + SHOWN_RUNS)
                    .map_or_else(String::new, |_| on_branch[end + SHOWN_RUNS - 1].name.clone())
            }),
            notices: history.notices(),
            logs: drawing.logs,
        }
    }
}

/// The first of them, sorted.
fn choices<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut kept = std::collections::BTreeSet::new();
    for name in names.filter(|name| !name.is_empty()) {
        if kept.len() < MOST_CHOICES {
            kept.insert(name);
        }
    }
    kept.into_iter().map(String::from).collect()
}

struct Drawing<'a> {
    history: &'a History,
    /// The first run that is shown.
    first: usize,
    logs: Vec<LogPlace>,
}

impl Drawing<'_> {
    fn column(&mut self, run: usize) -> Column {
        let jobs = &self.history.records[run].jobs;
        let mut failures = jobs.iter().flat_map(|job| &job.failures).filter(|failure| !failure.is_retried);
        let rank = |job: &&Job| {
            (
                job.head.verdict != Verdict::Failed,
                job.failures.is_empty(),
                Reverse(job.head.duration_s.map(|time| time as u64)),
            )
        };
        let job = jobs.iter().min_by_key(rank);
        let first = job.into_iter().flat_map(|job| &job.failures).find(|failure| !failure.is_retried);
        Column {
            run: self.history.runs[run].clone(),
            spot: job.and_then(|job| self.spot(job, 0)),
            failure: first.or(failures.clone().next()).map(|failure| clip(&failure.name, NAME_BYTES)),
            other_failures: failures.by_ref().skip(1).count(),
        }
    }

    fn failure(&mut self, trend: &Trend) -> FailureRow {
        let history = self.history;
        let cell = |run: usize| match trend.sightings.iter().rfind(|seen| seen.0 == run).map(|seen| seen.1) {
            Some(Sighting::Failed { job, line, is_retried }) => {
                let spot = self.spot(&history.records[run].jobs[job], line);
                if is_retried { Cell::Retried(spot) } else { Cell::Failed(spot) }
            }
            Some(Sighting::Passed) => Cell::Passed,
            None if history.runs[run].branch == trend.branch => Cell::NotRun,
            None => Cell::OtherBranch,
        };
        let cells = (history.runs.len().saturating_sub(SHOWN_RUNS)..history.runs.len()).map(cell).collect();
        let sentence = history.tell_trend(trend, &|text| clip(text, NAME_BYTES));
        FailureRow { name: clip(&trend.name, NAME_BYTES), state: trend.state, sentence, cells }
    }

    /// What became slower, then the longest job and the longest steps on the trunk.
    fn times(&mut self) -> Vec<TimeRow> {
        let history = self.history;
        let (mut courses, trunk) = (history::courses(&history.runs, &history.records), history::trunk(&history.runs));
        courses.retain(|course| course.points.last().is_some_and(|point| point.run >= self.first));
        let mut rows = Vec::new();
        for slowdown in history.slower.iter().take(MOST_SLOWER) {
            let is_its = |course: &Course| {
                course.level == slowdown.level
                    && (course.title == slowdown.title || course.level == Level::Job)
                    && course.job == slowdown.jobs.first().map_or("", String::as_str)
                    && course.branch == history.runs[slowdown.since].branch.as_deref()
            };
            let Some(course) = courses.iter().position(is_its).map(|place| courses.remove(place)) else { continue };
            let sentence = history.tell_slowdown(slowdown, &|text| clip(text, NAME_BYTES));
            rows.push(self.time(&course, sentence, Some(slowdown.since)));
        }
        let usual = |course: &Course| {
            history::median(
                &course.points.iter().rev().take(LATEST_RUNS).map(|point| point.seconds).collect::<Vec<_>>(),
            )
        };
        courses.retain(|course| course.branch == trunk);
        courses.sort_by_cached_key(|course| Reverse((usual(course) * 1000.0) as u64));
        let least = courses.first().map_or(0.0, usual) * LEAST_SHARE;
        let longest = |level| courses.iter().filter(move |course| course.level == level && usual(course) > least);
        for course in longest(Level::Job).take(1).chain(longest(Level::Step).take(LONGEST_STEPS)) {
            let job = match course.level {
                _ if course.job.is_empty() => String::new(),
                Level::Job => ", the longest job".into(),
                _ => format!(", in {}", clip(course.job, NAME_BYTES)),
            };
            rows.push(self.time(course, format!("Lately {}{job}.", seconds(usual(course))), None));
        }
        rows
    }

    fn time(&mut self, course: &Course, sentence: String, slow_since: Option<usize>) -> TimeRow {
        let (first, points) = (self.first, &course.points);
        let longest = points.iter().filter(|point| point.run >= first).map(|point| point.seconds).fold(0.001, f64::max);
        let mut bars = vec![None; self.history.runs.len() - first];
        for (place, point) in points.iter().enumerate().filter(|(_, point)| point.run >= first) {
            bars[point.run - first] = Some(Bar {
                seconds: point.seconds,
                percent: (point.seconds / longest * 100.0) as u8,
                is_slow: slow_since.is_some_and(|since| point.run >= since),
                spot: self.spot(point.job, if course.level == Level::Job { 0 } else { point.line }),
                baseline: points[..place].last().and_then(|before| self.spot(before.job, 0)).map(|spot| spot.0),
            });
        }
        TimeRow { title: clip(course.name(), NAME_BYTES), sentence, is_slower: slow_since.is_some(), bars }
    }

    fn spot(&mut self, job: &Job, line: u64) -> Option<Spot> {
        if job.url.is_empty() {
            return None;
        }
        let known = self.logs.iter().position(|log| (&log.url, &log.member) == (&job.url, &job.member));
        self.logs.extend(known.is_none().then(|| LogPlace::of(job)));
        Some(Spot(known.unwrap_or(self.logs.len() - 1), line))
    }
}
