//! Next and previous: match, problem, occurrence and section. All go round at the end.

use std::io;

use serde::{Deserialize, Serialize};

use super::folds::header_key;
use super::layout::{Span, SpanKind};
use super::{RowKey, View, long_line};
use whyred_parser::log::Log;
use whyred_parser::outline::SectionId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sought {
    Match,
    /// The next marked line of the gravest level that the log has.
    Problem,
    /// Another occurrence of the problem with this index.
    Occurrence(u32),
    Section,
    NewLine,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Found {
    /// A row, and its position among its kind, counted from 1.
    Row(RowKey, u64),
    Nothing,
    /// The search has not read far enough to say.
    NotYet,
}

impl View {
    pub fn seek(&mut self, log: &Log, sought: Sought, from: RowKey, is_backward: bool) -> io::Result<Found> {
        let span = self.lay_out(log).span_at(from);
        // A heading that shows its line is that line's row, so what is on the line does not come after it.
        let is_heading =
            |span: Span| span.key(0) == from && matches!(span.kind, SpanKind::Header { shows_line: true, .. });
        let line = if span.is_some_and(is_heading) { RowKey::line(from.line) } else { from };
        let is_searching = sought == Sought::Match && self.matches().is_some_and(|matches| !matches.is_complete);
        let is_sure =
            |key: RowKey| !is_searching || if is_backward { key < line && self.has_searched(line) } else { key > line };
        let found = match sought {
            Sought::Match => self.seek_match(log, line, is_backward)?,
            Sought::Section => self.seek_finding(log, sought, from, is_backward),
            _ => self.seek_finding(log, sought, line, is_backward),
        };
        Ok(match found {
            Some((key, position)) if is_sure(key) => Found::Row(key, position),
            _ if is_searching => Found::NotYet,
            _ => Found::Nothing,
        })
    }

    fn has_searched(&self, key: RowKey) -> bool {
        self.search.as_ref().is_none_or(|search| search.has_passed(key.line - 1))
    }

    fn seek_finding(&self, log: &Log, sought: Sought, from: RowKey, is_backward: bool) -> Option<(RowKey, u64)> {
        let (analysis, marks) = (log.analysis()?, self.marks.as_ref()?);
        let set = match sought {
            Sought::Section => {
                let ids = (0..analysis.outline.sections.len() as u32).map(SectionId);
                let is_shown = |key: &RowKey| {
                    self.is_filtered()
                        || self
                            .layout
                            .as_ref()
                            .and_then(|layout| layout.span_at(*key))
                            .is_some_and(|span| span.key(0) == *key)
                };
                let headers = ids.map(|id| header_key(&analysis.outline, id));
                return next_of(headers.filter(is_shown).collect(), from, is_backward);
            }
            Sought::Occurrence(problem) => {
                let occurrences = analysis.diagnosis.marks.iter().filter(|mark| mark.problem == problem);
                return next_of(occurrences.map(|mark| RowKey::line(mark.line)).collect(), from, is_backward);
            }
            Sought::NewLine => &marks.new,
            _ => [&marks.breaking, &marks.errors].into_iter().find(|set| set.count() > 0).unwrap_or(&marks.all),
        };
        set.next(from.line, is_backward).map(|line| (RowKey::line(line), set.rank(line) + 1))
    }

    /// A long line is stepped through piece by piece.
    fn seek_match(&self, log: &Log, from: RowKey, is_backward: bool) -> io::Result<Option<(RowKey, u64)>> {
        let Some(search) = &self.search else { return Ok(None) };
        let found = |key: RowKey| Some((key, search.found.rank(key.line) + 1));
        let rows_of = |line| -> io::Result<Vec<RowKey>> {
            let pieces = long_line::matching_pieces(&log.text, line, search)?;
            let mut rows: Vec<RowKey> = pieces.into_iter().map(|piece| RowKey::of_piece(line, piece)).collect();
            // A match may be empty, or in a marker that is not shown.
            rows.extend(rows.is_empty().then_some(RowKey::line(line)));
            if is_backward {
                rows.reverse();
            }
            Ok(rows)
        };
        if search.found.contains(from.line)
            && let Some(row) =
                rows_of(from.line)?.into_iter().find(|&row| if is_backward { row < from } else { row > from })
        {
            return Ok(found(row));
        }
        let Some(line) = search.found.next(from.line, is_backward) else { return Ok(None) };
        Ok(found(rows_of(line)?[0]))
    }
}

fn next_of(keys: Vec<RowKey>, from: RowKey, is_backward: bool) -> Option<(RowKey, u64)> {
    let index = if is_backward {
        (keys.partition_point(|&key| key < from) + keys.len()).checked_sub(1)?
    } else {
        keys.partition_point(|&key| key <= from)
    };
    let index = index.checked_rem(keys.len())?;
    Some((keys[index], index as u64 + 1))
}
