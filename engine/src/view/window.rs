//! The rows around one place: all that the page ever holds of a log.

use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::layout::{Layout, RowKey, SpanKind};
use super::rows::RowReader;
use super::{FoldBase, Folds, Matches, Row, View};
use whyred_parser::log::Log;
use whyred_parser::units::{LineNo, LineRange};

const RULER_BANDS: u64 = 300;
/// How many blocks one window may examine for noise. A log of modest size is folded as far as it needs.
const NOISE_BLOCKS_IN_SMALL_LOG: usize = 128;
const NOISE_BLOCKS_IN_LARGE_LOG: usize = 8;
const SMALL_LOG_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Key(RowKey),
    /// Counted from 0. A row past the end means the last.
    Row(u64),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub rows: Vec<Row>,
    /// The target's index in `rows`.
    pub target: usize,
    /// How many of the view's rows come before `rows`.
    pub first_row: u64,
    pub total_rows: u64,
    pub folds: Folds,
    pub matches: Option<Matches>,
    pub is_filtered: bool,
    /// Whether the search or the filter is still reading.
    pub is_busy: bool,
    pub ruler: Ruler,
}

/// What lies in each equal band of the view's rows, for the marks beside the scrollbar.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruler(pub Vec<u8>);

impl Ruler {
    pub const ERROR: u8 = 1;
    pub const WARNING: u8 = 2;
    pub const MATCH: u8 = 4;
    pub const NEW: u8 = 8;
}

impl View {
    /// The target's row, with up to `reach` rows on each side.
    pub fn window(&mut self, log: &Log, target: Target, reach: u64) -> io::Result<Window> {
        let layout = self.lay_out(log);
        let key = match target {
            Target::Key(key) => key,
            Target::Row(row) => key_at(layout, row.min(layout.row_count.saturating_sub(1))).unwrap_or_default(),
        };
        self.fold_noise_near(log, key, reach);
        self.lay_out(log);
        let Some(layout) = &self.layout else { return Ok(Window::default()) };

        if let Some(fault) = self.search_fault() {
            return Err(io::Error::other(fault));
        }
        let (centre, rows) = around(layout, key, reach);
        let mut reader = RowReader::new(self, log);
        let spans = rows.clone().filter_map(|row| layout.locate(row));
        let mut drawn: Vec<Row> = spans.map(|(span, offset)| reader.row(span, offset)).collect::<io::Result<_>>()?;
        if let Some(analysis) = log.analysis() {
            drawn.iter_mut().for_each(|row| super::tasks::tint_prefixes(row, &analysis.outline.tasks));
        }
        Ok(Window {
            rows: drawn,
            target: (centre - rows.start) as usize,
            first_row: rows.start,
            total_rows: layout.row_count,
            folds: self.folds.clone(),
            matches: self.matches(),
            is_filtered: self.is_filtered(),
            is_busy: self.search.iter().chain(&self.terms).any(|search| !search.matches().is_complete),
            ruler: self.ruler(layout),
        })
    }

    pub(super) fn search_fault(&self) -> Option<String> {
        self.search.iter().chain(&self.terms).find_map(|search| search.fault.clone())
    }

    /// Folding brings new lines into the window, so this goes on until they are all examined or it has done enough.
    fn fold_noise_near(&mut self, log: &Log, key: RowKey, reach: u64) {
        if log.analysis().is_none() || self.is_filtered() || self.folds.base == FoldBase::Open {
            return;
        }
        let is_small = log.text.bytes.size() <= SMALL_LOG_BYTES;
        let mut blocks = if is_small { NOISE_BLOCKS_IN_SMALL_LOG } else { NOISE_BLOCKS_IN_LARGE_LOG };
        loop {
            let layout = self.lay_out(log);
            let spans = around(layout, key, reach).1.filter_map(|row| layout.locate(row));
            let shown =
                spans.filter(|(span, _)| span.kind == SpanKind::Lines).map(|(span, offset)| span.lines.first + offset);
            let mut lines: Vec<LineNo> = shown.collect();
            lines.retain(|&line| !self.noise.is_settled(&log.text, line));
            let Some(&nearest) = lines.iter().min_by_key(|line| line.0.abs_diff(key.line.0)) else { return };
            if blocks == 0 {
                return lines.into_iter().for_each(|line| _ = self.noise.settle(&log.text, line));
            }
            self.noise.examine(&log.text, nearest);
            (blocks, self.layout) = (blocks - 1, None);
        }
    }

    fn ruler(&self, layout: &Layout) -> Ruler {
        let bands = layout.row_count.min(RULER_BANDS);
        let first_line =
            |band: u64| key_at(layout, band * layout.row_count / bands).map_or(LineNo::END, |key| key.line);
        let flags = (0..bands).map(|band| {
            let counts = self.counts(LineRange::new(first_line(band), first_line(band + 1) - 1));
            let found = [
                (counts.errors, Ruler::ERROR),
                (counts.warnings, Ruler::WARNING),
                (counts.matches, Ruler::MATCH),
                (counts.new, Ruler::NEW),
            ];
            found.into_iter().filter(|(count, _)| *count > 0).map(|(_, flag)| flag).sum()
        });
        Ruler(flags.collect())
    }
}

fn key_at(layout: &Layout, row: u64) -> Option<RowKey> {
    layout.locate(row).map(|(span, offset)| span.key(offset))
}

/// The row for `key`, and the rows within `reach` of it.
fn around(layout: &Layout, key: RowKey, reach: u64) -> (u64, Range<u64>) {
    let centre = layout.row_of(key);
    (centre, centre.saturating_sub(reach)..centre.saturating_add(reach).saturating_add(1).min(layout.row_count))
}
