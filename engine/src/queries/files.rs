//! The Files list, and a log's text before it was repaired.

use crate::workspace::{Entry, LogId, NoLog};
use serde::{Deserialize, Serialize};
use whyred_parser::triage::Table;

use super::{Handler, Query, handler};
use crate::engine::Engine;

pub const HANDLERS: &[Handler] = &[handler::<ReadFiles>(), handler::<OpenOriginal>()];

#[derive(Serialize, Deserialize)]
pub struct ReadFiles;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Files {
    pub table: Table,
    /// Each with its path and the reason.
    pub unreadable: Vec<(String, String)>,
    pub skipped: Vec<(String, String)>,
}

impl Files {
    pub fn log_count(&self) -> usize {
        self.table.groups.iter().map(|group| group.jobs.len()).sum()
    }
}

impl Query for ReadFiles {
    type Answer = Files;

    fn answer(self, engine: &mut Engine) -> Result<Files, String> {
        let workspace = &engine.workspace;
        let mut files = Files { table: crate::files::table(workspace), ..Files::default() };
        for (_, entry) in (0..).map(LogId).zip(workspace.entries()).filter(|(id, _)| workspace.is_listed(*id)) {
            match entry {
                Entry::Log(_) => {}
                Entry::NoLog(NoLog::Unreadable { path, message }) => {
                    files.unreadable.push((path.clone(), message.clone()))
                }
                Entry::NoLog(NoLog::Skipped { path, message }) => files.skipped.push((path.clone(), message.clone())),
            }
        }
        Ok(files)
    }
}

/// Answers with an unlisted log that holds the unrepaired text.
#[derive(Serialize, Deserialize)]
pub struct OpenOriginal(pub LogId);

impl Query for OpenOriginal {
    type Answer = LogId;

    fn answer(self, engine: &mut Engine) -> Result<LogId, String> {
        engine.is_idle = false;
        Ok(engine.workspace.reopen(self.0, None, false))
    }
}
