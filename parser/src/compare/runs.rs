//! Joins new lines into runs. A new error is shown whole, though the baseline has some of its lines: blank ones,
//! a tool's stock advice, and the frames of a test runner.

use super::lines::speaks_of_trouble;
use crate::text::Line;
use crate::units::LineRange;

/// More old lines than this in a row are no part of the message before them.
const LONGEST_GAP: u64 = 20;

#[derive(Clone, Default)]
pub struct Runs {
    runs: Vec<LineRange>,
    /// Whether the last run can still grow.
    is_open: bool,
    /// Whether the last run has a word of trouble.
    is_trouble: bool,
}

impl Runs {
    /// Takes every line that is not blank.
    #[inline]
    pub fn line(&mut self, line: &Line, is_new: bool) {
        match self.runs.last_mut().filter(|run| self.is_open && line.number <= run.last + LONGEST_GAP + 1) {
            Some(run) if is_new || self.is_trouble && is_frame(line.text) => {
                run.last = line.number;
                self.is_trouble = self.is_trouble || speaks_of_trouble(line);
            }
            Some(_) => {
                self.is_open = self.is_trouble && (line.text.starts_with([' ', '\t']) || speaks_of_trouble(line))
            }
            None if is_new => {
                self.runs.push(LineRange::single(line.number));
                (self.is_open, self.is_trouble) = (true, speaks_of_trouble(line));
            }
            None => {}
        }
    }

    pub fn finish(self) -> Vec<LineRange> {
        self.runs
    }
}

fn is_frame(text: &str) -> bool {
    let content = text.trim_ascii_start();
    content.len() < text.len() && content.starts_with("at ")
}
