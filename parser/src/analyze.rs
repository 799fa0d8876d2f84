//! The crate's stable entry point.

use std::fmt;
use std::sync::Arc;

use crate::intake::{Found, Intake, Limits, NoLog};
use crate::log::{Entry, Log, Options};
use crate::report::{self, schema::Report};
use crate::store::{Bytes, MemoryStore};
use crate::text::Pause;
use crate::work::InputId;

/// Reads `bytes` and returns one report for each log in them: one for a log, several for an archive.
///
/// `name` only labels the reports. The format is found from the content.
///
/// # Errors
///
/// Fails when the input holds no log at all, as with an image or an empty file.
pub fn analyze(name: &str, bytes: &[u8]) -> Result<Vec<Report>, Error> {
    let entries = read_all(name, bytes, &Options::default());
    let reports: Vec<Report> = entries.iter().filter_map(Entry::log).filter_map(report::of).collect();
    let refusal = entries.iter().find_map(|entry| match entry {
        Entry::NoLog(NoLog::Unreadable { message, .. }) => Some(message.clone()),
        _ => None,
    });
    match refusal {
        Some(message) if reports.is_empty() => Err(Error { message }),
        _ => Ok(reports),
    }
}

/// Reads everything in `bytes` through, in one go.
pub fn read_all(name: &str, bytes: &[u8], options: &Options) -> Vec<Entry> {
    let limits = Limits::default();
    let mut intake = Intake::new(Arc::new(MemoryStore::default()), limits);
    intake.add(InputId(0), name, Bytes::from(bytes.to_vec()));
    let mut entries = Vec::new();
    while let Ok(found) = intake.step() {
        match found {
            Some((_, Found::Log(source))) => {
                let mut log = Log::new(source, options.format, options.rules.clone(), limits);
                while log.step(u64::MAX) != Pause::Finished {
                    intake.feed();
                }
                intake.close();
                entries.push(Entry::Log(log));
            }
            Some((_, Found::Other(no_log))) => entries.push(Entry::NoLog(no_log)),
            None => {}
        }
    }
    entries
}

/// Why an input gave no report. It displays as a sentence for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
