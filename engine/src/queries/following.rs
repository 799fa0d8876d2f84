//! Addresses that the page follows.

use serde::{Deserialize, Serialize};

use super::{Handler, Query, handler};
use crate::engine::{Engine, Follow, JobAccess};
use crate::live::{Download, Running};
use crate::workspace::LogId;

pub const HANDLERS: &[Handler] = &[handler::<StopFollowing>()];

impl Engine {
    pub(super) fn follow(&mut self, path: &str, url: String, job: Option<JobAccess>) {
        let (input, spool) = self.workspace.follow(path);
        self.follows.push(Follow { input, url, job, download: Download::new(spool) });
    }

    /// `None` unless the log is followed and its run is not known to be over.
    pub fn running(&self, id: LogId) -> Option<Running> {
        let baseline = self.workspace.comparisons().baseline_of(id).and_then(|baseline| self.workspace.log(baseline));
        Running::of(self.workspace.log(id)?, self.workspace.pulse(id)?, baseline)
    }
}

/// Takes the followed logs as they are now for whole.
#[derive(Serialize, Deserialize)]
pub struct StopFollowing;

impl Query for StopFollowing {
    type Answer = ();

    fn answer(self, engine: &mut Engine) -> Result<(), String> {
        engine.follows.iter_mut().for_each(|follow| follow.download.stop());
        Ok(())
    }
}
