//! Finds the jobs that only gate on others: those that a branch rule requires, and that fail when any other did.

use serde::{Deserialize, Serialize};

use super::{Job, Role};
use crate::units::{Micros, SECOND};
use crate::verdict::Verdict;

const LONGEST_GATE: Micros = 120 * SECOND;
const NAMES: [&str; 16] = [
    "all",
    "alls",
    "results",
    "complete",
    "conclusion",
    "done",
    "finish",
    "gate",
    "green",
    "ok",
    "passed",
    "required",
    "result",
    "status",
    "success",
    "summary",
];
const OTHER_JOBS: [&str; 6] = ["jobs", "job(s)", "needs", "required job", "required check", "upstream job"];

/// What a job's log tells. A job whose cause is in a file or a test is no gate, and has none. Sites store this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GateSigns {
    pub has_firm_cause: bool,
    /// Only on GitHub is a checkout a step that a job can leave out. Elsewhere a log may just not show it.
    pub lacks_checkout: bool,
}

/// No sign is enough alone, except that its error speaks of other jobs.
pub fn mark(jobs: &mut [Job]) {
    let has_failed = |job: &&Job| job.verdict == Verdict::Failed && job.role != Role::Allowed;
    let first_end = jobs.iter().filter(has_failed).filter_map(|job| job.ended).min();
    let is_gate = |job: &Job| {
        let Some(GateSigns { has_firm_cause, lacks_checkout }) = job.gate_signs else { return false };
        let (name, text) = (job.name.to_lowercase(), job.failure.as_deref().unwrap_or_default().to_lowercase());
        let started = job.ended.zip(job.duration).map(|(ended, duration)| ended.saturating_sub(duration));
        let is_later =
            started.zip(first_end).is_some_and(|(started, first)| started >= first && job.ended > Some(first));
        let is_named_so = name.split(|mark: char| !mark.is_alphanumeric()).any(|word| NAMES.contains(&word));
        let signs = [!has_firm_cause, is_named_so && (is_later || lacks_checkout), is_later && lacks_checkout];
        let speaks_of_jobs = OTHER_JOBS.iter().any(|words| text.contains(words)) && text.contains("fail");
        (job.verdict, job.role) == (Verdict::Failed, Role::Own)
            && job.duration.is_none_or(|duration| duration <= LONGEST_GATE)
            && (speaks_of_jobs || signs.iter().filter(|&&sign| sign).count() >= 2)
    };
    let gates: Vec<usize> = (0..jobs.len()).filter(|&at| is_gate(&jobs[at])).collect();
    if gates.len() < jobs.iter().filter(has_failed).count() {
        gates.into_iter().for_each(|at| jobs[at].role = Role::Gate);
    }
}
