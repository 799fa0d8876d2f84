//! The flows and tests of TeamCity's service messages.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::between;
use crate::outline::tasks::TaskOutcome;
use crate::outline::tasks::prefix::{Prefix, Style};
use crate::outline::test_cases::{Mention, Runner, TestOutcome};
use crate::units::LineNo;

const START: &str = "##teamcity[";

static RUNNER: Runner = Runner { has_unique_ids: true, rerun: |_| None };

#[derive(Clone, Default)]
pub struct Reader {
    suites: Vec<String>,
    started: Option<LineNo>,
    outcome: Option<TestOutcome>,
    is_named: bool,
}

/// The message as it was written, which the viewer shows in other words.
pub fn message(raw: &[u8]) -> Option<&str> {
    str::from_utf8(&raw[whyred_scan::find(raw, START.as_bytes())?..]).ok()
}

pub fn flow(message: &str) -> Option<Prefix<'_>> {
    Some(Prefix { style: Style::Field, name: between(message, " flowId='", "'")?, rest: message })
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Starts(START), Self::message)];
}

impl Reader {
    fn message(&mut self, message: &str, cx: &mut Context) -> Option<()> {
        let name = || attribute(message, "name");
        let kind = message.split(' ').next()?;
        if let Some(flow) =
            cx.prefixed().filter(|_| ["blockOpened", "testSuiteStarted"].contains(&kind) && !self.is_named)
        {
            self.is_named = true;
            cx.rename(flow, &name()?);
        }
        match kind {
            "testSuiteStarted" if self.suites.len() < crate::outline::DEEPEST => self.suites.push(name()?),
            "testSuiteFinished" => drop(self.suites.pop()),
            "testStarted" => (self.started, self.outcome) = (Some(cx.line), None),
            "testIgnored" => self.outcome = Some(TestOutcome::Skipped),
            "testFailed" | "buildProblem" => {
                self.outcome = Some(TestOutcome::Failed);
                cx.conclude(cx.prefixed().filter(|_| self.is_named), TaskOutcome::Failed);
            }
            "testFinished" => {
                let id = [&self.suites[..], &[name()?]].concat().join(": ");
                let millis = attribute(message, "duration").and_then(|millis| millis.parse::<u32>().ok());
                let lines = self.started.take().and_then(|first| cx.since(first));
                let mention =
                    Mention { lines, ..Mention::new(&id, self.outcome.take().unwrap_or(TestOutcome::Passed)) };
                cx.test(&RUNNER, mention.took(millis.map(|millis| i64::from(millis) * 1000)));
            }
            _ => {}
        }
        Some(())
    }
}

/// With its `|` escapes undone.
fn attribute(message: &str, name: &str) -> Option<String> {
    let mut letters = message.split_once(&format!(" {name}='"))?.1.chars();
    let next = || match letters.next()? {
        '\'' => None,
        '|' => letters.next().map(|escaped| if matches!(escaped, 'n' | 'r') { ' ' } else { escaped }),
        letter => Some(letter),
    };
    Some(std::iter::from_fn(next).collect())
}
