//! Writing a file whole or not at all, by way of a hidden draft beside it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".whyred";
const RANDOM_LETTERS: usize = 6;

pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A device such as /dev/stdout is written to, never replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return write(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    // Only in the instant between being made and being locked is a draft that is in use empty and free.
    let is_new = |metadata: &fs::Metadata| {
        metadata.modified().ok().and_then(|time| time.elapsed().ok()).is_none_or(|age| age < Duration::from_secs(2))
    };
    sweep(folder_of(&path), |metadata| metadata.len() == 0 && is_new(metadata));
    let mut draft = beside(&path)?;
    write(&mut draft)?;
    draft.persist(path)?;
    Ok(())
}

/// It is deleted unless it is moved into place, and locked for as long as it lives.
pub fn beside(path: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default, and a web server has to read this one.
    let draft =
        builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder_of(path), |path| File::create_new(path))?;
    // Where there are no locks, nothing is swept. On Windows a lock would bar the draft's own reader.
    if cfg!(unix) {
        _ = draft.as_file().lock();
    }
    Ok(draft)
}

/// Deletes the drafts that killed runs left in `folder`.
pub fn sweep(folder: &Path, is_spared: impl Fn(&fs::Metadata) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes()).unwrap_or_default();
        if letters.len() == RANDOM_LETTERS
            && letters.iter().all(u8::is_ascii_alphanumeric)
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && !is_spared(&metadata))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
