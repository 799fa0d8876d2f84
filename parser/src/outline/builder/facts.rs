//! What recognisers learn after a section has opened: its status and duration, and how the log ended.

use super::{Builder, set_title};
use crate::outline::{Ending, Origin, Outcome, Section, SectionId, SectionKind, Span};
use crate::units::{LineRange, Micros};
use crate::verdict::Verdict;

/// When there are more stretches that were drawn over, the earlier half is forgotten.
const MOST_OVERDRAWN: usize = 100_000;

impl Builder {
    /// Says that this line is drawn over the first of the `rows` lines before it.
    pub fn draw_over(&mut self, rows: u64) {
        let (all, mut lines) = (&mut self.outline.overdrawn, LineRange::new(self.here.line - rows, self.here.line - 1));
        while let Some(earlier) = all.pop_if(|earlier| earlier.last + 1 >= lines.first) {
            lines.first = lines.first.min(earlier.first);
        }
        if all.len() == MOST_OVERDRAWN {
            all.drain(..MOST_OVERDRAWN / 2);
        }
        all.push(lines);
    }

    pub fn section(&self, id: Option<SectionId>) -> Option<&Section> {
        self.outline.sections.get(id?.0 as usize)
    }

    fn section_mut(&mut self, id: Option<SectionId>) -> Option<&mut Section> {
        self.outline.sections.get_mut(id?.0 as usize)
    }

    pub fn set_status(&mut self, id: Option<SectionId>, status: Verdict) {
        if let Some(section) = self.section_mut(id) {
            section.status = status;
        }
    }

    /// Marks a section as failed, with all that hold it.
    pub fn fail(&mut self, mut id: Option<SectionId>) {
        while let Some(section) = self.section_mut(id) {
            section.status = Verdict::Failed;
            id = section.parent;
        }
    }

    /// For a build that failed without saying where: a section that merely ended may not have passed.
    pub fn forget_passes(&mut self) {
        if self.outline.outcome.is_none() {
            let passed = self.outline.sections.iter_mut().filter(|section| section.status == Verdict::Passed);
            passed.for_each(|section| section.status = Verdict::Unknown);
        }
    }

    pub fn retitle(&mut self, id: Option<SectionId>, title: &str) {
        if let Some(section) = self.section_mut(id) {
            set_title(&mut section.title, title);
        }
    }

    /// Records the duration that the log states for a section, which ended at this line's time if it has one.
    pub fn took(&mut self, id: Option<SectionId>, duration: Micros) {
        let end = self.here.time;
        let Some(section) = self.section_mut(id) else { return };
        let start = end.map(|end| (end - duration.max(0)).max(0));
        (section.start, section.duration) = (start, Some(duration.max(0)));
        section.timed = start.zip(end).map(|(start, end)| Span { start, end });
        let (first, mut holder) = (section.lines.first, section.parent);
        while let (Some(start), Some(parent)) = (start, self.section_mut(holder)) {
            if parent.lines.first == first || parent.start > Some(start) {
                parent.start = Some(start);
            }
            parent.timed = parent.timed.map(|span| Span { start: span.start.min(start), ..span });
            holder = parent.parent;
        }
    }

    /// Records the CI system's verdict at this line.
    pub fn conclude(&mut self, verdict: Verdict, ending: Ending) {
        self.conclude_with(Outcome { verdict, ..Outcome::failure(ending, self.here.line) });
    }

    /// The first failure stands, except that a cancellation gives way to the time-out behind it.
    pub fn conclude_with(&mut self, outcome: Outcome) {
        let gives_way = |earlier: Outcome| {
            earlier.verdict != Verdict::Failed
                || (earlier.ending, outcome.ending) == (Ending::Cancelled, Ending::TimedOut)
        };
        if self.outline.outcome.is_none_or(gives_way) {
            self.outline.outcome = Some(outcome);
        }
    }

    /// Records a verdict that outranks any before it.
    pub fn overrule(&mut self, outcome: Outcome) {
        self.outline.outcome = Some(outcome);
    }

    /// For the end of a log whose CI system always writes an ending.
    pub fn cut_off_unless_concluded(&mut self) {
        if self.outline.outcome.is_none() {
            self.conclude(Verdict::Unknown, Ending::CutOff);
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outline.outcome
    }

    /// Adds a sentence for the reader, once.
    pub fn notice(&mut self, sentence: &str) {
        if !self.outline.notices.iter().any(|notice| notice == sentence) {
            self.outline.notices.push(sentence.into());
        }
    }

    pub fn origin_mut(&mut self) -> &mut Origin {
        &mut self.outline.origin
    }

    /// A tool that failed inside something that passed did not break the build.
    pub(super) fn pardon_tools(&mut self) {
        let has_passed = self.outline.outcome.is_some_and(|outcome| outcome.verdict == Verdict::Passed);
        let mut is_pardoned: Vec<bool> = Vec::with_capacity(self.outline.sections.len());
        for section in &mut self.outline.sections {
            let is_inside = section.parent.map_or(has_passed, |parent| is_pardoned[parent.0 as usize]);
            if is_inside && section.kind == SectionKind::Tool && section.status == Verdict::Failed {
                section.status = Verdict::Unknown;
            }
            is_pardoned.push(is_inside || section.status == Verdict::Passed);
        }
    }
}
