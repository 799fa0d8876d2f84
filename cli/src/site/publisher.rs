//! Puts one file on the site: copies it, and says what the index should hold.

use std::fs::File;
use std::io::{self, Write};

use whyred_engine::export::index::{self, Summary, inert_url};
use whyred_engine::export::{Export, Secrets};
use whyred_engine::workspace::{Entry, InputId, NoLog, Options, Workspace};
use whyred_parser::log::Log;
use whyred_parser::secrets::{Learner, Mask};

use super::copy;
use super::folder::Folder;
use super::source::Source;
use crate::files;
use crate::inputs::is_same_file;
use crate::print::Warnings;
use crate::viewer::about;

const ACTIVE: &str = "Warning: a browser may run a file of this name as a part of the site. Rename it, or use -o.";
const WOULD_CHANGE: &str = "Its masked copy would take its place, so it was left alone. Give -o another folder.";

pub struct Publisher {
    pub folder: Folder,
    pub options: Options,
    pub is_in_place: bool,
    /// For masked copies: the secrets of all the files to be published.
    pub mask: Option<Mask>,
    pub secrets: Secrets,
    pub warnings: Warnings,
}

impl Publisher {
    /// From now on, copies are masked. One file may hold, bare, a secret that only another gives away.
    pub fn learn_secrets<'a>(&mut self, sources: impl Iterator<Item = &'a Source>) {
        let mut learner = Learner::default();
        let paths = sources.map(|source| &source.path).filter(|path| path.is_file());
        for workspace in files::analyse_each(paths, &self.options, || None) {
            workspace.logs().for_each(|(_, log)| learner.read(&log.source(false).bytes));
        }
        self.mask = Some(learner.finish());
    }

    /// For what the index says of a log, which is masked always.
    pub fn mask_for(&self, log: &Log) -> Mask {
        self.mask.iter().cloned().chain([log.mask()]).collect()
    }

    pub fn publish(
        &mut self,
        source: &Source,
        workspace: &Workspace,
        old: Option<&index::File>,
    ) -> io::Result<index::File> {
        let Source { path, name, stamp, .. } = source;
        File::open(path).map_err(about(path))?;
        let logs = workspace.logs().map(|(_, log)| Summary::of(log, &self.mask_for(log))).collect();
        let mut file =
            index::File { path: name.clone(), url: source.url.clone(), stamp: stamp.clone(), copy: None, logs };
        if file.logs.is_empty() {
            // A folder of artifacts holds other things too.
            if let Some(Entry::NoLog(NoLog::Unreadable { message, .. })) = workspace.entries().last() {
                self.warnings.add(&path.to_string_lossy(), &format!("Skipped. {message}"));
            }
            if !self.is_in_place {
                (file.url, file.copy) = old.map(|old| (old.url.clone(), old.copy.clone())).unwrap_or_default();
            }
            return Ok(file);
        }
        self.warnings.add_faults(workspace.entries());
        let mut export = self.mask.clone().map_or_else(Export::default, Export::masked_by);
        let members = export.add(workspace, InputId(0)).and_then(|packed| packed.members);
        if self.is_in_place && inert_url(&file.url) != file.url && !name.ends_with(".txt") {
            self.warnings.add(&path.to_string_lossy(), ACTIVE);
        } else if !self.is_in_place {
            file.url = source.copy_url();
            let is_masked = self.mask.is_some();
            let write = |out: &mut dyn Write| match is_masked {
                true => copy::masked(&mut export, members.as_deref(), name, out),
                false => io::copy(&mut File::open(path)?, out).map(drop),
            };
            match is_same_file(path, &self.folder.path(&file.url)) {
                // It lies where its copy would, as after `whyred site logs -o .`, and is listed there.
                true if !is_masked => {}
                true => return Err(about(path)(io::Error::other(WOULD_CHANGE))),
                false => {
                    file.copy =
                        self.folder.write(&file.url, old.and_then(|old| old.copy.as_deref()).as_slice(), write)?
                }
            }
        }
        while export.next_part()?.is_some() {}
        self.secrets.add(export.secrets);
        Ok(file)
    }

    /// The first release copied a log under any name.
    pub fn rename_if_active(&mut self, file: &mut index::File) -> io::Result<()> {
        let url = inert_url(&file.url);
        if let Some(hash) = file.copy.clone().filter(|_| url != file.url && !file.url.ends_with(".txt")) {
            let mut old = File::open(self.folder.path(&file.url))?;
            file.copy = self.folder.write(&url, &[], |out| io::copy(&mut old, out).map(drop))?;
            drop(old);
            self.folder.remove(&std::mem::replace(&mut file.url, url), &hash)?;
        }
        Ok(())
    }
}
