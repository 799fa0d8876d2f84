//! Reads any input: a file, a folder, a pipe or an address.

mod pool;
mod storage;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whyred_engine::export::index;
use whyred_engine::workspace::{Options, Workspace};
use whyred_parser::compare::HeadStart;
use whyred_parser::store::{Bytes, Spool};

use crate::remote::{self, Remote};
use pool::Reading;
use storage::{Scratch, Seekable, Unopened};

/// Reads one file, folder or address, or standard input for `-`, to the end. A failure to open it becomes an unreadable entry.
pub fn analyse(path: &Path, options: &Options, head_start: Option<HeadStart>) -> Workspace {
    start(path, options, head_start).finish()
}

/// As [`analyse`] for each path in turn, with the next ones read meanwhile.
pub fn analyse_each(
    paths: impl IntoIterator<Item: AsRef<Path>>,
    options: &Options,
    head_start: impl Fn() -> Option<HeadStart>,
) -> impl Iterator<Item = Workspace> {
    pool::in_turn(paths.into_iter().map(move |path| start(path.as_ref(), options, head_start())))
}

fn start(path: &Path, options: &Options, head_start: Option<HeadStart>) -> Reading {
    let mut workspace = Workspace::new(Arc::new(Scratch::default()), options.clone());
    if let Some(head_start) = head_start {
        workspace.give_head_start(head_start);
    }
    add(&mut workspace, path);
    Reading::start(workspace)
}

/// Reads all its logs. A failure to fetch them becomes an unreadable entry.
pub fn analyse_remote(remote: &mut Remote, options: &Options) -> Workspace {
    let download = remote.download();
    analyse_download(&remote.label, download, options)
}

pub fn analyse_download(label: &str, download: io::Result<File>, options: &Options) -> Workspace {
    let mut workspace = Workspace::new(Arc::new(Scratch::default()), options.clone());
    add_download(&mut workspace, label, download);
    Reading::start(workspace).finish()
}

fn add_download(workspace: &mut Workspace, label: &str, download: io::Result<File>) {
    let whole = |file: File| file.metadata().map(|metadata| Seekable::bytes(file, metadata.len()));
    let lost = |error: io::Error| Bytes::from(Vec::new()).with_fault(Some(error.to_string()));
    workspace.add(label, download.and_then(whole).unwrap_or_else(lost));
}

fn add(workspace: &mut Workspace, path: &Path) {
    if let Some(address) = remote::address(path) {
        let download = Remote::find(address).and_then(|mut remote| remote.download());
        return add_download(workspace, &remote::label(address), download);
    }
    let spool = workspace.spool();
    if path == Path::new("-") {
        return workspace.add("stdin", drain(io::stdin().lock(), spool));
    }
    if path.is_dir() {
        return match list(path) {
            Ok(files) => workspace.add_folder(&path.to_string_lossy(), files),
            Err(error) => workspace.add(&path.to_string_lossy(), failed(spool, &error)),
        };
    }
    let bytes = match File::open(path).and_then(|file| Ok((file.metadata()?, file))) {
        Ok((metadata, file)) if metadata.is_file() => Seekable::bytes(file, metadata.len()),
        Ok((_, pipe)) => drain(pipe, spool),
        Err(error) => failed(spool, &error),
    };
    workspace.add(&path.to_string_lossy(), bytes);
}

/// `paths`, with each folder replaced by the files in it, sorted. Hidden files and folders are left out.
pub fn expand(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        files.extend(walk(path)?);
        if files.len() == before {
            return Err(io::Error::other(format!("{}: The folder holds no files.", path.display())));
        }
    }
    Ok(files)
}

/// The files of a folder, each with its path inside it.
fn list(folder: &Path) -> io::Result<Vec<(String, Bytes)>> {
    let member = |path: PathBuf| {
        let parts: Vec<_> = path.strip_prefix(folder).unwrap_or(&path).iter().map(OsStr::to_string_lossy).collect();
        // What cannot be read gets a byte, so that it is read, and the fault is told.
        let size = path.metadata().ok().filter(|metadata| metadata.is_file()).map_or(1, |metadata| metadata.len());
        (parts.join("/"), Bytes::whole(Arc::new(Unopened { size, path })))
    };
    Ok(walk(folder)?.into_iter().map(member).collect())
}

/// What cannot be read is listed too, so that whoever opens it names the fault and carries on with the rest.
pub fn walk(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".") && !is_of_site(entry.path())
    };
    let is_wanted = |path: &PathBuf| path.metadata().map_or_else(|_| !path.is_symlink(), |metadata| metadata.is_file());
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) => files.extend(Some(entry.into_path()).filter(is_wanted)),
            Err(error) if error.depth() == 0 => return Err(error.into()),
            Err(error) => files.extend(error.path().map(Path::to_owned).filter(|path| files.last() != Some(path))),
        }
    }
    Ok(files)
}

/// What `whyred site` writes beside the logs.
fn is_of_site(path: &Path) -> bool {
    index::SITE_FILES.iter().any(|name| path.ends_with(name)) && path.with_file_name(index::NAME).is_file()
}

fn drain(mut reader: impl Read, mut spool: Spool) -> Bytes {
    let mut buffer = vec![0; 1 << 20];
    loop {
        match reader.read(&mut buffer).and_then(|count| spool.write(&buffer[..count]).map(|()| count)) {
            Ok(0) => return spool.bytes(),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return failed(spool, &error),
            _ => {}
        }
    }
}

fn failed(spool: Spool, error: &io::Error) -> Bytes {
    let bytes = spool.bytes();
    spool.fail(format!("The file could not be read: {error}."));
    bytes
}
