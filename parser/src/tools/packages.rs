//! pip and cargo.

use super::{Program, Runs, starts_with_any};
use crate::verdict::Verdict;

const PIP: &str = "pip install";

pub fn pip(text: &str, runs: &mut Runs) {
    let is_collecting =
        text.strip_prefix("Collecting ").is_some_and(|rest| !starts_with_any(rest, &["package ", "changes "]));
    if is_collecting || text.starts_with("Obtaining file:") {
        runs.join(Program::Pip, PIP);
        runs.item(text.split(" (from ").next().unwrap_or(text));
    } else if text.starts_with("Requirement already satisfied") {
        let run = runs.join(Program::Pip, PIP);
        runs.end_item();
        runs.outline.may_end(run);
    } else if text.starts_with("Installing collected packages") {
        runs.join(Program::Pip, PIP);
        runs.item("Installing collected packages");
    } else if starts_with_any(text, &["Building wheel for ", "Building editable for "]) && text.ends_with(": started") {
        runs.join(Program::Pip, PIP);
        runs.item(text.trim_end_matches(": started"));
    } else if text.starts_with("Successfully installed ") {
        runs.outline.goes_on(runs.of(Program::Pip));
        runs.end(Program::Pip, Verdict::Passed);
    }
}

/// cargo's status lines, without their indent.
pub fn cargo(text: &str, runs: &mut Runs) {
    if starts_with_any(text, &["Compiling ", "Checking ", "Documenting "]) {
        let version = text.split(' ').nth(2).and_then(|word| word.strip_prefix('v'));
        if version.is_some_and(|version| version.starts_with(|first: char| first.is_ascii_digit())) {
            runs.join(Program::Cargo, "cargo build");
            runs.item(text.split(" (").next().unwrap_or(text));
        }
    } else if text.starts_with("Finished ") && text.contains("target(s) in ") {
        runs.end(Program::Cargo, Verdict::Passed);
    } else if starts_with_any(text, &["Running unittests ", "Running tests/", "Running tests\\", "Doc-tests "]) {
        runs.start(Program::Tests, text.split(" (").next().unwrap_or(text), false);
    }
}
