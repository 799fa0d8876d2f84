//! `--history`: tells the logs of one run what earlier runs say of their failures.

use std::io;
use std::path::Path;

use whyred_engine::history::hindsight::Hindsight;
use whyred_engine::history::record_of;
use whyred_engine::workspace::{LogId, Workspace};
use whyred_parser::history::{History, Record};

use super::Found;
use crate::args::Reading;
use crate::complain;
use crate::remote::Remote;

pub struct Earlier {
    /// A job's `url` is relative to the folder that was read.
    pub records: Vec<Record>,
    is_partial: bool,
}

impl Earlier {
    pub fn read(place: &Path, reading: &Reading) -> io::Result<Self> {
        let Found { records, is_partial, .. } = super::find(place, reading, None, Remote::leading_here)?;
        if records.is_empty() {
            complain(&format!("{}: No run was found there, so every failure counts as new.", super::label(place)));
        }
        Ok(Self { records, is_partial })
    }

    /// One for each log. `path` is where they came from, by which the run is known if it is among the earlier ones.
    pub fn hindsights(&self, workspace: &Workspace, path: &Path) -> Vec<Hindsight> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let history = History::up_to(self.records.clone(), record_of(&name, workspace));
        Hindsight::of_last_run(&History { is_partial: self.is_partial, ..history })
    }

    pub fn tell(&self, workspace: &mut Workspace, path: &Path) {
        let ids: Vec<LogId> = workspace.logs().map(|(id, _)| id).collect();
        for (id, hindsight) in ids.into_iter().zip(self.hindsights(workspace, path)) {
            if let Some(log) = workspace.log_mut(id) {
                log.remember(hindsight.pasts);
            }
        }
    }
}
