//! A stack of named sections, for formats whose end markers may be missing or out of order.

use crate::outline::{DEEPEST, SectionId};
use crate::words::clip;

const NAME_BYTES: usize = 200;

/// Stays bounded however many sections never close.
#[derive(Clone, Default)]
pub struct Nest {
    open: Vec<(String, Option<SectionId>)>,
    /// How many more are open than the stack holds.
    surplus: u64,
}

impl Nest {
    pub fn push(&mut self, name: &str, id: Option<SectionId>) {
        if self.open.len() < DEEPEST {
            self.open.push((clip(name, NAME_BYTES), id));
        } else {
            self.surplus += 1;
        }
    }

    /// Takes the innermost.
    pub fn pop(&mut self) -> Option<SectionId> {
        if self.surplus > 0 {
            self.surplus -= 1;
            return None;
        }
        self.open.pop()?.1
    }

    /// Takes the innermost of that name, and forgets those inside it.
    pub fn take(&mut self, name: &str) -> Option<SectionId> {
        let name = clip(name, NAME_BYTES);
        let depth = self.open.iter().rposition(|(open, _)| *open == name)?;
        self.surplus = 0;
        self.open.drain(depth..).next()?.1
    }

    /// Takes the innermost if its name is `name` with words added or left out at the end.
    pub fn take_alike(&mut self, name: &str) -> Option<SectionId> {
        let goes_on = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with(' '));
        self.open.pop_if(|(open, _)| goes_on(open, name) || goes_on(name, open))?.1
    }

    /// The innermost that has a section.
    pub fn top(&self) -> Option<SectionId> {
        self.open.iter().rev().find_map(|(_, id)| *id)
    }

    pub fn holds(&self, name: &str) -> bool {
        let name = clip(name, NAME_BYTES);
        self.surplus > 0 || self.open.iter().any(|(open, _)| *open == name)
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Forgets the sections that were opened inside `id`, which ends them.
    pub fn forget_inside(&mut self, id: Option<SectionId>) {
        if id.is_some() {
            self.open.retain(|(_, open)| open.is_some() && *open < id);
            self.surplus = 0;
        }
    }

    pub fn clear(&mut self) {
        self.open.clear();
        self.surplus = 0;
    }
}
