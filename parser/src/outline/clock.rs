//! Turns the timestamps that lines carry into one clock for the log.

use serde::{Deserialize, Serialize};

use crate::units::Micros;

/// A timestamp as a line gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    /// Since the Unix epoch.
    Utc(Micros),
}

/// When the log's clock started, counted from 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Epoch {
    pub micros: Micros,
    /// False when the log gives a date and time with no zone.
    pub is_utc: bool,
}

/// Small and `Copy`, because every checkpoint of the index holds one.
#[derive(Debug, Clone, Copy, Default)]
pub struct Clock {
    epoch: Option<Epoch>,
    latest: Micros,
}

impl Clock {
    /// The time since the first stamp, which never runs backwards. `None` for a stamp that is not this clock's.
    #[inline]
    pub fn read(&mut self, stamp: Stamp) -> Option<Micros> {
        let Stamp::Utc(micros) = stamp;
        let epoch = self.epoch.get_or_insert(Epoch { micros, is_utc: true });
        self.latest = self.latest.max(micros - epoch.micros);
        Some(self.latest)
    }

    pub fn epoch(&self) -> Option<Epoch> {
        self.epoch
    }
}
