//! What a site keeps of its runs. The records are the truth: the other files are made from them, to save reading.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use whyred_parser::history::{Job, Record, Run};

use crate::export::{self, Unread, index};

pub const VERSION: u32 = 1;
pub const FOLDER: &str = "whyred-history";
/// A [`Catalogue`].
pub const CATALOGUE: &str = "whyred-history/runs.json";
/// The end of the catalogue, which is enough for the past of a recent run.
pub const RECENT: &str = "whyred-history/recent.json";
pub const RECENT_RUNS: usize = 400;
/// The [`super::board::Board`] with no filter, which is all that the first screen needs.
pub const BOARD: &str = "whyred-history/dashboard.json";

/// One file for each run, so that two builds that publish at once write different files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    version: u32,
    pub record: Record,
    pub files: Vec<index::File>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub version: u32,
    /// Oldest first.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub run: Run,
    /// False for a file or folder that holds no log.
    pub is_run: bool,
    /// How many of its logs are on the site, and whether any of them is a copy that whyred wrote.
    pub logs: u64,
    pub has_copies: bool,
    /// Changes when any of its files has to be read again.
    pub stamp: String,
}

/// Relative to the site. A run's name may hold anything, and two may differ only in case.
pub fn address(name: &str) -> String {
    format!("{FOLDER}/{}", file_name(name))
}

pub fn file_name(name: &str) -> String {
    format!("{}.json", &format!("{:x}", Sha256::digest(name))[..20])
}

/// Whether a path or an address inside [`FOLDER`] is named as a record is.
pub fn is_record(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().and_then(|name| name.strip_suffix(".json"));
    name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Stored {
    pub fn new(record: Record) -> Self {
        Self { version: VERSION, record, files: Vec::new() }
    }

    pub fn read(json: &str) -> Result<Self, Unread> {
        export::read_stored(json, VERSION).map(|stored: Self| Self { record: stored.record.unpacked(), ..stored })
    }

    pub fn json(&self) -> String {
        let packed = Self { version: VERSION, record: self.record.packed(), files: self.files.clone() };
        serde_json::to_string(&packed).unwrap_or_default()
    }

    /// Adds a file and its jobs, in place of what it was before, and of namesakes whose logs have gone.
    pub fn put(&mut self, file: index::File, jobs: Vec<Job>) {
        let old = self.files.extract_if(.., |known| known.path == file.path).next().map(|old| old.url);
        let is_replaced = |known: &Job| match known.url.as_str() {
            "" => jobs.iter().any(|job| job.head.name == known.head.name),
            url => old.as_deref() == Some(url),
        };
        self.record.jobs.retain(|known| !is_replaced(known));
        self.record.jobs.extend(jobs.into_iter().map(|job| Job { url: file.url.clone(), ..job }));
        self.files.push(file);
    }

    /// Notes that a file is no longer on the site. What is known of its jobs stays.
    pub fn unpublish(&mut self, path: &str) -> Option<&mut index::File> {
        let file = self.files.iter_mut().find(|file| file.path == path)?;
        self.record.jobs.iter_mut().filter(|job| job.url == file.url).for_each(|job| job.url.clear());
        (file.url, file.copy) = (String::new(), None);
        Some(file)
    }

    pub fn entry(&self, stamp: String) -> Entry {
        let published = self.files.iter().filter(|file| !file.url.is_empty());
        Entry {
            run: Run::of(&self.record),
            is_run: !self.record.jobs.is_empty(),
            logs: published.clone().map(|file| file.logs.len() as u64).sum(),
            has_copies: published.clone().any(|file| file.copy.is_some()),
            stamp,
        }
    }
}

impl Catalogue {
    pub fn read(json: &str) -> Result<Self, Unread> {
        export::read_stored(json, VERSION)
    }

    pub fn runs(&self) -> Vec<&Run> {
        self.entries.iter().filter(|entry| entry.is_run).map(|entry| &entry.run).collect()
    }
}

/// A sentence for the reader.
pub fn skipped(fault: &Unread) -> &'static str {
    match fault {
        Unread::Newer => "This record was written by a newer whyred, so it was skipped.",
        Unread::Damaged => "This record is damaged, so it was skipped.",
    }
}
