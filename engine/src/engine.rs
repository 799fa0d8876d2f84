//! All that the worker knows: the logs, and the reader's view of one of them.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::store::{Bytes, Spool, Store};

use crate::baseline::Baseline;
use crate::export::Export;
use crate::history::opened::Opened;
use crate::live::{Download, Millis};
use crate::view::{Finder, SearchLoan, View};
use crate::workspace::{Activity, InputId, LogId, Options, Workspace};

/// The size of one read in a pass over a log, so that reading ahead keeps pace.
const STEP_BYTES: u64 = 1 << 20;

pub struct Engine {
    pub workspace: Workspace,
    /// Addresses for the host to fetch, each into its spool. The host takes them.
    pub downloads: Vec<(String, Spool)>,
    pub follows: Vec<Follow>,
    /// What is still to come of the download under way, where its server said.
    pub awaited_bytes: u64,
    /// The workspace's rules as they came, for the workers that help this one.
    pub rules: Option<String>,
    /// In a worker that helps, what it last searched with.
    pub finder: Option<Finder>,
    pub baseline: Baseline,
    /// The files that came with the query being answered.
    pub sources: VecDeque<Bytes>,
    /// What "Save as HTML" is reading.
    pub export: Export,
    pub series: Opened,
    pub is_idle: bool,
    /// Counts the steps that searches have taken.
    pub search_steps: u64,
    store: Arc<dyn Store>,
    viewed: LogId,
    view: View,
}

/// An address for the host to fetch, as its download says.
pub struct Follow {
    pub input: InputId,
    pub url: String,
    /// Set when the address is a running job's, which its service's client follows.
    pub job: Option<JobAccess>,
    pub download: Download,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct JobAccess {
    pub token: Option<String>,
}

#[cfg(test)]
impl Default for Engine {
    fn default() -> Self {
        Self::new(Arc::new(whyred_parser::store::MemoryStore::default()))
    }
}

impl Engine {
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self {
            workspace: Workspace::new(store.clone(), Options::default()),
            downloads: Vec::new(),
            follows: Vec::new(),
            awaited_bytes: 0,
            rules: None,
            finder: None,
            baseline: Baseline::default(),
            sources: VecDeque::new(),
            export: Export::default(),
            series: Opened::default(),
            // Until it has inputs it has no news, and the page would take "idle" to mean that they held no log.
            is_idle: true,
            search_steps: 0,
            store,
            viewed: LogId::default(),
            view: View::default(),
        }
    }

    /// Call this before there are any inputs.
    pub fn set_options(&mut self, options: Options) {
        self.workspace = Workspace::new(self.store.clone(), options);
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
        if is_analysed && self.search(STEP_BYTES) {
            return true;
        }
        let was_comparing = self.workspace.comparisons().is_pending(self.viewed);
        let activity = match self.workspace.step(STEP_BYTES) {
            Activity::Idle if self.baseline.step(&mut self.workspace, self.viewed) => Activity::Working,
            Activity::Waiting
                if self.workspace.is_only_following() && self.baseline.step(&mut self.workspace, self.viewed) =>
            {
                Activity::Working
            }
            activity => activity,
        };
        if was_comparing && !self.workspace.comparisons().is_pending(self.viewed) {
            self.view.refresh();
        }
        self.is_idle = activity == Activity::Idle || self.workspace.is_only_following();
        activity == Activity::Working || self.search(STEP_BYTES)
    }

    /// Call this when [`Self::step`] has nothing to do. Returns how long until it is due again.
    pub fn snapshot(&mut self, clock: &dyn Fn() -> Millis) -> Option<Millis> {
        let wait = self.workspace.snapshot(clock);
        self.is_idle |= self.workspace.is_only_following();
        wait
    }

    /// Whether there is so much to read or to search that other workers should be started.
    pub fn wants_help(&self) -> bool {
        let searched = self.workspace.log(self.viewed).filter(|log| log.is_read_through());
        self.workspace.wants_help() || searched.is_some_and(|log| self.view.wants_help(log))
    }

    /// A step's worth of a search, for another worker to take.
    pub fn lend_search(&mut self) -> Option<SearchLoan> {
        let loan = self.view.lend(self.workspace.log(self.viewed).filter(|log| log.is_read_through())?, STEP_BYTES)?;
        // Helpers that keep pace leave no turn for a step, and what they have found must show meanwhile.
        self.search(0);
        Some(loan)
    }

    fn search(&mut self, budget: u64) -> bool {
        let has_worked = self.view.step(budget);
        self.search_steps += u64::from(has_worked);
        has_worked
    }
}

fn not_open() -> String {
    "That log is no longer open.".into()
}
