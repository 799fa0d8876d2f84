//! The folder that a site is written to. A file is replaced only while it holds what whyred put there.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use whyred_engine::export::index::{self, Index};
use whyred_parser::text::encoding;

use super::journal::Journal;
use crate::address::local;
use crate::inputs::Inputs;
use crate::viewer::about;
use crate::{draft, print};

const FOREIGN: &str = "whyred did not write this file, or it has been changed since, so it was left alone. Move it, or give -o another folder.";
/// For file systems that cannot lock a folder.
const LOCK_NAME: &str = ".whyred-lock";

/// Files are named by their addresses, relative to the site.
pub struct Folder {
    pub root: PathBuf,
    pub inputs: Inputs,
    journal: Journal,
    /// Other runs wait until it is closed, which the system does too when this one is killed.
    _lock: File,
}

impl Folder {
    /// Waits its turn. Fails before anything is written if one of `viewer_files` is not whyred's to replace.
    pub fn open(root: &Path, viewer_files: &[(&str, &str)], inputs: Inputs) -> io::Result<(Self, Index)> {
        let lock = lock(root).map_err(about(root))?;
        let path = root.join(index::NAME);
        let refused = |why| {
            let others = viewer_files.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" and ");
            io::Error::other(format!("{why} Nothing was changed. To start afresh, delete it along with {others}."))
        };
        let index = match fs::read(&path) {
            Ok(bytes) => Index::read(&encoding::decode(&bytes)).map_err(refused),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Index::default()),
            Err(error) => Err(error),
        };
        let index = index.map_err(about(&path))?;
        let journal = Journal::open(root).map_err(about(root))?;
        let folder = Self { root: root.into(), inputs, journal, _lock: lock };
        let check = |&(name, text): &(&str, &str)| {
            let new = Hashes::of(text.as_bytes())?.any_line_ends;
            let own: Vec<&str> = index.viewer.iter().map(|(_, hash)| hash.as_str()).chain([new.as_str()]).collect();
            folder.inputs.refuse(&folder.path(name))?;
            folder.check_own(name, &own).map_err(about(&folder.path(name)))
        };
        match viewer_files.iter().try_for_each(check) {
            Ok(()) => Ok((folder, index)),
            Err(error) => folder.close().and(Err(error)),
        }
    }

    pub fn path(&self, url: &str) -> PathBuf {
        self.root.join(local(url))
    }

    /// What is there must have one of the hashes in `own`, or be just what would be written.
    ///
    /// Returns the new hash, unless the file was there already and is not whyred's.
    pub fn write(
        &mut self,
        url: &str,
        own: &[&str],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Option<String>> {
        let path = self.path(url);
        self.inputs.refuse(&path)?;
        let place = || {
            self.journal.begin(url)?;
            let mut draft = draft::beside(&path)?;
            write(&mut draft)?;
            let new = Hashes::of(draft.reopen()?)?.any_line_ends;
            if let Err(error) = self.check_own(url, own) {
                return self.check_own(url, &[&new]).map(|()| None).or(Err(error));
            }
            self.journal.note(url, &new)?;
            draft.persist(&path)?;
            self.journal.settle(url);
            Ok(Some(new))
        };
        place().map_err(about(&path))
    }

    /// For a file whose name says that it is whyred's.
    pub fn replace(&mut self, url: &str, contents: &[u8]) -> io::Result<()> {
        let path = self.path(url);
        self.inputs.refuse(&path)?;
        let mut place = || {
            self.journal.begin(url)?;
            let mut draft = draft::beside(&path)?;
            draft.write_all(contents)?;
            draft.persist(&path).map(drop).map_err(io::Error::from)
        };
        place().map_err(about(&path))
    }

    /// Deletes a copy, and the folders that it leaves empty.
    pub fn remove(&mut self, url: &str, hash: &str) -> io::Result<()> {
        let path = self.path(url);
        self.inputs.refuse(&path)?;
        self.check_own(url, &[hash]).map_err(about(&path))?;
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(about(&path)(error)),
            _ => {}
        }
        _ = path.ancestors().skip(1).take_while(|folder| *folder != self.root).try_for_each(fs::remove_dir);
        Ok(())
    }

    /// Until this, the journal vouches for what was written.
    pub fn close(self) -> io::Result<()> {
        self.journal.close().map_err(about(&self.root))
    }

    /// whyred writes only plain files, so a link or a folder is someone else's.
    fn check_own(&self, url: &str, own: &[&str]) -> io::Result<()> {
        let path = self.path(url);
        let found = match path.symlink_metadata() {
            Ok(metadata) if metadata.is_file() => Some(Hashes::of(File::open(path)?)?),
            Ok(_) => None,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(error),
        };
        let mut own = own.iter().copied().chain(self.journal.hashes(url));
        match found.is_some_and(|found| own.any(|hash| hash == found.exact || hash == found.any_line_ends)) {
            true => Ok(()),
            false => Err(io::Error::other(FOREIGN)),
        }
    }
}

fn lock(root: &Path) -> io::Result<File> {
    let wait = |file: File| {
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                print::say(&format!("Waiting for another whyred that is writing to {}.", root.display()));
                file.lock()?;
            }
            Err(TryLockError::Error(error)) => return Err(error),
        }
        Ok(file)
    };
    File::open(root).and_then(wait).or_else(|_| File::create(root.join(LOCK_NAME)).and_then(wait))
}

pub fn hash(contents: &[u8]) -> String {
    digits(Sha256::new_with_prefix(contents))
}

fn digits(hasher: Sha256) -> String {
    format!("{:x}", hasher.finalize())[..32].to_owned()
}

struct Hashes {
    /// Indexes from the first release hold this one.
    exact: String,
    /// Without carriage returns, which git adds and drops as it likes.
    any_line_ends: String,
}

impl Hashes {
    fn of(mut contents: impl Read) -> io::Result<Self> {
        // Up to the first carriage return, one hasher serves for both.
        let (mut exact, mut without, mut buffer) = (Sha256::new(), None, vec![0; 1 << 16]);
        while let length @ 1.. = contents.read(&mut buffer)? {
            let chunk = &buffer[..length];
            if without.is_some() || chunk.contains(&b'\r') {
                let without = without.get_or_insert_with(|| exact.clone());
                chunk.split(|&byte| byte == b'\r').for_each(|part| without.update(part));
            }
            exact.update(chunk);
        }
        Ok(Self { any_line_ends: digits(without.unwrap_or_else(|| exact.clone())), exact: digits(exact) })
    }
}
