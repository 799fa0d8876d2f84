//! Open logs as a series of runs, as when a folder of them is dropped on the page.

use foldhash::HashMap;
use whyred_parser::history::{self, Job, Record, Run};
use whyred_parser::log::Log;
use whyred_parser::secrets::Mask;

use super::board::LogPlace;
use super::runs_in;
use crate::link::Link;
use crate::workspace::{LogId, Workspace};

/// Two logs are more likely to be compared.
const FEWEST_RUNS: usize = 3;
const STEP_BYTES: u64 = 8 << 20;

/// A job's `url` is that of [`place_of`].
#[derive(Default)]
pub struct Opened(HashMap<LogId, Job>);

pub enum Progress {
    NoSeries,
    Percent(usize),
    Records(Vec<Record>),
}

/// An open log has no address. Its input's number, a slash and its path take the place of one.
pub fn place_of(workspace: &Workspace, id: LogId) -> LogPlace {
    let input = workspace.input_of(id).unwrap_or_default().0 + 1;
    let place = |log: &Log| LogPlace { url: format!("{input}/{}", log.path), member: log.member.clone() };
    workspace.log(id).map(place).unwrap_or_default()
}

/// The link to such a place, and its name as a baseline.
pub fn link_to(place: &LogPlace) -> (Link, String) {
    let (input, path) = place.url.split_once('/').unwrap_or_default();
    (Link { input: input.parse().ok(), file: place.member.clone(), ..Link::default() }, path.into())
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
        let outline = |id| Some(Job { head: Run::of_log(workspace.log(id)?)?, ..Job::default() });
        let outlines: Vec<Run> = records(&outline).iter().map(Run::of).collect();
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
                Job { url: place_of(workspace, id).url, ..Job::of(log, path, &Mask::default()).unwrap_or_default() }
            });
        }
        Progress::Records(records(&|id| self.0.get(&id).cloned()))
    }
}
