//! Open logs as a series of runs, as when a folder of them is dropped on the page.

use foldhash::HashMap;
use whyred_parser::history::{self, Job, Record, Run};
use whyred_parser::secrets::Mask;

use super::runs_in;
use crate::workspace::{LogId, Workspace};

/// Two logs are more likely to be compared.
const FEWEST_RUNS: usize = 3;
const STEP_BYTES: u64 = 8 << 20;

/// A job's `url` is the number of its log.
#[derive(Default)]
pub struct Opened(HashMap<LogId, Job>);

pub enum Progress {
    NoSeries,
    Percent(usize),
    Records(Vec<Record>),
}

impl Opened {
    /// Records some more logs. They must have been read through.
    pub fn step(&mut self, workspace: &Workspace) -> Progress {
        let runs = runs_in(workspace);
        let logs = || runs.values().flatten().filter_map(|(path, id)| Some((path, *id, workspace.log(*id)?)));
        let records = |job: &dyn Fn(LogId) -> Option<Job>| -> Vec<Record> {
            let record = |(name, logs): (&String, &Vec<(String, LogId)>)| Record {
                name: name.clone(),
                jobs: logs.iter().filter_map(|(_, id)| job(*id)).collect(),
            };
            runs.iter().map(record).collect()
        };
        let outlines: Vec<Run> = records(&|id| Job::in_outline(workspace.log(id)?)).iter().map(Run::of).collect();
        let is_one_run = logs().any(|(path, _, log)| log.job().is_some() && !path.contains('/'));
        if runs.len() < FEWEST_RUNS || is_one_run || !history::is_series(&outlines.iter().collect::<Vec<_>>()) {
            return Progress::NoSeries;
        }
        let mut read = 0;
        for (path, id, log) in logs() {
            if read >= STEP_BYTES {
                return Progress::Percent(self.0.len() * 100 / logs().count());
            }
            self.0.entry(id).or_insert_with(|| {
                read += log.size();
                // These records never leave the page, so no pass is spent on learning secrets.
                Job { url: id.0.to_string(), ..Job::of(log, path, &Mask::default()).unwrap_or_default() }
            });
        }
        Progress::Records(records(&|id| self.0.get(&id).cloned()))
    }
}
