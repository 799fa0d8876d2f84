//! The files in the folder of logs: their names on the site, and whether they have changed.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use percent_encoding::percent_decode_str;
use whyred_engine::export::index::inert_url;
use whyred_engine::export::page::Manifest;

use super::folder::hash;
use crate::address::escape;

/// Where copies go, so that no log's name can clash with the viewer's files.
const COPIES: &str = "logs";

pub struct Source {
    pub path: PathBuf,
    /// Inside the folder. One that is not Unicode is escaped, so that two such names stay apart.
    pub name: String,
    /// Relative to the folder.
    pub url: String,
    /// Changes when the file has to be read again.
    pub stamp: String,
}

impl Source {
    pub fn new(folder: &Path, inner: &Path, settings: &str) -> Self {
        let url = inner.iter().map(|part| escape(part.as_encoded_bytes())).collect::<Vec<_>>().join("/");
        let name = percent_decode_str(&url).decode_utf8().map_or_else(|_| url.clone(), Into::into);
        let path = folder.join(inner);
        Self { stamp: stamp(&path, settings).unwrap_or_default(), path, name, url }
    }

    pub fn copy_url(&self) -> String {
        inert_url(&format!("{COPIES}/{}", self.url))
    }
}

/// An unzipped run has each job's text twice: in `3_build.txt`, and step by step in `build/`. These are the latter.
pub fn copies_of_steps<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> HashSet<String> {
    let home = |path: &str| {
        let (folder, file) =
            path.rsplit_once('/').map_or((String::new(), path), |(folder, file)| (format!("{folder}/"), file));
        let (number, job) = file.strip_suffix(".txt")?.split_once('_')?;
        number.parse::<i64>().ok().map(|_| folder + job)
    };
    let homes: HashSet<String> = paths.clone().filter_map(home).collect();
    paths
        .filter(|path| path.rsplit_once('/').is_some_and(|(folder, _)| homes.contains(folder)))
        .map(String::from)
        .collect()
}

pub fn settings(manifest: &Manifest, is_masked: bool) -> String {
    format!("{} {:?} {:?} masked: {is_masked}", env!("CARGO_PKG_VERSION"), manifest.format, manifest.rules)
}

/// The first release could list an original as its own copy. Its stamp then is that of the supposed copy.
pub fn is_original(path: &Path, listed_stamp: &str, manifest: &Manifest) -> bool {
    let fits = |it: &Manifest| {
        stamp(path, &format!("0.1.0 {:?} {:?} false", it.format, it.rules)).is_ok_and(|it| it == listed_stamp)
    };
    fits(manifest) || fits(&Manifest::default())
}

fn stamp(path: &Path, settings: &str) -> io::Result<String> {
    let metadata = path.metadata()?;
    let changed = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Ok(hash(format!("{} {changed:?} {settings}", metadata.len()).as_bytes())[..16].to_owned())
}
