//! Selecting lines and text. A closed row stands for all that it hides, at either end of a selection.

use whyred_parser::units::LineRange;

use super::{Reader, Spot};
use crate::view::{Extract, Filter, Pattern, RowKey};

impl Reader {
    /// What a copy takes: the selected text, or else the selected lines.
    pub fn to_copy(&self) -> Option<Extract> {
        match self.selected_text {
            Some((anchor, focus)) => {
                Some(Extract { from: anchor.min(focus), to: anchor.max(focus), obeys_filter: true })
            }
            None => self.selected.map(|lines| Extract::lines(lines, true)),
        }
    }

    /// What decides which lines a copy leaves out. `None` when it leaves out none.
    pub fn narrowing(&self) -> Option<(Filter, Option<Pattern>)> {
        self.is_narrowed().then(|| (self.filter.clone(), self.filter.only_matches.then(|| self.pattern.clone())))
    }

    /// Changes whenever the text of a copy may. `None` while the worker has yet to hear of such a change.
    pub fn text_stamp(&self) -> Option<(u32, bool)> {
        self.changes.is_empty().then_some(if self.is_narrowed() {
            (self.revision, self.window.is_busy)
        } else {
            (0, false)
        })
    }

    /// The lines that the selected text touches, or else the selected lines.
    pub fn touched_lines(&self) -> Option<LineRange> {
        self.selected_text.map(|(from, to)| LineRange::new(from.min(to).line, from.max(to).line)).or(self.selected)
    }

    pub(super) fn pick(&mut self, key: RowKey, is_extending: bool) {
        let is_extending = is_extending && self.cursor.is_some();
        self.moves.clear();
        self.put_cursor(key, is_extending);
        if !is_extending {
            // A heading's number links to its own line.
            let fold = self.drawn(key).filter(|_| key.is_fold()).map(|row| row.lines());
            self.select(fold.or(Some(LineRange::single(key.line))));
        }
    }

    pub(super) fn select_and_show(&mut self, lines: LineRange) {
        self.moves.clear();
        self.jump(RowKey::line(lines.first), Spot::InSight);
        self.select(Some(lines));
    }

    /// Selects from the row where the selection began, or else the cursor's, to `lines`.
    pub(super) fn extend_to(&mut self, lines: LineRange) {
        let anchor = self.anchor.or(self.cursor_lines).or(self.here().map(LineRange::single)).unwrap_or(lines);
        self.select(Some(LineRange::new(anchor.first.min(lines.first), anchor.last.max(lines.last))));
        self.anchor = Some(anchor);
    }

    pub(super) fn select(&mut self, lines: Option<LineRange>) {
        (self.selected, self.selected_text, self.anchor) = (lines, None, None);
        self.jumped_to = self.jumped_to.filter(|_| lines.is_none());
        self.line_selections += 1;
    }
}
