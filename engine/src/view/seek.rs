//! Next and previous: match, problem, occurrence and section. All go round at the end.

use std::io;

use serde::{Deserialize, Serialize};

use super::folds::header_key;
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

impl View {
    /// The row found, and its position among its kind, counted from 1.
    pub fn seek(
        &mut self,
        log: &Log,
        sought: Sought,
        from: RowKey,
        is_backward: bool,
    ) -> io::Result<Option<(RowKey, u64)>> {
        self.lay_out(log);
        if sought == Sought::Match {
            return self.seek_match(log, from, is_backward);
        }
        let (Some(analysis), Some(marks)) = (log.analysis(), &self.marks) else { return Ok(None) };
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
                return Ok(next_of(
                    ids.map(|id| header_key(&analysis.outline, id)).filter(is_shown).collect(),
                    from,
                    is_backward,
                ));
            }
            Sought::Occurrence(problem) => {
                let occurrences = analysis.diagnosis.marks.iter().filter(|mark| mark.problem == problem);
                return Ok(next_of(occurrences.map(|mark| RowKey::line(mark.line)).collect(), from, is_backward));
            }
            Sought::NewLine => &marks.new,
            _ => [&marks.breaking, &marks.errors].into_iter().find(|set| set.count() > 0).unwrap_or(&marks.all),
        };
        Ok(set.next(from.line, is_backward).map(|line| (RowKey::line(line), set.rank(line) + 1)))
    }

    /// A long line is stepped through piece by piece.
    fn seek_match(&self, log: &Log, from: RowKey, is_backward: bool) -> io::Result<Option<(RowKey, u64)>> {
        let Some(search) = &self.search else { return Ok(None) };
        let found = |key: RowKey| Some((key, search.found.rank(key.line) + 1));
        let rows_of = |line| -> io::Result<Vec<RowKey>> {
            let pieces = long_line::matching_pieces(&log.text, line, search)?;
            let mut rows: Vec<RowKey> = pieces.into_iter().map(|piece| RowKey::of_piece(line, piece)).collect();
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
        Ok(found(rows_of(line)?.first().copied().unwrap_or(RowKey::line(line))))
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
