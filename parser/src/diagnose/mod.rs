//! The verdict, and the causes ranked.
//!
//! Structure comes first and wording second: `scope` picks the steps that failed, `excerpt` reads them again
//! within a budget, `extract` turns their lines into findings, and `rank` orders those.

mod blocks;
mod conclusion;
mod excerpt;
mod extract;
mod finding;
mod guess;
mod headline;
mod inferred;
pub(crate) mod job_table;
mod location;
mod problems;
pub mod rank;
pub(crate) mod reason;
mod restated;
mod result;
mod scope;
mod silent;
mod test_results;
#[cfg(test)]
mod tests;
mod vague;
mod verdict;

use std::io;

use excerpt::Reader;
use extract::Reading;
pub use inferred::infer_outcome;
use rank::order::Candidate;
pub use result::*;

use crate::evidence::Evidence;
use crate::evidence::rules::Role;
use crate::outline::Outline;
use crate::text::Text;
use crate::verdict::Verdict;

/// Says whether a passing run printed a line like this one.
pub type Baseline<'a> = &'a dyn Fn(&str) -> bool;

/// Runs once the first pass has ended, and again when a baseline is added.
pub fn diagnose(
    text: &Text,
    outline: &Outline,
    evidence: &Evidence,
    baseline: Option<Baseline>,
) -> io::Result<Diagnosis> {
    let (reader, verdict, steps) = read(text, outline, evidence)?;
    let ranked = rank::rank(&steps, &outline.tasks, verdict, baseline);
    let is_implicated = |line| verdict != Verdict::Passed && !reader.is_cleared(line);
    let listing = problems::list(evidence, &steps, &ranked, &is_implicated, baseline);
    let causes = ranked.iter().zip(listing.of_causes).enumerate().map(|(place, (ranked, problem))| Cause {
        line: ranked.finding.at.line,
        block: ranked.finding.block,
        text: headline::compose(ranked),
        count: listing.problems.get(problem as usize).map_or(ranked.count, |problem| problem.count),
        kind: ranked.finding.kind.into(),
        why: reason::of(ranked, place == 0),
        is_guess: ranked.is_guess,
        location: ranked.finding.location.clone(),
        problem,
        is_wrapper: ranked.finding.role() == Role::Wrapper,
        test: ranked.finding.test.clone(),
        reproduce: ranked.finding.reproduce.clone(),
    });
    let mut diagnosis = Diagnosis {
        verdict,
        ending: verdict::ending(&reader, verdict, &ranked),
        causes: causes.collect(),
        tests: test_results::of(&steps, &reader, verdict),
        problems: listing.problems,
        marks: listing.marks,
        notices: inferred::notice(outline).into_iter().chain(listing.notices).collect(),
    };
    scope::owners::add(&mut diagnosis, &reader);
    Ok(diagnosis)
}

/// Every candidate for a cause, with its headline and location: what the weights are fitted on.
pub fn candidates(text: &Text, outline: &Outline, evidence: &Evidence) -> io::Result<Vec<(Candidate, String)>> {
    let (_, verdict, steps) = read(text, outline, evidence)?;
    let described = rank::candidates::of(&steps, &outline.tasks, verdict, None).into_iter().map(|ranked| {
        let said = format!("{} {}", headline::compose(&ranked), ranked.finding.location.as_deref().unwrap_or_default());
        (ranked.candidate, said)
    });
    Ok(described.collect())
}

fn read<'a>(
    text: &'a Text,
    outline: &'a Outline,
    evidence: &'a Evidence,
) -> io::Result<(Reader<'a>, Verdict, Vec<Reading<'a>>)> {
    let mut reader = Reader { text, outline, evidence, trusts_passes: true };
    let verdict = verdict::of(&reader)?;
    reader.trusts_passes = !verdict::is_unstated_failure(&reader, verdict);
    let is_worth_reading = verdict == Verdict::Failed || verdict == Verdict::Unknown && !evidence.leads.is_empty();
    let mut steps = if is_worth_reading { scope::read(&reader)? } else { Vec::new() };
    verdict::add_ending(&reader, &mut steps)?;
    Ok((reader, verdict, steps))
}
