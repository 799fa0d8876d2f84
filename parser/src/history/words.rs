//! A history in words: sentences for the page, and the whole of it as text or Markdown.

use super::{History, Run, Sighting, Slowdown, State, Trend};
use crate::report::markdown::code;
use crate::units;
use crate::verdict::Verdict;
use crate::words::{self, clip, count, number};

/// Of each state. With these limits the Markdown fits in a comment on GitHub.
const MOST_ROWS: usize = 15;
const MOST_NAMED: usize = 3;
const NAME_BYTES: usize = 200;
const STRIP_RUNS: usize = 60;

/// Sets apart what comes from a log or a file's name.
pub type Quote<'a> = &'a dyn Fn(&str) -> String;

impl Run {
    /// `2026-03-01 10:00`
    pub fn date(&self) -> Option<String> {
        Some(words::rfc_3339(self.started?, false)?.get(..16)?.replace('T', " "))
    }

    /// `17.log (4f2a91c)`
    fn in_words(&self, quote: Quote) -> String {
        quote(&self.name) + &self.short_commit().map(|commit| format!(" ({})", quote(commit))).unwrap_or_default()
    }
}

pub fn seconds(seconds: f64) -> String {
    words::duration(units::micros(seconds))
}

impl History {
    /// `30 runs, 2026-03-01 to 2026-03-30: 19 passed, 11 failed.`
    pub fn summary(&self) -> String {
        let mut days = self.runs.iter().filter_map(|run| Some(run.date()?[..10].to_owned()));
        let span = match (days.next(), days.next_back()) {
            (Some(first), Some(last)) if first != last => format!(", {first} to {last}"),
            (first, _) => first.map(|day| format!(" on {day}")).unwrap_or_default(),
        };
        let tally = |(verdict, word)| match self.runs.iter().filter(|run| run.verdict == verdict).count() {
            0 => None,
            runs => Some(format!("{} {word}", number(runs as u64))),
        };
        let verdicts =
            [(Verdict::Passed, "passed"), (Verdict::Failed, "failed"), (Verdict::Unknown, "with no verdict")];
        let tallies: Vec<String> = verdicts.into_iter().filter_map(tally).collect();
        format!("{}{span}: {}.", count(self.runs.len() as u64, "run"), tallies.join(", "))
    }

    /// The limits that changed an answer.
    pub fn notices(&self) -> Vec<String> {
        let unlisted: u64 = self.records.iter().flat_map(|record| &record.jobs).map(|job| job.unlisted).sum();
        let notice = || {
            format!(
                "Some jobs failed more tests than a record lists, so {} went uncounted.",
                count(unlisted, "failure")
            )
        };
        Vec::from_iter((unlisted > 0).then(notice))
    }

    pub fn tell_trend(&self, trend: &Trend, quote: Quote) -> String {
        let run = |place: usize| self.runs[place].in_words(quote);
        let (failed, last_failed) = (trend.failed().count() as u64, trend.failed().next_back().unwrap_or(trend.since));
        let streak = trend.failed().filter(|&place| place >= trend.since).count() as u64;
        let passed_in = trend.sightings.iter().find(|(place, _)| *place > last_failed).map(|(place, _)| run(*place));
        let mut sentence = match trend.state {
            State::New => format!("Failed in {}", run(trend.since)),
            State::Broken => format!(
                "Failing since {}{}, {} in a row",
                run(trend.since),
                self.or_before(&trend.sightings, trend.since),
                count(streak, "run")
            ),
            State::Flaky => format!(
                "Failed in {} of {}, last in {}",
                number(failed),
                count(trend.sightings.len() as u64, "run"),
                run(last_failed)
            ),
            State::Fixed if streak == 1 => format!("Failed in {}", run(trend.since)),
            State::Fixed => format!("Failed in {} from {}", count(streak, "run"), run(trend.since)),
        };
        sentence += &self.place(trend.branch.as_deref(), &trend.jobs, quote);
        let on_branch = self.runs[last_failed + 1..].iter().filter(|run| run.branch == trend.branch).count() as u64;
        let notes = [
            passed_in.clone().filter(|_| trend.state == State::Fixed).map(|run| format!("Passing since {run}")),
            (trend.state != State::Flaky && failed > streak)
                .then(|| format!("It failed in {} before", count(failed - streak, "run"))),
            (trend.retried() > 0).then(|| format!("A retry passed in {}", count(trend.retried() as u64, "run"))),
            (passed_in.is_none() && on_branch > 0)
                .then(|| format!("It is not known to have run in {} since", count(on_branch, "run"))),
        ];
        notes.into_iter().flatten().fold(sentence + ".", |text, note| format!("{text} {note}."))
    }

    pub fn tell_slowdown(&self, slowdown: &Slowdown, quote: Quote) -> String {
        let (run, jobs) = (&self.runs[slowdown.since], &slowdown.jobs[..]);
        let place =
            self.place(run.branch.as_deref(), if jobs == [slowdown.title.as_str()] { &[] } else { jobs }, quote);
        let changes = slowdown.versions.iter().map(|[name, from, to]| quote(&format!("{name} {from} → {to}")));
        let changes = if slowdown.versions.is_empty() {
            String::new()
        } else {
            format!(" Changed in that run: {}.", some(changes))
        };
        format!(
            "From {} to {} since {}{place}.{changes}",
            seconds(slowdown.before_s),
            seconds(slowdown.after_s),
            run.in_words(quote)
        )
    }

    /// A streak that began with the first run read may be older.
    pub(super) fn or_before(&self, sightings: &[(usize, Sighting)], since: usize) -> &'static str {
        if self.is_partial && sightings[0].0 == since { " or before" } else { "" }
    }

    fn place(&self, branch: Option<&str>, jobs: &[String], quote: Quote) -> String {
        let branch = branch.filter(|_| self.has_branches()).map(|branch| format!(", on {}", quote(branch)));
        let jobs = (!jobs.is_empty()).then(|| format!(", in {}", some(jobs.iter().map(|job| quote(job)))));
        branch.unwrap_or_default() + &jobs.unwrap_or_default()
    }

    /// A letter for each of the latest runs.
    fn strip(&self, trend: &Trend) -> String {
        let letter = |run: usize| match trend
            .sightings
            .binary_search_by_key(&run, |seen| seen.0)
            .map(|at| trend.sightings[at].1)
        {
            Ok(Sighting::Passed) => '.',
            Ok(Sighting::Failed { is_retried: true, .. }) => 'r',
            Ok(Sighting::Failed { .. }) => 'X',
            Err(_) => '-',
        };
        (self.runs.len().saturating_sub(STRIP_RUNS)..self.runs.len()).map(letter).collect()
    }

    /// Each with its title, its rows, and how many more there are. A row is a name, a sentence and a strip.
    fn parts(&self, quote: Quote) -> Vec<(String, Vec<[String; 3]>, u64)> {
        let failures = |state: State| {
            let mut trends = self.failures.iter().filter(|trend| trend.state == state);
            let row = |trend: &Trend| [quote(&trend.name), self.tell_trend(trend, quote), self.strip(trend)];
            (state.title(), trends.by_ref().take(MOST_ROWS).map(row).collect(), trends.count() as u64)
        };
        let mut parts = Vec::from(State::ALL.map(failures));
        let row = |slowdown: &Slowdown| [quote(&slowdown.title), self.tell_slowdown(slowdown, quote), String::new()];
        let slower = self.slower.iter().take(MOST_ROWS).map(row).collect();
        parts.insert(3, ("Slower".into(), slower, self.slower.len().saturating_sub(MOST_ROWS) as u64));
        parts.retain(|(_, rows, _): &(_, Vec<_>, _)| !rows.is_empty());
        parts
    }

    fn ending(&self) -> Vec<String> {
        let is_quiet = self.failures.is_empty() && self.slower.is_empty();
        is_quiet
            .then(|| "No failure was found, and nothing became slower.".into())
            .into_iter()
            .chain(self.notices())
            .collect()
    }
}

/// The first few, and how many more.
fn some(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_NAMED) as u64;
    let named = items.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {} more", number(more)) }
}

pub fn text(history: &History) -> String {
    let mut lines = vec![history.summary()];
    for (title, rows, more) in history.parts(&|text| words::printable(&clip(text, NAME_BYTES))) {
        lines.extend([String::new(), title]);
        for [name, sentence, strip] in rows {
            lines.extend([format!("  {name}"), format!("    {sentence}")]);
            lines.extend((!strip.is_empty()).then(|| format!("    {strip}")));
        }
        lines.extend((more > 0).then(|| format!("  and {} more, which --json lists", number(more))));
    }
    let key = (!history.failures.is_empty())
        .then(|| "Runs, oldest first:  X failed   r passed on a retry   . passed   - did not run".into());
    lines.extend(key.into_iter().chain(history.ending()).map(|note| format!("\n{note}")));
    lines.join("\n") + "\n"
}

/// As in a log's report, text from a log stands only in code spans.
pub fn markdown(history: &History) -> String {
    let mut paragraphs = vec![format!("### {}", history.summary().trim_end_matches('.'))];
    for (title, rows, more) in history.parts(&|text| code(&clip(text, NAME_BYTES / 2))) {
        let items = rows.iter().map(|[name, sentence, _]| format!("- {name}. {sentence}"));
        let items: Vec<String> = items.chain((more > 0).then(|| format!("- and {} more", number(more)))).collect();
        paragraphs.extend([format!("**{title}**"), items.join("\n")]);
    }
    paragraphs.extend(history.ending());
    paragraphs.join("\n\n") + "\n"
}
