//! What a run is about to write, noted first, so that the next run can carry on after one that was killed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::address::local;
use crate::draft;

const NAME: &str = ".whyred-journal";

/// A line is a file's address, a space, and the hash of its next contents once that is known.
pub struct Journal {
    root: PathBuf,
    file: File,
    /// What earlier runs wrote, and did not live to put in the index: hashes by address.
    unlisted: HashMap<String, Vec<String>>,
    swept: HashSet<PathBuf>,
}

impl Journal {
    /// The site must be locked.
    pub fn open(root: &Path) -> io::Result<Self> {
        let mut file = File::options().create(true).append(true).open(root.join(NAME))?;
        let earlier = String::from_utf8_lossy(&fs::read(root.join(NAME))?).into_owned();
        // The last line may be torn.
        writeln!(file)?;
        let mut journal = Self { root: root.into(), file, unlisted: HashMap::new(), swept: HashSet::new() };
        for (url, hash) in earlier.lines().filter_map(|line| line.split_once(' ')) {
            journal.sweep_beside(url);
            journal.unlisted.entry(url.into()).or_default().extend((!hash.is_empty()).then(|| hash.into()));
        }
        Ok(journal)
    }

    pub fn begin(&mut self, url: &str) -> io::Result<()> {
        self.sweep_beside(url);
        self.note(url, "")
    }

    pub fn note(&mut self, url: &str, hash: &str) -> io::Result<()> {
        self.file.write_all(format!("{url} {hash}\n").as_bytes())
    }

    pub fn hashes(&self, url: &str) -> impl Iterator<Item = &str> {
        self.unlisted.get(url).into_iter().flatten().map(String::as_str)
    }

    /// This run answers for the file now.
    pub fn settle(&mut self, url: &str) {
        self.unlisted.remove(url);
    }

    /// Once the index is written. What is still unlisted stays for the run that publishes that file again.
    pub fn close(self) -> io::Result<()> {
        let there = self.unlisted.iter().filter(|(url, _)| self.root.join(local(url)).is_file());
        let lines: String =
            there.flat_map(|(url, hashes)| hashes.iter().map(move |hash| format!("{url} {hash}\n"))).collect();
        drop(self.file);
        let path = self.root.join(NAME);
        if lines.is_empty() {
            fs::remove_file(path)
        } else {
            draft::replace(&path, |out| out.write_all(lines.as_bytes()))
        }
    }

    fn sweep_beside(&mut self, url: &str) {
        let path = self.root.join(local(url));
        if self.swept.insert(draft::folder_of(&path).into()) {
            draft::sweep(draft::folder_of(&path), |_| false);
        }
    }
}
