//! Which row shows which lines. Every line is in exactly one row or one closed fold.

use serde::{Deserialize, Serialize};

use super::folds::{FoldBase, header_key, holds_any};
use super::line_set::LineSet;
use super::{FoldKind, View, long_line};
use crate::noise::NoiseKind;
use whyred_parser::log::{Analysis, Log};
use whyred_parser::outline::SectionId;
use whyred_parser::units::{LineNo, LineRange};

const SHORTEST_FOLD_LINES: u64 = 3;
/// Inside a cause's diagnostic, like lines fold only when there are more of them than this.
const LONGEST_PLAIN_DIAGNOSTIC_LINES: u64 = 30;

/// Names a row in a way that survives folding. Keys sort as their rows do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowKey {
    pub line: LineNo,
    /// Rows that start at one line: headers from the outermost in, a fold, then the line's own pieces.
    rank: u32,
}

impl RowKey {
    const FOLD_RANK: u32 = 1000;

    /// The header of the `nth` section that starts at `line`, counted from the outermost.
    pub fn header(line: LineNo, nth: u32) -> Self {
        Self { line, rank: nth.min(Self::FOLD_RANK - 1) }
    }

    pub fn line(line: LineNo) -> Self {
        Self::of_piece(line, 0)
    }

    pub(super) fn fold(line: LineNo) -> Self {
        Self { line, rank: Self::FOLD_RANK }
    }

    pub(super) fn of_piece(line: LineNo, piece: u32) -> Self {
        Self { line, rank: piece.saturating_add(Self::FOLD_RANK + 1) }
    }

    pub fn is_fold(self) -> bool {
        self.rank == Self::FOLD_RANK
    }

    pub fn nth_header(self) -> Option<u32> {
        (self.rank < Self::FOLD_RANK).then_some(self.rank)
    }

    /// Which piece of its line the row shows. `None` for a header or a fold.
    pub fn piece(self) -> Option<u32> {
        self.rank.checked_sub(Self::FOLD_RANK + 1)
    }
}

pub struct Layout {
    spans: Vec<Span>,
    pub row_count: u64,
    pub line_count: u64,
}

/// A run of rows of one kind.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub first_row: u64,
    pub lines: LineRange,
    pub kind: SpanKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SpanKind {
    /// One row for each line.
    Lines,
    /// One row for each piece of a long line.
    Pieces,
    Header {
        id: SectionId,
        nth: u8,
        is_open: bool,
        shows_line: bool,
    },
    Fold {
        kind: FoldKind,
        is_open: bool,
    },
}

impl Span {
    /// The key of the span's row at `offset`.
    pub fn key(&self, offset: u64) -> RowKey {
        match self.kind {
            SpanKind::Lines => RowKey::line(self.lines.first + offset),
            SpanKind::Pieces => RowKey::of_piece(self.lines.first, offset as u32),
            SpanKind::Header { nth, .. } => RowKey::header(self.lines.first, nth.into()),
            SpanKind::Fold { .. } => RowKey::fold(self.lines.first),
        }
    }

    pub fn is_filtered_out(&self) -> bool {
        self.kind == SpanKind::Fold { kind: FoldKind::Filtered, is_open: false }
    }

    /// The last key that this span answers for, hidden rows included.
    fn last_key(&self) -> RowKey {
        match self.kind {
            SpanKind::Header { is_open: true, shows_line: false, .. } | SpanKind::Fold { is_open: true, .. } => {
                self.key(0)
            }
            SpanKind::Header { is_open: true, .. } => RowKey::of_piece(self.lines.first, u32::MAX),
            _ => RowKey::of_piece(self.lines.last, u32::MAX),
        }
    }
}

impl Layout {
    /// The span that shows or hides `key`.
    pub fn span_at(&self, key: RowKey) -> Option<Span> {
        self.spans.get(self.spans.partition_point(|span| span.last_key() < key)).copied()
    }

    /// The row that shows or hides `key`, or the last row for a key past the end.
    pub fn row_of(&self, key: RowKey) -> u64 {
        let next = self.spans.partition_point(|span| span.last_key() < key);
        let Some(span) = self.spans.get(next) else { return self.row_count.saturating_sub(1) };
        let end = self.spans.get(next + 1).map_or(self.row_count, |after| after.first_row);
        let offset = match span.kind {
            SpanKind::Lines => key.line.0.saturating_sub(span.lines.first.0),
            SpanKind::Pieces => key.piece().unwrap_or(0).into(),
            _ => 0,
        };
        (span.first_row + offset).min(end - 1)
    }

    /// The stretches that the filter hides.
    pub fn filtered_out(&self) -> impl Iterator<Item = LineRange> {
        self.spans.iter().filter(|span| span.is_filtered_out()).map(|span| span.lines)
    }

    /// The span that holds `row`, and the row's offset in it.
    pub fn locate(&self, row: u64) -> Option<(Span, u64)> {
        let span = *self.spans[..self.spans.partition_point(|span| span.first_row <= row)].last()?;
        (row < self.row_count).then_some((span, row - span.first_row))
    }
}

pub fn build(view: &View, log: &Log) -> Layout {
    let all = log.text.lines();
    let layout = Layout { spans: Vec::new(), row_count: 0, line_count: all.len() };
    let mut writer = Writer { view, log, layout, next: LineNo::FIRST };
    match log.analysis() {
        _ if view.is_filtered() => writer.filtered(all),
        Some(analysis) => writer.sections(analysis, all),
        None => writer.lines_to(all.last),
    }
    writer.layout
}

struct Writer<'a> {
    view: &'a View,
    log: &'a Log,
    layout: Layout,
    /// The first line that is in no row or fold yet.
    next: LineNo,
}

impl Writer<'_> {
    fn filtered(&mut self, all: LineRange) {
        let runs = self.view.kept_runs(all);
        self.layout.spans.reserve_exact(runs.len() * 2 + 1);
        for run in runs.into_iter().chain([LineRange::new(all.last + 1, all.last)]) {
            let hidden = LineRange::new(self.next, run.first - 1);
            let is_between = hidden.first > all.first && hidden.last < all.last;
            let is_others = |lines: &LineSet| is_between && lines.count_in(hidden) == 0;
            if !hidden.is_empty() && self.view.task_lines.as_ref().is_some_and(is_others) {
                // Tasks take turns line by line, and a row for each turn of the others would undo the filter.
                self.push(hidden, SpanKind::Fold { kind: FoldKind::Filtered, is_open: false }, 0);
                self.next = run.first;
            } else if !hidden.is_empty() {
                self.fold(hidden, FoldKind::Filtered, holds_any(&self.view.unfiltered, hidden));
            }
            self.lines_to(run.last);
        }
    }

    fn sections(&mut self, analysis: &Analysis, all: LineRange) {
        let sections = &analysis.outline.sections;
        // The last lines of the open sections. No fold of noise crosses one.
        let mut ends = vec![all.last];
        for (section, index) in sections.iter().zip(0..) {
            if section.lines.first < self.next || section.lines.first > all.last {
                continue;
            }
            while let Some(end) = ends.pop_if(|end| *end < section.lines.first) {
                self.quieted_lines_to(end, analysis);
            }
            self.quieted_lines_to(section.lines.first - 1, analysis);

            let (id, lines) = (SectionId(index), section.lines.intersection(all));
            let is_open = self.view.is_open(self.log, &analysis.outline, id);
            let has_inner_header =
                sections.get(index as usize + 1).is_some_and(|inner| inner.lines.first == lines.first);
            let is_expanded = self.view.folds.long_lines.contains(&lines.first);
            let shows_line = section.is_headed && !(is_open && (has_inner_header || is_expanded));
            let nth = header_key(&analysis.outline, id).nth_header().unwrap_or(0) as u8;
            self.push(lines, SpanKind::Header { id, nth, is_open, shows_line }, 1);
            self.next = if is_open { lines.first + u64::from(shows_line) } else { lines.last + 1 };
            ends.extend(is_open.then_some(lines.last));
        }
        ends.into_iter().rev().for_each(|end| self.quieted_lines_to(end, analysis));
    }

    /// Lines with their noise folded, around the lines that must stay in sight.
    fn quieted_lines_to(&mut self, last: LineNo, analysis: &Analysis) {
        let (view, stretch) = (self.view, LineRange::new(self.next, last));
        let marks = view.marks.as_ref().filter(|_| view.folds.base != FoldBase::Open && !stretch.is_empty());
        for (marks, noise) in
            marks.into_iter().flat_map(|marks| view.noise.within(stretch).map(move |noise| (marks, noise)))
        {
            let lines = noise.lines.intersection(stretch);
            let mut first = lines.first;
            for kept in marks.protected.range(lines.first..=lines.last).copied().chain([lines.last + 1]) {
                let hidden = LineRange::new(first, kept - 1);
                let is_diagnostic = noise.kind != NoiseKind::LibraryFrames
                    && hidden.len() <= LONGEST_PLAIN_DIAGNOSTIC_LINES
                    && analysis.diagnosis.causes.iter().any(|cause| cause.block.overlaps(hidden));
                if hidden.len() >= SHORTEST_FOLD_LINES && !is_diagnostic {
                    // A count of repeats is true of the whole fold only.
                    let is_cut = hidden != noise.lines && matches!(noise.kind, NoiseKind::Repeated { .. });
                    let kind = if is_cut { NoiseKind::Similar } else { noise.kind };
                    self.lines_to(first - 1);
                    self.fold(hidden, FoldKind::Noise(kind), holds_any(&view.folds.noise, hidden));
                }
                first = kept + 1;
            }
        }
        self.lines_to(last);
    }

    fn fold(&mut self, lines: LineRange, kind: FoldKind, is_open: bool) {
        self.push(lines, SpanKind::Fold { kind, is_open }, 1);
        if !is_open {
            self.next = lines.last + 1;
        }
    }

    fn lines_to(&mut self, last: LineNo) {
        for &long in self.view.folds.long_lines.range(self.next..).take_while(|&&line| line <= last) {
            self.plain_lines_to(long - 1);
            self.push(LineRange::single(long), SpanKind::Pieces, long_line::piece_count(&self.log.text, long));
            self.next = long + 1;
        }
        self.plain_lines_to(last);
    }

    fn plain_lines_to(&mut self, last: LineNo) {
        let lines = LineRange::new(self.next, last);
        if !lines.is_empty() {
            self.push(lines, SpanKind::Lines, lines.len());
            self.next = last + 1;
        }
    }

    fn push(&mut self, lines: LineRange, kind: SpanKind, rows: u64) {
        self.layout.spans.push(Span { first_row: self.layout.row_count, lines, kind });
        self.layout.row_count += rows;
    }
}
