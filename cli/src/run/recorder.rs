//! The file that a run is recorded to. A fault here is told once, and never stops the command.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use whyred_parser::envelope::recorded::{Exit, Stream, Writer};
use whyred_parser::units::Micros;

use super::rows::{Piece, Rows};
use crate::complain;

/// How long a line waits for its end, and a terminal's row for what is drawn over it. The wait can be twice that.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Recorder {
    path: Option<PathBuf>,
    state: Arc<Mutex<State>>,
}

enum State {
    Created(File),
    Recording(Box<Recording>),
    Stopped,
}

struct Recording {
    writer: Writer<File>,
    /// For each stream. One that is a pipe leaves its own empty.
    rows: [Rows; 2],
}

impl Recording {
    fn output(&mut self, stream: Stream, bytes: &[u8], width: Option<usize>) -> io::Result<()> {
        // What the other stream printed first is recorded first.
        self.put(if stream == Stream::Out { Stream::Err } else { Stream::Out }, |rows| rows.release(Micros::MAX))?;
        match width {
            Some(width) => self.put(stream, |rows| rows.write(bytes, width, now())),
            None => self.writer.output(stream, bytes, now()),
        }
    }

    fn put(&mut self, stream: Stream, pieces: impl Fn(&mut Rows) -> Vec<Piece>) -> io::Result<()> {
        let pieces = pieces(&mut self.rows[stream as usize]);
        pieces.iter().try_for_each(|(bytes, time)| self.writer.output(stream, bytes, *time))
    }

    fn release(&mut self, pieces: impl Fn(&mut Rows) -> Vec<Piece>) -> io::Result<()> {
        [Stream::Out, Stream::Err].into_iter().try_for_each(|stream| self.put(stream, &pieces))
    }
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
            *state = match Writer::start(file, command, now()) {
                Ok(writer) => State::Recording(Box::new(Recording { writer, rows: Default::default() })),
                Err(error) => stop(self.path(), &error),
            };
        }
        let recorder = self.clone();
        thread::spawn(move || {
            let flush = |recording: &mut Recording| {
                let time = now() - PATIENCE.as_micros() as Micros;
                recording.release(|rows| rows.release(time))?;
                recording.writer.flush_older_than(time)
            };
            while recorder.write(flush) {
                thread::sleep(PATIENCE);
            }
        });
    }

    /// `width` is given for a terminal.
    pub fn output(&self, stream: Stream, bytes: &[u8], width: Option<usize>) {
        self.write(|recording| recording.output(stream, bytes, width));
    }

    /// Returns whether the recording is whole.
    pub fn end(&self, exit: Exit) -> bool {
        let State::Recording(mut recording) = std::mem::replace(&mut *self.state(), State::Stopped) else {
            return false;
        };
        let ended = recording.release(Rows::finish).and_then(|()| recording.writer.end(exit, now()));
        ended.map_err(|error| stop(self.path(), &error)).is_ok()
    }

    /// Returns whether it was still recording.
    fn write(&self, write: impl FnOnce(&mut Recording) -> io::Result<()>) -> bool {
        let mut state = self.state();
        let State::Recording(recording) = &mut *state else { return false };
        if let Err(error) = write(recording) {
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
