//! cargo's crates, and the tests of Rust's harness.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use super::runs::TESTS;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::verdict::Verdict;

const CARGO: &str = "cargo build";

static RUNNER: Runner = Runner {
    has_unique_ids: false,
    // A documentation test's name has spaces, and cargo cannot pick one by it.
    rerun: |id| (!id.contains(' ')).then(|| rerun::command(&["cargo", "test", id, "--", "--exact"])),
};

#[derive(Clone, Default)]
pub struct Reader {
    /// Tells the tests of one binary from another's.
    binary: u64,
    /// A test that has started, or is overdue, and has no result yet.
    running: Option<(String, crate::units::LineNo)>,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("Compiling "), build),
        (Starts("Checking "), build),
        (Starts("Documenting "), build),
        (Starts("Finished "), |_, rest, cx| {
            let is_cargo = cx.indent > 0 && rest.contains("target(s) in ");
            cx.runs().filter(|_| is_cargo)?.end(CARGO, Verdict::Passed)
        }),
        (Starts("Running unittests "), Self::start_binary),
        (Starts("Running tests/"), Self::start_binary),
        (Starts("Running tests\\"), Self::start_binary),
        (Starts("Doc-tests "), Self::start_binary),
        (Starts("test result: "), |cargo, result, cx| {
            cargo.running = None;
            let status = if result.starts_with("ok") { Verdict::Passed } else { Verdict::Failed };
            cx.sessions()?.end_after(TESTS, result.rsplit("finished in ").next()?, status)
        }),
        (Starts("test "), Self::result),
        (Starts("thread '"), |cargo, rest, cx| {
            let (name, news) = rest.split_once('\'').filter(|(name, _)| name.contains("::"))?;
            let crashed = Mention { scope: cargo.binary, ..Mention::new(name, TestOutcome::Failed) };
            news.ends_with(" has overflowed its stack").then(|| cx.test(&RUNNER, crashed))?
        }),
    ];

    fn finish(&mut self, cx: &mut Context) {
        if let Some((name, first)) = self.running.take() {
            cx.test(&RUNNER, Mention { scope: self.binary, ..Mention::unfinished(&name, cx.since(first)) });
        }
    }
}

fn build(_: &mut Reader, rest: &str, cx: &mut Context) -> Option<()> {
    let version = rest.split(' ').nth(1)?.strip_prefix('v')?;
    let (text, is_crate) = (cx.text, cx.indent > 0 && version.starts_with(|first: char| first.is_ascii_digit()));
    let mut runs = cx.runs().filter(|_| is_crate)?;
    runs.join(CARGO);
    runs.item(text.split(" (").next()?).map(drop)
}

impl Reader {
    fn start_binary(&mut self, _: &str, cx: &mut Context) -> Option<()> {
        let text = Some(cx.text).filter(|_| cx.indent > 0)?;
        self.binary = whyred_scan::hash(text.as_bytes());
        cx.runs()?.start(TESTS, text.split(" (").next()?, false).map(drop)
    }

    fn result(&mut self, rest: &str, cx: &mut Context) -> Option<()> {
        let overdue = || Some((rest.strip_suffix(" has been running for over 60 seconds")?, ""));
        let (name, result) = rest.split_once(" ...").or_else(overdue)?;
        let name = name.trim_end_matches(" - should panic");
        let outcome = match result.split([' ', ',']).nth(1) {
            Some("ok") => TestOutcome::Passed,
            Some("FAILED") => TestOutcome::Failed,
            Some("ignored") => TestOutcome::Skipped,
            Some("bench:") => return None,
            _ => return (!name.contains(' ')).then(|| self.running = Some((name.to_owned(), cx.line))),
        };
        self.running.take_if(|(running, _)| running == name);
        cx.test(&RUNNER, Mention { scope: self.binary, ..Mention::new(name, outcome) })
    }
}
