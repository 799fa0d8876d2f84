//! Owns the section tree while the first pass runs. Recognisers may open and close in any order.

use super::clock::Epoch;
use super::{Ending, Gap, Origin, Outcome, Outline, Section, SectionId, SectionKind};
use crate::report::schema::Verdict;
use crate::text::Line;
use crate::units::{LineNo, LineRange, Micros};
use crate::words::clip;

const MOST_SECTIONS: usize = 200_000;
const DEEPEST: usize = 64;
const MOST_GAPS: usize = 100;
const TITLE_BYTES: usize = 200;

pub struct Opening<'a> {
    kind: SectionKind,
    title: &'a str,
    is_headed: bool,
}

impl<'a> Opening<'a> {
    /// A section whose first line is its title.
    pub fn headed(kind: SectionKind, title: &'a str) -> Self {
        Self { kind, title, is_headed: true }
    }

    /// A section whose first line is ordinary output.
    pub fn untitled(kind: SectionKind, title: &'a str) -> Self {
        Self { kind, title, is_headed: false }
    }
}

#[derive(Default)]
pub struct Builder {
    outline: Outline,
    open: Vec<SectionId>,
    line: LineNo,
    latest: Option<(LineNo, Micros)>,
    shortest_kept_gap: Micros,
}

impl Builder {
    /// Call this for each line before any recogniser sees it.
    #[inline]
    pub fn advance(&mut self, line: &Line) {
        self.line = line.number;
        let Some(time) = line.time else { return };
        if let Some((timed, start)) = self.latest.replace((line.number, time))
            && time - start > self.shortest_kept_gap
        {
            let last = line.number - 1;
            self.keep_gap(Gap {
                line: last,
                start,
                duration: time - start,
                untimed_lines: last.0.saturating_sub(timed.0),
            });
        }
    }

    fn keep_gap(&mut self, gap: Gap) {
        let gaps = &mut self.outline.gaps;
        gaps.insert(gaps.partition_point(|kept| kept.duration >= gap.duration), gap);
        gaps.truncate(MOST_GAPS);
        self.shortest_kept_gap = gaps.get(MOST_GAPS - 1).map_or(0, |gap| gap.duration);
    }

    /// Opens a section at this line, inside the innermost open one. `None` past the limits.
    pub fn open(&mut self, opening: Opening) -> Option<SectionId> {
        self.open_at(self.line, opening)
    }

    /// Opens a section at the next line.
    pub fn open_after(&mut self, opening: Opening) -> Option<SectionId> {
        self.open_at(self.line + 1, opening)
    }

    fn open_at(&mut self, first: LineNo, opening: Opening) -> Option<SectionId> {
        if self.outline.sections.len() >= MOST_SECTIONS || self.open.len() >= DEEPEST {
            return None;
        }
        let id = SectionId(self.outline.sections.len() as u32);
        self.outline.sections.push(Section {
            title: clip(opening.title, TITLE_BYTES),
            kind: opening.kind,
            lines: LineRange::new(first, LineNo::END),
            is_headed: opening.is_headed,
            parent: self.open.last().copied(),
            depth: self.open.len() as u8,
            status: Verdict::Unknown,
            start: self.now(),
            duration: None,
        });
        self.open.push(id);
        Some(id)
    }

    /// Ends a section with this line, and whatever is still open inside it.
    pub fn close(&mut self, id: Option<SectionId>, status: Verdict) {
        self.close_at(self.line, id, status);
    }

    /// Ends a section with the line before this one.
    pub fn close_before(&mut self, id: Option<SectionId>, status: Verdict) {
        self.close_at(self.line - 1, id, status);
    }

    fn close_at(&mut self, last: LineNo, id: Option<SectionId>, status: Verdict) {
        let Some(depth) = self.open.iter().position(|open| Some(*open) == id) else { return };
        let now = self.now();
        self.outline.sections[self.open[depth].0 as usize].status = status;
        for id in self.open.drain(depth..) {
            let section = &mut self.outline.sections[id.0 as usize];
            section.lines.last = last.max(section.lines.first);
            section.duration = now.zip(section.start).map(|(end, start)| end - start);
        }
    }

    /// Records the CI system's verdict at this line. The first failure stands.
    pub fn conclude(&mut self, verdict: Verdict, ending: Ending) {
        if self.outline.outcome.is_none_or(|outcome| outcome.verdict != Verdict::Failed) {
            self.outline.outcome = Some(Outcome { verdict, ending, line: self.line, exit_code: None });
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outline.outcome
    }

    pub fn origin_mut(&mut self) -> &mut Origin {
        &mut self.outline.origin
    }

    /// The innermost open section of this kind.
    pub fn innermost(&self, kind: SectionKind) -> Option<SectionId> {
        self.open.iter().rev().copied().find(|&id| self.outline.section(id).kind == kind)
    }

    fn now(&self) -> Option<Micros> {
        self.latest.map(|(_, time)| time)
    }

    pub fn finish(mut self, epoch: Option<Epoch>) -> Outline {
        self.close(self.open.first().copied(), Verdict::Unknown);
        Outline { duration: self.now(), epoch, ..self.outline }
    }
}
