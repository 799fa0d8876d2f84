//! The file that a run is recorded to. A fault here is told once, and never stops the command.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use whyred_parser::envelope::recorded::{Exit, Stream, Writer};
use whyred_parser::units::Micros;

use crate::complain;

/// An unfinished line waits for its end at least this long, and at most twice as long.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Recorder {
    path: Option<PathBuf>,
    state: Arc<Mutex<State>>,
}

enum State {
    Created(File),
    Recording(Box<Writer<File>>),
    Stopped,
}

impl Recorder {
    pub fn create(path: Option<&Path>) -> Self {
        let (state, path) = match path.map_or_else(temporary, |path| Ok((replace(path)?, path.into()))) {
            // A device or a pipe can be written to, but not read back.
            Ok((file, path)) => (State::Created(file), Some(path).filter(|path| path.is_file())),
            Err(error) => (stop(path, &error), None),
        };
        Self { path, state: Arc::new(Mutex::new(state)) }
    }

    /// Where the recording can be read.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn start(&self, command: &str) {
        let mut state = self.state();
        if let State::Created(file) = std::mem::replace(&mut *state, State::Stopped) {
            let writer = Writer::start(file, command, now());
            *state = writer.map_or_else(|error| stop(self.path(), &error), |writer| State::Recording(writer.into()));
        }
        let recorder = self.clone();
        thread::spawn(move || {
            while recorder.write(|writer| writer.flush_older_than(now() - PATIENCE.as_micros() as Micros)) {
                thread::sleep(PATIENCE);
            }
        });
    }

    pub fn output(&self, stream: Stream, bytes: &[u8]) {
        self.write(|writer| writer.output(stream, bytes, now()));
    }

    /// Returns whether the recording is whole.
    pub fn end(&self, exit: Exit) -> bool {
        let State::Recording(writer) = std::mem::replace(&mut *self.state(), State::Stopped) else { return false };
        writer.end(exit, now()).map_err(|error| stop(self.path(), &error)).is_ok()
    }

    /// Returns whether it was still recording.
    fn write(&self, write: impl FnOnce(&mut Writer<File>) -> io::Result<()>) -> bool {
        let mut state = self.state();
        let State::Recording(writer) = &mut *state else { return false };
        if let Err(error) = write(writer) {
            *state = stop(self.path(), &error);
        }
        true
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn replace(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path)
}

/// Only its owner can read it.
fn temporary() -> io::Result<(File, PathBuf)> {
    Ok(tempfile::Builder::new().prefix("whyred-").suffix(".log").tempfile()?.keep()?)
}

fn stop(path: Option<&Path>, error: &io::Error) -> State {
    let name = path.map_or("The log".into(), Path::to_string_lossy);
    complain(&format!("{name} cannot be written, so the command goes on unrecorded: {error}"));
    State::Stopped
}

fn now() -> Micros {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as Micros)
}
