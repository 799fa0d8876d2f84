//! Reads the baseline, and compares each log with its part of it.

use std::io;
use std::path::{Path, PathBuf};

use whyred_engine::workspace::{LogId, Options, Workspace};
use whyred_parser::baseline;
use whyred_parser::compare::HeadStart;
use whyred_parser::log::Log;
use whyred_parser::service::Facts;

use super::first_fault;
use crate::print::Warnings;
use crate::remote::{self, Remote};
use crate::{complain, files};

/// They hold at least one log.
pub fn read(path: &Path, files: &[PathBuf], options: &Options) -> io::Result<Vec<Workspace>> {
    if path == Path::new("-") && files.iter().any(|file| file == path) {
        return Err(io::Error::other("Standard input can be the log or the baseline, but not both."));
    }
    let paths = files::expand(&[path.to_owned()])?;
    let read = files::analyse_each(&paths, options, || (paths.len() == 1).then(HeadStart::for_baseline));
    let (workspaces, mut warnings): (Vec<Workspace>, _) = (read.collect(), Warnings::default());
    workspaces.iter().for_each(|workspace| _ = warnings.add_losses(workspace.entries()));
    if workspaces.iter().all(|workspace| workspace.logs().next().is_none()) {
        let name = remote::address(path).map_or_else(|| path.display().to_string(), remote::label);
        return Err(io::Error::other(format!(
            "{name}: The baseline holds no log. Give --baseline the log of a passing run."
        )));
    }
    Ok(workspaces)
}

/// A baseline that nobody chose is no reason to fail. Its logs may well have expired.
pub fn read_remote_baseline(mut remote: Remote, options: &Options) -> Option<Workspace> {
    let workspace = files::analyse_remote(&mut remote, options);
    let Some(fault) = first_fault(&workspace) else { return Some(workspace) };
    complain(&format!("{}: The last run that passed could not be read, so nothing is compared. {fault}", remote.label));
    None
}

pub fn usable_baselines(workspace: &Workspace) -> impl Iterator<Item = &Log> {
    workspace.logs().map(|(_, log)| log).filter(|log| has_text(log))
}

fn has_text(log: &Log) -> bool {
    log.facts().and_then(Facts::stand_in).is_none()
}

/// Returns whether every log could be compared.
pub fn compare_all(workspace: &mut Workspace, baselines: &[&Log]) -> bool {
    let mut is_all_compared = true;
    for id in workspace.logs().map(|(id, _)| id).collect::<Vec<LogId>>() {
        if let Some(log) = workspace.log_mut(id).filter(|log| has_text(log))
            && let Some(best) = baseline::best_baseline(log, baselines)
            && let Err(error) = baseline::run(log, baselines[best])
        {
            is_all_compared = false;
            complain(&format!("{}: It could not be compared with {}: {error}", log.path, baselines[best].path));
        }
    }
    is_all_compared
}
