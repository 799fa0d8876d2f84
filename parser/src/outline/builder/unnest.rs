//! Takes back a nesting, once a group proves to have had no end of its own.

use super::Builder;
use crate::outline::{SectionId, SectionKind, Span};

impl Builder {
    /// Ends a section that has just been closed before the first group in it, which with all that follows moves up.
    pub fn end_at_next_group(&mut self, id: Option<SectionId>) {
        let Some([section, inner @ ..]) = id.and_then(|id| self.outline.sections.get_mut(id.0 as usize..)) else {
            return;
        };
        let Some(first) = inner.iter().position(|it| it.parent == id && it.kind == SectionKind::Group) else { return };
        let next = &inner[first];
        if next.lines.first == section.lines.first {
            return;
        }
        section.lines.last = next.lines.first - 1;
        section.duration = next.start.zip(section.start).map(|(end, start)| (end - start).max(0));
        let end_of = |span: Span| next.timed.map_or(span.end, |next| next.start.clamp(span.start, span.end));
        section.timed = section.timed.map(|span| Span { end: end_of(span), ..span });
        for moved in &mut inner[first..] {
            moved.depth -= 1;
            if moved.parent == id {
                moved.parent = section.parent;
            }
        }
    }
}
