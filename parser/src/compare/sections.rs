//! Matches the sections of two runs, level by level.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::outline::{Outline, Section, SectionId, SectionKind};
use crate::shape::{Shape, quick};
use crate::units::{LineNo, Micros, SECOND};
use crate::verdict::Verdict;

/// A smaller change, or one under a tenth of the time, is the usual spread between runs.
const LEAST_CHANGE: Micros = SECOND;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SectionChanges {
    /// The largest change of duration first, either way. Those without a clock come last.
    pub matched: Vec<SectionMatch>,
    /// Only in the log, in line order, without what is inside them.
    pub added: Vec<Span>,
    /// Only in the baseline, likewise.
    pub missing: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SectionMatch {
    pub log: Span,
    pub baseline: Span,
}

/// A section as a bar on its own run's timeline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub id: SectionId,
    pub title: String,
    pub line: LineNo,
    pub depth: u8,
    pub start: Option<Micros>,
    pub duration: Option<Micros>,
    pub has_failed: bool,
}

impl SectionMatch {
    /// Above zero when the log was slower.
    pub fn change(&self) -> Option<Micros> {
        Some(self.log.duration?.saturating_sub(self.baseline.duration?))
    }

    /// Whether the change is worth a reader's time. A section that failed early did not get faster.
    pub fn is_notable(&self) -> bool {
        let change = self.change().filter(|&change| change > 0 || !self.log.has_failed);
        change.is_some_and(|change| is_notable_change(change, self.baseline.duration.unwrap_or(0)))
    }
}

pub fn is_notable_change(change: Micros, baseline: Micros) -> bool {
    change.saturating_abs() >= LEAST_CHANGE.max(baseline / 10)
}

/// `is_in_both` says whether both logs have a line like this one.
pub fn compare(log: &Outline, baseline: &Outline, is_in_both: &dyn Fn(&str) -> bool) -> SectionChanges {
    // A tool's work may become a section only when it is slow or long, though both runs did it.
    let is_lone = |section: &Section| section.kind != SectionKind::Tool || !is_in_both(&section.title);
    let (children, baseline_children) = (children(log), children(baseline));
    let mut changes = SectionChanges::default();
    let mut parents = vec![(None, None)];
    while let Some((parent, baseline_parent)) = parents.pop() {
        let mut ours = children.get(&parent).cloned().unwrap_or_default();
        let mut theirs = baseline_children.get(&baseline_parent).cloned().unwrap_or_default();
        // Equal titles pair first, so that `shard 1` and `shard 2` may come in either order.
        for key in [quick::exact, |title: &str| Shape::of(title).0] {
            let mut waiting: HashMap<u64, Vec<SectionId>> = HashMap::default();
            theirs.iter().rev().for_each(|&id| waiting.entry(key(&baseline.section(id).title)).or_default().push(id));
            ours.retain(|&id| {
                let Some(other) = waiting.get_mut(&key(&log.section(id).title)).and_then(Vec::pop) else { return true };
                changes.matched.push(SectionMatch { log: span(log, id), baseline: span(baseline, other) });
                parents.push((Some(id), Some(other)));
                false
            });
            theirs = waiting.into_values().flatten().collect();
            theirs.sort();
        }
        changes.added.extend(ours.into_iter().filter(|&id| is_lone(log.section(id))).map(|id| span(log, id)));
        changes
            .missing
            .extend(theirs.into_iter().filter(|&id| is_lone(baseline.section(id))).map(|id| span(baseline, id)));
    }
    changes.matched.sort_by_key(|pair| (Reverse(pair.change().map(Micros::unsigned_abs)), pair.log.id));
    [&mut changes.added, &mut changes.missing].into_iter().for_each(|spans| spans.sort_by_key(|it| it.id));
    changes
}

fn children(outline: &Outline) -> HashMap<Option<SectionId>, Vec<SectionId>> {
    let mut children: HashMap<_, Vec<_>> = HashMap::default();
    for (section, id) in outline.sections.iter().zip(0..).filter(|(section, _)| section.kind != SectionKind::Script) {
        children.entry(section.parent).or_default().push(SectionId(id));
    }
    children
}

fn span(outline: &Outline, id: SectionId) -> Span {
    let Section { ref title, lines, depth, start, duration, status, .. } = *outline.section(id);
    Span { id, title: title.clone(), line: lines.first, depth, start, duration, has_failed: status == Verdict::Failed }
}
