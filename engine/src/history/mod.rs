//! A series of runs as a site stores it and as the dashboard shows it.

pub mod board;
mod filter;
pub mod hindsight;
pub mod opened;
pub mod stored;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use whyred_parser::history::{Job, Record};
use whyred_parser::log::Log;
use whyred_parser::secrets::Mask;

use crate::export::{self, page::Packed};
use crate::workspace::{LogId, Workspace};

/// The record of one run, from all the logs that are open.
pub fn record_of(name: &str, workspace: &Workspace) -> Record {
    let path = |log: &Log| log.member.as_ref().map_or_else(|| name.into(), |member| format!("{name}/{member}"));
    record(name, workspace.logs().map(|(_, log)| (path(log), log)).collect())
}

/// The records of open logs that hold many runs.
pub fn records_of(workspace: &Workspace) -> Vec<Record> {
    let logs =
        |ids: Vec<(String, LogId)>| ids.into_iter().filter_map(|(path, id)| Some((path, workspace.log(id)?))).collect();
    runs_in(workspace).into_iter().map(|(name, ids)| record(&name, logs(ids))).collect()
}

/// Below the folders that all the logs share, each file or folder is a run. Each log has its path from there on.
fn runs_in(workspace: &Workspace) -> BTreeMap<String, Vec<(String, LogId)>> {
    let mut paths: Vec<_> =
        workspace.logs().map(|(_, log)| Packed { path: log.path.clone(), ..Packed::default() }).collect();
    export::shorten(&mut paths);
    let mut runs: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (Packed { path, .. }, (id, _)) in paths.into_iter().zip(workspace.logs()) {
        runs.entry(path.split('/').next().unwrap_or_default().into()).or_default().push((path, id));
    }
    runs
}

fn record(name: &str, logs: Vec<(String, &Log)>) -> Record {
    let mask: Mask = logs.iter().map(|(_, log)| log.mask()).collect();
    Record { name: name.into(), jobs: logs.iter().filter_map(|(path, log)| Job::of(log, path, &mask)).collect() }
}
