//! What a run leaves behind. Sites store these, so a field may be added, with a default, but never changed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::shape::Shape;
use crate::triage::{GateSigns, Role};
use crate::verdict::Verdict;

/// Before the place of an earlier job with the same list. The jobs of a matrix mostly share theirs.
const SAME_AS: char = '=';

/// All text in it has its likely secrets masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub jobs: Vec<Job>,
}

/// A run, or one of its jobs, as a list shows it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub name: String,
    pub verdict: Verdict,
    /// Seconds since 1970.
    pub started: Option<i64>,
    pub is_utc: bool,
    /// From the first job's start to the last job's end.
    pub duration_s: Option<f64>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The last name of its repository or its checkout, which a fork shares.
    pub project: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    /// Its name is the same in every run, and empty when the run is one log.
    pub head: Run,
    /// The address of its file, relative to the site. Empty when there is no copy.
    pub url: String,
    /// Its path inside that file.
    pub member: Option<String>,
    pub steps: Vec<Timed>,
    /// The slowest.
    pub tests: Vec<Timed>,
    pub failures: Vec<Failure>,
    /// How many more failures it had than are listed.
    pub unlisted: u64,
    /// Whether a test runner got to its end, so that a test which is not among the failures passed or was skipped.
    pub has_run_tests: bool,
    /// How many tests passed or failed. 0 when the log does not say.
    pub test_count: u64,
    /// The tests that the log names as passed, and as skipped: see [`hash_of_test`].
    pub passed: String,
    pub skipped: String,
    /// Whether `passed` holds every test that passed.
    pub names_all_passes: bool,
    /// A line for each: its name, a tab, and its versions.
    pub versions: String,
    /// As far as its own log tells.
    pub role: Role,
    pub gate_signs: Option<GateSigns>,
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
    /// Whether it is a test that a log would never name as passed: a file that did not load, a suite, a hook, or
    /// one inside a harness's test.
    pub is_named_only_if_failed: bool,
    /// Whether it then passed on a retry.
    pub is_retried: bool,
    /// Its place in the job's steps.
    pub step: Option<usize>,
}

impl Failure {
    /// Equal for the same failure in any run. It is not stored, so shapes are free to improve.
    pub fn key(&self) -> Cow<'_, str> {
        if self.is_test {
            without_position(&self.name)
        } else {
            format!("\n{:x}", Shape::of_problem(&self.name).0).into()
        }
    }
}

/// Some ids say where the test stands in its file, which an edit above it changes: `sum.spec.ts:3:1 › adds` and
/// `src/lib.rs - add (line 3)`.
pub(super) fn without_position(id: &str) -> Cow<'_, str> {
    fn before_number<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
        text.rsplit_once(mark).filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(before, _)| before)
    }
    if !id.contains(" › ") {
        return id.strip_suffix(')').and_then(|id| before_number(id, " (line ")).unwrap_or(id).into();
    }
    let is_file = |name: &&str| name.ends_with(char::is_alphabetic);
    let file =
        |part| before_number(part, ":").and_then(|part| before_number(part, ":")).filter(is_file).unwrap_or(part);
    id.split(" › ").map(file).collect::<Vec<_>>().join(" › ").into()
}

/// Five letters. Lists of tests are these, sorted and joined, since the names would outweigh the rest of the record.
pub fn hash_of_test(id: &str) -> [u8; 5] {
    let hash = crc32fast::hash(without_position(id).as_bytes());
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
