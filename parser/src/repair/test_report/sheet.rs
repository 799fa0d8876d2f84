//! The text that a test report becomes. All that a test wrote is indented, so that it cannot pass for a result.

use foldhash::HashSet;

use crate::words::clip;

pub const SUITE: &str = "Suite: ";
pub const OUTPUT: &str = "Output:";
pub const FAILED: &str = "Some tests failed.";
pub const PASSED: &str = "No test failed.";
/// Of one test's errors, and of its output.
const MOST_BYTES: usize = 16 << 20;
const MOST_REMEMBERED: usize = 100_000;

#[derive(Default)]
pub struct Case {
    pub id: String,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    pub errors: Body,
    pub output: Body,
    /// Whether no other test of the file can have its id, so that a later one is a retry.
    pub is_unique: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Outcome {
    #[default]
    Passed,
    Skipped,
    Flaky,
    Failed,
}

#[derive(Default)]
pub struct Body(pub String);

impl Body {
    pub fn push(&mut self, text: &str) {
        if let Some(room) = MOST_BYTES.checked_sub(self.0.len()) {
            self.0.push_str(&clip(text, room));
            if text.len() > room {
                self.0.push_str(&format!(
                    "\n(Cut at the limit of {} MiB. The original file has the rest.)",
                    MOST_BYTES >> 20
                ));
            }
        }
    }

    pub fn end_line(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with('\n') {
            self.push("\n");
        }
    }

    pub fn is_blank(&self) -> bool {
        self.0.trim().is_empty()
    }
}

pub struct Sheet {
    text: String,
    /// A suite is named when its first test comes, so that those that only hold others take no row.
    suite: Option<String>,
    failing: HashSet<u64>,
    has_failed_for_good: bool,
    has_tests: bool,
}

impl Sheet {
    pub fn new(title: &str) -> Self {
        let (text, failing) = (format!("{title}\n"), HashSet::default());
        Self { text, suite: None, failing, has_failed_for_good: false, has_tests: false }
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.text).into_bytes()
    }

    pub fn start_suite(&mut self, name: &str) {
        self.suite = Some(one_line(name)).filter(|name| !name.is_empty());
    }

    pub fn write(&mut self, mut case: Case) {
        let key = whyred_scan::hash(case.id.as_bytes());
        match case.outcome {
            Outcome::Failed if case.is_unique && self.failing.len() < MOST_REMEMBERED => _ = self.failing.insert(key),
            Outcome::Failed => self.has_failed_for_good = true,
            Outcome::Passed if self.failing.remove(&key) => case.outcome = Outcome::Flaky,
            _ => {}
        }
        self.has_tests = true;
        if let Some(suite) = self.suite.take() {
            self.text += &format!("{SUITE}{suite}\n");
        }
        let word = match case.outcome {
            Outcome::Passed => "passed",
            Outcome::Skipped => "skipped",
            Outcome::Flaky => "flaky",
            Outcome::Failed => "failed",
        };
        let time = case.seconds.filter(|time| (0.0..1e9).contains(time)).map(|time| format!(" ({time:.3}s)"));
        self.text += &format!("Test {word}: {}{}\n", one_line(&case.id), time.unwrap_or_default());
        self.indent(&case.errors.0);
        // Some writers give a failure no words but those that the test printed.
        if case.outcome == Outcome::Failed && !case.errors.0.trim().contains(' ') {
            self.indent(&case.output.0);
        } else {
            self.output(&case.output);
        }
    }

    pub fn output(&mut self, output: &Body) {
        if !output.is_blank() {
            self.text += &format!("{OUTPUT}\n");
            self.indent(&output.0);
        }
    }

    fn indent(&mut self, text: &str) {
        for line in text.trim_end().lines().flat_map(|line| line.split('\r')).skip_while(|line| line.trim().is_empty())
        {
            self.text.extend(["    ", line, "\n"]);
        }
    }

    /// The part of a broken file that is missing may hold a failure.
    pub fn conclude(&mut self, is_whole: bool) {
        if self.has_failed_for_good || !self.failing.is_empty() {
            self.text += &format!("{FAILED}\n");
        } else if is_whole && self.has_tests {
            self.text += &format!("{PASSED}\n");
        }
    }
}

fn one_line(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}
