//! The questions that can be asked about an address, whatever its service.

mod address;
pub mod github;
mod gitlab;
mod jenkins;
mod requests;

use std::io::Write;
use std::sync::OnceLock;

use whyred_parser::Verdict;
use whyred_parser::service::{Facts, Missing, State};

use crate::{Fault, FaultKind, Host, Job, Run, Service};
use address::Target;
pub use address::{Address, command_for};
use requests::{MOST_LOG_BYTES, Sink};

/// Seconds between two looks at a job that is followed.
pub(crate) const POLL_SECONDS: u64 = 2;
/// How many of a branch's runs are searched for one that passed.
const PASSED_RUNS: usize = 20;

pub struct Client<H> {
    pub host: H,
    pub address: Address,
    /// Once it is reached, more requests would only prolong it.
    pub(crate) rate_limit: OnceLock<Fault>,
}

/// Which runs of a workflow to list.
#[derive(Clone, Copy)]
pub(crate) struct Listing<'a> {
    pub branch: Option<&'a str>,
    pub is_passed_only: bool,
    pub enough: usize,
}

impl<H: Host> Client<H> {
    pub fn new(host: H, address: Address) -> Self {
        Self { host, address, rate_limit: OnceLock::new() }
    }

    /// The runs that the address names: one, except that a commit has one for each workflow. Never empty.
    pub async fn runs(&self) -> Result<Vec<Run>, Fault> {
        let runs = match &self.address.target {
            Target::GitHub(target) => target.runs(self).await?,
            Target::GitLab(target) => target.runs(self).await?,
            Target::Jenkins(target) => vec![target.run(self).await?],
            Target::File => {
                let job = Job::new(Facts::default(), self.address.url.clone());
                vec![Run { only_job: Some(job), ..Run::default() }]
            }
        };
        if runs.is_empty() {
            Err(Fault::other("It has no run yet. Push a commit, and let CI start."))
        } else {
            Ok(runs)
        }
    }

    /// The jobs that were not skipped, failed first. Never empty.
    pub async fn jobs(&self, runs: &[Run]) -> Result<Vec<Job>, Fault> {
        let mut lists = Vec::new();
        for run in runs {
            lists.push(match (&run.only_job, &self.address.target) {
                (Some(job), _) => vec![job.clone()],
                (None, Target::GitHub(target)) => target.jobs(self, run).await?,
                (None, Target::GitLab(target)) => target.jobs(self, run).await?,
                (None, Target::Jenkins(_) | Target::File) => Vec::new(),
            });
        }
        let mut jobs = Vec::new();
        for (run, list) in runs.iter().zip(&lists) {
            for mut job in list.iter().filter(|job| job.facts.state != State::Skipped).cloned() {
                let has_name = |list: &&Vec<Job>| list.iter().any(|other| other.facts.name == job.facts.name);
                if lists.len() > 1 && lists.iter().filter(has_name).count() > 1 {
                    job.facts.name = format!("{} / {}", run.name, job.facts.name);
                }
                jobs.push(job);
            }
            // A run with no job to blame would otherwise be lost among those that passed.
            if list.is_empty() && run.state == State::Failed {
                let mut facts = Facts { url: Some(run.url.clone()), ..run.facts(run.name.clone(), State::Failed) };
                facts.missing = Some(Missing::expected("The run failed before any job started. Its page says why."));
                jobs.push(Job::new(facts, self.address.url.clone()));
            }
        }
        let order = [State::Failed, State::TimedOut, State::Cancelled, State::Running];
        jobs.sort_by_key(|job| order.iter().position(|state| *state == job.facts.state).unwrap_or(order.len()));
        if jobs.is_empty() {
            Err(Fault::other("No job has run: each was skipped, or has yet to start."))
        } else {
            Ok(jobs)
        }
    }

    /// The last run of the same workflow that passed before this one: on its branch, else on the default branch.
    pub async fn last_passed(&self, run: &Run) -> Result<Option<Run>, Fault> {
        let on = async |branch: Option<&str>| {
            let mut runs = self.list_runs(run, Listing { branch, is_passed_only: true, enough: PASSED_RUNS }).await?;
            runs.retain(|other| other.state == State::Passed && other.id != run.id);
            Ok::<_, Fault>(runs)
        };
        let earlier = |runs: &[Run]| runs.iter().find(|other| other.id < run.id).cloned();
        let mut own = on(run.branch.as_deref()).await?;
        // Many forks have a branch of one name.
        own.retain(|other| other.source.is_none() || run.source.is_none() || other.source == run.source);
        if let Some(found) = earlier(&own) {
            return Ok(Some(found));
        }
        let mut default = match self.default_branch().await? {
            Some(branch) => on(Some(&branch)).await?,
            None => Vec::new(),
        };
        default.retain(|other| self.is_in_repository(other));
        Ok(earlier(&default).or(own.pop()).or(default.pop()))
    }

    /// The last few runs of the same workflow on the same branch that passed or failed, oldest first.
    pub async fn recent(&self, run: &Run, count: usize) -> Result<Vec<Run>, Fault> {
        // Some of them will have been cancelled.
        let enough = count.saturating_mul(2).min(usize::MAX - 1);
        let mut runs =
            self.list_runs(run, Listing { branch: run.branch.as_deref(), is_passed_only: false, enough }).await?;
        runs.retain(|other| matches!(other.state, State::Passed | State::Failed | State::TimedOut));
        runs.retain(|other| other.source.is_none() || run.source.is_none() || other.source == run.source);
        runs.truncate(count);
        runs.reverse();
        Ok(runs)
    }

    /// Newest first, whatever order the service has.
    async fn list_runs(&self, run: &Run, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        let mut runs = match &self.address.target {
            Target::GitHub(target) => target.runs_of(self, &run.workflow, listing).await?,
            Target::GitLab(target) => target.pipelines(self, listing).await?,
            Target::Jenkins(target) => target.builds(self, listing).await?,
            Target::File => return Err(Fault::other("A plain file has no other runs. Give the address of a run.")),
        };
        runs.sort_by_key(|run| std::cmp::Reverse(run.id));
        runs.dedup_by_key(|run| run.id);
        Ok(runs)
    }

    pub(crate) async fn default_branch(&self) -> Result<Option<String>, Fault> {
        #[derive(serde::Deserialize)]
        struct Repository {
            default_branch: Option<String>,
        }
        let url = match &self.address.target {
            Target::GitHub(target) => &target.repository,
            Target::GitLab(target) => &target.project,
            Target::Jenkins(_) | Target::File => return Ok(None),
        };
        match self.json::<Repository>(url).await {
            Err(fault) if fault.is_refusal() => Ok(None),
            found => found.map(|repository| repository.default_branch),
        }
    }

    fn is_in_repository(&self, run: &Run) -> bool {
        let own = self.address.url.segments().into_iter().take(2).collect::<Vec<_>>().join("/");
        run.source.as_ref().is_none_or(|source| source.eq_ignore_ascii_case(&own))
    }

    /// Whether [`Self::follow`] would have to wait for the job's end.
    pub fn can_follow(&self, job: &Job) -> bool {
        matches!(self.address.service(), Service::GitLab | Service::Jenkins)
            && self.address.is_job()
            && !self.address.is_own_job
            && matches!(job.facts.state, State::Running | State::Queued)
    }

    /// Writes the job's log as it is now. What is missing from it is noted in the job's facts, and the fault
    /// behind that is returned.
    pub async fn download(&self, job: &mut Job, out: &mut dyn Write) -> Option<Fault> {
        let mut sink = Sink::new(out, MOST_LOG_BYTES);
        let is_github = self.address.service() == Service::GitHub;
        let result = match (&self.address.target, job.facts.state) {
            _ if job.facts.missing.is_some() => return None,
            (_, state @ (State::Queued | State::Running)) if is_github || state == State::Queued => {
                job.facts.missing = Some(Missing::expected(match state {
                    State::Queued => "The job has not started yet.",
                    _ => "The job is still running, and GitHub gives its log only when it has ended.",
                }));
                return None;
            }
            (Target::GitHub(_), _) => self.get(&job.api.join("logs"), &mut sink).await.map(drop),
            (Target::GitLab(target), _) => target.trace(self, job, &mut sink).await,
            (Target::Jenkins(_), _) => self.get(&job.api.join("consoleText"), &mut sink).await.map(drop),
            (Target::File, _) => self.get(&job.api, &mut sink).await.map(drop),
        };
        self.note(job, result, sink.received > 0)
    }

    /// As [`Self::download`], but goes on writing until the job has ended, and then brings its facts up to date.
    pub async fn follow(&self, job: &mut Job, out: &mut dyn Write) -> Option<Fault> {
        let mut sink = Sink::new(out, MOST_LOG_BYTES);
        let result = match &self.address.target {
            Target::GitLab(target) => target.follow(self, job, &mut sink).await,
            Target::Jenkins(target) => target.follow(self, job, &mut sink).await,
            Target::GitHub(_) | Target::File => Err(Fault::other("Only GitLab and Jenkins give a running job's log.")),
        };
        self.note(job, result, !sink.is_untouched())
    }

    fn note(&self, job: &mut Job, result: Result<(), Fault>, has_text: bool) -> Option<Fault> {
        let facts = &mut job.facts;
        let is_listed = facts.state != State::Unknown;
        let is_absent = result.as_ref().map_or_else(|fault| fault.kind == FaultKind::NotFound, |()| !has_text);
        let fault = match result {
            _ if is_absent && is_listed && !has_text => {
                let (verdict, service) = (facts.state.verdict(), self.address.service().title());
                if facts.state == State::Cancelled || verdict == Verdict::Unknown {
                    facts.missing = Some(Missing::expected("The job has printed nothing."));
                    return None;
                }
                Fault::other(format!("{service} has no log of this job. It was deleted, or its runner was lost."))
            }
            Ok(()) => return None,
            Err(fault) => fault,
        };
        facts.missing = Some(Missing { message: fault.message.clone(), is_fault: true, has_text });
        Some(fault)
    }
}
