//! Finds lasting rises in the duration of a job, a step or a test.

use foldhash::HashMap;

use super::record::without_position;
use super::{Job, Record, Run, Timed};
use crate::shape::Shape;
use crate::verdict::Verdict;

/// A level is the median of up to this many runs, and needs at least the fewest.
const LEVEL_RUNS: usize = 8;
const FEWEST_RUNS: usize = 3;
/// How far back earlier slow nights are counted.
const MEMORY_RUNS: usize = 30;
const LEAST_RATIO: f64 = 1.25;
const LEAST_SECONDS: f64 = 1.0;
const LEAST_SHARE_OF_JOB: f64 = 0.02;
/// In standard deviations of the noise.
const LEAST_DEVIATIONS: f64 = 3.0;
/// The most chance that slow nights, as common as they were before, fell in such a row.
const MOST_CHANCE: f64 = 0.002;
/// A whole is not named beside parts that explain this much of its rise.
const EXPLAINED_SHARE: f64 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Job,
    Step,
    Test,
}

/// The durations of one job, step or test on one branch.
pub struct Course<'a> {
    pub level: Level,
    pub job: &'a str,
    /// As it read last. Empty for a job.
    pub title: &'a str,
    pub branch: Option<&'a str>,
    /// In the order of the runs.
    pub points: Vec<Point<'a>>,
}

#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub run: usize,
    pub job: &'a Job,
    pub line: u64,
    pub seconds: f64,
    pub has_failed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Slowdown {
    pub level: Level,
    pub title: String,
    /// The figures are those of the first, which rose most.
    pub jobs: Vec<String>,
    pub before_s: f64,
    pub after_s: f64,
    /// The first slow run.
    pub since: usize,
    /// What changed in that run: a name, its version before, and its version then.
    pub versions: Vec<[String; 3]>,
}

pub fn courses<'a>(runs: &'a [Run], records: &'a [Record]) -> Vec<Course<'a>> {
    let (mut courses, mut places) = (Vec::<Course>::new(), HashMap::default());
    let mut shapes: HashMap<&str, Shape> = HashMap::default();
    for (run, job) in records.iter().enumerate().flat_map(|(run, record)| record.jobs.iter().map(move |job| (run, job)))
    {
        let part = |level| move |timed: &'a Timed| (level, timed.0.as_str(), timed.1, timed.2, timed.3);
        let parts = job.steps.iter().map(part(Level::Step)).chain(job.tests.iter().map(part(Level::Test)));
        let branch = runs[run].branch.as_deref();
        for (level, title, line, seconds, verdict) in
            [(Level::Job, "", 1, job.head.duration_s, job.head.verdict)].into_iter().chain(parts)
        {
            let Some(seconds) = seconds else { continue };
            // A step's title may hold a date or a hash. A test's numbers are its parameters.
            let name = match level {
                Level::Step => Ok(*shapes.entry(title).or_insert_with(|| Shape::of_problem(title))),
                _ => Err(without_position(title)),
            };
            let namesakes: &mut Vec<usize> = places.entry((branch, &job.head.name, name)).or_default();
            let is_free = |&place: &usize| courses[place].points.last().is_none_or(|point| point.run < run);
            let place = namesakes.iter().copied().find(is_free).unwrap_or(courses.len());
            if place == courses.len() {
                namesakes.push(place);
                courses.push(Course { level, job: &job.head.name, title, branch, points: Vec::new() });
            }
            courses[place].title = title;
            courses[place].points.push(Point { run, job, line, seconds, has_failed: verdict == Verdict::Failed });
        }
    }
    courses
}

pub(super) fn find(runs: &[Run], records: &[Record]) -> Vec<Slowdown> {
    let mut all: Vec<Slowdown> = courses(runs, records).iter().flat_map(Course::slowdowns).collect();
    let rise = |it: &Slowdown| it.after_s - it.before_s;
    all.sort_by(|one, other| rise(other).total_cmp(&rise(one)));
    let is_explained = |whole: &Slowdown| {
        let parts = |level| {
            all.iter()
                .filter(move |it| it.level == level && it.jobs == whole.jobs && it.since.abs_diff(whole.since) <= 1)
        };
        let is_enough =
            |level| level > whole.level && parts(level).map(rise).sum::<f64>() >= rise(whole) * EXPLAINED_SHARE;
        // When many tests slow down at once, the step says it better.
        let is_general = parts(Level::Test).count() > FEWEST_RUNS && parts(Level::Step).count() > 0;
        if is_general { whole.level != Level::Step } else { is_enough(Level::Step) || is_enough(Level::Test) }
    };
    let mut merged: Vec<Slowdown> = Vec::new();
    for found in all.iter().filter(|found| !is_explained(found)) {
        match merged.iter_mut().find(|known| (&known.title, known.since) == (&found.title, found.since)) {
            Some(known) => known.jobs.extend_from_slice(&found.jobs),
            None => merged.push(found.clone()),
        }
    }
    merged
}

impl Course<'_> {
    pub fn name(&self) -> &str {
        [self.title, self.job].into_iter().find(|name| !name.is_empty()).unwrap_or("The whole run")
    }

    /// A rise that has been undone since is left out.
    fn slowdowns(&self) -> Vec<Slowdown> {
        let points = self.comparable();
        let times: Vec<f64> = points.iter().map(|point| point.seconds).collect();
        let (noise, mut level_start, mut found) = (noise(&times), 0, Vec::new());
        let now = median(&times[times.len().saturating_sub(FEWEST_RUNS)..]);
        for at in FEWEST_RUNS..(times.len() + 1).saturating_sub(FEWEST_RUNS) {
            let earlier = &times[level_start.max(at.saturating_sub(MEMORY_RUNS))..at];
            let least = LEAST_SECONDS.max(points[at].job.head.duration_s.unwrap_or(0.0) * LEAST_SHARE_OF_JOB);
            let Some((before_s, after_s)) = rise(earlier, &times[at..times.len().min(at + LEVEL_RUNS)], least, noise)
            else {
                continue;
            };
            level_start = at;
            if now > before_s.midpoint(after_s) {
                let jobs = Vec::from_iter((!self.job.is_empty()).then(|| self.job.to_owned()));
                let versions = changed_versions(points[at - 1].job, points[at].job);
                found.push(Slowdown {
                    level: self.level,
                    title: self.name().into(),
                    jobs,
                    before_s,
                    after_s,
                    since: points[at].run,
                    versions,
                });
            }
        }
        found
    }

    /// What failed may have stopped early, or hung. It counts only if its tests ran to their end, in no less time.
    fn comparable(&self) -> Vec<Point<'_>> {
        let mut passed: Vec<f64> = Vec::new();
        let is_comparable = |point: &Point| {
            passed.extend((!point.has_failed).then_some(point.seconds));
            let usual = || median(&passed[passed.len().saturating_sub(LEVEL_RUNS)..]);
            !point.has_failed || self.level != Level::Test && point.job.has_run_tests && point.seconds >= usual()
        };
        self.points.iter().copied().filter(is_comparable).collect()
    }
}

/// The levels before and after, if `later` starts on a higher one.
fn rise(earlier: &[f64], later: &[f64], least_seconds: f64, noise: f64) -> Option<(f64, f64)> {
    if earlier.len() < FEWEST_RUNS || later[0] - earlier[earlier.len() - 1] <= 0.0 {
        return None;
    }
    let (before, after) = (median(&earlier[earlier.len().saturating_sub(LEVEL_RUNS)..]), median(later));
    let least = (before + least_seconds).max(before * LEAST_RATIO.max((noise * LEAST_DEVIATIONS).exp()));
    // Not the median, which one slow night and one unlucky one would lift.
    let is_large = later.iter().filter(|&&time| time > least).count() * 4 >= later.len() * 3;
    let slow = |times: &[f64]| times.iter().filter(|&&time| time > before.midpoint(after)).count();
    let is_lasting = slow(&later[..FEWEST_RUNS]) == FEWEST_RUNS && slow(later) * 6 >= later.len() * 5;
    let chance = ((slow(earlier) as f64 + 0.5) / (earlier.len() as f64 + 1.0)).powi(slow(later) as i32);
    (is_large && is_lasting && chance <= MOST_CHANCE).then_some((before, after))
}

/// The standard deviation of the logarithm, from the steps between neighbours, so that a change of level adds none.
fn noise(times: &[f64]) -> f64 {
    /// The median distance between two draws of a normal distribution, in standard deviations.
    const MEDIAN_STEP: f64 = 0.954;
    let steps: Vec<f64> = times.windows(2).map(|pair| (pair[1].max(0.01) / pair[0].max(0.01)).ln().abs()).collect();
    median(&steps) / MEDIAN_STEP
}

/// 0 of nothing.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).map_or(0.0, |upper| upper.midpoint(sorted[(sorted.len() - 1) / 2]))
}

fn changed_versions(before: &Job, after: &Job) -> Vec<[String; 3]> {
    let old: HashMap<&str, &str> = before.versions.lines().filter_map(|line| line.split_once('\t')).collect();
    let change =
        |(name, to): (&str, &str)| Some([name, old.get(name).filter(|from| **from != to)?, to].map(String::from));
    after.versions.lines().filter_map(|line| line.split_once('\t')).filter_map(change).collect()
}
