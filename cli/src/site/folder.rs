//! The folder that a site is written to. A file is replaced only while it holds what whyred put there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use whyred_engine::export::index::{self, Index};

use crate::viewer::{self, about};

const FOREIGN: &str = "whyred did not write this file, or it has been changed since, so it was left alone. Move it, or give -o another folder.";

pub struct Folder {
    pub root: PathBuf,
    /// The viewer's files that are there now, with their hashes.
    viewer: Vec<(String, String)>,
}

impl Folder {
    /// Fails before anything is written if one of `viewer_files` is not whyred's to replace.
    pub fn open(root: &Path, viewer_files: &[&str]) -> io::Result<(Self, Index)> {
        let path = root.join(index::NAME);
        let refused = |why| {
            let others = viewer_files.join(" and ");
            io::Error::other(format!("{why} Nothing was changed. To start afresh, delete it along with {others}."))
        };
        let index = match fs::read(&path) {
            Ok(bytes) => Index::read(&String::from_utf8_lossy(&bytes)).map_err(refused),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Index::default()),
            Err(error) => Err(error),
        };
        let (index, mut viewer) = (index.map_err(about(&path))?, Vec::new());
        for &name in viewer_files {
            let path = root.join(name);
            viewer.extend(hash_at(&path).map_err(about(&path))?.map(|hash| (name.to_owned(), hash)));
            if viewer.last().is_some_and(|found| !index.viewer.contains(found)) {
                return Err(about(&path)(io::Error::other(FOREIGN)));
            }
        }
        Ok((Self { root: root.into(), viewer }, index))
    }

    /// Returns the hash of the contents. What is there already must have that hash, or one of `own`.
    pub fn write(
        &self,
        name: &Path,
        own: &[&str],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<String> {
        let path = self.root.join(name);
        let place = || {
            let mut draft = viewer::draft(&path)?;
            write(&mut draft)?;
            let new = hash(draft.reopen()?)?;
            match hash_at(&path)? {
                Some(old) if old == new => {}
                Some(old) if !own.contains(&old.as_str()) => return Err(io::Error::other(FOREIGN)),
                _ => _ = draft.persist(&path)?,
            }
            Ok(new)
        };
        place().map_err(about(&path))
    }

    pub fn publish(self, mut index: Index, viewer_files: &[(&str, &str)]) -> io::Result<()> {
        let count = index.viewer.len();
        index.viewer.extend(self.viewer.iter().cloned());
        self.write_index(&index)?;
        let own: Vec<&str> = self.viewer.iter().map(|(_, hash)| hash.as_str()).collect();
        for (name, text) in viewer_files {
            self.write(Path::new(name), &own, |out| out.write_all(text.as_bytes()))?;
        }
        index.viewer.truncate(count);
        self.write_index(&index)
    }

    fn write_index(&self, index: &Index) -> io::Result<()> {
        let path = self.root.join(index::NAME);
        viewer::replace(&path, |out| out.write_all(&serde_json::to_vec(index)?)).map_err(about(&path))
    }
}

pub fn hash(mut contents: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut contents, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize())[..32].to_owned())
}

/// `None` when nothing is there. whyred writes only plain files, so a link or a folder is someone else's.
fn hash_at(path: &Path) -> io::Result<Option<String>> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => hash(File::open(path)?).map(Some),
        Ok(_) => Err(io::Error::other(FOREIGN)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
