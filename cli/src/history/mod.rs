//! `whyred history`, and the records behind `--history`.

mod earlier;
mod fetched;
mod folder;

use std::io::{self, Write};
use std::path::Path;

use whyred_parser::history::{self, History, Record};

use crate::args::Reading;
use crate::inputs::Inputs;
use crate::print::{Warnings, inert, json_line};
use crate::remote::{self, Remote};
pub use earlier::Earlier;
pub use folder::read_record;

const FETCHED_RUNS: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long, conflicts_with = "markdown")]
    pub json: bool,
    /// Print Markdown for a job summary or an issue
    #[arg(long)]
    pub markdown: bool,
    /// Only the latest runs [default: all of a folder, 30 of an address]
    #[arg(long, value_name = "N")]
    pub last: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    pub reading: Reading,
    /// A folder in which each child is a run, a site, or a workflow's address
    #[arg(value_name = "DIR|ADDRESS")]
    pub runs: std::path::PathBuf,
}

pub fn run(args: &Args) -> io::Result<bool> {
    Inputs::refuse_stdout([&args.runs].into_iter().chain(&args.reading.rules))?;
    let Found { records, is_partial, is_all_read } =
        find(&args.runs, &args.reading, args.last.map(usize::from), Remote::recent)?;
    if records.is_empty() {
        let advice = "No run was found. Give a folder in which each log, archive or subfolder is one run.";
        return Err(io::Error::other(format!("{}: {advice}", label(&args.runs))));
    }
    let (history, mut out) = (History { is_partial, ..History::of(records) }, io::stdout().lock());
    match (args.json, args.markdown) {
        (true, _) => json_line(&mut out, &history::json::of(&history))?,
        (_, true) => out.write_all(inert(&history::words::markdown(&history)).as_bytes())?,
        _ => out.write_all(inert(&history::words::text(&history)).as_bytes())?,
    }
    Ok(is_all_read)
}

fn label(place: &Path) -> String {
    remote::address(place).map_or_else(|| place.display().to_string(), remote::label)
}

struct Found {
    records: Vec<Record>,
    /// Whether there may be earlier runs.
    is_partial: bool,
    is_all_read: bool,
}

/// The `last` runs at a path, or those that `list` gives for an address.
fn find(
    place: &Path,
    reading: &Reading,
    last: Option<usize>,
    list: fn(&Remote, usize) -> io::Result<Vec<Remote>>,
) -> io::Result<Found> {
    let (mut warnings, address, fetched) = (Warnings::default(), remote::address(place), last.unwrap_or(FETCHED_RUNS));
    let (records, is_all_read) = match address {
        Some(address) => {
            let about = |error| io::Error::other(format!("{}: {error}", remote::label(address)));
            let runs = Remote::find(address).and_then(|found| list(&found, fetched)).map_err(about)?;
            fetched::records(runs, reading, &mut warnings)?
        }
        None => folder::records(place, &reading.options()?, &mut warnings)?,
    };
    let mut runs: Vec<_> = records.into_iter().map(|record| (history::Run::of(&record), record)).collect();
    history::order(&mut runs, |(run, _)| run);
    let older = last.map_or(0, |last| runs.len().saturating_sub(last));
    let is_partial = older > 0 || address.is_some() && runs.len() >= fetched;
    Ok(Found { records: runs.into_iter().skip(older).map(|(_, record)| record).collect(), is_partial, is_all_read })
}
