//! Moving the cursor. No press is lost: one that comes before the last has arrived waits its turn.

use whyred_parser::units::{LineNo, LineRange};

use super::{Destination, Place, Reader, Spot};
use crate::view::{Found, RowKey, Sought};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Move {
    Seek { sought: Sought, is_backward: bool },
    Step { rows: i64, is_extending: bool },
}

impl Reader {
    pub(super) fn queue(&mut self, next: Move) {
        self.moves.push_back(next);
        self.take_steps();
    }

    /// Carries out the steps that are next in the queue, for as long as the cursor's row is known.
    pub(super) fn take_steps(&mut self) {
        while let Some(&Move::Step { rows, is_extending }) = self.moves.front() {
            let is_unknown = |place: Place| !matches!(place, Place::Row(_));
            if [self.destination, self.progress.heading_for].iter().flatten().any(|to| is_unknown(to.place)) {
                return;
            }
            self.moves.pop_front();
            self.step(rows, is_extending);
        }
    }

    /// A cursor that is off screen first comes to the top of it.
    fn step(&mut self, rows: i64, is_extending: bool) {
        let (window, Some(visible)) = (self.window.clone(), self.visible) else { return };
        let is_followed = self.is_travelling() || rows.abs() == 1;
        let cursor = self.cursor.filter(|cursor| is_followed || visible.contains(cursor.line));
        let from = cursor.and_then(|cursor| window.rows.iter().position(|row| row.key == cursor));
        let top = window.rows.partition_point(|row| row.lines().last < visible.first);
        let index = from.map_or(top as i64 + if rows.abs() > 1 { rows } else { 0 }, |from| from as i64 + rows);
        let row = window.first_row.saturating_add_signed(index).min(window.total_rows.saturating_sub(1));
        let is_extending = is_extending && from.is_some();
        match row.checked_sub(window.first_row).and_then(|index| window.rows.get(index as usize)) {
            Some(drawn) => {
                self.put_cursor(drawn.key, is_extending);
                self.go(Place::Row(row), Spot::Nearest);
            }
            None => self.go(Place::CursorRow { row, is_extending }, Spot::Nearest),
        }
    }

    pub(super) fn go_to_edge(&mut self, is_end: bool, is_extending: bool) {
        let (row, line, spot) = if is_end { (u64::MAX, self.log.lines, Spot::Bottom) } else { (0, 1, Spot::Top) };
        self.moves.clear();
        // At once, since another key or a copy may follow before the row has come.
        match is_extending {
            true => self.extend_to(LineRange::single(LineNo(line))),
            false => (self.anchor, self.cursor_lines) = (None, Some(LineRange::single(LineNo(line)))),
        }
        self.go(Place::CursorRow { row, is_extending }, spot);
    }

    /// Where "next" starts: the cursor while it is on screen, or else the edge of the screen.
    pub(super) fn seek_start(&self, is_backward: bool) -> RowKey {
        let visible = self.visible.unwrap_or(LineRange::single(LineNo::FIRST));
        let edge = if is_backward { RowKey::header(visible.last + 1, 0) } else { RowKey::line(visible.first - 1) };
        self.cursor.filter(|cursor| visible.contains(cursor.line)).unwrap_or(edge)
    }

    /// Takes the answer to the seek that [`Self::next_request`] gave.
    pub fn take_found(&mut self, found: Found) {
        // The search may have changed meanwhile, or the reader gone elsewhere.
        let asked = self.progress.seeking.take().filter(|&asked| asked == (self.revision, self.cursor_moves));
        let (Some(_), Some(&Move::Seek { sought, .. })) = (asked, self.moves.front()) else { return };
        match found {
            Found::NotYet => self.progress.awaits_search = true,
            Found::Nothing => {
                self.moves.clear();
                self.message = Some(nothing(sought).into());
            }
            Found::Row(key, position) => {
                self.moves.pop_front();
                self.jump(key, Spot::InSight);
                self.match_position = (sought == Sought::Match).then_some(position);
            }
        }
    }

    /// A move that the reader asked for, which a link repeats.
    pub(super) fn jump(&mut self, key: RowKey, spot: Spot) {
        self.show(key, spot);
        self.cursor_moves += 1;
        self.jumped_to = Some(key.line);
    }

    /// Puts the cursor on a row, and opens what hides it.
    pub(super) fn show(&mut self, key: RowKey, spot: Spot) {
        (self.cursor, self.cursor_lines, self.anchor) = (Some(key), None, None);
        self.go(Place::Key(key), spot);
    }

    pub(super) fn go(&mut self, place: Place, spot: Spot) {
        self.has_moved = true;
        self.destination = Some(Destination { place, spot });
    }

    /// A click, which ends any move that is under way.
    pub(super) fn point_at(&mut self, key: RowKey) {
        self.moves.clear();
        self.put_cursor(key, false);
    }

    /// For a row that is drawn.
    pub(super) fn put_cursor(&mut self, key: RowKey, is_extending: bool) {
        let lines = self.drawn(key).map_or(LineRange::single(key.line), |row| row.lines());
        match is_extending {
            true => self.extend_to(lines),
            false => self.anchor = None,
        }
        (self.cursor, self.cursor_lines, self.has_moved) = (Some(key), Some(lines), true);
        self.cursor_moves += 1;
    }

    fn is_travelling(&self) -> bool {
        self.destination.or(self.progress.heading_for).is_some()
    }
}

fn nothing(sought: Sought) -> &'static str {
    match sought {
        Sought::Match => "No line matches",
        Sought::Problem | Sought::Occurrence(_) => "No errors or warnings were found",
        Sought::Section => "This log has no sections",
        Sought::NewLine => "No line is marked as new",
    }
}
