//! Causes as GitHub's `::error` commands, which mark the source lines in a pull request.

use foldhash::HashMap;

use super::job;
use crate::diagnose::Cause;
use crate::log::Log;
use crate::shape::paths;
use crate::triage::{self, Job, Likeness, Role};
use crate::verdict::Verdict;
use crate::words::{clip, count};
use crate::work::LogId;

/// GitHub keeps so many errors of a step.
const MOST: usize = 10;
const MOST_NAMES: usize = 5;
/// With the names, and escaped, a message stays under GitHub's 4,096 characters.
const TEXT_BYTES: usize = 1000;
const NAME_BYTES: usize = 100;

#[derive(Default)]
pub struct Annotations {
    /// Each job's `log` is its place in `causes`.
    jobs: Vec<Job>,
    causes: Vec<Vec<Annotation>>,
}

/// With likely secrets masked.
struct Annotation {
    text: String,
    place: Option<Place>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    /// From the repository's root.
    file: String,
    line: u64,
}

impl Annotations {
    /// `checkout` is for a log that does not say where its repository was.
    pub fn add(&mut self, log: &Log, checkout: Option<&str>) {
        let Some(analysis) = log.analysis().filter(|analysis| analysis.diagnosis.verdict != Verdict::Passed) else {
            return;
        };
        let (mask, checkout) = (log.mask(), analysis.outline.origin.checkout.as_deref().or(checkout));
        let annotation = |cause: &Cause| Annotation {
            text: clip(&mask.text(&cause.text), TEXT_BYTES),
            place: cause.location.as_deref().and_then(|location| Place::of(&mask.text(location), checkout)),
        };
        // The first cause stands for the job. A later one is worth a mark only on a source line.
        let is_wanted = |(rank, cause): &(usize, &Cause)| {
            *rank == 0 || cause.location.is_some() && !cause.is_guess && !cause.is_wrapper
        };
        let mut job = job::of(log, LogId(self.causes.len() as u32));
        job.name = clip(&mask.text(&job.name), NAME_BYTES);
        self.jobs.push(job);
        self.causes.push(
            analysis
                .diagnosis
                .causes
                .iter()
                .enumerate()
                .filter(is_wanted)
                .map(|(_, cause)| annotation(cause))
                .collect(),
        );
    }

    /// One line for each distinct cause, the most telling first.
    pub fn commands(&self) -> String {
        let table = triage::table(None, self.jobs.clone());
        let jobs: Vec<&Job> = table.jobs().filter(|job| job.role.bystanders().is_none()).collect();
        let mut distinct: Vec<(&Annotation, Vec<&Job>)> = Vec::new();
        let mut places = HashMap::default();
        for rank in 0..MOST {
            for &job in &jobs {
                let Some(cause) = self.causes[job.log.unwrap_or_default().0 as usize].get(rank) else { continue };
                let place = *places.entry((Likeness::of(&cause.text), &cause.place)).or_insert(distinct.len());
                if place == distinct.len() {
                    distinct.push((cause, Vec::new()));
                }
                distinct[place].1.push(job);
            }
        }
        distinct.iter().take(MOST).map(|(annotation, jobs)| annotation.command(jobs)).collect()
    }
}

impl Annotation {
    fn command(&self, jobs: &[&Job]) -> String {
        let level = if jobs.iter().all(|job| job.role == Role::Allowed) { "warning" } else { "error" };
        let place = self.place.as_ref().map(|Place { file, line }| format!("file={},line={line},", property(file)));
        let (title, message) = match jobs {
            [job] => (job.name.clone(), self.text.clone()),
            _ => {
                let names: Vec<&str> = jobs.iter().take(MOST_NAMES).map(|job| job.name.as_str()).collect();
                let more = if jobs.len() > MOST_NAMES { "; …" } else { "" };
                (count(jobs.len() as u64, "job"), format!("{}\nIn {}{more}", self.text, names.join("; ")))
            }
        };
        format!("::{level} {}title={}::{}\n", place.unwrap_or_default(), property(&title), data(&message))
    }
}

impl Place {
    /// `None` for a file outside the repository.
    fn of(location: &str, checkout: Option<&str>) -> Option<Self> {
        let (path, line) = location.rsplit_once(':')?;
        Some(Self { file: paths::committed(path, checkout)?, line: line.parse().ok()? })
    }
}

/// As the runner's own escapes have it, so that no text can end the command or start another.
pub fn data(text: &str) -> String {
    let escaped = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "## [");
    escaped.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::tests::{failed, fetched};

    fn commands(jobs: &[(&str, &str)]) -> String {
        let mut annotations = Annotations::default();
        jobs.iter().for_each(|(name, output)| annotations.add(&fetched(failed(name), output), None));
        annotations.commands()
    }

    #[test]
    fn each_cause_comes_once_on_its_line() {
        let error = "src/a.c:3:1: error: unknown type name 'pear'";
        let found = commands(&[
            ("linux", &format!("/home/runner/work/shop/shop/{error}")),
            ("mac", &format!("/Users/runner/work/shop/shop/{error}")),
        ]);
        assert!(found.starts_with("::error file=src/a.c,line=3,title=2 jobs::"), "{found}");
        assert!(found.ends_with("unknown type name 'pear'%0AIn linux; mac\n") && found.lines().count() == 1, "{found}");
    }

    #[test]
    fn a_name_or_a_cause_cannot_start_a_command() {
        let found = commands(&[("a,file=b::\n::stop-commands::x", "a.c:1:1: error: 100%0A ##[error]")]);
        assert!(
            found.starts_with("::error file=a.c,line=1,title=a%2Cfile=b%3A%3A%0A%3A%3Astop-commands%3A%3Ax::"),
            "{found}"
        );
        assert!(found.ends_with("100%250A ## [error]\n"), "{found}");
    }

    #[test]
    fn only_files_of_the_repository_are_marked() {
        for path in ["/usr/include/b.h", "../b.c", ".venv/site-packages/b.py", "build/_deps/fmt-src/a.cc"] {
            let found = commands(&[("linux", &format!("{path}:3:1: error: no"))]);
            assert!(found.starts_with("::error title=linux::"), "{found}");
        }
    }
}
