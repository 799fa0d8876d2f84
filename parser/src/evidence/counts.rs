//! Reads the numbers in a test runner's totals, whichever side of their words they stand on.

use memchr::memchr2_iter;

const LONGEST_LINE: usize = 200;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub passed: Option<u64>,
    pub failed: Option<u64>,
    pub errors: Option<u64>,
    pub skipped: Option<u64>,
    pub total: Option<u64>,
    /// Whether errors are tests that failed, as in JUnit, rather than a matter apart, as in pytest.
    counts_errors: bool,
}

impl Counts {
    /// Runners that give each count a line of its own never say so.
    pub fn are_all_passed(&self) -> bool {
        self.failures() == Some(0) && self.passed.or(self.total).is_some()
    }

    pub fn failures(&self) -> Option<u64> {
        match (self.failed, self.errors) {
            (Some(failed), Some(errors)) if self.counts_errors => Some(failed.saturating_add(errors)),
            (failed, errors) => failed.or(errors),
        }
    }
}

/// A cheap test that every line of totals with a trigger in it passes.
pub fn may_be_totals(text: &str) -> bool {
    let line = text.as_bytes();
    let is_word = |at: usize| {
        let word =
            |word: &str| line.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
        (word("assed") || word("ailure") || word("ailed"))
            && at > 0
            && b"pf".contains(&line[at - 1].to_ascii_lowercase())
    };
    let is_by_a_number = |at: usize| {
        let before = line[..at - 1].trim_ascii_end();
        let after =
            line[at..].iter().skip_while(|byte| byte.is_ascii_alphabetic()).find(|byte| byte.is_ascii_alphanumeric());
        before.last().is_some_and(u8::is_ascii_digit)
            || before.ends_with(b"tests")
            || before.ends_with(b"test")
            || after.is_some_and(u8::is_ascii_digit)
    };
    line.len() <= LONGEST_LINE && memchr2_iter(b'a', b'A', line).any(|at| is_word(at) && is_by_a_number(at))
}

pub fn of(text: &str) -> Counts {
    let mut counts = Counts::default();
    let mut tokens = text.split([' ', '\t', ',', ';', '(', ')', '[', ']', '|', '=', '!']).filter(|it| !it.is_empty());
    let number = |token: &str| token.trim_end_matches('.').parse::<u64>().ok();
    // A number that waits for its word, as in `3 tests failed`.
    let mut pending = None;
    while let Some(token) = tokens.next() {
        if let Some(value) = number(token) {
            pending = Some(value);
            continue;
        }
        let word = token.trim_end_matches(['.', ':']);
        let is = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let mut ahead = tokens.clone().filter(|token| *token != ":");
        let next = ahead.next();
        let is_noun = is(&["tests", "test", "examples", "example", "runs", "specs", "scenarios"]);
        if is_noun
            && pending.is_some()
            && next.is_some_and(|next| next.starts_with("passed") || next.starts_with("failed"))
        {
            continue;
        }
        let slot = match () {
            () if is(&["passed", "passing", "pass", "succeeded", "successes"]) => &mut counts.passed,
            () if is(&["failed", "failing", "fail", "failures", "failure"]) => &mut counts.failed,
            () if is(&["errors", "error"]) => &mut counts.errors,
            () if is(&["skipped", "skips", "skip", "pending", "ignored", "excluded"]) => &mut counts.skipped,
            () if is_noun || is(&["total", "run", "of"]) => &mut counts.total,
            () => {
                pending = None;
                continue;
            }
        };
        // `Tests: 2 failed` and `FAILED. 5 passed` keep their number for the word after it.
        let owner = ahead.find(|word| !["test", "tests"].contains(word));
        let is_taken = owner.is_some_and(|word| ["passed", "failed", "skipped"].contains(&word.trim_end_matches('.')));
        let after = next.and_then(number).filter(|_| !is_taken && (pending.is_none() || token.ends_with(':')));
        if after.is_some() {
            tokens.find(|token| *token != ":");
        }
        let value = after.or(pending.take());
        pending = None;
        *slot = slot.or(value);
        counts.counts_errors |= is(&["failures", "failure"]);
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_go_with_their_words() {
        for (line, passed, failed, total) in [
            ("== 2 failed, 10 passed, 3 skipped, 4 errors in 1.5s ==", Some(10), Some(2), None),
            ("Tests run: 9, Failures: 1, Errors: 2, Skipped: 0", None, Some(3), Some(9)),
            ("test result: FAILED. 5 passed; 1 failed; 0 ignored", Some(5), Some(1), None),
            ("Tests:       2 failed, 8 passed, 10 total", Some(8), Some(2), Some(10)),
            ("12 examples, 1 failure", None, Some(1), Some(12)),
            ("FAILED (failures=2, errors=1)", None, Some(3), None),
            ("  Passed           : 25 (88.47%)", Some(25), None, None),
            ("7 tests run: 6 passed, 1 failed", Some(6), Some(1), Some(7)),
            ("90% tests passed, 2 tests failed out of 20", None, Some(2), Some(20)),
            ("Tests: 8, Assertions: 20, Failures: 1.", None, Some(1), Some(8)),
            ("[  PASSED  ] 3 tests.", Some(3), None, None),
            ("[  FAILED  ] 2 tests, listed below:", None, Some(2), None),
        ] {
            let counts = of(line);
            assert_eq!((counts.passed, counts.failures(), counts.total), (passed, failed, total), "{line}");
            assert!(may_be_totals(line), "{line}");
        }
    }
}
