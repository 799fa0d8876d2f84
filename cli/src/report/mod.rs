//! `whyred report`

mod baselines;
mod printer;

use std::io;
use std::path::PathBuf;

use whyred_engine::workspace::{Entry, InputId, NoLog, Options, Workspace};
use whyred_parser::baseline;
use whyred_parser::log::Log;
use whyred_parser::outline::Conclusion;

use crate::history::Earlier;
use crate::inputs::Inputs;
use crate::print::{Warnings, say};
use crate::remote::{self, Remote, Wanted};
use crate::{args, files};
pub use baselines::{compare_all, read_remote_baseline, usable_baselines};
use printer::Printer;

/// The exit status of `--check` for a build that failed.
const FAILED: i32 = 1;

pub fn run(args: &args::Report) -> io::Result<bool> {
    Inputs::refuse_stdout(args.files.iter().chain(&args.baseline).chain(&args.history).chain(&args.reading.rules))?;
    let (options, mut warnings) = (args.reading.options()?, Warnings::default());
    let paths = if args.files.is_empty() { vec![current_branch()?] } else { args.files.clone() };
    let is_auto = args.baseline.as_deref().is_some_and(remote::is_auto);
    if is_auto && !paths.iter().all(|path| remote::address(path).is_some()) {
        return Err(remote::auto_needs_address());
    }
    let given = args.baseline.as_deref().filter(|_| !is_auto).map(|path| baselines::read(path, &paths, &options));
    let given = given.transpose()?.unwrap_or_default();
    let earlier = args.history.as_deref().map(|place| Earlier::read(place, &args.reading)).transpose()?;
    let (mut printer, mut is_all_read) = (Printer::new(args), true);
    let given: Vec<&Log> = given.iter().flat_map(usable_baselines).collect();
    let head_start = || if let [only] = given[..] { baseline::head_start_against(only) } else { None };
    let mut read = files::analyse_each(&paths, &options, head_start);
    for path in &paths {
        let mut baselines = given.clone();
        let (mut workspace, found) = match remote::address(path).filter(|_| is_auto) {
            Some(address) => with_last_passed(address, printer.wanted(), &options),
            None => (read.next().unwrap_or_default(), None),
        };
        baselines.extend(found.iter().flat_map(usable_baselines));
        args.exit_code.inspect(|&code| workspace.conclude(InputId(0), Conclusion::of_exit(code)));
        is_all_read &= compare_all(&mut workspace, &baselines);
        earlier.iter().for_each(|earlier| earlier.tell(&mut workspace, path));
        is_all_read &= warnings.add_losses(workspace.entries());
        printer.add(workspace.entries(), &baselines)?;
    }
    let has_failed = printer.finish()?;
    drop(warnings);
    if has_failed && args.check {
        std::process::exit(FAILED);
    }
    Ok(is_all_read)
}

/// Why an input gave no log at all.
pub fn first_fault(workspace: &Workspace) -> Option<&str> {
    match workspace.entries().first().filter(|_| workspace.logs().next().is_none())? {
        Entry::NoLog(NoLog::Unreadable { message, .. } | NoLog::Skipped { message, .. }) => Some(message),
        Entry::Log(_) => None,
    }
}

fn current_branch() -> io::Result<PathBuf> {
    remote::current_branch().inspect(|address| say(&format!("The latest run of {}", address.display())))
}

fn with_last_passed(address: &str, wanted: Wanted, options: &Options) -> (Workspace, Option<Workspace>) {
    match Remote::find(address) {
        Ok(mut remote) => {
            let workspace = files::analyse_remote(&mut remote, options);
            let baseline = workspace.logs().next().and_then(|_| remote.baseline(wanted));
            (workspace, baseline.and_then(|baseline| read_remote_baseline(baseline, options)))
        }
        Err(error) => (files::analyse_download(&remote::label(address), Err(error), options), None),
    }
}
