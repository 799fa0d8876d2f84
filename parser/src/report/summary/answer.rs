//! The sentences of a summary, which the terminal and Markdown only lay out.

use super::Summary;
use crate::compare::{VersionChange, is_notable_change};
use crate::triage::{Group, Job, Role, Table};
use crate::units::{LineNo, Micros, SECOND};
use crate::verdict::Verdict;
use crate::words::{count, duration, number};

// With these limits a summary stays well under the 65,536 characters of a GitHub comment.
const MOST_REASONS: usize = 10;
const MOST_EXCERPTS: usize = 3;
const MOST_NAMES: usize = 6;
const NAMES_BYTES: usize = 200;
const MOST_VERSIONS: usize = 5;
const MOST_NOTES: usize = 3;
/// Runners differ by less than this from one run to the next.
const LEAST_SLOWDOWN: Micros = 30 * SECOND;

/// Makes text from a log or a service safe to show.
pub trait Style {
    fn quote(&self, text: &str) -> String;

    fn job(&self, job: &Job) -> String;
}

pub struct Answer<'a> {
    pub headline: String,
    pub reasons: Vec<Reason<'a>>,
    /// A line for each kind of job that gives no reason.
    pub rest: Vec<String>,
}

pub struct Reason<'a> {
    pub title: String,
    pub facts: Vec<String>,
    pub excerpt: &'a [(LineNo, String)],
    pub line: Option<LineNo>,
}

fn is_reason(group: &&Group) -> bool {
    group.role.bystanders().is_none() && group.failure.is_some()
}

pub fn headline(summary: &Summary, table: &Table) -> String {
    match summary.details.iter().filter(|details| details.is_running).count() as u64 {
        0 => outcome(table),
        running => format!("{}, with {} still running", outcome(table), number(running)),
    }
}

fn outcome(table: &Table) -> String {
    let (all, failed) = (table.jobs().count() as u64, table.failed(Role::Own) as u64);
    let of_all = |some: u64| format!("{} of {}", number(some), count(all, "job"));
    let own = || table.groups.iter().filter(|group| (group.verdict, group.role) == (Verdict::Failed, Role::Own));
    let reasons = own().filter(is_reason).count() as u64;
    let passed = table.jobs().filter(|job| job.verdict == Verdict::Passed).count() as u64;
    match (failed, table.failed(Role::Cancelled) as u64) {
        (0, 0) if (passed, all) == (1, 1) => "1 job passed".into(),
        (0, 0) if passed == all => format!("All {} passed", count(all, "job")),
        (0, 0) if passed == 0 && table.failed(Role::Allowed) == 0 => format!("No verdict for {}", count(all, "job")),
        (0, 0) => format!("{} passed", of_all(passed)),
        (0, cancelled) => format!("{} {} cancelled", of_all(cancelled), if cancelled == 1 { "was" } else { "were" }),
        _ if reasons == 0 => format!("{} failed", of_all(failed)),
        // A job with no log may have a reason of its own.
        _ if own().any(|group| group.failure.is_none()) => {
            format!("{} failed, for {} or more", of_all(failed), count(reasons, "reason"))
        }
        _ => format!("{} failed, for {}", of_all(failed), count(reasons, "reason")),
    }
}

pub fn of<'a>(summary: &'a Summary, style: &dyn Style) -> Answer<'a> {
    let (table, words) = (summary.table(), Words { summary, style });
    let (reasons, others): (Vec<&Group>, Vec<&Group>) = table.groups.iter().partition(is_reason);
    let mut rest = Vec::new();
    if let Some(unshown) = reasons.get(MOST_REASONS..).filter(|unshown| !unshown.is_empty()) {
        let jobs: Vec<&Job> = unshown.iter().flat_map(|group| &group.jobs).collect();
        rest.push(format!("{}: {}", count(unshown.len() as u64, "more reason"), words.names(&jobs)));
    }
    rest.extend(others.into_iter().map(|group| words.other(group)));
    rest.extend(words.slower());
    rest.extend(words.notes());
    let reasons = reasons.into_iter().take(MOST_REASONS).enumerate();
    let reasons = reasons.map(|(place, group)| words.reason(group, place < MOST_EXCERPTS)).collect();
    Answer { headline: headline(summary, &table), reasons, rest }
}

struct Words<'a, 'b> {
    summary: &'a Summary,
    style: &'b dyn Style,
}

impl<'a> Words<'a, '_> {
    fn reason(&self, group: &Group, has_excerpt: bool) -> Reason<'a> {
        let (first, quote) = (&group.jobs[0], |text: &str| self.style.quote(text));
        let details = self.summary.details(first);
        let mut jobs = count(group.jobs.len() as u64, "job");
        if !group.shared.is_empty() {
            let shared: Vec<String> = group.shared.iter().map(|word| quote(word)).collect();
            jobs += &format!(", all with {} in their names", shared.join(" and "));
        }
        jobs += match (group.verdict, group.role) {
            (Verdict::Failed, Role::Allowed) => ", allowed to fail",
            (Verdict::Failed, _) => "",
            _ => ", with no verdict",
        };
        let mut facts = vec![format!("{jobs}: {}", self.names(&group.jobs.iter().collect::<Vec<_>>()))];
        facts.splice(..0, details.past.iter().map(|past| past.in_words(quote)));
        if let Some(cause) = &details.cause {
            let mut place = format!("Line {}", cause.line.0);
            place.extend((group.jobs.len() > 1).then(|| " of the first".to_owned()));
            place.extend(details.step.as_deref().map(|step| format!(", in {}", quote(step))));
            place.extend(cause.location.as_deref().map(|location| format!(", at {}", quote(location))));
            place.extend(cause.is_guess.then(|| ". A guess, as no rule fits".to_owned()));
            facts.push(place);
        }
        facts.extend(group.is_wrapper.then(|| "That says only that a command failed, and not why".into()));
        facts.extend(self.changes(group));
        let command = details.cause.as_ref().and_then(|cause| cause.reproduce.as_deref());
        facts.extend(command.map(|command| format!("To reproduce: {}", quote(command))));
        Reason {
            title: quote(group.failure.as_deref().unwrap_or_default()),
            facts,
            excerpt: if has_excerpt { &details.excerpt } else { &[] },
            line: first.line,
        }
    }

    fn changes(&self, group: &Group) -> Option<String> {
        let mut baselines = group.jobs.iter().filter_map(|job| self.summary.details(job).baseline.as_ref()).peekable();
        baselines.peek()?;
        let since = if baselines.any(|baseline| baseline.has_failed) {
            "the baseline, which failed"
        } else {
            "the passing run"
        };
        let change = |change: &&VersionChange| change.in_words(&|text| self.style.quote(text));
        Some(match &self.summary.versions(group)[..] {
            [] => {
                format!("No version changed{} since {since}", if group.jobs.len() > 1 { " in all of them" } else { "" })
            }
            changes => format!("Changed since {since}: {}", first(changes, MOST_VERSIONS, change)),
        })
    }

    fn other(&self, group: &Group) -> String {
        let jobs: Vec<&Job> = group.jobs.iter().collect();
        let title = match (group.verdict, group.role) {
            (Verdict::Passed, _) => return format!("Passed: {}", self.passed(&jobs)),
            (Verdict::Failed, Role::Allowed) => "Allowed to fail, with no cause found",
            (Verdict::Failed, role) => role.bystanders().unwrap_or("Failed, with no cause found"),
            _ if jobs.iter().all(|job| self.summary.details(job).is_running) => "Still running",
            _ => "No verdict",
        };
        format!("{title}: {}", self.names(&jobs))
    }

    fn passed(&self, jobs: &[&Job]) -> String {
        let longest = jobs.iter().filter_map(|job| Some((job.duration.filter(|&time| time >= SECOND)?, job)));
        let Some((time, job)) = longest.max_by_key(|(time, _)| *time) else { return self.names(jobs) };
        let step = self.summary.details(job).slowest_step.as_ref().filter(|(_, step)| *step >= time / 4);
        let step = step.map(|(title, step)| format!(", {} of it in {}", duration(*step), self.style.quote(title)));
        let lead =
            if jobs.len() > 1 { format!("{}. The longest, ", count(jobs.len() as u64, "job")) } else { String::new() };
        format!("{lead}{}, took {}{}", self.style.job(job), duration(time), step.unwrap_or_default())
    }

    fn slower(&self) -> Option<String> {
        let change = |job: &'a Job| {
            let (before, now) = (self.summary.details(job).baseline.as_ref()?.duration?, job.duration?);
            (now.saturating_sub(before) >= LEAST_SLOWDOWN && is_notable_change(now - before, before))
                .then_some((job, before, now))
        };
        let mut slower: Vec<_> = self.summary.jobs.iter().filter_map(change).collect();
        slower.sort_by_key(|(_, before, now)| before - now);
        let words = |(job, before, now): &(&Job, _, _)| {
            format!("{} {} → {}", self.style.job(job), duration(*before), duration(*now))
        };
        (!slower.is_empty()).then(|| format!("Slower than the baseline: {}", first(&slower, MOST_NOTES, words)))
    }

    /// What may have changed the answer, such as a missing log or a limit. Each note comes once.
    fn notes(&self) -> Vec<String> {
        let mut notes: Vec<(&str, Vec<&Job>)> = Vec::new();
        let mut jobs: Vec<_> = self.summary.jobs.iter().zip(&self.summary.details).collect();
        jobs.retain(|(job, details)| {
            let is_explained = job.role == Role::Cancelled || details.is_running;
            !is_explained && (job.verdict != Verdict::Passed || details.missing.is_some())
        });
        jobs.sort_by_key(|(_, details)| details.missing.is_none());
        let mut unshown = 0;
        for (job, notice) in jobs.iter().flat_map(|(job, details)| details.notices.iter().map(move |it| (*job, it))) {
            match notes.iter().position(|(known, _)| known == notice) {
                Some(place) => notes[place].1.push(job),
                None if notes.len() < MOST_NOTES => notes.push((notice, vec![job])),
                None => unshown += 1,
            }
        }
        let shown = notes.iter().map(|(notice, jobs)| format!("{}: {}", self.names(jobs), self.style.quote(notice)));
        shown
            .chain((unshown > 0).then(|| format!("And {}, in the jobs' own reports", count(unshown, "more note"))))
            .collect()
    }

    /// As many as fit in a line or two.
    fn names(&self, jobs: &[&Job]) -> String {
        let ends = jobs.iter().scan(0, |bytes, job| {
            *bytes += job.name.len();
            Some(*bytes)
        });
        let fitting = ends.take(MOST_NAMES).take_while(|&bytes| bytes <= NAMES_BYTES).count();
        first(jobs, fitting.max(1), |job| self.style.job(job))
    }
}

/// The names of a matrix hold commas.
fn first<T>(items: &[T], most: usize, words: impl Fn(&T) -> String) -> String {
    let mut shown: Vec<String> = items.iter().take(most).map(words).collect();
    shown.extend((items.len() > most).then(|| format!("and {} more", number((items.len() - most) as u64))));
    shown.join("; ")
}
