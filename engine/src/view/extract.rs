//! Clean text for copying and saving: what the viewer shows, folded or not, with no gutter.

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::View;
use super::layout::{RowKey, Span};
use whyred_parser::log::Log;
use whyred_parser::text::Cursor;
use whyred_parser::units::{LineNo, LineRange};

/// One call reads about this much of the log, so that the worker stays responsive.
const SLICE_BYTES: u64 = 4 << 20;

/// A place in the text: a line, and a count of bytes into it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TextPoint {
    pub line: LineNo,
    pub byte: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extract {
    pub from: TextPoint,
    pub to: TextPoint,
    /// Whether to leave out the lines that the filter hides.
    pub obeys_filter: bool,
}

impl Extract {
    /// Whole lines, each with its line end.
    pub fn lines(lines: LineRange, obeys_filter: bool) -> Self {
        Self {
            from: TextPoint { line: lines.first, byte: 0 },
            to: TextPoint { line: lines.last + 1, byte: 0 },
            obeys_filter,
        }
    }
}

impl View {
    /// Whether the log has been read, and the filter has decided, as far as the extract goes.
    pub fn can_extract(&self, log: &Log, extract: Extract) -> bool {
        let (last, filter) = (extract.to.line - u64::from(extract.to.byte == 0), &self.filter);
        let is_filtered = extract.obeys_filter && self.is_filtered();
        let needed = (last + filter.context.into()).min(log.text.lines().last);
        let mut searches = self.search.iter().filter(|_| filter.only_matches).chain(&self.terms);
        let is_read = log.analysis().is_some() || (last <= log.text.lines().last && !is_filtered);
        is_read && (!is_filtered || searches.all(|search| search.has_passed(needed)))
    }

    /// How many of `lines` the filter does not hide.
    pub fn count_kept(&mut self, log: &Log, lines: LineRange) -> u64 {
        let lines = lines.intersection(log.text.lines());
        lines.len() - self.lay_out(log).filtered_out().map(|hidden| hidden.intersection(lines).len()).sum::<u64>()
    }

    /// The start of the extract's text, and what remains of the extract.
    pub fn extract(&mut self, log: &Log, extract: Extract) -> io::Result<(String, Option<Extract>)> {
        let Extract { from, to, obeys_filter } = extract;
        if let Some(fault) = self.search_fault().filter(|_| obeys_filter && self.is_filtered()) {
            return Err(io::Error::other(fault));
        }
        self.lay_out(log);
        let hider = |line| self.layout.as_ref()?.span_at(RowKey::line(line)).filter(Span::is_filtered_out);
        let is_past_layout = |span: Span| span.lines.last == log.text.lines().last;
        let is_hidden =
            |line| obeys_filter && hider(line).is_some_and(|span| !(is_past_layout(span) && self.keeps(line)));

        // `position` is where the cursor's next part starts in its line.
        let (mut cursor, mut position) = (log.text.cursor_at(from.line), 0);
        let mut start = 0;
        for part in log.text.index.parts_of(from.line) {
            if start > from.byte {
                break;
            }
            (cursor, position) = (Cursor::new(log.text.bytes.clone(), log.text.format, part.place), start);
            start += u64::from(part.text_bytes);
        }

        let (mut text, mut rest, start_offset) = (String::new(), None, cursor.place().offset);
        cursor.read(u64::MAX, |line| {
            let here = TextPoint { line: line.number, byte: position };
            if here >= to || line.number > log.text.lines().last {
                return ControlFlow::Break(());
            }
            if line.place.offset - start_offset > SLICE_BYTES && here > from {
                rest = Some(Extract { from: here, ..extract });
                return ControlFlow::Break(());
            }
            let edge = |point: TextPoint| match point.line.cmp(&line.number) {
                std::cmp::Ordering::Less => 0,
                std::cmp::Ordering::Equal => line
                    .text
                    .floor_char_boundary(point.byte.saturating_sub(position).min(line.text.len() as u64) as usize),
                std::cmp::Ordering::Greater => line.text.len(),
            };
            if !is_hidden(line.number) {
                text.push_str(&line.text[edge(from).min(edge(to))..edge(to)]);
                text.extend((line.is_last_part && line.number < to.line).then_some('\n'));
            }
            position = if line.is_last_part { 0 } else { position + line.text.len() as u64 };
            ControlFlow::Continue(())
        })?;
        Ok((text, rest))
    }
}
