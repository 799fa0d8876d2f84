//! Which failures of a run count against it. Only its jobs together can tell.

use super::{Failure, Job, Record};
use crate::triage::{self, Role};
use crate::units::{self, SECOND};
use crate::verdict::Verdict;

impl Record {
    /// Without the failures of jobs that only gate on others, which would come and go with every real one.
    pub(super) fn without_gates(mut self) -> Self {
        let mut jobs: Vec<triage::Job> = self.jobs.iter().map(Job::for_triage).collect();
        triage::mark_gates(&mut jobs);
        let gates = self.jobs.iter_mut().zip(jobs).filter(|(_, job)| job.role == Role::Gate);
        gates.for_each(|(gate, _)| gate.failures.clear());
        self
    }

    /// Takes in the failed tries of jobs that were then run again. What failed in them passed on a retry.
    pub fn add_tries(&mut self, tries: Record) {
        for tried in tries.without_gates().jobs {
            let mut namesakes: Vec<_> = self.jobs.iter_mut().filter(|job| job.head.name == tried.head.name).collect();
            let have_passed = namesakes.iter().all(|job| job.head.verdict == Verdict::Passed);
            let Some(job) = namesakes.first_mut().filter(|_| have_passed) else { continue };
            for failure in tried.failures {
                if job.failures.iter().all(|known| known.key() != failure.key()) {
                    let title = failure.step.and_then(|step| tried.steps.get(step)).map(|step| &step.0);
                    let step = job.steps.iter().position(|step| Some(&step.0) == title);
                    job.failures.push(Failure { is_retried: true, step, ..failure });
                }
            }
        }
    }
}

impl Job {
    fn for_triage(&self) -> triage::Job {
        let duration = self.head.duration_s.map(units::micros);
        let started = self.head.started.map(|seconds| seconds.saturating_mul(SECOND));
        triage::Job {
            name: self.head.name.clone(),
            verdict: self.head.verdict,
            role: self.role,
            gate_signs: self.gate_signs,
            failure: self.failures.first().map(|failure| failure.name.clone()),
            duration,
            ended: started.zip(duration).map(|(started, duration)| started.saturating_add(duration)),
            ..triage::Job::default()
        }
    }
}
