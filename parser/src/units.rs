//! Quantities that must not be mixed up.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A time or a duration in microseconds. Times count from the log's first timestamp.
pub type Micros = i64;

pub const SECOND: Micros = 1_000_000;

/// A source line, counted from 1 as `grep -n` does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LineNo(pub u64);

impl LineNo {
    pub const FIRST: Self = Self(1);
    /// Past the end of any log, yet exact as a JavaScript number and safe to add to.
    pub const END: Self = Self(1 << 52);
}

impl Default for LineNo {
    fn default() -> Self {
        Self::FIRST
    }
}

impl Add<u64> for LineNo {
    type Output = Self;

    fn add(self, lines: u64) -> Self {
        Self(self.0.saturating_add(lines))
    }
}

impl Sub<u64> for LineNo {
    type Output = Self;

    /// Stops at 0, the place before the first line.
    fn sub(self, lines: u64) -> Self {
        Self(self.0.saturating_sub(lines))
    }
}

/// Lines `first` to `last`, both included. It is empty when `last` comes before `first`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LineRange {
    pub first: LineNo,
    pub last: LineNo,
}

impl LineRange {
    pub const ALL: Self = Self::new(LineNo::FIRST, LineNo::END);

    pub const fn new(first: LineNo, last: LineNo) -> Self {
        Self { first, last }
    }

    pub const fn single(line: LineNo) -> Self {
        Self::new(line, line)
    }

    pub fn len(self) -> u64 {
        self.last.0.saturating_add(1).saturating_sub(self.first.0)
    }

    pub fn is_empty(self) -> bool {
        self.last < self.first
    }

    /// Of ranges that are in order, and apart.
    pub fn any_contains(ranges: &[Self], line: LineNo) -> bool {
        ranges.get(ranges.partition_point(|range| range.last < line)).is_some_and(|range| range.contains(line))
    }

    pub fn contains(self, line: LineNo) -> bool {
        self.first <= line && line <= self.last
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.first.max(other.first), self.last.min(other.last))
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }
}

pub fn seconds(time: Micros) -> f64 {
    time as f64 / SECOND as f64
}

pub fn micros(seconds: f64) -> Micros {
    (seconds * SECOND as f64) as Micros
}
