//! Work is done in slices. These say what it is about, and how far it has come.

use serde::{Deserialize, Serialize};

/// Counts what the inputs held, from 0. Entries are never removed or moved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LogId(pub u32);

/// Counts the files and folders that were given, from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct InputId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Working,
    /// Nothing can be done until the host writes to a spool, drops it, or gives back a log that it was lent.
    Waiting,
    Idle,
}

/// Bytes read, out of those that have arrived. A compressed log counts at its packed size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}
