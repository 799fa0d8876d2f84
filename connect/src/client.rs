//! The questions that can be asked about an address, whatever its service.

use std::io::Write;
use std::sync::OnceLock;

use whyred_parser::Verdict;
use whyred_parser::service::{Facts, Missing, State};

use crate::address::{Address, Target};
use crate::api::Api;
use crate::github::{Commented, comment};
use crate::run::{Listing, newest_first};
use crate::sink::Sink;
use crate::{Fault, FaultKind, Host, Job, Run, Service, jenkins};

/// As much as the parser reads of one log.
const MOST_LOG_BYTES: u64 = 16 << 30;
/// How many of a branch's runs are searched for one that passed.
const PASSED_RUNS: usize = 20;

pub struct Client<H> {
    pub host: H,
    pub address: Address,
    halt: OnceLock<Fault>,
}

impl<H: Host> Client<H> {
    pub fn new(host: H, address: Address) -> Self {
        Self { host, address, halt: OnceLock::new() }
    }

    fn api(&self) -> Api<'_, H> {
        Api { host: &self.host, access: &self.address.access, halt: &self.halt }
    }

    /// The runs that the address names: one, except that a commit has one for each workflow. Never empty.
    pub async fn runs(&self) -> Result<Vec<Run>, Fault> {
        let mut runs = match &self.address.target {
            Target::GitHub(target) => target.runs(&self.api()).await?,
            Target::GitLab(target) => target.runs(&self.api()).await?,
            Target::Jenkins(target) => vec![target.run(&self.api()).await?],
            Target::File => {
                let job = Job::new(Facts::default(), self.address.url.clone());
                vec![Run { only_job: Some(job), ..Run::default() }]
            }
        };
        // Only a single job can be fetched without its run's id.
        if runs.iter().any(|run| run.id == 0 && run.only_job.is_none()) {
            return Err(self.api().unreadable());
        }
        // One job was asked about, so what became of its run does not excuse it.
        runs.iter_mut().flat_map(|run| &mut run.only_job).for_each(|job| job.facts.is_allowed_to_fail = false);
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
                (None, Target::GitHub(target)) => target.jobs(&self.api(), run).await?,
                (None, Target::GitLab(target)) => target.jobs(&self.api(), run).await?,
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

    /// What to compare `own`, which are jobs of `runs`, with: the last runs that passed, and their like jobs.
    pub async fn baseline(&self, runs: &[Run], own: &[Job]) -> Result<(Vec<Run>, Vec<Job>), Fault> {
        let mut passed = Vec::new();
        for run in runs {
            if runs.len() == 1 || own.iter().any(|job| job.facts.run_url.as_ref() == Some(&run.url)) {
                passed.extend(self.last_passed(run).await?);
            }
        }
        if passed.is_empty() {
            return Err(Fault::other("No other run has passed, on its branch or on the default branch."));
        }
        let mut jobs = self.jobs(&passed).await?;
        let is_among = |job: &Job, others: &[Job]| others.iter().any(|other| other.facts.name == job.facts.name);
        // A job that is new to the matrix is compared with the one that is most like it.
        if own.iter().all(|job| is_among(job, &jobs)) {
            jobs.retain(|job| is_among(job, own));
        }
        Ok((passed, jobs))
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
        own.retain(|other| other.fork == run.fork);
        if let Some(found) = earlier(&own) {
            return Ok(Some(found));
        }
        let mut default = match self.default_branch().await? {
            Some(branch) => on(Some(&branch)).await?,
            None => Vec::new(),
        };
        default.retain(|other| other.fork.is_none());
        Ok(earlier(&default).or(own.pop()).or(default.pop()))
    }

    /// The last few runs of the same workflow on the same branch that passed or failed, oldest first.
    pub async fn recent(&self, run: &Run, count: usize) -> Result<Vec<Run>, Fault> {
        Ok(self.ended_on(run, count).await?.into_iter().take(count).rev().collect())
    }

    /// As [`Self::recent`], but up to this run, and on the default branch too: what fails there is not its doing.
    pub async fn leading_to(&self, run: &Run, count: usize) -> Result<Vec<Run>, Fault> {
        let mut runs = self.ended_on(run, count).await?;
        let default = Run { branch: self.default_branch().await?, fork: None, ..run.clone() };
        if default.branch.is_some() && (&default.branch, &default.fork) != (&run.branch, &run.fork) {
            runs.extend(self.ended_on(&default, count).await?);
        }
        let earlier = newest_first(runs.into_iter().filter(|other| other.id <= run.id));
        Ok(earlier.into_iter().take(count).rev().collect())
    }

    /// Those of this run's workflow and branch that passed or failed, newest first. There are often more than `count`.
    async fn ended_on(&self, run: &Run, count: usize) -> Result<Vec<Run>, Fault> {
        // Some of them will have been cancelled.
        let enough = count.saturating_mul(2).min(usize::MAX - 1);
        let mut runs =
            self.list_runs(run, Listing { branch: run.branch.as_deref(), is_passed_only: false, enough }).await?;
        runs.retain(|other| matches!(other.state, State::Passed | State::Failed | State::TimedOut));
        runs.retain(|other| other.fork == run.fork);
        Ok(runs)
    }

    /// The failed tries of a run's jobs that passed when they were run again. [`Self::jobs`] has only the last try.
    pub async fn failed_tries(&self, run: &Run) -> Result<Vec<Job>, Fault> {
        let tries = match &self.address.target {
            Target::GitHub(target) if run.attempt > 1 => target.tries(&self.api(), run).await?,
            Target::GitLab(target) => target.tries(&self.api(), run).await?,
            _ => Vec::new(),
        };
        let has_passed = |name| tries.iter().any(|job| job.facts.state == State::Passed && job.facts.name == name);
        let has_failed = |job: &&Job| matches!(job.facts.state, State::Failed | State::TimedOut);
        Ok(tries.iter().filter(has_failed).filter(|job| has_passed(job.facts.name.as_str())).cloned().collect())
    }

    /// Newest first.
    async fn list_runs(&self, run: &Run, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        match &self.address.target {
            Target::GitHub(target) => target.runs_of(&self.api(), &run.workflow, listing).await,
            Target::GitLab(target) => target.pipelines(&self.api(), listing).await,
            Target::Jenkins(target) => target.builds(&self.api(), listing).await,
            Target::File => Err(Fault::other("A plain file has no other runs. Give the address of a run.")),
        }
    }

    async fn default_branch(&self) -> Result<Option<String>, Fault> {
        match &self.address.target {
            Target::GitHub(target) => self.api().default_branch(&target.repository).await,
            Target::GitLab(target) => self.api().default_branch(&target.project).await,
            Target::Jenkins(_) | Target::File => Ok(None),
        }
    }

    /// Puts `markdown` in the workflow's one comment on the run's pull request, whose `number` may be known. A new
    /// comment is made only for `is_news`.
    pub async fn comment(
        &self,
        run: &Run,
        number: Option<u64>,
        markdown: &str,
        is_news: bool,
    ) -> Result<Commented, Fault> {
        let Target::GitHub(target) = &self.address.target else { return Ok(Commented::Outdated) };
        match comment::pull_request(&self.api(), &target.repository, run, number).await? {
            Some(pull) => {
                comment::write(&self.api(), &target.repository, (pull, &run.workflow), markdown, is_news).await
            }
            None => Ok(Commented::Outdated),
        }
    }

    /// Whether [`Self::follow`] would have to wait for the job's end.
    pub fn can_follow(&self, job: &Job) -> bool {
        matches!(self.address.service(), Service::GitLab | Service::Jenkins)
            && self.address.is_job()
            && !self.address.is_own_job
            && job.facts.state.is_under_way()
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
            (Target::GitHub(_), _) => self.api().get(&job.api.join("logs"), &mut sink).await.map(drop),
            (Target::GitLab(target), _) => target.trace(&self.api(), job, &mut sink).await,
            (Target::Jenkins(_), _) => self.api().get(&job.api.join("consoleText"), &mut sink).await.map(drop),
            (Target::File, _) => self.api().get(&job.api, &mut sink).await.map(drop),
        };
        // GitHub would refuse the other logs too, and allows only 60 requests an hour without a token.
        if let Some(fault) = result.as_ref().err().filter(|fault| is_github && fault.kind == FaultKind::Denied) {
            self.halt.get_or_init(|| fault.clone());
        }
        self.note(job, result, sink.received > 0)
    }

    /// As [`Self::download`], but goes on writing until the job has ended, and then brings its facts up to date.
    pub async fn follow(&self, job: &mut Job, out: &mut dyn Write) -> Option<Fault> {
        let mut sink = Sink::new(out, MOST_LOG_BYTES);
        let result = match &self.address.target {
            Target::GitLab(target) => target.follow(&self.api(), job, &mut sink).await,
            Target::Jenkins(_) => jenkins::follow(&self.api(), job, &mut sink).await,
            Target::GitHub(_) | Target::File => Err(Fault::other("Only GitLab and Jenkins give a running job's log.")),
        };
        self.note(job, result, sink.received > 0)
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
