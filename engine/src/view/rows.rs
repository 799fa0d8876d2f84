//! Rows, decoded on demand from the source.

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::layout::{RowKey, Span, SpanKind};
use super::long_line::{self, Piece};
use super::{Body, Level, View};
use crate::noise::NoiseKind;
use whyred_parser::log::Log;
use whyred_parser::outline::{Gap, Outline, SectionKind};
use whyred_parser::text::Tag;
use whyred_parser::text::{Cursor, Line, Text};
use whyred_parser::timing;
use whyred_parser::units::{LineNo, LineRange, Micros, SECOND};
use whyred_parser::verdict::Verdict;

/// A pause is marked between its rows when it is this long and takes a hundredth of the run.
const SHORTEST_SILENCE: Micros = 10 * SECOND;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    pub key: RowKey,
    pub kind: RowKind,
    /// `None` for a row that shows no line of its own.
    pub body: Option<Body>,
    pub time: Option<Micros>,
    pub since_previous: Option<Micros>,
    pub written_time: String,
    pub level: Option<Level>,
    pub is_command: bool,
    pub is_in_diagnostic: bool,
    /// For a cause's own line, how often the cause occurs.
    pub cause_count: Option<u64>,
    pub is_new: bool,
    /// The line as the file has it, when that is a record which the body only sums up.
    pub record: Option<String>,
    pub silence_after: Option<Gap>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RowKind {
    #[default]
    Line,
    /// One piece of a long line that is shown in full.
    Piece,
    Header(Header),
    Fold(Fold),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Header {
    pub title: String,
    pub lines: LineRange,
    pub is_step: bool,
    pub depth: u8,
    pub status: Verdict,
    pub duration: Option<Micros>,
    pub is_open: bool,
    pub counts: Counts,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fold {
    pub kind: FoldKind,
    pub lines: LineRange,
    pub is_open: bool,
    pub counts: Counts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FoldKind {
    Noise(NoiseKind),
    Filtered,
}

/// How many lines of each sort a section or fold holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Counts {
    pub errors: u64,
    pub harmless_errors: u64,
    pub warnings: u64,
    pub matches: u64,
    pub new: u64,
}

impl Row {
    /// The lines that the row shows or hides.
    pub fn lines(&self) -> LineRange {
        match &self.kind {
            RowKind::Header(Header { lines, is_open: false, .. })
            | RowKind::Fold(Fold { lines, is_open: false, .. }) => *lines,
            _ => LineRange::single(self.key.line),
        }
    }

    /// `None` for a row that is no section or fold, or whose section is only the line that it shows.
    pub fn is_fold_open(&self) -> Option<bool> {
        match &self.kind {
            RowKind::Header(header) if header.lines.len() == 1 && self.is_whole_line() => None,
            RowKind::Header(Header { is_open, .. }) | RowKind::Fold(Fold { is_open, .. }) => Some(*is_open),
            _ => None,
        }
    }

    /// As [`Self::is_fold_open`], and a long line opens too.
    pub fn is_open(&self) -> Option<bool> {
        match self.kind {
            RowKind::Piece => Some(true),
            RowKind::Line => (!self.is_whole_line()).then_some(false),
            _ => self.is_fold_open(),
        }
    }

    fn is_whole_line(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.after == 0)
    }
}

impl View {
    pub(super) fn counts(&self, lines: LineRange) -> Counts {
        let matches = self.search.as_ref().map_or(0, |search| search.found.count_in(lines));
        let Some(marks) = &self.marks else { return Counts { matches, ..Counts::default() } };
        let [breaking, errors, all, new] =
            [&marks.breaking, &marks.errors, &marks.all, &marks.new].map(|set| set.count_in(lines));
        Counts { errors: breaking, harmless_errors: errors - breaking, warnings: all - errors, matches, new }
    }
}

/// Makes rows in order, and shares one cursor between those that lie close together.
pub struct RowReader<'a> {
    view: &'a View,
    log: &'a Log,
    cursor: Option<Cursor>,
    previous_time: Option<Micros>,
}

impl<'a> RowReader<'a> {
    pub fn new(view: &'a View, log: &'a Log) -> Self {
        Self { view, log, cursor: None, previous_time: None }
    }

    pub fn row(&mut self, span: Span, offset: u64) -> io::Result<Row> {
        let outline = self.log.analysis().map(|analysis| &analysis.outline);
        let mut row = Row { key: span.key(offset), ..Row::default() };
        match (span.kind, outline) {
            (SpanKind::Header { id, is_open, shows_line, .. }, Some(outline)) => {
                let section = outline.section(id);
                if shows_line {
                    self.read_line(&mut row)?;
                }
                row.time = row.time.or(section.start);
                row.kind = RowKind::Header(Header {
                    title: section.title.clone(),
                    lines: span.lines,
                    is_step: section.kind == SectionKind::Step,
                    depth: section.depth,
                    status: section.status,
                    duration: section.duration,
                    is_open,
                    counts: self.view.counts(span.lines),
                });
            }
            (SpanKind::Fold { kind, is_open }, _) => {
                row.kind =
                    RowKind::Fold(Fold { kind, lines: span.lines, is_open, counts: self.view.counts(span.lines) });
            }
            _ => {
                self.read_line(&mut row)?;
                row.kind = if span.kind == SpanKind::Pieces { RowKind::Piece } else { RowKind::Line };
            }
        }
        let ends_line = match (&row.kind, &row.body) {
            (RowKind::Header(header), _) if !header.is_open => false,
            (RowKind::Fold(fold), _) => !fold.is_open,
            (kind, body) => body.as_ref().is_some_and(|body| body.after == 0 || *kind != RowKind::Piece),
        };
        row.silence_after =
            outline.filter(|_| ends_line).and_then(|outline| silence_after(outline, &self.log.text, row.lines().last));
        Ok(row)
    }

    fn read_line(&mut self, row: &mut Row) -> io::Result<()> {
        let (view, text, number) = (self.view, &self.log.text, row.key.line);
        let analysis = self.log.analysis();
        let causes = analysis.map_or(&[][..], |analysis| &analysis.diagnosis.causes);
        row.level = view.marks.as_ref().and_then(|marks| marks.level_at(number));
        row.is_new = view.marks.as_ref().is_some_and(|marks| marks.new.contains(number));
        let is_own = |line| analysis.is_some_and(|analysis| analysis.outline.tasks.share_prefix(number, line));
        row.is_in_diagnostic = causes.iter().any(|cause| cause.block.contains(number) && is_own(cause.line));
        row.cause_count = causes.iter().find(|cause| cause.line == number).map(|cause| cause.count);

        let origin =
            analysis.filter(|_| row.is_in_diagnostic || row.level.is_some()).map(|analysis| &analysis.outline.origin);
        let body = |line: &Line, piece: Piece| Some(Body::of(line, piece, view.search.as_ref(), origin));
        let piece = row.key.piece().unwrap_or(0);
        let has_parts = !text.index.parts_of(number).is_empty();
        row.body = Some(Body::default());
        if piece == 0 || !has_parts {
            self.visit_start(number, &mut |line, previous_time| {
                row.body = body(line, Piece::of(line.text, piece as usize, 0, 0));
                if piece == 0 {
                    row.time = line.time;
                    row.since_previous = line.time.zip(previous_time).map(|(time, previous)| time - previous);
                    row.written_time = String::from_utf8_lossy(line.written_time).into_owned();
                    row.is_command = line.tag == Tag::Command;
                    row.record = line.is_record.then(|| String::from_utf8_lossy(line.raw).into_owned());
                }
            })?;
        }
        if has_parts {
            long_line::read_piece(text, number, piece, &mut |line, piece| row.body = body(line, piece))?;
        }
        Ok(())
    }

    /// Visits the first part of a line, with the time of the last timed line before it.
    fn visit_start(&mut self, number: LineNo, visit: &mut dyn FnMut(&Line, Option<Micros>)) -> io::Result<()> {
        let text = &self.log.text;
        let checkpoint = text.index.place_before(number);
        let is_near = |cursor: &Cursor| {
            let place = cursor.place();
            place.offset >= checkpoint.offset && place.line <= number && !place.is_mid_line
        };
        let mut cursor = self.cursor.take().filter(is_near).unwrap_or_else(|| {
            self.previous_time = None;
            // A checkpoint's own line has no line before it to measure from, unless the read starts earlier.
            let is_cheap = text.index.parts_of(number - 1).is_empty();
            text.cursor_at(if is_cheap { text.index.place_before(number - 1).line } else { checkpoint.line })
        });
        cursor.read(u64::MAX, |line| {
            if line.number == number {
                visit(line, self.previous_time);
            }
            self.previous_time = line.time.or(self.previous_time);
            if line.number < number { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        self.cursor = Some(cursor);
        Ok(())
    }
}

fn silence_after(outline: &Outline, text: &Text, line: LineNo) -> Option<Gap> {
    let shortest = SHORTEST_SILENCE.max(outline.duration.unwrap_or(0) / 100);
    let gap = outline.gaps.iter().find(|gap| gap.line == line && gap.duration >= shortest);
    gap.filter(|gap| timing::is_silent(outline, gap, text)).copied()
}
