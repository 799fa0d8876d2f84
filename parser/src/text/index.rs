//! The sparse index: places to resume decoding from, so that the text can stay out of memory.

use serde::{Deserialize, Serialize};

use super::{Line, Place};
use crate::units::LineNo;

/// One random read of this size takes about a millisecond in a browser.
const SPACING_BYTES: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
pub struct Index {
    /// Always at the start of a line.
    checkpoints: Vec<Place>,
    /// The visible parts of every line that has more than one.
    parts: Vec<Part>,
    next_checkpoint: u64,
    spacing: u64,
    line_count: u64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Part {
    pub place: Place,
    pub text_bytes: u32,
}

impl Default for Index {
    fn default() -> Self {
        Self::with_spacing(SPACING_BYTES)
    }
}

impl Index {
    pub(super) fn with_spacing(spacing: u64) -> Self {
        Self { checkpoints: Vec::new(), parts: Vec::new(), next_checkpoint: 0, spacing, line_count: 0 }
    }

    #[inline]
    pub fn record(&mut self, line: &Line) {
        self.line_count = line.number.0;
        if line.place.offset >= self.next_checkpoint && !line.place.is_mid_line {
            self.checkpoints.push(*line.place);
            self.next_checkpoint = line.place.offset + self.spacing;
        }
        if (line.place.is_mid_line || !line.is_last_part) && !line.text.is_empty() {
            self.parts.push(Part { place: *line.place, text_bytes: line.text.len() as u32 });
        }
    }

    /// Counts a last line that is still being written, and will be recorded once it has ended.
    pub fn expect(&mut self, line: LineNo) {
        self.line_count = line.0;
    }

    pub fn line_count(&self) -> u64 {
        self.line_count
    }

    pub fn checkpoints(&self) -> &[Place] {
        &self.checkpoints
    }

    /// The last checkpoint at or before the start of `line`.
    pub fn place_before(&self, line: LineNo) -> Place {
        let after = self.checkpoints.partition_point(|place| place.line <= line);
        self.checkpoints[..after].last().copied().unwrap_or_default()
    }

    /// Empty for a line that comes in one part.
    pub fn parts_of(&self, line: LineNo) -> &[Part] {
        let start = self.parts.partition_point(|part| part.place.line < line);
        let end = self.parts.partition_point(|part| part.place.line <= line);
        &self.parts[start..end]
    }
}
