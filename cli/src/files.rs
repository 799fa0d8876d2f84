//! The file system as the parser's source of bytes and its scratch space.

use std::cell::{Cell, OnceCell};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use whyred_engine::export::index;
use whyred_engine::workspace::{Options, Workspace};
use whyred_parser::compare::HeadStart;
use whyred_parser::store::{Bytes, Source, Spool, Store};

use crate::remote::{self, Remote};

/// Reads one file, folder or address, or standard input for `-`, to the end. A failure to open it becomes an unreadable entry.
pub fn analyse(path: &Path, options: &Options, head_start: Option<HeadStart>) -> Workspace {
    let mut workspace = Workspace::new(Rc::new(Scratch::default()), options.clone());
    if let Some(head_start) = head_start {
        workspace.give_head_start(head_start);
    }
    add(&mut workspace, path);
    crate::terminal::progress::run(&mut workspace);
    workspace
}

/// Reads all its logs. A failure to fetch them becomes an unreadable entry.
pub fn analyse_remote(remote: &mut Remote, options: &Options) -> Workspace {
    let download = remote.download();
    analyse_download(&remote.label, download, options)
}

pub fn analyse_download(label: &str, download: io::Result<File>, options: &Options) -> Workspace {
    let mut workspace = Workspace::new(Rc::new(Scratch::default()), options.clone());
    add_download(&mut workspace, label, download);
    crate::terminal::progress::run(&mut workspace);
    workspace
}

fn add_download(workspace: &mut Workspace, label: &str, download: io::Result<File>) {
    let whole = |file: File| Ok(Bytes::whole(Rc::new(Seekable { size: file.metadata()?.len(), file })));
    let lost = |error: io::Error| Bytes::from(Vec::new()).with_fault(Some(error.to_string()));
    workspace.add(label, download.and_then(whole).unwrap_or_else(lost));
}

pub fn add(workspace: &mut Workspace, path: &Path) {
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
        Ok((metadata, file)) if metadata.is_file() => Bytes::whole(Rc::new(Seekable { file, size: metadata.len() })),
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
        (parts.join("/"), Bytes::whole(Rc::new(Unopened { size, path })))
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

fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

struct Seekable {
    file: File,
    size: u64,
}

impl Source for Seekable {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_at(&self.file, offset, buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read."),
            _ => error,
        })
    }
}

/// Opened for each read, because a folder may hold more files than a process may keep open.
struct Unopened {
    path: PathBuf,
    size: u64,
}

impl Source for Unopened {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        Seekable { file: File::open(&self.path)?, size: self.size }.read_at(offset, buffer)
    }
}

/// A nameless temporary file, made when first needed.
#[derive(Default)]
pub struct Scratch {
    file: OnceCell<File>,
    size: Cell<u64>,
}

impl Scratch {
    fn file(&self) -> io::Result<&File> {
        match self.file.get() {
            Some(file) => Ok(file),
            None => tempfile::tempfile().map(|file| self.file.get_or_init(|| file)),
        }
    }
}

impl Source for Scratch {
    fn size(&self) -> u64 {
        self.size.get()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_at(self.file()?, offset, buffer)
    }
}

impl Store for Scratch {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file()?;
        file.seek(SeekFrom::Start(self.size.get()))?;
        file.write_all(bytes)?;
        self.size.set(self.size.get() + bytes.len() as u64);
        Ok(())
    }
}
