//! Finds the lines that a reader would rather not see: like lines, repeats, library frames and redrawn progress.

mod facts;
mod frames;
mod redrawn;
mod repeats;

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use facts::{Facts, Reader};
use redrawn::Terminal;
use whyred_parser::text::Text;
use whyred_parser::units::LineRange;

/// Lines to hide. The exemplar that stays visible is not among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Noise {
    pub lines: LineRange,
    pub kind: NoiseKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NoiseKind {
    /// Like the lines just above.
    Similar,
    /// `times` more copies of a block that is shown further up.
    Repeated {
        times: u32,
    },
    LibraryFrames,
    /// Progress that the terminal drew over.
    Redrawn,
}

const FEWEST_HIDDEN: usize = 3;
/// A run that began before the range carries on from its first line, so that the caller can join the two.
const LINES_BEFORE: u64 = 12;
/// Progress at the end of the range may be drawn over by a frame that starts after it.
const LINES_AFTER: u64 = 250;

/// The noise in `lines`, in order and disjoint. Memory follows the number of lines, so pass a block at a time.
pub fn find(text: &Text, lines: LineRange) -> io::Result<Vec<Noise>> {
    let lines = lines.intersection(text.lines());
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let around = LineRange::new(lines.first - LINES_BEFORE, lines.last + LINES_AFTER).intersection(text.lines());
    let (mut reader, mut terminal) = (Reader::default(), Terminal::default());
    text.skim(around, &mut |line| {
        if line.number > lines.last && !terminal.has_moved() {
            return ControlFlow::Break(());
        }
        if !line.place.is_mid_line {
            reader.line(line);
            terminal.line(line);
        }
        ControlFlow::Continue(())
    })?;

    let mut facts = reader.finish();
    terminal.mark(&mut facts);
    let start = ((lines.first.0 - around.first.0) as usize).min(facts.len());
    facts.truncate(start + lines.len() as usize);
    repeats::mark_similar(&mut facts);
    let facts = &mut facts[start..];
    frames::mark(facts);
    repeats::mark_blocks(facts);
    Ok(folds(facts, lines))
}

fn folds(facts: &[Facts], lines: LineRange) -> Vec<Noise> {
    let mut next = lines.first;
    let folds = facts.chunk_by(|left, right| left.noise == right.noise).filter_map(|run| {
        let lines = LineRange::new(next, next + (run.len() as u64 - 1));
        next = lines.last + 1;
        Some(Noise { lines, kind: run[0].noise.filter(|_| run.len() >= FEWEST_HIDDEN)? })
    });
    folds.collect()
}

fn hide(facts: &mut [Facts], kind: NoiseKind) {
    facts.iter_mut().for_each(|line| line.noise = Some(kind));
}

#[cfg(test)]
mod tests;
