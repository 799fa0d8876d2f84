//! Progress that moves the cursor up. Plays the lines on a terminal, and hides those that left no trace on it.

use std::collections::VecDeque;

use super::NoiseKind;
use super::facts::Facts;
use whyred_parser::text::Line;
use whyred_parser::text::terminal::{Motion, Screen};

/// The height of the tallest terminal.
const ROWS: usize = 300;

#[derive(Default)]
pub struct Terminal {
    screen: Screen,
    /// The line that each row shows, from the top.
    rows: VecDeque<Option<usize>>,
    cursor: usize,
    lines: Vec<Drawn>,
    /// The last two lines that moved the cursor to another row, the earlier first.
    moves: [Option<usize>; 2],
}

struct Drawn {
    rows_left: u32,
    /// Whether it moved the cursor or wrote over another line.
    is_progress: bool,
}

impl Terminal {
    pub fn has_moved(&self) -> bool {
        self.moves[1].is_some()
    }

    pub fn line(&mut self, line: &Line) {
        let index = self.lines.len();
        let motion = memchr::memchr(0x1b, line.body).and_then(|_| {
            self.screen.draw(line.body, line.style);
            self.screen.motion()
        });
        let is_over_a_row = self.cursor < self.rows.len();
        self.lines.push(Drawn { rows_left: 0, is_progress: motion.is_some() || is_over_a_row });
        match motion {
            Some(motion) => self.play(&motion, index),
            None if line.body.is_empty() && matches!(self.rows.get(self.cursor), Some(Some(_))) => {}
            None => self.put(self.cursor, Some(index)),
        }
        self.cursor += 1;
        while self.rows.len() > ROWS && self.cursor > 0 {
            self.rows.pop_front();
            self.cursor -= 1;
        }
        self.cursor = self.cursor.min(ROWS);
        self.rows.truncate(ROWS);
    }

    pub fn mark(&self, facts: &mut [Facts]) {
        for (line, drawn) in facts.iter_mut().zip(&self.lines) {
            if drawn.rows_left == 0 {
                line.noise = Some(NoiseKind::Redrawn);
            }
            // The last frame shows whole, and what is hidden is no exemplar.
            if drawn.rows_left == 0 || drawn.is_progress {
                (line.exact, line.coarse, line.frame) = (None, None, None);
            }
        }
    }

    fn play(&mut self, motion: &Motion, index: usize) {
        self.moves = [self.moves[1], Some(index)];
        // The rows above those we have seen belong to lines before the range.
        let top = motion.rows.first().map_or(0, |(row, _)| *row).min(motion.last_row).min(0);
        while self.cursor < top.unsigned_abs() as usize {
            self.rows.push_front(None);
            self.cursor += 1;
        }
        let start = self.cursor;
        let place = |row: i32| start.saturating_add_signed(row as isize);
        if let Some(first) = motion.erased_from.map(place) {
            (first..self.rows.len()).for_each(|row| self.put(row, None));
        }
        motion.rows.iter().for_each(|&(row, has_text)| self.put(place(row), has_text.then_some(index)));
        self.cursor = place(motion.last_row);
    }

    fn put(&mut self, row: usize, line: Option<usize>) {
        if self.rows.len() <= row {
            self.rows.resize(row + 1, None);
        }
        if let Some(line) = line {
            self.lines[line].rows_left += 1;
        }
        let Some(old) = std::mem::replace(&mut self.rows[row], line) else { return };
        // A tool that counts wrapped rows seems to climb higher with each frame. It is not erasing the
        // ordinary output above, which is what was still standing after an earlier frame.
        if self.lines[old].is_progress || self.moves[0].is_none_or(|earlier| old > earlier) {
            self.lines[old].rows_left -= 1;
        }
    }
}
