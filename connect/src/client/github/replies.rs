//! The parts of GitHub's replies that are read. Links are built from ids, never taken from a reply.

use serde::Deserialize;
use whyred_parser::service::{Facts, State, Step, moment};

use crate::{Run, Url};

#[derive(Deserialize)]
pub struct Runs {
    pub workflow_runs: Vec<ApiRun>,
}

#[derive(Deserialize)]
pub struct Jobs {
    pub jobs: Vec<ApiJob>,
}

#[derive(Deserialize)]
pub struct ApiRun {
    id: u64,
    name: Option<String>,
    workflow_id: Option<u64>,
    run_number: Option<u64>,
    run_attempt: Option<u64>,
    head_branch: Option<String>,
    head_sha: Option<String>,
    head_repository: Option<Repository>,
    run_started_at: Option<String>,
    created_at: Option<String>,
    #[serde(flatten)]
    progress: Progress,
}

#[derive(Deserialize)]
struct Repository {
    full_name: Option<String>,
}

#[derive(Deserialize)]
pub struct ApiJob {
    pub id: u64,
    #[serde(default)]
    pub run_id: u64,
    pub runner_name: Option<String>,
    name: String,
    steps: Option<Vec<ApiStep>>,
    #[serde(flatten)]
    progress: Progress,
}

#[derive(Deserialize)]
struct ApiStep {
    name: String,
    #[serde(flatten)]
    progress: Progress,
}

#[derive(Deserialize)]
struct Progress {
    status: Option<String>,
    conclusion: Option<String>,
    started_at: Option<String>,
    completed_at: Option<String>,
}

#[derive(Deserialize)]
pub struct PullRequest {
    #[serde(default)]
    pub number: u64,
    pub head: Head,
}

#[derive(Deserialize)]
pub struct Head {
    pub sha: String,
}

impl Progress {
    fn state(&self) -> State {
        match (self.conclusion.as_deref(), self.status.as_deref()) {
            (Some("success" | "neutral"), _) => State::Passed,
            (Some("failure" | "startup_failure"), _) => State::Failed,
            (Some("timed_out"), _) => State::TimedOut,
            (Some("cancelled"), _) => State::Cancelled,
            (Some("skipped" | "stale"), _) => State::Skipped,
            (None, Some("in_progress")) => State::Running,
            (None, Some("queued" | "waiting" | "pending" | "requested")) | (Some("action_required"), _) => {
                State::Queued
            }
            _ => State::Unknown,
        }
    }
}

impl ApiRun {
    /// `web` is the repository's page.
    pub fn into_run(self, web: &Url) -> Run {
        Run {
            id: self.id,
            attempt: self.run_attempt.unwrap_or(1),
            number: self.run_number.unwrap_or(self.id),
            url: format!("{}/actions/runs/{}", web.label(), self.id),
            state: self.progress.state(),
            branch: self.head_branch,
            commit: self.head_sha,
            started: self.run_started_at.or(self.created_at).as_deref().and_then(moment),
            workflow: self.workflow_id.unwrap_or_default().to_string(),
            name: self.name.unwrap_or_else(|| "Workflow".into()),
            source: self.head_repository.and_then(|repository| repository.full_name),
            only_job: None,
        }
    }
}

impl ApiJob {
    pub fn into_facts(self, run: &Run, web: &Url) -> Facts {
        let time = |time: &Option<String>| time.as_deref().and_then(moment);
        let step = |ApiStep { name, progress }| Step {
            name,
            state: progress.state(),
            started: time(&progress.started_at),
            ended: time(&progress.completed_at),
        };
        let has_run = |step: &Step| !matches!(step.state, State::Skipped | State::Queued);
        Facts {
            url: Some(format!("{}/job/{}", run.url, self.id)),
            repository: Some(web.label()),
            started: time(&self.progress.started_at),
            ended: time(&self.progress.completed_at),
            steps: self.steps.into_iter().flatten().map(step).filter(has_run).collect(),
            ..run.facts(self.name, self.progress.state())
        }
    }
}
