//! The report in words, for a terminal: the verdict, the causes, and where the time went.

use std::ops::ControlFlow;

use crate::diagnose::{Cause, Diagnosis, Severity, Tests};
use crate::log::{Log, Past};
use crate::outline::Outline;
use crate::timing::{Interrupted, Quote, Silence, Timing, short_name};
use crate::triage::Table;
use crate::units::{Micros, SECOND};
use crate::words::{clip, count, duration, number, percent, printable};

const MOST_CAUSES: usize = 3;
const MOST_ROWS: usize = 5;
const MOST_SILENCES: usize = 3;
const EXCERPT_LINES: u64 = 12;
const TEXT_BYTES: usize = 110;

/// Empty until the log has been read through.
pub fn of(log: &Log) -> String {
    let Some(analysis) = log.analysis() else { return String::new() };
    let mut page = Page::default();
    page.line(0, &format!("{} ({}, {})", log.path, log.text.format.full_title(), count(log.text.line_count(), "line")));
    let timing = Timing::of(log).unwrap_or_else(|error| Timing {
        summary: format!("Verdict: {}.", analysis.diagnosis.verdict.name()),
        caveat: Some(format!("The log could not be read again for its timing: {error}")),
        ..Timing::default()
    });
    if let Some(jobs) = log.jobs() {
        page.jobs(jobs);
    } else {
        page.line(0, &timing.headline());
        page.causes(log, &analysis.outline, &analysis.diagnosis);
        analysis.diagnosis.tests.iter().for_each(|tests| page.tests(log, tests));
        timing.interrupted.iter().for_each(|interrupted| page.interrupted(interrupted));
        page.problems(&analysis.diagnosis);
        page.time(&timing, analysis.outline.duration);
    }
    let repairs = log.repairs.iter().map(|repair| format!("Repaired to read it: {}.", repair.name().replace('-', " ")));
    let mut notes: Vec<String> = repairs.chain(timing.caveat).chain(log.notices()).collect();
    notes.retain(|note| log.jobs().is_none_or(|jobs| jobs.summary != *note));
    page.list("Notes", notes);
    page.text
}

#[derive(Default)]
pub(super) struct Page {
    pub text: String,
}

impl Page {
    /// All text goes through here, so that none from a log can move the cursor, start a line or turn one around.
    pub fn line(&mut self, indent: usize, text: &str) {
        self.text += &format!("{:indent$}{}\n", "", printable(text.trim_end()));
    }

    pub fn heading(&mut self, title: &str) {
        self.text.push('\n');
        self.line(0, title);
    }

    /// Nothing, when there are no rows.
    fn list(&mut self, title: &str, rows: Vec<String>) {
        if !rows.is_empty() {
            self.heading(title);
            rows.iter().for_each(|row| self.line(2, row));
        }
    }

    fn causes(&mut self, log: &Log, outline: &Outline, diagnosis: &Diagnosis) {
        let Some((first, others)) = diagnosis.causes.split_first() else { return };
        self.heading(if first.is_guess { "Cause (a guess)" } else { "Cause" });
        self.line(2, &first.text);
        log.past_of(first).iter().for_each(|past| self.line(2, &past.sentence));
        self.line(2, &place(first, outline));
        self.line(2, &first.why);
        self.excerpt(log, first);
        if let Some(command) = &first.reproduce {
            self.line(2, &format!("To reproduce: {command}"));
        }
        if !others.is_empty() {
            self.heading("Also likely");
        }
        for cause in others.iter().take(MOST_CAUSES - 1) {
            self.line(2, &clip(&cause.text, 2 * TEXT_BYTES));
            self.line(4, &(place(cause, outline) + &then(log.past_of(cause))));
        }
    }

    fn excerpt(&mut self, log: &Log, cause: &Cause) {
        if cause.block.len() < 2 {
            return;
        }
        let lines = cause.lines_around(EXCERPT_LINES);
        let width = lines.last.0.to_string().len();
        self.text.push('\n');
        let is_own = |line| log.analysis().is_none_or(|it| it.outline.tasks.share_prefix(line, cause.line));
        let read = log.text.skim(lines, &mut |line| {
            if !line.is_continuation() && is_own(line.number) {
                let mark = if line.number == cause.line { '>' } else { ' ' };
                self.line(2, &format!("{mark} {:>width$} | {}", line.number.0, clip(line.text, TEXT_BYTES)));
            }
            ControlFlow::Continue(())
        });
        if let Err(error) = read {
            self.line(2, &format!("The log could not be read again: {error}"));
        }
    }

    fn tests(&mut self, log: &Log, tests: &Tests) {
        let flaky = tests
            .flaky
            .iter()
            .take(MOST_ROWS)
            .map(|test| format!("{} (line {})", clip(&test.id, TEXT_BYTES), test.line.0));
        self.list(&format!("Passed on a retry: {}", count(tests.flaky_count, "test")), flaky.collect());
        let failed = tests.failed_count();
        if failed == 0 {
            return;
        }
        let passed = tests.passed.map(|passed| format!(", {} passed", number(passed))).unwrap_or_default();
        self.heading(&format!("Tests: {} failed{passed}", number(failed)));
        for test in tests.failures.iter().take(MOST_ROWS) {
            self.line(
                2,
                &format!("{} (line {}){}", clip(&test.id, TEXT_BYTES), test.line.0, then(log.past_at(test.line))),
            );
        }
        if let Some(more @ 1..) = tests.failures.len().checked_sub(MOST_ROWS) {
            self.line(2, &format!("and {} more", number(more as u64)));
        }
        if let Some((error, times)) = &tests.shared_error {
            self.line(2, &format!("{} of them end in: {}", number(*times), clip(error, TEXT_BYTES)));
        }
    }

    fn interrupted(&mut self, interrupted: &Interrupted) {
        self.heading("When it stopped");
        if !interrupted.running.is_empty() {
            self.line(2, &format!("Still running: {}", trail(interrupted.running.iter().map(|open| &open.title))));
        }
        interrupted.last_output.iter().for_each(|quote| self.quote(2, "Last output,", quote));
        match interrupted.silent_for {
            Some(time) if time >= SECOND => self.line(2, &format!("Nothing followed it for {}.", duration(time))),
            Some(_) => {}
            None => self.line(2, "The time after that line is unknown."),
        }
    }

    /// One line, since problems that are not causes did not decide the run.
    fn problems(&mut self, diagnosis: &Diagnosis) {
        let total = |severity| -> u64 {
            diagnosis.problems.iter().filter(|problem| problem.severity == severity).map(|problem| problem.count).sum()
        };
        let (errors, warnings) = (total(Severity::Error), total(Severity::Warning));
        if errors + warnings > 0 && (diagnosis.causes.is_empty() || diagnosis.problems.len() > MOST_CAUSES) {
            let groups = count(diagnosis.problems.len() as u64, "group");
            self.heading(&format!(
                "Problems: {} and {}, in {groups}",
                count(errors, "error"),
                count(warnings, "warning")
            ));
        }
    }

    fn time(&mut self, timing: &Timing, total: Option<Micros>) {
        let is_worth_a_row = |time: Micros| time >= SECOND.max(total.unwrap_or(0) / 100);
        let share = |time: Micros| match total.filter(|&total| total >= time) {
            Some(total) => format!("{:>4}", percent(time as f64 / total as f64)),
            None => " ".repeat(4),
        };
        let sections = timing.sections.iter().filter(|slow| is_worth_a_row(slow.own)).take(MOST_ROWS).map(|slow| {
            let time = format!("{}{}", if slow.is_partial { "≥" } else { "" }, duration(slow.own));
            let (name, parts) =
                (short_name(&slow.section.title), if slow.is_undivided { ", with its parts" } else { "" });
            format!("{time:>8} {}  {name} (line {}{parts})", share(slow.own), slow.section.line.0)
        });
        self.list("Slowest sections, without the time of those inside them", sections.collect());

        let mut silences = timing.silences.iter().filter(|silence| is_worth_a_row(silence.gap.duration / 2)).peekable();
        if silences.peek().is_some() {
            self.heading("Longest silences");
        }
        silences.take(MOST_SILENCES).for_each(|silence| self.silence(silence, &share(silence.gap.duration)));

        let tests = timing.tests.iter().filter(|test| test.duration >= SECOND).take(MOST_ROWS);
        let tests = tests.map(|test| {
            format!("{:>8}  {} (line {})", duration(test.duration), clip(&test.name, TEXT_BYTES), test.line.0)
        });
        self.list("Slowest tests", tests.collect());
    }

    fn silence(&mut self, silence: &Silence, share: &str) {
        let mut facts = Vec::new();
        facts.extend(silence.running.iter().map(|running| format!("in {}", short_name(&running.title))));
        if silence.gap.untimed_lines > 0 {
            facts.push(format!("with {} that the clock missed", count(silence.gap.untimed_lines, "line")));
        }
        self.line(2, &format!("{:>8} {share}  {}", duration(silence.gap.duration), facts.join(", ")));
        silence.before.iter().for_each(|quote| self.quote(17, "from", quote));
        silence.after.iter().for_each(|quote| self.quote(17, "  to", quote));
    }

    fn quote(&mut self, indent: usize, label: &str, quote: &Quote) {
        self.line(indent, &format!("{label} line {}: {}", quote.line.0, clip(&quote.text, TEXT_BYTES - 25)));
    }

    fn jobs(&mut self, table: &Table) {
        table.title.iter().for_each(|title| self.line(0, title));
        self.line(0, &table.summary);
        for group in &table.groups {
            let failure = group.failure.as_deref().unwrap_or(group.verdict.name());
            self.heading(&format!("{}: {}", count(group.jobs.len() as u64, "job"), clip(failure, 2 * TEXT_BYTES)));
            if group.is_wrapper {
                self.line(2, "That says only that a command failed. The answer is in each job's log.");
            }
            if !group.shared.is_empty() {
                self.line(2, &format!("In common: {}", group.shared.join(", ")));
            }
            group.jobs.iter().take(MOST_ROWS).for_each(|job| self.line(2, &format!("- {}", job.name)));
            if let Some(more @ 1..) = group.jobs.len().checked_sub(MOST_ROWS) {
                self.line(2, &format!("and {} more", number(more as u64)));
            }
        }
    }
}

fn then(past: Option<&Past>) -> String {
    past.map(|past| format!(". {}", past.sentence)).unwrap_or_default()
}

/// `line 120, 3 times, at src/app.py:4, in Run pytest`
fn place(cause: &Cause, outline: &Outline) -> String {
    let mut facts = vec![format!("line {}", cause.line.0)];
    if cause.count > 1 {
        facts.push(count(cause.count, "time"));
    }
    facts.extend(cause.location.iter().map(|location| format!("at {location}")));
    facts.extend(
        outline.tasks.at(cause.line).map(|id| format!("task {}", clip(&outline.tasks.get(id).name, TEXT_BYTES))),
    );
    let path = outline.path(cause.line);
    if !path.is_empty() {
        facts.push(format!("in {}", trail(path.iter())));
    }
    facts.join(", ")
}

/// The innermost few of some nested sections.
fn trail<'a>(titles: impl ExactSizeIterator<Item = &'a String>) -> String {
    let outer = titles.len().saturating_sub(3);
    titles.skip(outer).map(|title| short_name(title)).collect::<Vec<_>>().join(" › ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analyze::read_all;
    use crate::log::Options;
    use crate::outline::tests::github;
    use crate::testing::{first_log, read};

    #[test]
    fn a_slow_run_that_passed() {
        let log = github(
            "0 Requested labels: a\n0 ##[group]Run ./ci\n0 ##[endgroup]\n1 + ./bench\n2 warming up\n92 done\n100 Cleaning up orphan processes",
        );
        let expected = "\
test.log (GitHub Actions, 7 lines)
Passed in 1m 40s. 1m 30s of it was one silence, in `./bench`

Slowest sections, without the time of those inside them
    1m 39s  99%  ./bench (line 4)
      1.0s   1%  Run ./ci (line 2)

Longest silences
    1m 30s  90%  in ./bench
                 from line 5: warming up
                   to line 6: done
      8.0s   8%  in ./bench
                 from line 6: done
                   to line 7: Cleaning up orphan processes
";
        assert_eq!(of(first_log(&read(log))), expected);
    }

    #[test]
    fn a_failure_leads_with_its_cause() {
        let log = "0 ##[group]Run make\n0 ##[endgroup]\n0 a.c:3:1: error: no type\n0 ##[error]Process completed with exit code 2.";
        let text = of(first_log(&read(github(log))));
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines[1..4], ["Failed after 0ms.", "", "Cause"]);
        assert!(lines[4].contains("no type") && lines[5].starts_with("  line 3") && lines[5].ends_with("in Run make"));
    }

    #[test]
    fn nothing_from_a_log_or_its_name_reaches_the_terminal_as_a_control() {
        let log = "0 ##[group]Run \u{9b}2J\u{202e}x\n0 ##[endgroup]\n9 a.c:1:1: error: \x1b]0;x\x07\u{85}\u{2028}\n9 ##[error]no";
        let entries = read_all("\x1b[2J\nname", github(log).as_bytes(), &Options::default());
        let text = of(first_log(&entries));
        assert!(text.starts_with("\u{fffd}[2J\u{fffd}name (") && text.contains("a.c:1:1"));
        assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202e}' | '\u{2028}')));
    }
}
