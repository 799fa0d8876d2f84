//! The records of a folder of runs, or of a site.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use whyred_engine::export::{Unread, index};
use whyred_engine::history::stored::{self, Stored};
use whyred_engine::history::{record_of, records_of};
use whyred_engine::workspace::Options;
use whyred_parser::history::Record;
use whyred_parser::text::encoding;

use crate::address::escape;
use crate::files;
use crate::print::Warnings;
use crate::viewer::about;

/// Also returns whether all of it could be read.
pub fn records(folder: &Path, options: &Options, warnings: &mut Warnings) -> io::Result<(Vec<Record>, bool)> {
    if !folder.is_dir() {
        let workspace = files::analyse(folder, options, None);
        return Ok((records_of(&workspace), warnings.add_faults(workspace.entries())));
    }
    let mut records = of_site(folder, warnings);
    let is_in_place = records.is_empty() || records.iter().any(|record| folder.join(&record.name).exists());
    if !is_in_place {
        return Ok((records, true));
    }
    // A site from the first release has copies, and no records yet.
    let is_of_copies = |index: index::Index| index.files.iter().any(|file| file.copy.is_some());
    let listed =
        fs::read(folder.join(index::NAME)).ok().and_then(|json| index::Index::read(&encoding::decode(&json)).ok());
    let inner = if listed.is_some_and(is_of_copies) { "logs/" } else { "" };
    let folder = &folder.join(inner);
    let child = |path: &PathBuf| path.strip_prefix(folder).ok()?.iter().next().map(PathBuf::from);
    let children: BTreeSet<PathBuf> = files::walk(folder).map_err(about(folder))?.iter().filter_map(child).collect();
    // The logs that are there may have changed since the site was written.
    records.retain(|record| !children.contains(Path::new(&record.name)));
    let mut is_all_read = true;
    let workspaces = files::analyse_each(children.iter().map(|name| folder.join(name)), options, || None);
    for (name, workspace) in children.iter().zip(workspaces) {
        let (path, name) = (folder.join(name), name.to_string_lossy());
        let is_read = warnings.add_faults(workspace.entries());
        let mut record = record_of(&name, &workspace);
        record.jobs.iter_mut().for_each(|job| job.url = escape(format!("{inner}{name}")));
        // A folder of runs holds other things too.
        is_all_read &= is_read || record.jobs.is_empty() && path.is_file() && fs::File::open(&path).is_ok();
        records.extend((!record.jobs.is_empty()).then_some(record));
    }
    Ok((records, is_all_read))
}

pub fn read_record(path: &Path) -> Result<Stored, Unread> {
    Stored::read(&encoding::decode(&fs::read(path).or(Err(Unread::Damaged))?))
}

fn of_site(folder: &Path, warnings: &mut Warnings) -> Vec<Record> {
    let mut records = Vec::new();
    let paths = fs::read_dir(folder.join(stored::FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| stored::is_record(&path.to_string_lossy())) {
        match read_record(&path) {
            Ok(stored) => records.extend((!stored.record.jobs.is_empty()).then_some(stored.record)),
            Err(fault) => warnings.add(&path.to_string_lossy(), stored::skipped(&fault)),
        }
    }
    records
}
