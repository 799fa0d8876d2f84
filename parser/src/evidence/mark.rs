//! A line that tells of trouble.

use serde::{Deserialize, Serialize};

use crate::units::LineNo;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub line: LineNo,
    pub severity: Severity,
    /// The index of its group of like problems.
    pub problem: u32,
    /// Whether this occurrence had no part in a failure. Red is for the others.
    pub is_harmless: bool,
}
