//! While a build runs, the view sticks to the end of its log until the reader moves it.

use super::{Destination, Place, Reader, Spot};

const END: Destination = Destination { place: Place::Row(u64::MAX), spot: Spot::Bottom };

impl Reader {
    pub fn is_running(&self) -> bool {
        self.landing.as_ref().is_some_and(|landing| landing.is_running)
    }

    pub fn is_sticking(&self) -> bool {
        self.is_running() && !self.has_moved
    }

    /// Call this when the reader has gone to the end.
    pub(super) fn stick(&mut self) {
        if self.is_running() {
            // A link, and so a reload, follows too.
            (self.has_moved, self.jumped_to, self.progress.is_stale) = (false, None, true);
        }
    }

    pub(super) fn return_to_end(&mut self) {
        self.moves.clear();
        (self.cursor, self.destination) = (None, None);
        self.stick();
    }

    /// Where the next rows are to be fetched from, if nothing else says.
    pub(super) fn end_to_show(&self) -> Option<Destination> {
        (self.is_sticking() && (self.progress.is_stale || !self.changes.is_empty())).then_some(END)
    }
}
