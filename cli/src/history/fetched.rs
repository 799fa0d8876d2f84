//! The records of a workflow's latest runs. Each run is fetched once, and its record kept on this computer.

use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use whyred_connect::Run;
use whyred_engine::history::record_of;
use whyred_engine::history::stored::{self, Stored};
use whyred_engine::workspace::Options;
use whyred_parser::history::Record;

use super::read_record;
use crate::args::Reading;
use crate::print::{Warnings, say};
use crate::remote::Remote;
use crate::{draft, files};

/// Also returns whether all of them could be read.
pub fn records(runs: Vec<Remote>, reading: &Reading, warnings: &mut Warnings) -> io::Result<(Vec<Record>, bool)> {
    let (options, manifest) = (reading.options()?, reading.manifest()?);
    let settings = format!("{} {:?} {:?}", env!("CARGO_PKG_VERSION"), manifest.format, manifest.rules);
    let (mut records, mut is_all_read) = (Vec::new(), true);
    for mut remote in runs {
        // A pipeline whose job is retried has no new attempt, only a new state.
        let Run { url, attempt, state, .. } = &remote.runs[0];
        let path = cache().map(|cache| cache.join(stored::file_name(&format!("{url} {attempt} {state:?} {settings}"))));
        if let Some(stored) = path.as_deref().and_then(|path| read_record(path).ok()) {
            records.push(stored.record);
            continue;
        }
        say(&format!("Fetching {}", remote.label));
        let (record, is_whole) = fetch(&mut remote, &options, warnings);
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

/// Also returns whether all its logs could be read.
fn fetch(remote: &mut Remote, options: &Options, warnings: &mut Warnings) -> (Record, bool) {
    let mut read = |remote: &mut Remote| {
        let workspace = files::analyse_remote(remote, options);
        (record_of(&remote.runs[0].number.to_string(), &workspace), warnings.add_losses(workspace.entries()))
    };
    let (mut record, is_whole) = read(remote);
    match remote.failed_tries() {
        Ok(Some(mut tries)) => {
            let (tries, are_whole) = read(&mut tries);
            record.add_tries(tries);
            (record, is_whole && are_whole)
        }
        Ok(None) => (record, is_whole),
        Err(error) => {
            warnings.add(&remote.label, &format!("Its retried jobs could not be listed. {error}"));
            (record, false)
        }
    }
}

fn cache() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("whyred/runs"))
}
