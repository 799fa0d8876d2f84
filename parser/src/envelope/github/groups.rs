//! The groups inside a step. Those that are closed in turn nest. One that never is ends where the next begins, as
//! it does on GitHub's page.

use crate::outline::{Builder, Opening, Point, SectionId};
use crate::verdict::Verdict;

/// So many open groups were never meant to nest.
const DEEPEST: usize = 8;

#[derive(Clone, Default)]
pub struct Groups {
    open: Vec<Option<SectionId>>,
}

impl Groups {
    pub fn open(&mut self, start: Point, opening: Opening, step: Option<SectionId>, outline: &mut Builder) {
        if self.open.len() >= DEEPEST {
            self.end(start.before(), step, outline);
        }
        self.open.push(outline.open_at(start, opening));
    }

    pub fn close(&mut self, outline: &mut Builder) {
        outline.close(self.open.pop().flatten(), Verdict::Unknown);
    }

    /// Ends those that were left open inside `step`.
    pub fn end(&mut self, end: Point, step: Option<SectionId>, outline: &mut Builder) {
        while let Some(group) = self.open.pop_if(|group| group.is_none() || *group > step) {
            outline.close_at(end, group, Verdict::Unknown);
            outline.end_at_next_group(group);
        }
    }
}
