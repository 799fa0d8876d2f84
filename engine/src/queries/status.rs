//! What the worker tells the page unasked, whenever it changes.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;

use crate::baseline::Settled;
use crate::engine::Engine;
use crate::files;
use crate::timeline::lanes;
use crate::workspace::{Entry, LogId, NoLog, Progress, Workspace};

const MOST_FAILURES_SHOWN: usize = 5;
const NO_LOG: &str = "There is no log in that. Drop a text file, or an archive or folder that holds one.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub progress: Progress,
    /// Whether every input has been read through, or is followed and on show.
    pub is_idle: bool,
    /// By [`LogId`]. `None` for an entry that is no log.
    pub entries: Vec<Option<LogState>>,
    /// The log to show until the reader chooses one. `None` while none has a line to show.
    pub suggested: Option<LogId>,
    /// One message for each input that could not be read.
    pub failures: Vec<String>,
    pub search_steps: u64,
    /// How many logs have been read through and have a clock.
    pub timed_logs: usize,
    pub baseline: Settled,
    /// Whether the server of a followed log has stopped answering, and is being tried again.
    pub is_reconnecting: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogState {
    pub lines: u64,
    pub is_analysed: bool,
    pub is_followed: bool,
    /// What a followed log will be compared with. It already sets the pace.
    pub awaited_baseline: Option<LogId>,
    /// For a followed log these change when its analysis does, and when its text does.
    pub analyses: (u32, u32),
    pub bytes: u64,
    /// What it has been compared with.
    pub baseline: Option<LogId>,
}

impl Status {
    pub fn of(engine: &Engine) -> Self {
        let workspace = &engine.workspace;
        let (mut entries, mut failures) = (Vec::new(), Vec::new());
        for (id, entry) in (0..).map(LogId).zip(workspace.entries()) {
            failures.extend(workspace.comparisons().fault(id).map(str::to_owned));
            entries.push(match entry {
                Entry::Log(log) => Some(LogState {
                    lines: log.text.line_count(),
                    is_analysed: log.analysis().is_some(),
                    is_followed: workspace.pulse(id).is_some(),
                    awaited_baseline: workspace.pulse(id).and(workspace.comparisons().baseline_of(id)),
                    analyses: (log.generation, log.analyses),
                    bytes: log.size(),
                    baseline: workspace.comparisons().compared_with(id),
                }),
                Entry::NoLog(NoLog::Unreadable { path, message }) => {
                    failures.extend(workspace.is_listed(id).then(|| format!("{path}: {message}")));
                    None
                }
                Entry::NoLog(NoLog::Skipped { .. }) => None,
            });
        }
        let mut shown = workspace.logs().filter(|(_, log)| log.text.line_count() > 0 || log.analysis().is_some());
        let first = shown.next().map(|(id, _)| id);
        let notable = if workspace.has_read_listed() {
            files::table(workspace).first_failed().or_else(|| longest_of_passed_run(workspace))
        } else {
            let mut analysed = workspace.logs().filter_map(|(id, log)| Some((id, log.analysis()?)));
            analysed.find(|(_, analysis)| analysis.diagnosis.verdict == Verdict::Failed).map(|(id, _)| id)
        };
        let mut progress = workspace.progress();
        progress.total += engine.awaited_bytes;
        let suggested = notable.or(first);
        Self {
            progress,
            is_idle: engine.is_idle,
            entries,
            suggested,
            failures,
            search_steps: engine.search_steps,
            timed_logs: lanes::count(workspace),
            baseline: engine.baseline.settled.clone(),
            is_reconnecting: engine.follows.iter().any(|follow| follow.download.is_failing()),
        }
    }

    pub fn log(&self, id: LogId) -> Option<LogState> {
        *self.entries.get(id.0 as usize)?
    }

    /// The log that an opening shows first: `resumed` once it is there, or the suggested one if it never comes.
    pub fn log_to_show(&self, resumed: Option<LogId>) -> Option<LogId> {
        match resumed {
            Some(log) if self.log(log).is_some() => Some(log),
            Some(_) if !self.is_idle => None,
            _ => self.suggested,
        }
    }

    pub fn why_nothing_opened(&self) -> String {
        let mut lines: Vec<String> = self.failures.iter().take(MOST_FAILURES_SHOWN).cloned().collect();
        match self.failures.len() {
            0 => lines.push(NO_LOG.into()),
            count if count > MOST_FAILURES_SHOWN => lines.push(format!("And {} more.", count - MOST_FAILURES_SHOWN)),
            _ => {}
        }
        lines.join("\n")
    }

    /// Changes when the Files list is worth fetching again: while logs are read, once it has grown by a good part.
    pub fn files_stamp(&self) -> ([usize; 3], bool) {
        let logs = || self.entries.iter().flatten();
        let compared = logs().filter(|log| log.baseline.is_some()).count();
        let counts = [self.entries.len(), logs().filter(|log| log.is_analysed).count(), compared];
        let first_three_bits = |count: usize| {
            let dropped = count.max(1).ilog2().saturating_sub(2);
            count >> dropped << dropped
        };
        (if self.is_idle { counts } else { counts.map(first_three_bits) }, self.is_idle)
    }
}

/// With no failure to explain, the question is where the time went.
fn longest_of_passed_run(workspace: &Workspace) -> Option<LogId> {
    let analysed = || workspace.logs().filter_map(|(id, log)| Some((id, log.analysis()?)));
    analysed().find(|(_, analysis)| analysis.diagnosis.verdict == Verdict::Passed)?;
    analysed().min_by_key(|(_, analysis)| Reverse(analysis.outline.duration)).map(|(id, _)| id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::job;

    fn suggested(jobs: &[(u32, &str)]) -> Option<LogId> {
        let mut engine = Engine::default();
        for (minutes, ending) in jobs {
            engine.workspace.add("job.txt", job(&[("make", minutes * 60, ending)]).into_bytes().into());
        }
        engine.workspace.run();
        Status::of(&engine).suggested
    }

    #[test]
    fn a_run_opens_at_the_job_that_failed_or_else_at_its_longest() {
        let failure = "##[error]Process completed with exit code 1.";
        assert_eq!(suggested(&[(1, "done"), (15, "done"), (2, "done")]), Some(LogId(1)));
        assert_eq!(suggested(&[(1, "done"), (15, "done"), (2, failure)]), Some(LogId(2)));
    }

    #[test]
    fn each_input_that_is_no_log_is_named_with_the_reason() {
        let mut engine = Engine::default();
        engine.workspace.add("build.log", b"<!DOCTYPE html>\n<html><title>Sign in</title></html>".to_vec().into());
        engine.workspace.add("picture.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec().into());
        engine.workspace.run();
        let status = Status::of(&engine);
        let reasons = status.why_nothing_opened();
        assert_eq!(status.log_to_show(None), None);
        assert!(reasons.starts_with("build.log: This is an HTML page titled “Sign in”"), "{reasons}");
        assert!(reasons.contains("\npicture.png: This is an image, not a log."), "{reasons}");
    }
}
