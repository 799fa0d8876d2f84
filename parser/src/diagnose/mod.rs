//! The verdict, and the causes ranked.

mod findings;

use std::io;

pub use findings::*;

use crate::evidence::Evidence;
use crate::outline::Outline;
use crate::report::schema::Verdict;
use crate::text::Text;
use crate::units::LineRange;

/// Says whether a passing run printed a line like this one.
pub type Baseline<'a> = &'a dyn Fn(&str) -> bool;

/// Runs once the first pass has ended, and again when a baseline is added.
pub fn diagnose(
    _text: &Text,
    outline: &Outline,
    evidence: &Evidence,
    baseline: Option<Baseline>,
) -> io::Result<Diagnosis> {
    let verdict = outline.outcome.map_or(Verdict::Unknown, |outcome| outcome.verdict);
    let problem = |(mark, text): &(Mark, String)| Problem {
        severity: mark.severity,
        line: mark.line,
        text: text.clone(),
        count: 1,
        is_harmless: !outline.enclosing(mark.line).any(|id| outline.section(id).status == Verdict::Failed),
        is_in_baseline: baseline.is_some_and(|printed| printed(text)),
    };
    let problems: Vec<Problem> = evidence.findings.iter().map(problem).collect();
    let errors =
        problems.iter().zip(0..).filter(|(problem, _)| problem.severity == Severity::Error && !problem.is_harmless);
    let causes = errors.take(10).map(|(problem, index)| Cause {
        line: problem.line,
        block: LineRange::single(problem.line),
        text: problem.text.clone(),
        count: problem.count,
        kind: "error".into(),
        why: "It is an error in the step that failed.".into(),
        is_guess: true,
        location: None,
        problem: index,
    });
    Ok(Diagnosis {
        verdict,
        ending: outline.outcome.map(|outcome| outcome.ending),
        causes: causes.collect(),
        marks: evidence.findings.iter().map(|(mark, _)| *mark).collect(),
        problems,
        ..Diagnosis::default()
    })
}
