//! The guard that keeps every command from writing to a file that it reads.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::files;

/// The files that a command reads, known by any spelling of their paths and through any link.
#[derive(Default)]
pub struct Inputs(HashMap<Identity, PathBuf>);

impl Inputs {
    /// A folder stands for the files in it, and `-` for the file that standard input is redirected from.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut inputs = Self::default();
        for path in paths {
            match path.as_ref() {
                path if path == Path::new("-") => inputs.add(Path::new("/dev/stdin")),
                path if path.is_dir() => files::walk(path).iter().flatten().for_each(|file| inputs.add(file)),
                path => inputs.add(path),
            }
        }
        inputs
    }

    pub fn add(&mut self, file: &Path) {
        self.0.extend(identity(file).map(|identity| (identity, file.into())));
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.named(path).is_some()
    }

    /// Fails if `output` is one of the inputs. Call it before a file is written, replaced or deleted.
    pub fn refuse(&self, output: &Path) -> io::Result<()> {
        let Some(input) = self.named(output) else { return Ok(()) };
        let which = if input == output { "an input".into() } else { format!("the input {}", input.display()) };
        let output = output.display();
        Err(io::Error::other(format!("{output}: That is {which}, so it was left alone. Write somewhere else.")))
    }

    /// Fails if the shell appends standard output to one of the inputs. After `>`, the file is empty, and no input.
    pub fn refuse_stdout(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
        let stdout = Path::new("/dev/stdout");
        let has_text = stdout.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if has_text { Self::of(paths).refuse(stdout) } else { Ok(()) }
    }

    fn named(&self, path: &Path) -> Option<&PathBuf> {
        self.0.get(&identity(path)?)
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

/// `None` for what is no plain file: a terminal may well be read and written.
fn identity(path: &Path) -> Option<Identity> {
    // The folders on the way to an output may not be made yet, as in `new/../a.log`.
    let mut reached = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir && reached.file_name().is_some() && !reached.exists() {
            reached.pop();
        } else {
            reached.push(part);
        }
    }
    let metadata = reached.metadata().ok().filter(|metadata| metadata.is_file())?;
    #[cfg(unix)]
    return Some((std::os::unix::fs::MetadataExt::dev(&metadata), std::os::unix::fs::MetadataExt::ino(&metadata)));
    #[cfg(not(unix))]
    return reached.canonicalize().ok().filter(|_| metadata.is_file());
}
