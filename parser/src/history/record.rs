//! What a run leaves behind. Sites store these, so a field may be added, with a default, but never changed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::shape::Shape;
use crate::verdict::Verdict;

/// Before the place of an earlier job with the same list. The jobs of a matrix mostly share theirs.
const SAME_AS: char = '=';

/// All text in it has its likely secrets masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub jobs: Vec<Job>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    /// The same in every run. Empty when the run is one log.
    pub name: String,
    /// The address of its file, relative to the site. Empty when there is no copy.
    pub url: String,
    /// Its path inside that file.
    pub member: Option<String>,
    pub verdict: Verdict,
    /// Seconds since 1970.
    pub started: Option<i64>,
    pub is_utc: bool,
    pub duration_s: Option<f64>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub steps: Vec<Timed>,
    /// The slowest.
    pub tests: Vec<Timed>,
    pub failures: Vec<Failure>,
    /// How many more failures it had than are listed.
    pub unlisted: u64,
    /// Whether a test runner got to its end, so that a test which is not among the failures passed or was skipped.
    pub has_run_tests: bool,
    /// The tests that the log names as passed, and as skipped: see [`hash_of_test`].
    pub passed: String,
    pub skipped: String,
    /// Whether `passed` holds every test that passed.
    pub names_all_passes: bool,
    /// A line for each: its name, a tab, and its versions.
    pub versions: String,
}

/// A title, its line, its seconds and its outcome. There are many, so the fields go without names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timed(pub String, pub u64, pub Option<f64>, pub Verdict);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// A test's id, or else the cause's text.
    pub name: String,
    pub line: u64,
    pub is_test: bool,
    /// Whether it is a test that a log would never name as passed: a file that did not load, a suite, or a hook.
    pub is_named_only_if_failed: bool,
    /// Whether it then passed on a retry.
    pub is_retried: bool,
    /// Its place in the job's steps.
    pub step: Option<usize>,
}

impl Failure {
    /// Equal for the same failure in any run. It is not stored, so shapes are free to improve.
    pub fn key(&self) -> Cow<'_, str> {
        if self.is_test { self.name.as_str().into() } else { format!("\n{:x}", Shape::of_problem(&self.name).0).into() }
    }
}

/// Five letters. Lists of tests are these, sorted and joined, since the names would outweigh the rest of the record.
pub fn hash_of_test(id: &str) -> [u8; 5] {
    let hash = crc32fast::hash(id.as_bytes());
    // From `?` to `~`, but for the backslash, which JSON would double.
    [0, 6, 12, 18, 24].map(|shift| b'?' + (hash >> shift & 63) as u8).map(|it| if it == b'\\' { b'0' } else { it })
}

pub fn is_listed(list: &str, test: &[u8; 5]) -> bool {
    list.as_bytes().as_chunks().0.binary_search(test).is_ok()
}

impl Record {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), jobs: Vec::new() }
    }

    /// For storing: each long list stands once.
    pub fn packed(&self) -> Self {
        let mut packed = self.clone();
        for (place, job) in packed.jobs.iter_mut().enumerate() {
            for (which, list) in job.lists_mut().into_iter().enumerate().filter(|(_, list)| !list.is_empty()) {
                if let Some(earlier) = self.jobs[..place].iter().position(|job| job.lists()[which] == list) {
                    *list = format!("{SAME_AS}{earlier}");
                }
            }
        }
        packed
    }

    pub fn unpacked(mut self) -> Self {
        for place in 0..self.jobs.len() {
            let (earlier, rest) = self.jobs.split_at_mut(place);
            for (which, list) in rest[0].lists_mut().into_iter().enumerate() {
                if let Some(same) =
                    list.strip_prefix(SAME_AS).and_then(|place| earlier.get(place.parse::<usize>().ok()?))
                {
                    list.clone_from(same.lists()[which]);
                }
            }
        }
        self
    }
}

impl Job {
    fn lists(&self) -> [&String; 3] {
        [&self.passed, &self.skipped, &self.versions]
    }

    fn lists_mut(&mut self) -> [&mut String; 3] {
        [&mut self.passed, &mut self.skipped, &mut self.versions]
    }
}
