mod distance;
mod general;
mod groups;
mod headlines;
mod markdown;
mod own_rules;
mod properties;
mod scope;
mod tools;
mod verdicts;

use std::sync::Arc;

use super::Diagnosis;
use crate::analyze::read_all;
use crate::evidence::rules::Rules;
use crate::log::Options;
use crate::testing;

/// The lines that [`step`] puts before a step's output.
const STEP_LINES: u64 = 4;
const EXIT: &str = "##[error]Process completed with exit code 1.";

fn diagnosis(log: &str) -> Diagnosis {
    of(&testing::read(log))
}

fn diagnosis_with(rules: &str, log: &str) -> Diagnosis {
    let options = Options { rules: Arc::new(Rules::with_file(rules).unwrap()), ..Options::default() };
    of(&read_all("test.log", log.as_bytes(), &options))
}

fn of(entries: &[crate::log::Entry]) -> Diagnosis {
    testing::first_log(entries).analysis().unwrap().diagnosis.clone()
}

/// A step of a GitHub Actions job.
fn step(command: &str, output: &str) -> String {
    let output = output.trim_end_matches('\n');
    stamped(&format!("##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}"))
}

fn stamped(lines: &str) -> String {
    lines.lines().map(|line| format!("2026-03-01T10:00:00.0000000Z {line}\n")).collect()
}

fn job(steps: &[String]) -> String {
    steps.concat() + &stamped("Cleaning up orphan processes")
}

/// A job whose only step prints `output` and fails.
fn failing(output: &str) -> String {
    job(&[step("./ci", &format!("{}\n{EXIT}", output.trim_end_matches('\n')))])
}

fn texts(diagnosis: &Diagnosis) -> Vec<&str> {
    diagnosis.causes.iter().map(|cause| cause.text.as_str()).collect()
}
