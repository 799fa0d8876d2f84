//! A log as one job of a run.

use crate::log::Log;
use crate::outline::Ending;
use crate::triage::{GateSigns, Job, Role};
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
        has_checkout: outline.origin.checkout.is_some(),
    };
    Job {
        name,
        verdict: diagnosis.verdict,
        role: if diagnosis.ending == Some(Ending::Cancelled) { Role::Cancelled } else { Role::Own },
        gate_signs: (!is_placed && diagnosis.ending == Some(Ending::Exited)).then_some(signs),
        failure: cause.map(|cause| cause.text.clone()),
        is_wrapper: cause.is_some_and(|cause| cause.is_wrapper),
        line: cause.map(|cause| cause.line),
        log: Some(id),
        duration: outline.duration,
        ended: outline.epoch.zip(outline.duration).and_then(|(epoch, duration)| epoch.micros.checked_add(duration)),
        ..Job::default()
    }
}
