//! All that the worker knows: the logs, and the reader's view of one of them.

use std::collections::VecDeque;
use std::rc::Rc;

use whyred_parser::log::Log;
use whyred_parser::store::{Bytes, Spool, Store};

use crate::baseline::Baseline;
use crate::export::Export;
use crate::history::opened::Opened;
use crate::live::{Download, Millis};
use crate::view::View;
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
    pub baseline: Baseline,
    /// The files that came with the query being answered.
    pub sources: VecDeque<Bytes>,
    /// What "Save as HTML" is reading.
    pub export: Export,
    pub series: Opened,
    pub is_idle: bool,
    /// Counts the steps that searches have taken.
    pub search_steps: u64,
    store: Rc<dyn Store>,
    viewed: LogId,
    view: View,
}

/// An address for the host to fetch, as its download says.
pub struct Follow {
    pub input: InputId,
    pub url: String,
    pub download: Download,
}

impl Engine {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self {
            workspace: Workspace::new(store.clone(), Options::default()),
            downloads: Vec::new(),
            follows: Vec::new(),
            awaited_bytes: 0,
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
        if is_analysed && self.search() {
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
        activity == Activity::Working || self.search()
    }

    /// Call this when [`Self::step`] has nothing to do. Returns how long until it is due again.
    pub fn snapshot(&mut self, clock: &dyn Fn() -> Millis) -> Option<Millis> {
        let wait = self.workspace.snapshot(clock);
        self.is_idle |= self.workspace.is_only_following();
        wait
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
