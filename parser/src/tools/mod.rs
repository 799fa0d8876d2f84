//! What build tools print, inside any envelope: sections, tasks and tests.
//!
//! Each tool is a file here and a line in the list below. It names the lines that it reads by their [`cue::Cue`]s, from
//! which the test that picks a line's few readers is worked out. The lines of a task with a prefix are read
//! apart from the rest, without it, by readers of their own.

mod context;
mod cue;
mod runs;
mod shell;
mod streams;

use context::Context;
use cue::{Tool, Wanted};
use streams::Streams;
use whyred_scan::starts_with_any;

use crate::outline::{Builder, Outline, SectionId, SectionKind, TestTime};
use crate::outline::{tasks, test_cases};
use crate::text::Line;
use crate::text::Tag;
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

mod ansible;
mod bazel;
mod buildkit;
mod cargo;
mod cmake;
mod compose;
mod concurrently;
mod configure;
mod ctest;
mod dotnet;
mod go;
mod googletest;
mod gradle;
mod jenkins;
mod jest;
mod lerna;
mod lit;
mod make;
mod maven;
mod melos;
mod nextest;
mod ninja;
mod nix;
mod nox;
mod nx;
mod pip;
mod playwright;
mod pnpm;
mod pre_commit;
mod pytest;
mod rpmbuild;
mod surefire;
mod teamcity;
mod test_report;
mod tox;
mod turbo;
mod unittest;
mod vitest;
mod xctest;

cue::tools! {
    ansible, bazel, buildkit, cargo, cmake, compose, concurrently, configure, ctest, dotnet, go, googletest, gradle,
    jenkins, jest, lerna, lit, make, maven, melos, nextest, ninja, nix, nox, nx, pip, playwright, pnpm, pre_commit,
    pytest, rpmbuild, surefire, teamcity, test_report, tox, turbo, unittest, vitest, xctest,
}

const MOST_SLOWEST: usize = 100;

#[derive(Clone, Default)]
pub struct Tools {
    shell: shell::Shell,
    streams: Streams,
    shared: context::Shared,
    /// The innermost and the outermost step that the last line was in.
    steps: [Option<SectionId>; 2],
}

/// Tasks and tests that wait for the outline to be finished.
pub struct Found {
    tasks: tasks::Recorder,
    tests: test_cases::Recorder,
    last: LineNo,
}

impl Tools {
    #[inline]
    pub fn line(&mut self, line: &Line, outline: &mut Builder) {
        if line.tag != Tag::None {
            self.note_step(line, outline);
        }
        let is_read = line.tag != Tag::Marker && !outline.is_in_script() && !self.is_diff(line, outline);
        let owner = if is_read { self.streams.read(line, &mut self.shared, outline) } else { self.streams.owner() };
        self.shared.tasks.assign(line.number, line.time, owner);
    }

    #[inline]
    fn is_diff(&mut self, line: &Line, outline: &mut Builder) -> bool {
        // Tests print traces and run tools of their own, and none of that ends their session.
        self.shell.wants(line)
            && (!runs::is_in_session(self.shared.program, outline) || runs::ends_session(line))
            && self.shell.line(line, outline)
    }

    /// No task outlasts its step. Parallel stages start and end inside their parent, so prefixes last as long as that.
    #[inline(never)]
    fn note_step(&mut self, line: &Line, outline: &mut Builder) {
        let inner = outline.innermost(SectionKind::Step);
        let outer = std::iter::successors(inner, |&id| outline.section(Some(id))?.parent).last();
        let [was_inner, was_outer] = std::mem::replace(&mut self.steps, [inner, outer]);
        if outer != was_outer {
            self.streams.finish(line.number - 1, &mut self.shared, outline);
            self.shared.start_step();
        } else if inner != was_inner || line.tag == Tag::Command {
            self.streams.end_open_tasks();
        }
    }

    /// Call this when the log has ended.
    pub fn finish(mut self, outline: &mut Builder) -> Found {
        let last = outline.here().line;
        self.streams.finish(last, &mut self.shared, outline);
        Found { tasks: self.shared.tasks, tests: self.shared.tests, last }
    }
}

impl Found {
    pub fn add_to(self, outline: &mut Outline) {
        let mut notices = Vec::new();
        let (tasks, numbers) = self.tasks.finish(self.last, &mut notices);
        let verdict = outline.outcome.map(|outcome| outcome.verdict);
        let step_at = |line| {
            let step = outline.enclosing(line).map(|id| outline.section(id)).find(|it| it.kind == SectionKind::Step);
            let has_passed = verdict == Some(Verdict::Passed) || step.is_some_and(|it| it.status == Verdict::Passed);
            (!has_passed).then(|| step.map_or(LineRange::ALL, |step| step.lines))
        };
        let tests = self.tests.finish(&numbers, step_at, &mut notices);
        let timed = |test: &test_cases::Test| {
            Some(TestTime { name: test.id.clone(), line: test.line, duration: test.duration? })
        };
        outline.slowest_tests = tests.slowest(MOST_SLOWEST).into_iter().filter_map(timed).collect();
        outline.notices.append(&mut notices);
        (outline.tasks, outline.tests) = (tasks, tests);
    }
}

/// Splits `name (1.5s)`.
fn timed_in_brackets(text: &str) -> (&str, Option<crate::units::Micros>) {
    let timed = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
    let timed = timed.and_then(|(name, time)| Some((name, crate::envelope::scan::duration(time)?)));
    timed.map_or((text, None), |(name, duration)| (name, Some(duration)))
}

#[cfg(test)]
mod tests;
