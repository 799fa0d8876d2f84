//! All that the worker knows: the logs, and the reader's view of one of them.

use std::rc::Rc;

use web_sys::Blob;
use whyred_engine::export::Export;
use whyred_engine::view::View;
use whyred_engine::workspace::{Activity, LogId, Options, Workspace};
use whyred_parser::log::Log;

use super::Downloads;
use super::store::BlobStore;
use crate::model::baseline::Baseline;

/// The size of one read in a pass over a log, so that reading ahead keeps pace.
const STEP_BYTES: u64 = 1 << 20;

pub struct Engine {
    pub workspace: Workspace,
    pub downloads: Downloads,
    pub baseline: Baseline,
    /// The blobs that came with the query being answered.
    pub blobs: Vec<Blob>,
    /// What "Save as HTML" is reading.
    pub export: Export,
    pub is_idle: bool,
    /// Counts the steps that searches have taken.
    pub search_steps: u64,
    viewed: LogId,
    view: View,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Engine {
    pub fn new(options: Options) -> Self {
        Self {
            workspace: Workspace::new(Rc::new(BlobStore::default()), options),
            downloads: Downloads::default(),
            baseline: Baseline::default(),
            blobs: Vec::new(),
            export: Export::default(),
            // Until it has inputs it has no news, and the page would take "idle" to mean that they held no log.
            is_idle: true,
            search_steps: 0,
            viewed: LogId::default(),
            view: View::default(),
        }
    }

    pub fn log(&self, id: LogId) -> Result<&Log, String> {
        self.workspace.log(id).ok_or_else(not_open)
    }

    /// There is one view, so asking for another log's drops the search and folds of the last.
    pub fn view(&mut self, id: LogId) -> Result<(&mut View, &Log), String> {
        let log = self.workspace.log(id).ok_or_else(not_open)?;
        if self.viewed != id {
            (self.viewed, self.view) = (id, View::default());
        }
        Ok((&mut self.view, log))
    }

    /// Does a little work, and returns whether there was any.
    pub fn step(&mut self) -> bool {
        // Two passes over one file would spoil each other's reading ahead, so the first pass goes first.
        let is_analysed = self.workspace.log(self.viewed).is_some_and(|log| log.analysis().is_some());
        if is_analysed && self.search() {
            return true;
        }
        let was_comparing = self.workspace.comparisons().is_pending(self.viewed);
        let activity = match self.workspace.step(STEP_BYTES) {
            Activity::Idle if self.baseline.step(&mut self.workspace, self.viewed) => Activity::Working,
            activity => activity,
        };
        if was_comparing && !self.workspace.comparisons().is_pending(self.viewed) {
            self.view.refresh();
        }
        self.is_idle = activity == Activity::Idle;
        activity == Activity::Working || self.search()
    }

    fn search(&mut self) -> bool {
        let has_worked = self.view.step(STEP_BYTES);
        self.search_steps += u64::from(has_worked);
        has_worked
    }
}

fn not_open() -> String {
    "That log is no longer open.".into()
}
