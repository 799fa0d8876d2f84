//! Groups jobs by cause, and finds what a group's names have in common.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Group, Job, Table};
use crate::shape::Shape;
use crate::units::Micros;
use crate::verdict::Verdict;

/// More are given only where it takes more to set a group apart.
const MOST_SHARED_WORDS: usize = 3;

pub fn table(title: Option<String>, jobs: Vec<Job>) -> Table {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::default();
    for job in jobs {
        let place = *places.entry((job.verdict, job.failure.as_deref().map(Shape::of_problem))).or_insert(groups.len());
        if place == groups.len() {
            let Job { verdict, is_wrapper, .. } = job;
            groups.push(Group { verdict, failure: job.failure.clone(), is_wrapper, ..Group::default() });
        }
        groups[place].jobs.push(job);
    }
    groups.sort_by_key(|group| {
        let urgency = [Verdict::Failed, Verdict::Unknown, Verdict::Passed].iter().position(|it| *it == group.verdict);
        // A job that only checks the others' results fails after the one that matters.
        let ended = group.jobs.iter().filter_map(|job| job.ended).min().unwrap_or(Micros::MAX);
        (urgency, group.failure.is_none(), Reverse(group.jobs.len()), ended)
    });
    let names = Names::of(&groups);
    let shared: Vec<Vec<String>> = groups.iter().map(|group| names.shared_by(group)).collect();
    groups.iter_mut().zip(shared).for_each(|(group, shared)| group.shared = shared);
    Table { title, summary: summary(&groups), groups }
}

/// Whether a line says that a command failed, and ends without saying why.
pub fn is_wrapper(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let head = line.trim_end_matches(|character: char| !character.is_alphabetic());
    let endings = ["exit code", "exit status", "exited with", "exited with code", "exited with status", "return code"];
    endings.iter().any(|ending| head.ends_with(ending))
}

fn summary(groups: &[Group]) -> String {
    let count = |is_counted: fn(&Group) -> bool| -> usize {
        groups.iter().filter(|group| is_counted(group)).map(|group| group.jobs.len()).sum()
    };
    let (all, failed) = (count(|_| true), count(|group| group.verdict == Verdict::Failed));
    let jobs = if all == 1 { "job" } else { "jobs" };
    let wrapper = "only a wrapper, a line that says a command failed but not why";
    match count(|group| group.is_wrapper && group.jobs[0].log.is_none()) {
        0 => format!("{failed} of {all} {jobs} failed."),
        1 => format!("{failed} of {all} {jobs} failed. One shows {wrapper}, so its log holds the answer."),
        many => {
            format!("{failed} of {all} jobs failed. {many} of the {all} show {wrapper}, so their logs hold the answer.")
        }
    }
}

/// For each word, the jobs whose names hold it, in rising order.
struct Names<'a> {
    holders: HashMap<&'a str, Vec<usize>>,
    count: usize,
}

impl<'a> Names<'a> {
    fn of(groups: &'a [Group]) -> Self {
        let mut names = Self { holders: HashMap::default(), count: 0 };
        for job in groups.iter().flat_map(|group| &group.jobs) {
            words(&job.name).for_each(|word| names.holders.entry(word).or_default().push(names.count));
            names.count += 1;
        }
        names
    }

    fn shared_by(&self, group: &Group) -> Vec<String> {
        let (size, others) = (group.jobs.len(), self.count - group.jobs.len());
        if size < 2 || others == 0 || group.verdict == Verdict::Passed {
            return Vec::new();
        }
        let mut counts: HashMap<&str, usize> = HashMap::default();
        group.jobs.iter().flat_map(|job| words(&job.name)).for_each(|word| *counts.entry(word).or_default() += 1);
        let common = words(&group.jobs[0].name).filter(|word| counts[word] == size);
        let mut telling: Vec<&str> = common.filter(|word| (self.holders[word].len() - size) * 2 <= others).collect();

        // A setting such as `arm64` says more than a word such as `models`, which is used only where it is needed.
        let is_plain = |word: &str| word.chars().all(char::is_alphabetic);
        let rank = |word: &&str| (is_plain(word), self.holders[word].len(), Reverse(word.len()));
        let mut chosen: Vec<&str> = Vec::new();
        while chosen.len() < 2 * MOST_SHARED_WORDS
            && let Some(best) = telling.iter().copied().min_by_key(rank)
        {
            telling.retain(|word| !best.contains(word) && !word.contains(best));
            let is_apart = self.holding_all(&chosen) == size;
            if is_apart && (is_plain(best) || chosen.len() >= MOST_SHARED_WORDS) {
                break;
            }
            chosen.push(best);
        }
        let is_apart = self.holding_all(&chosen) == size;
        words(&group.jobs[0].name).filter(|word| is_apart && chosen.contains(word)).map(str::to_owned).collect()
    }

    /// How many jobs' names hold all of `words`.
    fn holding_all(&self, words: &[&str]) -> usize {
        let holds_all = |job: &&usize| words.iter().all(|word| self.holders[word].binary_search(job).is_ok());
        words.first().map_or(self.count, |word| self.holders[word].iter().filter(holds_all).count())
    }
}

/// Each word once: `linux.arm64` as a whole, and then its parts.
fn words(name: &str) -> impl Iterator<Item = &str> {
    const JOINERS: [char; 3] = ['-', '.', '_'];
    let name = name.strip_suffix(".txt").or(name.strip_suffix(".log")).unwrap_or(name);
    let wholes = name.split(|character: char| !character.is_alphanumeric() && !JOINERS.contains(&character));
    let words = wholes
        .map(|whole| whole.trim_matches(JOINERS))
        .flat_map(|whole| [whole].into_iter().chain(whole.split(JOINERS)));
    let mut seen = HashSet::default();
    words.filter(move |word| word.len() > 1 && seen.insert(*word))
}
