//! A log as one job of a run.

use crate::envelope::github;
use crate::log::Log;
use crate::outline::Ending;
use crate::service::Facts;
use crate::triage::{GateSigns, Job, Role};
use crate::verdict::Verdict;
use crate::work::LogId;

/// Also for a log that is still being read.
pub fn of(log: &Log, id: LogId) -> Job {
    let name = log.job().or(log.member.as_deref()).unwrap_or(&log.path).to_owned();
    let Some(analysis) = log.analysis() else { return Job { name, log: Some(id), is_pending: true, ..Job::default() } };
    let (outline, diagnosis) = (&analysis.outline, &analysis.diagnosis);
    let cause = diagnosis.causes.first();
    let is_placed = cause.is_some_and(|cause| cause.location.is_some() || cause.test.is_some());
    let signs = GateSigns {
        has_firm_cause: cause.is_some_and(|cause| !cause.is_wrapper && !cause.is_guess),
        lacks_checkout: outline.origin.checkout.is_none() && log.text.format.name == github::FORMAT.name,
    };
    let facts = log.facts();
    let role = match diagnosis.ending {
        _ if facts.is_some_and(|facts| facts.is_allowed_to_fail) && diagnosis.verdict == Verdict::Failed => {
            Role::Allowed
        }
        Some(Ending::Cancelled) => Role::Cancelled,
        _ => Role::Own,
    };
    let ended = outline.epoch.zip(outline.duration).and_then(|(epoch, duration)| epoch.micros.checked_add(duration));
    // A log that is not there tells nothing.
    let may_be_gate =
        !is_placed && diagnosis.ending == Some(Ending::Exited) && facts.is_none_or(|facts| facts.missing.is_none());
    Job {
        name,
        verdict: diagnosis.verdict,
        role,
        gate_signs: may_be_gate.then_some(signs),
        failure: cause.map(|cause| cause.text.clone()),
        is_wrapper: cause.is_some_and(|cause| cause.is_wrapper),
        line: cause.map(|cause| cause.line),
        log: Some(id),
        duration: outline.duration.or(facts.and_then(Facts::duration)),
        ended: ended.or(facts.and_then(|facts| facts.ended)),
        url: facts.and_then(|facts| facts.url.clone()),
        ..Job::default()
    }
}
