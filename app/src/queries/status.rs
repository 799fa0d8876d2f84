//! What the worker tells the page unasked, whenever it changes.

use serde::{Deserialize, Serialize};
use whyred_engine::workspace::{Entry, LogId, Progress};
use whyred_parser::{Verdict, triage};

use crate::model::baseline::Settled;
use crate::model::timeline::lanes;
use crate::worker::Engine;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub progress: Progress,
    /// Whether every input has been read through.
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
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogState {
    pub lines: u64,
    pub is_analysed: bool,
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
                    baseline: workspace.comparisons().compared_with(id),
                }),
                Entry::Unreadable { path, message } => {
                    failures.extend(workspace.is_listed(id).then(|| format!("{path}: {message}")));
                    None
                }
                Entry::Skipped { .. } => None,
            });
        }
        let mut shown = workspace.logs().filter(|(_, log)| log.text.line_count() > 0 || log.analysis().is_some());
        let first = shown.next().map(|(id, _)| id);
        let failed = if workspace.has_read_listed() {
            whyred_engine::files::table(workspace).first_failed()
        } else {
            let mut analysed = workspace.logs().filter_map(|(id, log)| Some((id, log.analysis()?)));
            analysed.find(|(_, analysis)| analysis.diagnosis.verdict == Verdict::Failed).map(|(id, _)| id)
        };
        let mut progress = workspace.progress();
        progress.total += engine.downloads.awaited_bytes();
        let suggested = failed.or(first);
        Self {
            progress,
            is_idle: engine.is_idle,
            entries,
            suggested,
            failures,
            search_steps: engine.search_steps,
            timed_logs: lanes::count(workspace),
            baseline: engine.baseline.settled.clone(),
        }
    }

    pub fn log(&self, id: LogId) -> Option<LogState> {
        *self.entries.get(id.0 as usize)?
    }
}
