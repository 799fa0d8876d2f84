//! The tests that took notably longer than in the baseline.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::is_notable_change;
use crate::outline::Outline;
use crate::outline::test_cases::Test;
use crate::units::{LineNo, Micros};

const MOST_TESTS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SlowerTest {
    pub id: String,
    pub line: LineNo,
    pub duration: Micros,
    pub baseline_line: LineNo,
    pub baseline_duration: Micros,
}

/// The largest change first. A test that several tasks run is held against its twin in the task of the same name.
pub fn slower_tests(log: &Outline, baseline: &Outline) -> Vec<SlowerTest> {
    fn key<'a>(outline: &'a Outline, test: &'a Test) -> (Option<&'a str>, &'a str) {
        (test.task.map(|id| outline.tasks.get(id).name.as_str()), &test.id)
    }
    let before: HashMap<_, &Test> = baseline.tests.all.iter().map(|test| (key(baseline, test), test)).collect();
    let slower = |test: &Test| {
        let twin = before.get(&key(log, test))?;
        let (duration, baseline_duration) = (test.duration?, twin.duration?);
        let is_slower =
            duration > baseline_duration && is_notable_change(duration - baseline_duration, baseline_duration);
        is_slower.then(|| SlowerTest {
            id: test.id.clone(),
            line: test.line,
            duration,
            baseline_line: twin.line,
            baseline_duration,
        })
    };
    let mut tests: Vec<SlowerTest> = log.tests.all.iter().filter_map(slower).collect();
    tests.sort_by_key(|test| (Reverse(test.duration - test.baseline_duration), test.line));
    tests.truncate(MOST_TESTS);
    tests
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outline::tests::outline_of;
    use crate::testing::{first_log, read};

    #[test]
    fn only_a_notable_rise_in_a_test_of_both_runs_is_listed() {
        let run = |times: &[(&str, u32)]| {
            let log: String =
                times.iter().map(|(name, millis)| format!("[       OK ] A.{name} ({millis} ms)\n")).collect();
            outline_of(first_log(&read(log))).clone()
        };
        let baseline = run(&[("same", 30_000), ("quick", 10), ("slower", 1000), ("faster", 9000), ("worst", 0)]);
        let log = run(&[
            ("same", 32_000),
            ("quick", 900),
            ("slower", 3000),
            ("faster", 1000),
            ("worst", 5000),
            ("new", 9000),
        ]);
        assert_eq!(
            slower_tests(&log, &baseline).iter().map(|test| &test.id).collect::<Vec<_>>(),
            ["A.worst", "A.slower"]
        );
    }
}
