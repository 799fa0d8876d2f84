//! The records of a workflow's latest runs. Each run is fetched once, and its record kept on this computer.

use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use whyred_engine::history::record_of;
use whyred_engine::history::stored::{self, Stored};
use whyred_parser::history::Record;

use super::read_record;
use crate::args::Reading;
use crate::print::{Warnings, say};
use crate::remote::{self, Remote};
use crate::{draft, files};

/// Also returns whether all of them could be read.
pub fn records(
    address: &str,
    reading: &Reading,
    last: usize,
    warnings: &mut Warnings,
) -> io::Result<(Vec<Record>, bool)> {
    let about = |error| io::Error::other(format!("{}: {error}", remote::label(address)));
    let (options, manifest) = (reading.options()?, reading.manifest()?);
    let settings = format!("{} {:?} {:?}", env!("CARGO_PKG_VERSION"), manifest.format, manifest.rules);
    let (mut records, mut is_all_read) = (Vec::new(), true);
    for mut remote in Remote::find(address).and_then(|found| found.recent(last)).map_err(about)? {
        let run = remote.runs[0].clone();
        let path =
            cache().map(|cache| cache.join(stored::file_name(&format!("{} {} {settings}", run.url, run.attempt))));
        if let Some(stored) = path.as_deref().and_then(|path| read_record(path).ok()) {
            records.push(stored.record);
            continue;
        }
        say(&format!("Fetching {}", remote.label));
        let workspace = files::analyse_remote(&mut remote, &options);
        let is_whole = warnings.add_losses(workspace.entries());
        let record = record_of(&run.number.to_string(), &workspace);
        if let Some(path) = path.filter(|_| is_whole && !record.jobs.is_empty()) {
            let json = Stored::new(record.clone()).json();
            if let Err(error) = draft::replace(&path, |out| out.write_all(json.as_bytes())) {
                warnings.add(
                    &remote.label,
                    &format!("It will be fetched again, since its record could not be kept: {error}"),
                );
            }
        }
        is_all_read &= is_whole;
        records.extend((!record.jobs.is_empty()).then_some(record));
    }
    Ok((records, is_all_read))
}

fn cache() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("whyred/runs"))
}
