//! Groups jobs by cause, and finds what a group's names have in common.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::likeness::{Likeness, shared_text};
use super::{Group, Job, Role, Table, gates};
use crate::units::Micros;
use crate::verdict::Verdict;
use crate::words::count;

/// More are given only where it takes more to set a group apart.
const MOST_SHARED_WORDS: usize = 3;
/// Each such try reads the names of all the jobs that passed.
const MOST_GROUPS_TRIED_AGAIN: usize = 10;

pub fn table(title: Option<String>, mut jobs: Vec<Job>) -> Table {
    gates::mark(&mut jobs);
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::default();
    for job in jobs {
        let Job { verdict, role, .. } = job;
        let cause = job.failure.as_deref().filter(|_| role.bystanders().is_none());
        let place = *places.entry((verdict, role, cause.map(Likeness::of))).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { verdict, role, is_wrapper: job.is_wrapper && cause.is_some(), ..Group::default() });
        }
        groups[place].jobs.push(job);
    }
    for group in &mut groups {
        let cause = || shared_text(group.jobs.iter().filter_map(|job| job.failure.as_deref()));
        group.failure = group.role.bystanders().map(str::to_owned).or_else(cause);
    }
    groups.sort_by_key(|group| {
        let urgency = [Verdict::Failed, Verdict::Unknown, Verdict::Passed].iter().position(|it| *it == group.verdict);
        // Where the logs are at hand, a wrapper is all there is to know. In a failure report, it leads to a log.
        let says_little = group.is_wrapper && group.jobs[0].category.is_none();
        let ended = group.jobs.iter().filter_map(|job| job.ended).min().unwrap_or(Micros::MAX);
        (urgency, group.role, group.failure.is_none(), says_little, Reverse(group.jobs.len()), ended)
    });
    let shared = shared_words(&groups);
    groups.iter_mut().zip(shared).for_each(|(group, shared)| group.shared = shared);
    let mut table = Table { title, summary: String::new(), groups };
    table.summary = summary(&table);
    table
}

/// For each group. A job that was cancelled might have failed in any way, so it is left out.
fn shared_words(groups: &[Group]) -> Vec<Vec<String>> {
    let has_ended = |group: &&Group| group.role.bystanders().is_none();
    let names = Names::of(groups.iter().filter(has_ended));
    let of = |(place, group): (usize, &Group)| match has_ended(&group).then(|| names.shared_by(group)) {
        // In a matrix, `windows, 3.13` fails for one reason only, though it has the words of two.
        Some(words) if words.is_empty() && place < MOST_GROUPS_TRIED_AGAIN && group.verdict == Verdict::Failed => {
            Names::of(groups.iter().filter(|other| other.verdict == Verdict::Passed).chain([group])).shared_by(group)
        }
        words => words.unwrap_or_default(),
    };
    groups.iter().enumerate().map(of).collect()
}

/// Whether a line says that a command failed, and ends without saying why.
pub fn is_wrapper(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let head = line.trim_end_matches(|character: char| !character.is_alphabetic());
    let endings = ["exit code", "exit status", "exited with", "exited with code", "exited with status", "return code"];
    endings.iter().any(|ending| head.ends_with(ending))
}

fn summary(table: &Table) -> String {
    let (all, failed) = (table.jobs().count(), table.failed(Role::Own) + table.failed(Role::Allowed));
    let mut summary = format!("{failed} of {} failed.", count(all as u64, "job"));
    for (role, one, many) in [
        (Role::Cancelled, "was cancelled", "were cancelled"),
        (Role::Gate, "only gates on others", "only gate on others"),
    ] {
        match table.failed(role) {
            0 => {}
            1 => summary += &format!(" One {one}."),
            jobs => summary += &format!(" {jobs} {many}."),
        }
    }
    let wrapper = "only a wrapper, a line that says a command failed but not why";
    match table.jobs().filter(|job| job.is_wrapper && job.log.is_none()).count() {
        0 => summary,
        1 => format!("{summary} One shows {wrapper}, so its log holds the answer."),
        many => format!("{summary} {many} of the {all} show {wrapper}, so their logs hold the answer."),
    }
}

/// For each word, the jobs whose names hold it, in rising order.
struct Names<'a> {
    holders: HashMap<&'a str, Vec<usize>>,
    count: usize,
}

impl<'a> Names<'a> {
    fn of(groups: impl Iterator<Item = &'a Group>) -> Self {
        let mut names = Self { holders: HashMap::default(), count: 0 };
        for job in groups.flat_map(|group| &group.jobs) {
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
