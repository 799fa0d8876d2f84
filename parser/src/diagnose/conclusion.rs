//! With no word from a CI system, a log is judged by its last tool's own conclusion.

use std::io;
use std::ops::ControlFlow;

use super::excerpt::Reader;
use super::scope;
use crate::envelope::template;
use crate::evidence::{prefix, seen};
use crate::text::{Tag, Text};
use crate::units::{LineNo, LineRange};

/// Lines with which a tool gives up. It may go on with other work first, as `make -k` and `make -j` do.
const FAILURES: [&str; 24] = [
    "*make: * [*] Error <number>",
    "*make: * Waiting for unfinished jobs....",
    "*make: Target * not remade because of errors.",
    "ninja: build stopped: *",
    "BUILD FAILURE",
    "BUILD FAILED*",
    "Build FAILED.",
    "* BUILD FAILED *",
    "* TEST FAILED *",
    "FAIL",
    "FAIL\t*",
    "FAILED (*=<number>*)",
    "=* <number> failed* in *",
    "<number> failed* in *",
    "<number> failing",
    "Tests: * failed, *",
    "Test Suites: * failed, *",
    "test result: FAILED. *",
    "error: could not compile *",
    "-- Configuring incomplete, errors occurred!",
    "evaluation failed :( *",
    "Failed!  - Failed: *",
    "xcodebuild: error: *",
    "ERROR Build failed: *",
];

/// These fail a run whose tests then report that all passed.
const SHORTFALLS: [&str; 3] =
    ["FAIL Required test coverage of *", "ERROR: Coverage failure: *", "Jest: * coverage threshold for * not met*"];

/// Lines with which a tool ends a part of its work well. More may follow, so they prove no pass.
const SUCCESSES: [&str; 9] = [
    "ok  \t*",
    "PASS",
    "<number> passing (*)",
    "✖ * (0 errors, *)",
    "OK",
    "OK (*)",
    "test result: ok. *",
    "Tests: * passed, <number> total",
    "Passed!  - Failed: *",
];

/// A tool that ends its whole run with one verdict.
pub struct Tool {
    /// How its output starts.
    openings: &'static [&'static str],
    successes: &'static [&'static str],
}

/// What those tools print after their success. Any other words are the start of something else.
const PARTINGS: [&str; 9] = [
    "---*",
    "Total time: *",
    "Finished at: *",
    "Final Memory: *",
    "<number> actionable task*",
    "Configuration cache entry *",
    "<number> Warning(s)",
    "0 Error(s)",
    "Time Elapsed *",
];

const TOOLS: [Tool; 6] = [
    Tool { openings: &["Scanning for projects..."], successes: &["BUILD SUCCESS"] },
    Tool {
        openings: &["> Task :*", "> Configure project *", "Starting a Gradle Daemon*", "Welcome to Gradle *"],
        successes: &["BUILD SUCCESSFUL*"],
    },
    Tool {
        openings: &["=* test session starts =*"],
        successes: &["=*= <number> passed* in *", "<number> passed* in *"],
    },
    Tool {
        openings: &["Determining projects to restore...", "Build started *", "MSBuild version *"],
        successes: &["Build succeeded."],
    },
    Tool { openings: &["vite v* building *"], successes: &["✓ built in *"] },
    Tool { openings: &["Command line invocation:"], successes: &["* BUILD SUCCEEDED *"] },
];

pub enum Conclusion {
    Failure,
    /// What came before this line did not fail the run.
    Success {
        line: LineNo,
        /// The tool, if this ends its run and the log, and nothing before it gave up.
        ends: Option<&'static Tool>,
    },
}

/// The last one in `lines`, which end the log.
pub fn last(reader: &Reader, lines: LineRange) -> io::Result<Option<Conclusion>> {
    let (mut last, mut may_have_failed, mut has_fallen_short, mut has_gone_on) = (None, false, false, false);
    visit(reader.text, lines, |line, text| {
        has_gone_on = has_gone_on || last.is_some() && !is_any(&PARTINGS, text);
        // A secret's mask may hide a failure.
        may_have_failed |= text.contains("***");
        let tool = TOOLS.iter().find(|tool| is_any(tool.successes, text));
        if is_any(&SHORTFALLS, text) {
            has_fallen_short |= !scope::has_passed(reader.outline, line) || reader.outline.outcome.is_none();
        } else if is_any(&FAILURES, text) || tool.is_some() && text.contains(" error") {
            if !reader.is_cleared(line) {
                (last, may_have_failed) = (Some(Conclusion::Failure), true);
            }
        } else if (tool.is_some() || is_any(&SUCCESSES, text)) && reader.outline.tasks.prefixed_at(line).is_none() {
            // One of several tasks that print at once speaks only for itself.
            (last, has_gone_on) = (Some(Conclusion::Success { line, ends: tool.filter(|_| !may_have_failed) }), false);
        }
    })?;
    if let Some(Conclusion::Success { ends, .. }) = &mut last {
        ends.take_if(|_| has_gone_on);
    }
    Ok(if has_fallen_short { Some(Conclusion::Failure) } else { last })
}

impl Tool {
    /// Whether nothing but a prompt comes before its first words. A script that speaks may have more to run.
    pub fn opens(&self, text: &Text, lines: LineRange) -> io::Result<bool> {
        let mut opens = None;
        text.skim(lines.intersection(text.lines()), &mut |line| {
            let bare = prefix::split(seen(line.text)).bare;
            let is_prompt = bare.is_empty() || bare.starts_with("$ ");
            opens = opens.or(Some(is_any(self.openings, bare)).filter(|_| !is_prompt));
            ControlFlow::Continue(())
        })?;
        Ok(opens == Some(true))
    }
}

/// Visits the lines of output that are not blank, without their prefixes.
fn visit(text: &Text, lines: LineRange, mut visit: impl FnMut(LineNo, &str)) -> io::Result<()> {
    text.skim(lines.intersection(text.lines()), &mut |line| {
        let bare = prefix::split(seen(line.text)).bare;
        if !bare.is_empty() && !matches!(line.tag, Tag::Heading | Tag::Command | Tag::Debug) {
            visit(line.number, bare);
        }
        ControlFlow::Continue(())
    })
}

fn is_any(patterns: &[&str], text: &str) -> bool {
    patterns.iter().any(|pattern| template::whole(pattern, text.as_bytes()).is_some())
}
