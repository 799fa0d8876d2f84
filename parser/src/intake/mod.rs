//! From whatever the user brought to plain text: containers, encodings and repairs.

pub mod limits;

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use limits::Limits;

use crate::envelope::SAMPLE_BYTES;
use crate::store::{Bytes, Store};
use crate::workspace::{Activity, Entry, InputId, Progress};

/// About how much one piece of the intake's work reads.
pub const UNIT_BYTES: usize = 64 << 10;

/// A log that is ready for its first pass.
#[derive(Clone)]
pub struct Source {
    pub path: String,
    pub member: Option<String>,
    pub bytes: Bytes,
    /// The text before it was repaired.
    pub original: Option<Bytes>,
    pub repairs: Vec<Repair>,
}

pub enum Found {
    Log(Source),
    Other(Entry),
}

pub struct Intake {
    queue: VecDeque<(InputId, Source)>,
    done: u64,
}

impl Intake {
    pub fn new(_: Rc<dyn Store>, _: Limits) -> Self {
        Self { queue: VecDeque::new(), done: 0 }
    }

    pub fn add(&mut self, input: InputId, path: &str, bytes: Bytes) {
        let source = Source { path: path.into(), member: None, bytes, original: None, repairs: Vec::new() };
        self.queue.push_back((input, source));
    }

    pub fn add_folder(&mut self, input: InputId, path: &str, files: Vec<(String, Bytes)>) {
        for (member, bytes) in files {
            let path = format!("{path}/{member}");
            self.queue
                .push_back((input, Source { path, member: Some(member), bytes, original: None, repairs: Vec::new() }));
        }
    }

    pub fn unfinished_input(&self) -> Option<InputId> {
        self.queue.front().map(|(input, _)| *input)
    }

    pub fn progress(&self, read: u64) -> Progress {
        let queued: u64 = self.queue.iter().map(|(_, source)| source.bytes.size()).sum();
        Progress { done: self.done + read, total: self.done + queued }
    }

    pub fn step(&mut self) -> Result<Option<(InputId, Found)>, Activity> {
        let (input, source) = self.queue.front().cloned().ok_or(Activity::Idle)?;
        if !source.bytes.is_complete() && source.bytes.size() < SAMPLE_BYTES as u64 {
            return Err(Activity::Waiting);
        }
        let refused =
            source.bytes.head(SAMPLE_BYTES).map_or_else(|error| Some(error.to_string()), |head| refusal(&head));
        let Some(message) = refused else { return Ok(Some((input, Found::Log(source)))) };
        self.close();
        let (path, message) = (source.path, source.bytes.fault().unwrap_or(message));
        let entry = match source.member {
            Some(_) => Entry::Skipped { path, message },
            None => Entry::Unreadable { path, message },
        };
        Ok(Some((input, Found::Other(entry))))
    }

    pub fn feed(&mut self) -> bool {
        false
    }

    pub fn close(&mut self) {
        self.done += self.queue.pop_front().map_or(0, |(_, source)| source.bytes.size());
    }
}

/// Something that was mended to make a log readable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repair {
    Encoding,
}

impl Repair {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
        }
    }

    /// A sentence for the reader.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Encoding => "The file is not all UTF-8, so its text was converted.",
        }
    }
}

/// Why an input that starts with `head` is no log, as a message for the user.
pub fn refusal(head: &[u8]) -> Option<String> {
    if head.is_empty() {
        return Some("The file is empty. Check that the job wrote to it and that the download finished.".into());
    }
    let nuls = head.iter().filter(|&&byte| byte == 0).count();
    (nuls * 20 > head.len()).then(|| "This is a binary file, not a log. Choose the job's text output.".into())
}
