//! Jest's files and tests, and the ticks of runners that print like it.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::{Context, timed_in_brackets};
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

const JOINT: &str = " › ";
const DEEPEST: usize = 16;

static RUNNER: Runner = Runner { has_unique_ids: false, rerun: |id| by_title(&["npx", "jest"], id, JOINT) };

#[derive(Clone, Default)]
pub struct Reader {
    file: String,
    has_file_failed: bool,
    /// The `describe` blocks around the next test, each with its depth.
    groups: Vec<(usize, String)>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("PASS "), |jest, rest, cx| jest.start_file(rest, true, cx)),
        (Starts("FAIL "), |jest, rest, cx| jest.start_file(rest, false, cx)),
        (Starts("✓ "), |jest, rest, cx| jest.tick(rest, TestOutcome::Passed, cx)),
        (Starts("✔ "), |jest, rest, cx| jest.tick(rest, TestOutcome::Passed, cx)),
        (Starts("√ "), |jest, rest, cx| jest.tick(rest, TestOutcome::Passed, cx)),
        (Starts("✕ "), |jest, rest, cx| jest.tick(rest, TestOutcome::Failed, cx)),
        (Starts("○ skipped "), |jest, rest, cx| jest.tick(rest, TestOutcome::Skipped, cx)),
        (Starts("● "), |jest, title, cx| {
            cx.listen(false);
            let is_test = jest.has_file_failed
                && !["Console", "Test suite failed to run"].contains(&title)
                && !title.ends_with(':');
            is_test
                .then(|| cx.test(&RUNNER, Mention::summary(&[&jest.file, title].join(JOINT), TestOutcome::Failed)))?
        }),
        (Starts("Test Suites: "), |jest, _, cx| {
            jest.finish(cx);
            Some(())
        }),
    ];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        cx.listen(cx.indent > 0 && !cx.text.is_empty() && self.groups.len() < DEEPEST);
        self.groups.retain(|(indent, _)| *indent < cx.indent);
        self.groups.push((cx.indent, cx.text.into()));
        Some(())
    }

    fn finish(&mut self, cx: &mut Context) {
        cx.listen(false);
        *self = Self::default();
    }
}

impl Reader {
    /// `web src/sum.test.js (1.5 s)`, with or without the project.
    fn start_file(&mut self, rest: &str, has_passed: bool, cx: &mut Context) -> Option<()> {
        let (name, duration) = timed_in_brackets(rest);
        let file = name.rsplit(' ').next().filter(|file| is_script(file) && !name.contains(" > "))?;
        let file = file.trim_start_matches("./");
        *self = Self { file: file.into(), has_file_failed: !has_passed, groups: Vec::new() };
        cx.listen(true);
        cx.test(&RUNNER, Mention::suite(file, TestOutcome::of_success(has_passed)).took(duration))
    }

    fn tick(&mut self, rest: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
        let (title, duration) = timed_in_brackets(rest);
        if !cx.is_listening() {
            // All manner of tools print ticks, but only test runners time them so.
            let is_test = duration.is_some()
                && outcome == TestOutcome::Passed
                && !title.contains(JOINT)
                && !title.split(' ').any(is_script);
            return is_test.then(|| cx.test(&Runner::OTHER, Mention::new(title, outcome).took(duration)))?;
        }
        self.groups.retain(|(indent, _)| *indent < cx.indent);
        let groups = self.groups.iter().map(|(_, group)| group.as_str());
        let id = [self.file.as_str()].into_iter().chain(groups).chain([title]).collect::<Vec<_>>().join(JOINT);
        cx.test(&RUNNER, Mention::new(&id, outcome).took(duration))
    }
}

pub fn is_script(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["js", "jsx", "ts", "tsx", "mjs", "cjs", "mts", "cts"].contains(&extension)
}

/// Jest and Vitest pick a test by a pattern for its titles, joined by spaces.
pub fn by_title(program: &[&str], id: &str, joint: &str) -> Option<String> {
    let (file, titles) = id.split_once(joint)?;
    Some(rerun::command(&[program, &[file, "-t", &rerun::exactly(&titles.replace(joint, " "))]].concat()))
}
