//! Runs and jobs, the same for every service.

use std::cmp::Reverse;
use std::collections::HashSet;

use whyred_parser::Verdict;
use whyred_parser::service::{Facts, State};
use whyred_parser::words::clip;

use crate::Url;

const FILE_NAME_BYTES: usize = 200;

/// One run of a workflow, one pipeline, or one build.
#[derive(Clone, Default)]
pub struct Run {
    /// The service's own. A later run has a higher one.
    pub id: u64,
    /// From 1. Running it again keeps the id.
    pub attempt: u64,
    /// As people see it.
    pub number: u64,
    /// The workflow's name.
    pub name: String,
    pub url: String,
    pub state: State,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// What its workflow is called in a request.
    pub(crate) workflow: String,
    /// `OWNER/NAME` of the fork that its branch is in.
    pub(crate) fork: Option<String>,
    /// Set when the address names one job.
    pub(crate) only_job: Option<Job>,
}

#[derive(Clone)]
pub struct Job {
    pub facts: Facts,
    /// The name of the machine that runs it, on GitHub.
    pub runner: Option<String>,
    /// The job in its service's API, or the file itself.
    pub(crate) api: Url,
}

/// Which runs of a workflow to list.
#[derive(Clone, Copy)]
pub(crate) struct Listing<'a> {
    pub branch: Option<&'a str>,
    pub is_passed_only: bool,
    pub enough: usize,
}

impl Job {
    pub(crate) fn new(facts: Facts, api: Url) -> Self {
        Self { facts, runner: None, api }
    }
}

impl Run {
    /// What a job shares with its run.
    pub(crate) fn facts(&self, name: String, state: State) -> Facts {
        Facts {
            name,
            state,
            is_allowed_to_fail: self.state == State::Passed && state.verdict() == Verdict::Failed,
            run_url: Some(self.url.clone()),
            branch: self.full_branch(),
            commit: self.commit.clone(),
            ..Facts::default()
        }
    }

    pub(crate) fn fork_owner(&self) -> Option<&str> {
        self.fork.as_deref()?.split('/').next()
    }

    /// A fork's is `OWNER:BRANCH`, so that its `main` is not taken for the project's own.
    fn full_branch(&self) -> Option<String> {
        let branch = self.branch.as_ref()?;
        Some(self.fork_owner().map_or_else(|| branch.clone(), |owner| format!("{owner}:{branch}")))
    }
}

/// Whatever order the service has. A run that two pages listed comes once.
pub(crate) fn newest_first(runs: impl IntoIterator<Item = Run>) -> Vec<Run> {
    let mut runs: Vec<Run> = runs.into_iter().collect();
    runs.sort_by_key(|run| Reverse(run.id));
    runs.dedup_by_key(|run| run.id);
    runs
}

/// A name for each job's file, safe in an archive and different from the others.
pub fn file_names(jobs: &[Job]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |job: &Job| {
        let plain = job.facts.name.replace(|mark: char| mark.is_control() || "/\\:".contains(mark), "_");
        let plain = clip(plain.trim_start_matches(['.', '_']), FILE_NAME_BYTES);
        let plain = if plain.is_empty() { "job" } else { &plain };
        let spelt = |copy| if copy == 1 { format!("{plain}.log") } else { format!("{plain} ({copy}).log") };
        (1..).map(spelt).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    jobs.iter().map(name).collect()
}
