//! A log that is still being written: a pipe, or a file under `--follow`. Any number of pages can read it, each at
//! its own pace, and none holds up the writer.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::SystemTime;

use whyred_engine::live::Ages;

use crate::complain;

/// So much of what was sent last must still be there, or the file has been replaced.
const OVERLAP_BYTES: usize = 1 << 10;

pub struct Growing {
    place: Place,
    started: SystemTime,
    will_end: bool,
    has_ended: AtomicBool,
}

enum Place {
    /// Opened anew for each read, because the name may come to stand for another file.
    Named(PathBuf),
    /// A pipe can be read only once, so it is kept in a temporary file.
    Kept(Mutex<File>),
}

/// Reads from the start, and would block at the end until the log has ended.
pub struct Tail {
    log: Arc<Growing>,
    offset: u64,
    overlap: Vec<u8>,
}

impl Growing {
    /// `will_end` promises a call of [`Self::end`].
    pub fn of_file(path: PathBuf, will_end: bool) -> Arc<Self> {
        let created = path.metadata().and_then(|metadata| metadata.created());
        Self::new(Place::Named(path), created.unwrap_or_else(|_| SystemTime::now()), will_end)
    }

    pub fn of_pipe(pipe: impl Read + Send + 'static) -> io::Result<Arc<Self>> {
        let log = Self::new(Place::Kept(Mutex::new(tempfile::tempfile()?)), SystemTime::now(), true);
        let kept = log.clone();
        thread::spawn(move || {
            let mut pipe = io::BufReader::with_capacity(1 << 16, pipe);
            let copied = io::copy(&mut pipe, &mut &*kept);
            kept.end();
            if let Err(error) = copied {
                complain(&format!("The input could not be kept to its end: {error}"));
                // The build must not die of it.
                _ = io::copy(&mut pipe, &mut io::sink());
            }
        });
        Ok(log)
    }

    fn new(place: Place, started: SystemTime, will_end: bool) -> Arc<Self> {
        Arc::new(Self { place, started, will_end, has_ended: AtomicBool::new(false) })
    }

    /// Says that nothing more will be written.
    pub fn end(&self) {
        self.has_ended.store(true, Ordering::SeqCst);
    }

    pub fn tail(self: &Arc<Self>) -> io::Result<(Tail, Ages)> {
        let changed = self.with_file(|file| file.metadata()?.modified())?;
        let age = |time: SystemTime| time.elapsed().unwrap_or_default().as_millis() as u64;
        let ages = Ages { started_ms: age(self.started), changed_ms: age(changed), will_end: self.will_end };
        Ok((Tail { log: self.clone(), offset: 0, overlap: Vec::new() }, ages))
    }

    fn with_file<T>(&self, work: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        match &self.place {
            Place::Named(path) => work(&File::open(path)?),
            Place::Kept(file) => work(&file.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

impl Write for &Growing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_file(|mut file| file.seek(SeekFrom::End(0)).and_then(|_| file.write(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Tail {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let had_ended = self.log.has_ended.load(Ordering::SeqCst);
        let count = self.log.with_file(|mut file| {
            let mut overlap = vec![0; self.overlap.len()];
            file.seek(SeekFrom::Start(self.offset - overlap.len() as u64))?;
            file.read_exact(&mut overlap)?;
            if overlap == self.overlap { file.read(buffer) } else { Err(ErrorKind::InvalidData.into()) }
        })?;
        self.offset += count as u64;
        self.overlap.extend_from_slice(&buffer[count.saturating_sub(OVERLAP_BYTES)..count]);
        self.overlap.drain(..self.overlap.len().saturating_sub(OVERLAP_BYTES));
        if count == 0 && !had_ended { Err(ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}
