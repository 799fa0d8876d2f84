//! Test sessions: pytest, CTest, GoogleTest, lit and Rust's harness.

use super::{Program, Runs};
use crate::envelope::scan;
use crate::verdict::Verdict;

pub fn line(text: &str, runs: &mut Runs) {
    if text.starts_with("==") {
        pytest(text.trim_matches(['=', ' ']), runs);
    } else if text.starts_with("Test project ") {
        runs.start(Program::Session, "ctest", false);
    } else if let Some(time) = text.strip_prefix("Total Test time (real) = ").or(text.strip_prefix("Testing Time: ")) {
        end(Program::Session, time, Verdict::Unknown, runs);
    } else if text.starts_with("-- Testing: ") {
        runs.start(Program::Session, "lit", false);
    } else if let Some(result) = text.strip_prefix("test result: ") {
        let status = if result.starts_with("ok") { Verdict::Passed } else { Verdict::Failed };
        end(Program::Tests, result.rsplit("finished in ").next().unwrap_or_default(), status, runs);
    } else if let Some(news) = text.strip_prefix("[==========] ") {
        let is_inside = runs.of(Program::Session).is_some();
        if news.starts_with("Running ") && !is_inside {
            runs.start(Program::Tests, "GoogleTest", false);
        } else if !is_inside {
            end(Program::Tests, news.rsplit('(').next().unwrap_or_default(), Verdict::Unknown, runs);
        }
    }
}

fn pytest(banner: &str, runs: &mut Runs) {
    if banner == "test session starts" {
        runs.start(Program::Session, "pytest", false);
    } else if let Some((counts, time)) = banner.rsplit_once(" in ").filter(|(_, time)| scan::duration(time).is_some()) {
        let has_failed = counts.split([' ', ',']).any(|word| ["failed", "error", "errors"].contains(&word));
        // A session whose tests all passed can still fail, as when coverage is too low.
        let status = if has_failed { Verdict::Failed } else { Verdict::Unknown };
        end(Program::Session, time, status, runs);
    }
}

/// Where the log has no clock, the runner's own figure stands in.
fn end(program: Program, time: &str, status: Verdict, runs: &mut Runs) {
    if let Some(duration) = scan::duration(time).filter(|_| runs.outline.here().time.is_none()) {
        runs.outline.took(runs.of(program), duration);
    }
    runs.end(program, status);
}
