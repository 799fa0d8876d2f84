//! Folds of noise, found block by block as the reader comes near, so that they never delay the report.

use std::collections::{BTreeMap, BTreeSet};

use crate::noise::{self, Noise, NoiseKind};
use whyred_parser::text::Text;
use whyred_parser::units::{LineNo, LineRange};

/// About 256 KB of the log.
const CHECKPOINTS_IN_BLOCK: usize = 4;
/// One similar run may end this many lines before the next starts, and still be the same run.
const EXEMPLAR_LINES: u64 = 2;

#[derive(Default)]
pub struct NoiseMap {
    settled: BTreeSet<usize>,
    /// By last line.
    folds: BTreeMap<LineNo, Noise>,
}

impl NoiseMap {
    /// Looks for noise in the block that holds `line`. Returns whether that was still to do.
    pub fn examine(&mut self, text: &Text, line: LineNo) -> bool {
        if !self.settle(text, line) {
            return false;
        }
        let lines = block_lines(text, block_of(text, line));
        // A fault here loses only folds, and the rows report it.
        for found in noise::find(text, lines).unwrap_or_default() {
            self.folds.insert(found.lines.last, found);
        }
        self.join_at(text, lines.first);
        self.join_at(text, lines.last + 1);
        true
    }

    /// Leaves the block that holds `line` as it is, because rows on screen must not fold by themselves.
    pub fn settle(&mut self, text: &Text, line: LineNo) -> bool {
        self.settled.insert(block_of(text, line))
    }

    pub fn is_settled(&self, text: &Text, line: LineNo) -> bool {
        self.settled.contains(&block_of(text, line))
    }

    /// The folds that overlap `lines`, in order.
    pub fn within(&self, lines: LineRange) -> impl Iterator<Item = &Noise> {
        self.folds.range(lines.first..).map(|(_, fold)| fold).take_while(move |fold| fold.lines.first <= lines.last)
    }

    /// Joins the runs on both sides of a block's edge, when they are one run.
    fn join_at(&mut self, text: &Text, edge: LineNo) {
        let before = self.folds.range(..edge).next_back().map(|(_, fold)| (fold.lines, fold.kind));
        let after = self.folds.range(edge..).next().map(|(_, fold)| (fold.lines, fold.kind));
        let (Some((before, NoiseKind::Similar)), Some((after, NoiseKind::Similar))) = (before, after) else { return };
        if after.first < edge || after.first > before.last + EXEMPLAR_LINES + 1 {
            return;
        }
        let seam = LineRange::new(before.last, after.first);
        let around = LineRange::new((seam.first - 8).max(before.first), (seam.last + 8).min(after.last));
        if noise::find(text, around).unwrap_or_default().iter().any(|fold| fold.lines.intersection(seam) == seam) {
            self.folds.remove(&before.last);
            self.folds.insert(
                after.last,
                Noise { lines: LineRange::new(before.first, after.last), kind: NoiseKind::Similar },
            );
        }
    }
}

fn block_of(text: &Text, line: LineNo) -> usize {
    text.index.checkpoints().partition_point(|place| place.line <= line).saturating_sub(1) / CHECKPOINTS_IN_BLOCK
}

fn block_lines(text: &Text, block: usize) -> LineRange {
    let start = |block: usize| text.index.checkpoints().get(block * CHECKPOINTS_IN_BLOCK).map(|place| place.line);
    LineRange::new(start(block).unwrap_or(LineNo::FIRST), start(block + 1).map_or(text.lines().last, |next| next - 1))
}
