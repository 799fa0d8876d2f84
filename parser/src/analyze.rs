//! The crate's stable entry point.

use std::fmt;
use std::rc::Rc;

use crate::report::{self, schema::Report};
use crate::store::{Bytes, MemoryStore};
use crate::workspace::{Entry, Options, Workspace};

/// Reads `bytes` and returns one report for each log in them: one for a log, several for an archive.
///
/// `name` only labels the reports. The format is found from the content.
///
/// # Errors
///
/// Fails when the input holds no log at all, as with an image or an empty file.
pub fn analyze(name: &str, bytes: &[u8]) -> Result<Vec<Report>, Error> {
    let mut workspace = Workspace::new(Rc::new(MemoryStore::default()), Options::default());
    workspace.add(name, Bytes::from(bytes.to_vec()));
    workspace.run();
    let reports: Vec<Report> = workspace.logs().filter_map(|(_, log)| report::of(log)).collect();
    let refusal = workspace.entries().iter().find_map(|entry| match entry {
        Entry::Unreadable { message, .. } => Some(message.clone()),
        _ => None,
    });
    match refusal {
        Some(message) if reports.is_empty() => Err(Error { message }),
        _ => Ok(reports),
    }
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
