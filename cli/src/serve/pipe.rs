//! A pipe can be read only once, so it is kept in a temporary file. The page can read it while it still grows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;

use crate::complain;

pub struct Recording {
    state: Mutex<State>,
    has_changed: Condvar,
}

struct State {
    file: File,
    size: u64,
    is_complete: bool,
}

pub struct Replay {
    recording: Arc<Recording>,
    offset: u64,
}

impl Recording {
    pub fn start(pipe: impl Read + Send + 'static) -> io::Result<Arc<Self>> {
        let state = Mutex::new(State { file: tempfile::tempfile()?, size: 0, is_complete: false });
        let recording = Arc::new(Self { state, has_changed: Condvar::new() });
        let writer = recording.clone();
        thread::spawn(move || {
            if let Err(error) = io::copy(&mut io::BufReader::with_capacity(1 << 16, pipe), &mut &*writer) {
                complain(&format!("The input could not be kept to its end: {error}"));
            }
            writer.state.lock().unwrap_or_else(PoisonError::into_inner).is_complete = true;
            writer.has_changed.notify_all();
        });
        Ok(recording)
    }

    pub fn replay(self: &Arc<Self>) -> Replay {
        Replay { recording: self.clone(), offset: 0 }
    }
}

impl Write for &Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.file.seek(SeekFrom::End(0))?;
        let count = state.file.write(bytes)?;
        state.size += count as u64;
        self.has_changed.notify_all();
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let state = self.recording.state.lock().unwrap_or_else(PoisonError::into_inner);
        let is_starved = |state: &mut State| state.size == self.offset && !state.is_complete;
        let mut state =
            self.recording.has_changed.wait_while(state, is_starved).unwrap_or_else(PoisonError::into_inner);
        state.file.seek(SeekFrom::Start(self.offset))?;
        let count = state.file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
