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
use crate::remote;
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
    let (records, is_all_read) = records(&args.runs, &args.reading, args.last.map(usize::from))?;
    if records.is_empty() {
        let advice = "No run was found. Give a folder in which each log, archive or subfolder is one run.";
        return Err(io::Error::other(format!("{}: {advice}", label(&args.runs))));
    }
    let (history, mut out) = (History::of(records), io::stdout().lock());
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

/// The `last` runs at a path or an address, and whether all could be read.
fn records(place: &Path, reading: &Reading, last: Option<usize>) -> io::Result<(Vec<Record>, bool)> {
    let mut warnings = Warnings::default();
    let (records, is_all_read) = match remote::address(place) {
        Some(address) => fetched::records(address, reading, last.unwrap_or(FETCHED_RUNS), &mut warnings)?,
        None => folder::records(place, &reading.options()?, &mut warnings)?,
    };
    let mut runs: Vec<_> = records.into_iter().map(|record| (history::Run::of(&record), record)).collect();
    history::order(&mut runs, |(run, _)| run);
    let older = last.map_or(0, |last| runs.len().saturating_sub(last));
    Ok((runs.into_iter().skip(older).map(|(_, record)| record).collect(), is_all_read))
}
