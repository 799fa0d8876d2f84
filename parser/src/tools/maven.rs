//! Maven's modules and goals.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, starts_with_any};
use crate::outline::Rank;
use crate::outline::tasks::{TaskId, TaskOutcome};
use crate::verdict::Verdict;

const MAVEN: &str = "Maven";

#[derive(Clone, Default)]
pub struct Reader {
    /// Modules that build at once print with no prefix, so no line is known to be one's own.
    is_parallel: bool,
    /// Builds that have started and not ended. A pipeline may run several at once.
    builds: u32,
    is_in_summary: bool,
    /// Maven can be told to call these a success, and leave it to the CI system to judge their tests.
    with_failed_tests: Vec<TaskId>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("[INFO] --- "), |_, goal, cx| {
            cx.runs()?.outline.open_tool(Rank::Item, goal.strip_suffix(" ---")?, true).map(drop)
        }),
        (Starts("[INFO] Scanning for projects"), |maven, _, cx| {
            maven.builds = maven.builds.saturating_add(1);
            maven.is_parallel |= maven.builds > 1;
            cx.end_before().map(drop)
        }),
        (Starts("[INFO] Building "), Self::module),
        (Starts("[INFO] Using the "), |maven, rest, _| {
            rest.contains("Builder implementation").then(|| maven.is_parallel = true)
        }),
        (Starts("[ERROR] There are test failures"), Self::note_failed_tests),
        (Starts("[ERROR] Tests run: "), Self::note_failed_tests),
        (Starts("[INFO] "), |maven, message, cx| match () {
            () if starts_with_any(message, &["Reactor Summary", "BUILD SUCCESS", "BUILD FAILURE"]) => {
                maven.end(message, cx)
            }
            () if maven.is_in_summary => maven.result(message, cx),
            () => None,
        }),
    ];

    fn finish(&mut self, _: &mut Context) {
        *self = Self::default();
    }
}

impl Reader {
    /// A module has a name and a version, which tells it from "Building jar: …" and "Building index…".
    fn module(&mut self, words: &str, cx: &mut Context) -> Option<()> {
        // Lines that are no module's are safer than lines of the wrong one, which may have passed.
        if !words.contains(['/', '\\']) {
            cx.end_before();
        }
        let has_version = words.split(' ').skip(1).any(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        let is_file = words
            .split_once(": ")
            .is_some_and(|(kind, _)| kind.bytes().all(|byte| byte.is_ascii_lowercase() || b" .".contains(&byte)));
        let title = words.split("  ").next().filter(|_| has_version && !is_file)?;
        let (name, _) = title.rsplit_once(" [").map_or(title, |(title, _)| title).rsplit_once(' ')?;
        cx.begin(if name.is_empty() { title } else { name });
        if self.is_parallel {
            cx.end();
        }
        cx.runs()?.start(MAVEN, title, false).map(drop)
    }

    fn note_failed_tests(&mut self, _: &str, cx: &mut Context) -> Option<()> {
        let module = cx.open().filter(|module| self.with_failed_tests.last() != Some(module))?;
        self.with_failed_tests.push(module);
        Some(())
    }

    /// After several modules the summary comes first, and the last module need not be the one that failed.
    fn end(&mut self, message: &str, cx: &mut Context) -> Option<()> {
        self.is_in_summary = message.starts_with("Reactor");
        let (module, has_failed) = (cx.end_before(), message == "BUILD FAILURE");
        if !self.is_in_summary {
            self.conclude(module, TaskOutcome::of_success(!has_failed), cx);
            let builds = self.builds.saturating_sub(1);
            *self = Self { builds, is_parallel: builds > 0, ..Self::default() };
        }
        let runs = cx.runs()?;
        runs.outline.set_status(runs.of(MAVEN), if has_failed { Verdict::Failed } else { Verdict::Unknown });
        runs.outline.end_tools(Rank::Run, runs.outline.here().before());
        Some(())
    }

    /// `core 1.0 ........ SUCCESS [  1.2 s]`, with or without the version.
    fn result(&self, message: &str, cx: &mut Context) -> Option<()> {
        let passed = message.split_once(" SUCCESS [").map(|(name, _)| (name, TaskOutcome::Passed));
        let (name, outcome) = passed.or_else(|| Some((message.split_once(" FAILURE [")?.0, TaskOutcome::Failed)))?;
        let name = name.trim_end_matches(['.', ' ']);
        let module = cx.named(name).or_else(|| cx.named(name.rsplit_once(' ')?.0));
        self.conclude(module, outcome, cx)
    }

    fn conclude(&self, module: Option<TaskId>, outcome: TaskOutcome, cx: &mut Context) -> Option<()> {
        let is_doubtful = outcome == TaskOutcome::Passed && self.with_failed_tests.binary_search(&module?).is_ok();
        cx.conclude(module.filter(|_| !is_doubtful), outcome)
    }
}
