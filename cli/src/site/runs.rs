//! A site's records. Only those that are needed are read, so that a long history slows nothing down.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::{fs, io};

use whyred_engine::export::{Unread, index};
use whyred_engine::history::board::Board;
use whyred_engine::history::stored::{self, Catalogue, Entry, Stored};
use whyred_engine::link::RunFilter;
use whyred_parser::history::{self, Record};
use whyred_parser::words::name_order;

use super::folder::Folder;
use crate::complain;
use crate::history::read_record;

/// Of a series, the index lists the newest logs. The dashboard leads to the others.
const MOST_INDEXED_LOGS: u64 = 2000;

pub struct Runs {
    /// By name.
    entries: BTreeMap<String, Entry>,
    read: HashMap<String, Stored>,
    /// The addresses of records that a newer whyred wrote, which must not be replaced.
    newer: HashSet<String>,
    /// The addresses of all that could not be read.
    skipped: HashSet<String>,
}

impl Runs {
    /// The catalogue is only trusted as far as the records in the folder bear it out.
    pub fn open(folder: &Folder) -> Self {
        let listed = fs::read_dir(folder.path(stored::FOLDER)).into_iter().flatten().flatten();
        let urls = listed.map(|entry| format!("{}/{}", stored::FOLDER, entry.file_name().to_string_lossy()));
        let mut unknown: HashSet<String> = urls.filter(|url| stored::is_record(url)).collect();
        let known =
            fs::read_to_string(folder.path(stored::CATALOGUE)).ok().and_then(|json| Catalogue::read(&json).ok());
        let known = known
            .unwrap_or_default()
            .entries
            .into_iter()
            .filter(|entry| unknown.remove(&stored::address(&entry.run.name)));
        let entries = known.map(|entry| (entry.run.name.clone(), entry)).collect();
        let mut runs = Self { entries, read: HashMap::new(), newer: HashSet::new(), skipped: HashSet::new() };
        for url in unknown {
            if let Some(stored) = runs.read_file(folder, url) {
                runs.entries.insert(stored.record.name.clone(), stored.entry(String::new()));
            }
        }
        runs
    }

    pub fn stamp(&self, name: &str) -> Option<&str> {
        self.entries.get(name).map(|entry| entry.stamp.as_str())
    }

    /// An empty one when there is none, or it cannot be read.
    pub fn get(&mut self, folder: &Folder, name: &str) -> &Stored {
        if !self.read.contains_key(name) {
            let stored =
                self.entries.contains_key(name).then(|| self.read_file(folder, stored::address(name))).flatten();
            if stored.is_none() {
                self.entries.remove(name);
            }
            self.read.insert(name.into(), stored.unwrap_or_else(|| Stored::new(Record::new(name))));
        }
        &self.read[name]
    }

    /// Changes a record, and writes it at once, so that a run that is killed loses little.
    pub fn change(&mut self, folder: &mut Folder, name: &str, change: impl FnOnce(&mut Stored)) -> io::Result<()> {
        let mut stored = self.get(folder, name).clone();
        change(&mut stored);
        self.save(folder, &stored, self.stamp(name).unwrap_or_default().into())
    }

    pub fn save(&mut self, folder: &mut Folder, stored: &Stored, stamp: String) -> io::Result<()> {
        let (name, url) = (&stored.record.name, stored::address(&stored.record.name));
        if self.newer.contains(&url) {
            return Err(io::Error::other(format!(
                "{name}: A newer whyred has published this run, so it was left alone."
            )));
        }
        if self.read.remove(name).as_ref() != Some(stored) {
            folder.replace(&url, stored.json().as_bytes())?;
        }
        self.skipped.remove(&url);
        self.entries.insert(name.clone(), stored.entry(stamp));
        Ok(())
    }

    /// Oldest first.
    pub fn catalogue(&self) -> Catalogue {
        let mut entries: Vec<Entry> = self.entries.values().cloned().collect();
        history::order(&mut entries, |entry| &entry.run);
        Catalogue { version: stored::VERSION, entries }
    }

    /// Writes the catalogue and the dashboard. Returns the files for the index, and the catalogue.
    pub fn finish(mut self, folder: &mut Folder) -> io::Result<(Vec<index::File>, Catalogue)> {
        let mut catalogue = self.catalogue();
        let (is_series, mut logs, mut files) = (history::is_series(&catalogue.runs()), 0, Vec::new());
        for entry in catalogue.entries.iter().rev().filter(|entry| entry.logs > 0 || !is_series) {
            if !is_series || logs < MOST_INDEXED_LOGS {
                logs += entry.logs;
                let there = self.get(folder, &entry.run.name).files.iter();
                files.extend(there.filter(|file| !file.url.is_empty() || file.logs.is_empty()).cloned());
            }
        }
        files.sort_by_cached_key(|file| name_order(&file.path));
        let needed = RunFilter::default().needs(&catalogue.runs());
        let records = needed.iter().map(|run| self.get(folder, &run.name).record.clone()).collect();
        catalogue.entries.retain(|entry| self.entries.contains_key(&entry.run.name));
        let mut board = Board::of(&catalogue.runs(), records, &RunFilter::default());
        let skipped =
            self.skipped.iter().take(5).map(|url| format!("{url}: This record could not be read, so it was skipped."));
        board.notices.extend(skipped);
        folder.replace(stored::CATALOGUE, &serde_json::to_vec(&catalogue)?)?;
        let entries = catalogue.entries[catalogue.entries.len().saturating_sub(stored::RECENT_RUNS)..].to_vec();
        folder.replace(stored::RECENT, &serde_json::to_vec(&Catalogue { entries, ..catalogue })?)?;
        folder.replace(stored::BOARD, &serde_json::to_vec(&board)?)?;
        Ok((files, catalogue))
    }

    fn read_file(&mut self, folder: &Folder, url: String) -> Option<Stored> {
        let path = folder.path(&url);
        let read = read_record(&path);
        let fault = match read {
            Ok(stored) if stored::address(&stored.record.name) == url => return Some(stored),
            Ok(_) => Unread::Damaged,
            Err(fault) => fault,
        };
        complain(&format!("{}: {}", path.display(), stored::skipped(&fault)));
        self.newer.extend((fault == Unread::Newer).then(|| url.clone()));
        self.skipped.insert(url);
        None
    }
}
