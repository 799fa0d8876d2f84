//! The reader's view as a link, and back.

use super::{Reader, Spot};
use crate::link::Link;
use crate::view::{Change, Folds, RowKey};

impl Reader {
    /// Without what names the log.
    pub fn link(&self) -> Link {
        Link {
            lines: self.selected,
            jumped_to: self.jumped_to,
            pattern: self.pattern.clone(),
            filter: self.filter.clone(),
            folds: self.window.folds.clone(),
            time: self.zoom,
            ..Link::default()
        }
    }

    pub fn follow(&mut self, link: &Link) {
        self.search(link.pattern.clone());
        self.set_filter(link.filter.clone());
        self.change(Change::Folds(link.folds.clone()));
        self.zoom = link.time;
        match link.lines {
            Some(lines) => self.select_and_show(lines),
            None => self.select(None),
        }
        self.jumped_to = None;
        match link.jumped_to {
            Some(line) => self.jump(RowKey::line(line), Spot::InSight),
            None if link.lines.is_none() && !self.is_narrowed() => {
                self.has_moved = false;
                self.land_or_stay();
            }
            None => {}
        }
    }

    /// Call this once the log is drawn: landing at the cause opens its folds, which the link may want closed.
    pub fn finish_following(&mut self, link: &Link) {
        if link.lines.is_none() && link.jumped_to.is_none() && link.folds != Folds::default() {
            self.change(Change::Folds(link.folds.clone()));
        }
    }
}
