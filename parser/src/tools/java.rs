//! Maven's modules and goals, and Gradle's tasks.

use super::{Program, Runs, starts_with_any};
use crate::outline::Rank;
use crate::verdict::Verdict;

pub fn maven(text: &str, runs: &mut Runs) {
    let Some(message) = text.strip_prefix("[INFO] ") else { return };
    if let Some(goal) = message.strip_prefix("--- ").and_then(|rest| rest.strip_suffix(" ---")) {
        runs.outline.open_tool(Rank::Item, goal, true);
    } else if let Some(module) = message.strip_prefix("Building ").filter(|module| is_module(module)) {
        runs.start(Program::Maven, module.split("  ").next().unwrap_or(module), false);
    } else if starts_with_any(message, &["Reactor Summary", "BUILD SUCCESS", "BUILD FAILURE"]) {
        // After several modules the summary comes first, and the last module need not be the one that failed.
        let status = if message == "BUILD FAILURE" { Verdict::Failed } else { Verdict::Unknown };
        runs.outline.set_status(runs.of(Program::Maven), status);
        runs.outline.end_tools(Rank::Run, runs.outline.here().before());
    }
}

/// A module has a name and a version, which tells it from "Building jar: …" and "Building index…".
fn is_module(words: &str) -> bool {
    let has_version = words.split(' ').skip(1).any(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    has_version && !words.contains(": ")
}

pub fn gradle(text: &str, runs: &mut Runs) {
    if let Some(task) = text.strip_prefix("> Task ").filter(|task| task.starts_with(':')) {
        let (name, result) = task.split_once(' ').unwrap_or((task, ""));
        let open = runs.of(Program::Gradle);
        let is_open = runs.outline.section(open).is_some_and(|section| section.title == name);
        let id = if is_open { open } else { runs.start(Program::Gradle, name, result.is_empty()) };
        if result == "FAILED" {
            runs.outline.set_status(id, Verdict::Failed);
        }
    } else if starts_with_any(text, &["BUILD SUCCESSFUL", "BUILD FAILED", "FAILURE: Build "]) {
        runs.outline.close_before(runs.of(Program::Gradle), Verdict::Unknown);
    }
}
