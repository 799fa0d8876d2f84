//! GitHub's runner reports a script's exit code, but not an action's. An action that dies without an `::error::`
//! leaves a log that looks as if it passed, except that the job stops there.

use std::io;
use std::ops::ControlFlow;

use super::excerpt::Reader;
use super::extract;
use crate::evidence::Evidence;
use crate::outline::{Ending, Outcome, Outline, SectionKind};
use crate::text::Text;
use crate::units::LineRange;
use crate::verdict::Verdict;

/// The error starts within this many lines of the step's end, which leaves room for its stack.
const LAST_LINES: u64 = 40;

/// Fails the job's last step, if that is an action whose last words are surely an error.
pub fn fail_dead_action(text: &Text, outline: &mut Outline, evidence: &Evidence) -> io::Result<()> {
    let has_passed = outline.outcome.is_some_and(|outcome| outcome.verdict == Verdict::Passed);
    if text.format.name != "github-actions" || !has_passed {
        return Ok(());
    }
    let is_own_step = |place: &usize| {
        let section = &outline.sections[*place];
        section.parent.is_none() && section.kind == SectionKind::Step && section.title.starts_with("Run ")
    };
    let Some(place) = (0..outline.sections.len()).rev().find(is_own_step) else { return Ok(()) };
    let step = outline.sections[place].lines;
    let end = LineRange::new(step.last - LAST_LINES, step.last).intersection(step);
    if !evidence.leads.iter().any(|&lead| end.contains(lead)) || runs_a_script(text, outline, place)? {
        return Ok(());
    }
    let reader = Reader { text, outline, evidence, trusts_passes: false };
    let reading = extract::read(reader.excerpts(end, 1)?, &evidence.rules);
    let mut last_words = reading.findings.iter().filter(|finding| finding.position == reading.ordinary_lines);
    if let Some(error) = last_words.find(|finding| finding.is_firm() && !finding.precedes_success) {
        outline.outcome = Some(Outcome::failure(Ending::Exited, error.at.line).inferred());
        outline.sections[place].status = Verdict::Failed;
    }
    Ok(())
}

fn runs_a_script(text: &Text, outline: &Outline, step: usize) -> io::Result<bool> {
    let echo = outline.sections.get(step + 1).filter(|next| next.kind == SectionKind::Script);
    let mut has_shell = false;
    if let Some(echo) = echo {
        text.read(echo.lines, |line| {
            has_shell = line.text.starts_with("shell: ");
            if has_shell { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    Ok(has_shell)
}
