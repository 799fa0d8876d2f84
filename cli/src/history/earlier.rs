//! `--history`: tells the logs of one run what earlier runs say of their failures.

use std::io;
use std::path::Path;

use whyred_engine::history::record_of;
use whyred_engine::workspace::{LogId, Workspace};
use whyred_parser::history::{History, Record};

use crate::args::Reading;
use crate::complain;

pub struct Earlier(Vec<Record>);

impl Earlier {
    pub fn read(place: &Path, reading: &Reading) -> io::Result<Self> {
        let (records, _) = super::records(place, reading, None)?;
        if records.is_empty() {
            complain(&format!("{}: No run was found there, so every failure counts as new.", super::label(place)));
        }
        Ok(Self(records))
    }

    /// `path` is where the logs came from, by which the run is known if it is among the earlier ones.
    pub fn tell(&self, workspace: &mut Workspace, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let pasts = History::up_to(self.0.clone(), record_of(&name, workspace)).pasts();
        let ids: Vec<LogId> = workspace.logs().map(|(id, _)| id).collect();
        for (id, pasts) in ids.into_iter().zip(pasts) {
            if let Some(log) = workspace.log_mut(id) {
                log.remember(pasts);
            }
        }
    }
}
