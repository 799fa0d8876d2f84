//! Many logs and the work on them. The worker and the command line only supply bytes and storage.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::envelope::{self, Format};
use crate::evidence::rules::Rules;
use crate::intake;
use crate::log::Log;
use crate::store::{Bytes, Spool, Store};
use crate::text::Pause;

/// An index into [`Workspace::entries`]. Entries are never removed or moved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LogId(pub u32);

#[derive(Clone, Default)]
pub struct Options {
    /// Overrides detection.
    pub format: Option<&'static Format>,
    pub rules: Rc<Rules>,
}

pub enum Entry {
    Log(Log),
    /// An input that holds no log.
    Unreadable {
        path: String,
        message: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Working,
    /// Nothing can be done until the host writes to a spool or drops it.
    Waiting,
    Idle,
}

/// Bytes read, out of those that have arrived.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

pub struct Workspace {
    store: Rc<dyn Store>,
    options: Options,
    inputs: VecDeque<(String, Bytes)>,
    entries: Vec<Entry>,
}

impl Workspace {
    pub fn new(store: Rc<dyn Store>, options: Options) -> Self {
        Self { store, options, inputs: VecDeque::new(), entries: Vec::new() }
    }

    /// Somewhere to write a download or a pipe. Pass its bytes to [`Self::add`] at once.
    pub fn spool(&self) -> Spool {
        Spool::new(self.store.clone())
    }

    /// Inputs are read in the order they were added, and their entries come in that order.
    pub fn add(&mut self, path: &str, bytes: Bytes) {
        self.inputs.push_back((path.to_owned(), bytes));
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn log(&self, id: LogId) -> Option<&Log> {
        match self.entries.get(id.0 as usize)? {
            Entry::Log(log) => Some(log),
            Entry::Unreadable { .. } => None,
        }
    }

    pub fn log_mut(&mut self, id: LogId) -> Option<&mut Log> {
        match self.entries.get_mut(id.0 as usize)? {
            Entry::Log(log) => Some(log),
            Entry::Unreadable { .. } => None,
        }
    }

    pub fn logs(&self) -> impl Iterator<Item = (LogId, &Log)> {
        (0..self.entries.len() as u32).map(LogId).filter_map(|id| Some((id, self.log(id)?)))
    }

    pub fn progress(&self) -> Progress {
        let queued: u64 = self.inputs.iter().map(|(_, bytes)| bytes.size()).sum();
        let done = self.logs().map(|(_, log)| log.bytes_read()).sum();
        Progress { done, total: queued + self.logs().map(|(_, log)| log.text.bytes.size()).sum::<u64>() }
    }

    /// Does about `budget` bytes' worth of work.
    pub fn step(&mut self, budget: u64) -> Activity {
        if let Some(Entry::Log(log)) = self.entries.last_mut()
            && log.analysis().is_none()
        {
            return if log.step(budget) == Pause::Starved { Activity::Waiting } else { Activity::Working };
        }
        let has_sample =
            |(_, bytes): &mut (String, Bytes)| bytes.is_complete() || bytes.size() >= envelope::SAMPLE_BYTES as u64;
        let Some((path, bytes)) = self.inputs.pop_front_if(has_sample) else {
            return if self.inputs.is_empty() { Activity::Idle } else { Activity::Waiting };
        };
        self.entries.push(match self.format_of(&bytes) {
            Ok(format) => Entry::Log(Log::new(path, bytes, format, self.options.rules.clone())),
            Err(message) => Entry::Unreadable { path, message },
        });
        Activity::Working
    }

    /// Works until there is nothing to do, or nothing until more bytes arrive.
    pub fn run(&mut self) {
        while self.step(u64::MAX) == Activity::Working {}
    }

    fn format_of(&self, bytes: &Bytes) -> Result<&'static Format, String> {
        let sample = bytes.head(envelope::SAMPLE_BYTES).map_err(|error| error.to_string())?;
        match intake::refusal(&sample) {
            Some(message) => Err(bytes.fault().unwrap_or(message)),
            None => Ok(self.options.format.unwrap_or_else(|| envelope::detect(&sample))),
        }
    }
}
