//! From a log that has been read through to its part of a record.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use foldhash::HashSet;

use super::record::hash_of_test;
use super::{Failure, Job, Run, Timed};
use crate::compare::{VersionKind, Versions};
use crate::diagnose::{Cause, Diagnosis};
use crate::log::{Analysis, Log};
use crate::outline::test_cases::{Test, TestCases, TestOutcome};
use crate::outline::{Ending, Outline, Section, SectionId, SectionKind};
use crate::report;
use crate::secrets::Mask;
use crate::units::{LineNo, LineRange, Micros, SECOND};
use crate::verdict::Verdict;
use crate::words::clip;
use crate::work::LogId;

const MOST_FAILURES: usize = 1000;
const MOST_STEPS: usize = 100;
const MOST_TIMED_TESTS: usize = 30;
const MOST_LISTED_TESTS: usize = 20_000;
const MOST_VERSIONS: usize = 2000;
const TEXT_BYTES: usize = 400;
/// A job checks out its branch early. A later checkout is a test's or a dependency's.
const CHECKOUT_LINES: LineNo = LineNo(5000);
/// How runners say that they left tests out.
#[rustfmt::skip]
const STOPPED_EARLY: &[&str] = &[
    "!!! stopping after ", "!!! Interrupted: ", "!!! xdist.dsession.Interrupted", " [build failed]", " [setup failed]",
    "panic: ", "Test suite failed to run", "test failed, to rerun pass", "were not run due to", " did not run",
    "you can resume the build with", "Fatal Python error",
];

impl Job {
    /// `path` is the log's, from the name of its run on. It has no `url` yet.
    pub fn of(log: &Log, path: &str, mask: &Mask) -> Option<Self> {
        let Analysis { outline, diagnosis, .. } = log.analysis()?;
        let safe = |text: &str| clip(&mask.text(text), TEXT_BYTES);
        let (gleaned, steps, cases) = (Gleaned::of(log), steps(outline), &outline.tests);
        let step =
            |step: &&Section| Timed(safe(&step.title), step.lines.first.0, step.duration.map(seconds), step.status);
        let verdict = |test: &Test| if test.outcome.has_ever_failed() { Verdict::Failed } else { Verdict::Passed };
        let test = |test: &Test| Timed(safe(&test.id), test.line.0, test.duration.map(seconds), verdict(test));
        let mut failures = failures(diagnosis, cases, &steps);
        let unlisted = failures.len().saturating_sub(MOST_FAILURES) as u64 + cases.unlisted_failures;
        failures.truncate(MOST_FAILURES);
        failures.iter_mut().for_each(|failure| failure.name = safe(&failure.name));
        let list = |outcome| {
            let mut hashes: Vec<_> =
                cases.with(outcome).take(MOST_LISTED_TESTS).map(|test| hash_of_test(&test.id)).collect();
            hashes.sort_unstable();
            hashes.dedup();
            String::from_utf8_lossy(hashes.as_flattened()).into_owned()
        };
        let named = cases.with(TestOutcome::Passed).take(MOST_LISTED_TESTS).count() as u64;
        let total = diagnosis.tests.as_ref().and_then(|tests| tests.passed).unwrap_or(cases.passed);
        let has_ended = diagnosis.ending.is_none_or(|ending| ending == Ending::Exited) && !gleaned.has_stopped_early;
        let (failed, head) = (diagnosis.tests.as_ref().and_then(|tests| tests.failed), Run::of_log(log)?);
        let triaged = report::job::of(log, LogId(0));
        Some(Self {
            head: Run {
                name: safe(log.job().filter(|_| log.member.is_some()).unwrap_or_else(|| job_name(path))),
                branch: log.facts().and_then(|facts| facts.branch.as_deref()).or(gleaned.branch.as_deref()).map(safe),
                project: head.project.as_deref().map(safe),
                ..head
            },
            url: String::new(),
            member: log.member.clone(),
            steps: steps.iter().map(step).collect(),
            tests: cases.slowest(MOST_TIMED_TESTS).into_iter().map(test).collect(),
            has_run_tests: has_ended && (total > 0 || !cases.all.is_empty() || failures.iter().any(|it| it.is_test)),
            test_count: total.saturating_add(failed.unwrap_or(cases.failed)),
            failures,
            unlisted,
            passed: list(TestOutcome::Passed),
            skipped: list(TestOutcome::Skipped),
            names_all_passes: named == total && (named > 0 || cases.is_complete),
            versions: mask.text(&gleaned.versions()).into_owned(),
            role: triaged.role,
            gate_signs: triaged.gate_signs,
        })
    }
}

impl Run {
    /// Only what is known without reading the log again.
    pub fn of_log(log: &Log) -> Option<Self> {
        let Analysis { outline, diagnosis, .. } = log.analysis()?;
        let project = outline.origin.repository.as_deref().or(outline.origin.checkout.as_deref());
        Some(Self {
            verdict: diagnosis.verdict,
            started: outline.epoch.map(|epoch| epoch.micros.div_euclid(SECOND)),
            is_utc: outline.epoch.is_some_and(|epoch| epoch.is_utc),
            duration_s: outline.duration.map(seconds),
            commit: outline.origin.commit.clone(),
            project: project.and_then(|path| path.rsplit(['/', '\\']).next()).map(String::from),
            ..Self::default()
        })
    }
}

/// To the millisecond, which keeps a record short.
fn seconds(time: Micros) -> f64 {
    (time / 1000) as f64 / 1000.0
}

/// Without what varies between runs: GitHub numbers a run's files in any order, as in `3_build.txt`.
fn job_name(path: &str) -> &str {
    let (run, inner) = path.split_once('/').unwrap_or_default();
    // An archive often holds one folder, named as it is.
    let inner =
        inner.split_once('/').filter(|(top, _)| run.starts_with(&format!("{top}."))).map_or(inner, |(_, rest)| rest);
    let name = [".gz", ".xz", ".zst", ".bz2", ".log", ".txt"]
        .iter()
        .fold(inner, |name, end| name.strip_suffix(end).unwrap_or(name));
    let file = name.rsplit('/').next().unwrap_or(name);
    file.split_once('_').filter(|(number, _)| number.parse::<i64>().is_ok()).map_or(name, |(_, job)| job)
}

/// The innermost steps, or the outermost sections of a log that has none. Those that failed or took longest are kept.
fn steps(outline: &Outline) -> Vec<&Section> {
    let is_step = |section: &&Section| section.kind == SectionKind::Step;
    let parents: HashSet<SectionId> = outline.sections.iter().filter(is_step).filter_map(|step| step.parent).collect();
    let inner = (0..).map(SectionId).zip(&outline.sections).filter(|(id, _)| !parents.contains(id));
    let mut steps: Vec<&Section> = inner.map(|(_, section)| section).filter(is_step).collect();
    if steps.is_empty() {
        steps.extend(outline.sections.iter().filter(|section| section.depth == 0));
    }
    steps.sort_by_key(|step| (step.status != Verdict::Failed, Reverse(step.duration)));
    steps.truncate(MOST_STEPS);
    steps.sort_by_key(|step| step.lines.first);
    steps
}

/// Every test that failed, and every other cause that does not merely follow from another.
fn failures(diagnosis: &Diagnosis, cases: &TestCases, steps: &[&Section]) -> Vec<Failure> {
    let single = cases.all.iter().chain(&cases.unfinished).filter(|test| !test.is_suite && !test.id.ends_with(".py"));
    let single: HashSet<&str> =
        single.filter(|test| !cases.is_relayed(test.line)).map(|test| test.id.as_str()).collect();
    let failure = |name: &str, line: LineNo, is_test, is_retried| {
        let step = steps.iter().position(|step| step.lines.contains(line));
        Failure {
            name: name.into(),
            line: line.0,
            is_test,
            is_named_only_if_failed: is_test && !single.contains(name),
            is_retried,
            step,
        }
    };
    let failed =
        diagnosis.tests.iter().flat_map(|tests| &tests.failures).filter(|_| diagnosis.verdict != Verdict::Passed);
    let mut found: Vec<Failure> = failed.map(|test| failure(&test.id, test.line, true, false)).collect();
    let failed_steps: HashSet<Option<usize>> = found.iter().map(|failure| failure.step).collect();
    let mut kinds = Vec::new();
    // A job is mostly cancelled because another failed, or a newer commit came.
    for cause in diagnosis.causes.iter().filter(|_| diagnosis.ending != Some(Ending::Cancelled)) {
        let new = failure(&cause.text, cause.line, false, false);
        let is_own = is_firm(cause, diagnosis) && (!failed_steps.contains(&new.step) || cause.kind == "compile");
        // In one step, what is of another kind than the best cause is mostly its echo.
        let kind = kinds.iter().find(|(step, _)| *step == new.step).map_or(&cause.kind, |(_, kind)| *kind);
        if found.is_empty() || is_own && *kind == cause.kind {
            kinds.push((new.step, &cause.kind));
            found.push(new);
        }
    }
    found.extend(
        diagnosis.tests.iter().flat_map(|tests| &tests.flaky).map(|test| failure(&test.id, test.line, true, true)),
    );
    let mut keys = HashSet::default();
    found.retain(|failure| keys.insert(failure.key().into_owned()));
    found
}

fn is_firm(cause: &Cause, diagnosis: &Diagnosis) -> bool {
    let is_harmless = diagnosis.problems.get(cause.problem as usize).is_some_and(|problem| problem.is_harmless);
    cause.test.is_none() && !cause.is_wrapper && !cause.is_guess && !is_harmless
}

/// What only a record needs, so that the first pass does not look for it.
#[derive(Default)]
struct Gleaned {
    versions: Versions,
    branch: Option<String>,
    has_stopped_early: bool,
}

impl Gleaned {
    fn of(log: &Log) -> Self {
        let mut gleaned = Self::default();
        let has_failed = log.analysis().is_some_and(|analysis| analysis.diagnosis.verdict != Verdict::Passed);
        // A fault here was met in the first pass too, which reported it.
        _ = log.text.read(LineRange::ALL, |line| {
            gleaned.versions.note(line.text, line.number);
            if gleaned.branch.is_none() && line.number < CHECKOUT_LINES {
                gleaned.branch = branch(line.text);
            }
            gleaned.has_stopped_early |= has_failed && STOPPED_EARLY.iter().any(|words| line.text.contains(words));
            ControlFlow::Continue(())
        });
        gleaned
    }

    /// Tools and images come before packages, of which there may be too many.
    fn versions(&self) -> String {
        let mut all: Vec<_> = self.versions.all().collect();
        all.sort_by_key(|&(name, kind, _)| (kind == VersionKind::Package, name));
        all.truncate(MOST_VERSIONS);
        all.iter_mut().for_each(|(.., versions)| versions.sort_unstable());
        all.iter().map(|(name, _, versions)| format!("{name}\t{}\n", versions.join(", "))).collect()
    }
}

/// The branch that a line checks out. A pull request counts as the branch `pull/12`.
fn branch(line: &str) -> Option<String> {
    let after = |words: &str| Some(line.split_once(words)?.1.trim_start());
    let named = if let Some(rest) = after("checkout --progress --force ") {
        // GitHub Actions and Azure Pipelines.
        rest.strip_prefix("-B ").or_else(|| rest.starts_with("refs/").then_some(rest))
    } else if line
        .strip_prefix("Checking out ")
        .is_some_and(|rest| rest.starts_with("Revision ") || rest.contains(" as "))
    {
        // GitLab, Jenkins, and GitLab before version 15.
        after("(ref is ").or_else(|| after(" (")).or_else(|| after(" as "))
    } else if line.starts_with("$ git ") {
        // Travis CI.
        after(" --branch=").or_else(|| after("git fetch origin +"))
    } else {
        line.strip_prefix("Switched to a new branch '").or_else(|| line.strip_prefix("Reset branch '"))
    };
    let name = named?.split([' ', ')', '\'', ':', ',']).next()?.trim_end_matches('.');
    let name = ["refs/", "remotes/", "heads/", "origin/"]
        .iter()
        .fold(name, |name, start| name.strip_prefix(start).unwrap_or(name));
    let is_request = name.starts_with("pull/") || name.starts_with("merge-requests/");
    let name = name.rsplit_once('/').filter(|_| is_request).map_or(name, |(request, _)| request);
    (!name.is_empty() && name != "detached").then(|| name.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn branches_are_read_from_checkouts() {
        for (line, branch) in [
            ("/usr/bin/git checkout --progress --force -B fix/a refs/remotes/origin/fix/a", Some("fix/a")),
            ("/usr/bin/git checkout --progress --force refs/remotes/pull/12/merge", Some("pull/12")),
            ("/usr/bin/git checkout --progress --force 0a1b2c3d", None),
            ("Checking out 0a1b2c3d as detached HEAD (ref is release-1.2)...", Some("release-1.2")),
            ("Checking out 0a1b2c3d as refs/merge-requests/7/head...", Some("merge-requests/7")),
            ("Checking out Revision 0a1b2c3d (refs/remotes/origin/main)", Some("main")),
            ("$ git clone --depth=50 --branch=next https://example.com/a.git a", Some("next")),
            ("Checking out files: 100% (12/12), done.", None),
            ("Checking out the ref", None),
        ] {
            assert_eq!(super::branch(line).as_deref(), branch, "{line}");
        }
    }
}
