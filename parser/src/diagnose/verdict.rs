//! Whether the run failed, and how it ended.

use std::io;
use std::ops::ControlFlow;

use super::conclusion::{self, Conclusion};
use super::excerpt::Reader;
use super::extract::{self, Reading};
use super::finding::{Basis, Finding, Sighting};
use super::rank::Ranked;
use super::vague;
use crate::evidence::rules::Role;
use crate::evidence::seen;
use crate::outline::Ending;
use crate::units::LineRange;
use crate::verdict::Verdict;

/// With no word from a CI system, this much of the end of a log decides.
const LAST_LINES: u64 = 500;
/// A tool may say a little more after its error, such as where its log is.
const PARTING_LINES: u64 = 4;

pub fn of(reader: &Reader) -> io::Result<Verdict> {
    if let Some(outcome) = reader.outline.outcome.filter(|outcome| outcome.verdict != Verdict::Unknown) {
        return Ok(outcome.verdict);
    }
    let end = last_lines(reader);
    let survived = match conclusion::last(reader, end)? {
        Some(Conclusion::Failure) => return Ok(Verdict::Failed),
        Some(Conclusion::Success { line, .. }) => Some(line),
        None => None,
    };
    let end = extract::read(reader.excerpts(end, 1)?, &reader.evidence.rules);
    let is_silent_on_failure = is_silent_on_failure(reader);
    let has_error = end.findings.iter().any(Finding::is_firm);
    let is_final = |finding: &Finding| {
        let after = end.ordinary_lines - finding.position;
        // A tool may count problems and still pass, so a bare count must be the last word or follow an error.
        let is_wrapper = finding.role() == Role::Wrapper && !finding.is_retried;
        let is_telling = !vague::is_tally(&finding.text) || after == 0 || has_error || is_silent_on_failure;
        let is_firm = finding.is_firm() || is_wrapper && is_telling;
        let is_sign = is_firm || !matches!(finding.basis, Basis::LastWords) && after <= PARTING_LINES;
        let is_survived = finding.precedes_success || Some(finding.at.line) <= survived;
        !is_survived && if is_silent_on_failure { is_sign } else { is_firm && after <= PARTING_LINES }
    };
    Ok(if end.findings.iter().any(is_final) { Verdict::Failed } else { Verdict::Unknown })
}

pub fn last_lines(reader: &Reader) -> LineRange {
    let last = reader.text.lines().last;
    LineRange::new(last - LAST_LINES, last)
}

/// Travis writes no ending when a command exits its shell, as a failure under `set -e` does.
fn is_silent_on_failure(reader: &Reader) -> bool {
    reader.text.format.name == "travis"
}

/// Whether the run failed with no status given to any of its commands, so that any may have been the one.
pub fn is_unstated_failure(reader: &Reader, verdict: Verdict) -> bool {
    let is_stated = reader.outline.outcome.is_some_and(|outcome| outcome.verdict == Verdict::Failed);
    verdict == Verdict::Failed && !is_stated && is_silent_on_failure(reader)
}

/// A run that was stopped from outside, or that its own runner failed, has that for its first cause.
pub fn add_ending(reader: &Reader, steps: &mut [Reading]) -> io::Result<()> {
    let (Some(outcome), Some(step)) = (reader.outline.outcome, steps.first_mut()) else { return Ok(()) };
    let mut ending = None;
    reader.text.read(LineRange::single(outcome.line), |line| {
        let shown = seen(line.text);
        let is_runners =
            || reader.evidence.rules.find(shown, shown).is_some_and(|hit| hit.rule.kind == "infrastructure");
        let kind = match outcome.ending {
            Ending::TimedOut => "time-out",
            Ending::Cancelled => "cancelled",
            Ending::Killed if outcome.exit_code.is_none() => "infrastructure",
            _ if is_runners() => "infrastructure",
            _ => return ControlFlow::Break(()),
        };
        let counted = reader.evidence.label(shown, line.tag).map(|label| (label.severity, label.shape(shown)));
        let at = Sighting { line: line.number, shown: shown.to_owned(), counted };
        ending = Some(Finding { kind, position: step.ordinary_lines, ..Finding::plain(at, shown, Basis::Ending, 100) });
        ControlFlow::Break(())
    })?;
    if let Some(ending) = ending.filter(|ending| !ending.text.is_empty()) {
        steps.iter_mut().for_each(|step| step.findings.retain(|finding| finding.at.line != outcome.line));
        steps[0].findings.push(ending);
    }
    Ok(())
}

/// The CI system sees only an exit code where a tool ran out of memory or time.
pub fn ending(reader: &Reader, verdict: Verdict, causes: &[Ranked]) -> Option<Ending> {
    let stated = reader.outline.outcome.map(|outcome| outcome.ending);
    if verdict != Verdict::Failed || stated.is_some_and(|ending| ending != Ending::Exited) {
        return stated;
    }
    causes.first().and_then(|cause| cause.finding.rule()?.ending).or(stated)
}
