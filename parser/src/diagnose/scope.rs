//! Which lines can hold the cause.

use crate::outline::{Outline, Section, SectionKind};
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

/// Of more failed steps than this, the first and the last are read again.
const MOST_STEPS: usize = 6;

/// The innermost steps that failed, in order.
pub fn failed_steps(outline: &Outline) -> Vec<LineRange> {
    let mut steps: Vec<LineRange> = Vec::new();
    let is_failed_step = |section: &&Section| section.kind == SectionKind::Step && section.status == Verdict::Failed;
    for step in outline.sections.iter().filter(is_failed_step) {
        steps.pop_if(|outer| outer.contains(step.lines.first));
        steps.push(step.lines);
    }
    if steps.len() > MOST_STEPS {
        steps.drain(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2);
    }
    steps
}

/// The log up to where its CI system gave up on it.
pub fn whole_run(outline: &Outline, lines: LineRange) -> LineRange {
    let end = outline.outcome.filter(|outcome| outcome.verdict == Verdict::Failed).map(|outcome| outcome.line);
    LineRange::new(lines.first, end.unwrap_or(lines.last))
}

pub fn is_script(outline: &Outline, line: LineNo) -> bool {
    outline.enclosing(line).any(|id| outline.section(id).kind == SectionKind::Script)
}

/// The innermost section with a status decides, except that nothing fails a step that passed.
pub fn has_passed(outline: &Outline, line: LineNo) -> bool {
    let judged = || outline.enclosing(line).map(|id| outline.section(id)).filter(|it| it.status != Verdict::Unknown);
    let deciding = [judged().next(), judged().find(|section| section.kind == SectionKind::Step)];
    deciding.into_iter().flatten().any(|section| section.status == Verdict::Passed)
}
