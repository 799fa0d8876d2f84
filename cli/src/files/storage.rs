//! Files as the parser's sources of bytes and its scratch space.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use whyred_parser::store::{Bytes, Lock, Source, Store};

fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

pub struct Seekable {
    /// Locked from the seek to the read.
    file: Lock<File>,
    size: u64,
}

impl Seekable {
    pub fn bytes(file: File, size: u64) -> Bytes {
        Bytes::whole(Arc::new(Self { file: Lock::new(file), size }))
    }
}

impl Source for Seekable {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_at(&self.file.write(), offset, buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read."),
            _ => error,
        })
    }
}

/// Opened for each read, because a folder may hold more files than a process may keep open.
pub struct Unopened {
    pub path: PathBuf,
    pub size: u64,
}

impl Source for Unopened {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        Seekable { file: Lock::new(File::open(&self.path)?), size: self.size }.read_at(offset, buffer)
    }
}

/// A nameless temporary file, made when first needed.
#[derive(Default)]
pub struct Scratch(Lock<Option<(File, u64)>>);

impl Source for Scratch {
    fn size(&self) -> u64 {
        self.0.read().as_ref().map_or(0, |(_, size)| *size)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_at(&self.0.write().as_ref().ok_or(io::ErrorKind::UnexpectedEof)?.0, offset, buffer)
    }
}

impl Store for Scratch {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut made = self.0.write();
        let (file, size) = match &mut *made {
            Some(made) => made,
            none => none.insert((tempfile::tempfile()?, 0)),
        };
        file.seek(SeekFrom::Start(*size))?;
        file.write_all(bytes)?;
        *size += bytes.len() as u64;
        Ok(())
    }
}
