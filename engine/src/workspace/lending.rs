//! Logs that the host reads elsewhere: on another thread, or in another worker.
//!
//! The intake stays here, so entries come in the same order either way. A lent log's entry looks unread until it is back.

use whyred_parser::envelope;
use whyred_parser::log::{Log, ReadCopy};

use super::{LogId, Workspace};

/// A longer text is not copied to another worker.
const MOST_COPIED_BYTES: u64 = 16 << 20;
/// A diagnosis takes about as long as scanning this much.
const DIAGNOSIS_BYTES: u64 = 256 << 10;
/// Less is done before another worker has started and built its rules.
const WORK_WORTH_HELP: u64 = 8 << 20;

pub struct Loan {
    id: LogId,
    pub log: Log,
}

/// What it takes to read a log of this size, in bytes' worth of scanning.
pub fn work_of(bytes: u64) -> u64 {
    bytes + DIAGNOSIS_BYTES
}

impl Workspace {
    /// Whether the last step found a log, and so many wait behind it that other workers should be started.
    pub fn wants_help(&self) -> bool {
        self.lendable().is_some() && self.intake.waiting().map(work_of).sum::<u64>() >= WORK_WORTH_HELP
    }

    /// As [`Self::lend`], with all that another worker needs to read the log. `None` if it is better read here.
    pub fn lend_copy(&mut self) -> Option<(Loan, ReadCopy, Vec<u8>)> {
        let (_, log) = self.lendable()?;
        let (request, text) = (log.request_to_read()?, log.text.bytes.clone());
        while text.size() <= MOST_COPIED_BYTES && self.intake.feed() {}
        (text.is_complete() && text.size() <= MOST_COPIED_BYTES).then_some(())?;
        // A fault comes again in the first pass, which reports it.
        let copy = text.head(usize::MAX).ok()?;
        Some((self.lend()?, request, copy))
    }

    /// The log that the last step found, if it found one. Later steps go on unpacking its text.
    pub fn lend(&mut self) -> Option<Loan> {
        let (id, log) = self.lendable()?;
        let unread = self.new_log(self.input_of(id)?, log.source(true), envelope::by_name(log.text.format.name).ok());
        self.lent.push(id);
        Some(Loan { id, log: std::mem::replace(self.log_mut(id)?, unread) })
    }

    /// Its log must have been read through.
    pub fn take_back(&mut self, Loan { id, mut log }: Loan) {
        self.lent.retain(|&lent| lent != id);
        if let Some(entry) = self.log_mut(id) {
            entry.conclusion().filter(|&told| Some(told) != log.conclusion()).inspect(|&told| log.conclude(told));
            *entry = log;
        }
    }

    fn lendable(&self) -> Option<(LogId, &Log)> {
        let id = self.reading.filter(|id| !self.lent.contains(id) && !self.is_following())?;
        Some((id, self.log(id).filter(|log| log.bytes_read() == 0)?))
    }
}
