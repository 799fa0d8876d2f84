//! GitHub Actions: github.com, ghe.com and Enterprise Server.

mod comment;
mod replies;

use base64::prelude::*;

pub use comment::Commented;

use super::{Client, Listing};
use crate::url::{escape, unescape};
use crate::{Environment, Fault, Host, Job, Run, Service, Url};
use replies::{ApiJob, ApiRun, Jobs, PullRequest, Runs};

#[derive(Clone)]
pub(crate) struct Target {
    pub api: Url,
    /// In the API.
    pub repository: Url,
    web: Url,
    named: Named,
}

#[derive(Clone)]
enum Named {
    Run {
        id: u64,
        attempt: Option<u64>,
    },
    Job(u64),
    PullRequest(u64),
    Commit(String),
    /// `None` for the default branch.
    Branch(Option<String>),
    Workflow {
        file: String,
        branch: Option<String>,
    },
}

/// The header with which git signs in to GitHub.
pub fn git_header(token: &str) -> String {
    format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{token}")))
}

/// Whether the server is known to be GitHub, whatever the path.
pub(crate) fn is_server(url: &Url, environment: Environment) -> bool {
    let named = [environment.home(Service::GitHub), environment.url(&["GH_HOST"])];
    named.iter().flatten().any(|server| url.is_under(server))
        || url.host().starts_with("github.")
        || url.host().ends_with(".ghe.com")
}

impl Target {
    pub fn of(url: &Url, environment: Environment) -> Option<Self> {
        let segments = url.segments();
        let [owner, name, rest @ ..] = &segments[..] else { return None };
        let number = |text: &str| text.parse().ok();
        // Other servers have paths like the last few too.
        let is_known = is_server(url, environment);
        let named = match rest {
            ["actions", "runs", _, "job", id] | ["actions", "runs", _, "attempts", _, "job", id] => {
                Named::Job(number(id)?)
            }
            ["actions", "runs", id, "attempts", attempt] => Named::Run { id: number(id)?, attempt: number(attempt) },
            ["actions", "runs", id] | ["actions", "runs", id, "workflow" | "usage"] => {
                Named::Run { id: number(id)?, attempt: None }
            }
            ["actions", "workflows", file] => {
                let query = url.parameter("query").unwrap_or_default();
                let branch = query.split(' ').find_map(|term| term.strip_prefix("branch:")).map(str::to_owned);
                Named::Workflow { file: (*file).into(), branch }
            }
            ["pull", id] | ["pull", id, "checks" | "files" | "changes" | "commits"] => {
                match url.parameter("check_run_id") {
                    Some(job) => Named::Job(number(&job)?),
                    None => Named::PullRequest(number(id)?),
                }
            }
            ["runs", id] if is_known => Named::Job(number(id)?),
            ["commit", sha] | ["commit", sha, "checks"] if is_known && !sha.contains('.') => {
                Named::Commit((*sha).into())
            }
            ["tree", branch @ ..] if is_known && !branch.is_empty() => Named::Branch(Some(unescape(&branch.join("/")))),
            ["actions"] if is_known => Named::Branch(None),
            [] if is_known && !url.is_loopback() => Named::Branch(None),
            _ => return None,
        };
        let api = api_of(url, environment)?;
        Some(Self { repository: api.join(&format!("repos/{owner}/{name}")), api, web: url.truncated(2), named })
    }

    pub fn is_job(&self) -> bool {
        matches!(self.named, Named::Job(_))
    }

    fn actions(&self, rest: &str) -> Url {
        self.repository.join(&format!("actions/{rest}"))
    }

    pub async fn runs(&self, client: &Client<impl Host>) -> Result<Vec<Run>, Fault> {
        let one = async |id: u64, attempt: Option<u64>| {
            let attempts = attempt.map(|attempt| format!("/attempts/{attempt}")).unwrap_or_default();
            let run: ApiRun = client.json(&self.actions(&format!("runs/{id}{attempts}"))).await?;
            Ok::<_, Fault>(run.into_run(&self.web))
        };
        let filter = match &self.named {
            Named::Run { id, attempt } => return Ok(vec![one(*id, *attempt).await?]),
            Named::Job(id) => {
                let job: ApiJob = client.json(&self.actions(&format!("jobs/{id}"))).await?;
                let run = one(job.run_id, None).await?;
                // The run may have passed on a later attempt.
                let mut job = self.job(job, &run);
                job.facts.is_allowed_to_fail = false;
                return Ok(vec![Run { only_job: Some(job), ..run }]);
            }
            Named::Workflow { file, branch } => return self.latest_of(client, file, branch.clone()).await,
            Named::PullRequest(number) => {
                let pull: PullRequest = client.json(&self.repository.join(&format!("pulls/{number}"))).await?;
                format!("head_sha={}", escape(&pull.head.sha))
            }
            Named::Commit(sha) => format!("head_sha={sha}"),
            Named::Branch(Some(branch)) => format!("branch={}", escape(branch)),
            Named::Branch(None) => format!("branch={}", escape(&client.default_branch().await?.unwrap_or_default())),
        };
        let mut runs = self.list(client, &self.actions(&format!("runs?{filter}")), 100).await?;
        // Of the newest commit, each workflow's newest run.
        let commit = runs.first().and_then(|run| run.commit.clone());
        let mut workflows = std::collections::HashSet::new();
        runs.retain(|run| run.commit == commit && workflows.insert(run.workflow.clone()));
        Ok(runs)
    }

    /// With no branch, the default one; and any, for a workflow that runs only on pull requests.
    async fn latest_of(
        &self,
        client: &Client<impl Host>,
        file: &str,
        branch: Option<String>,
    ) -> Result<Vec<Run>, Fault> {
        let on = async |branch| self.runs_of(client, file, Listing { branch, is_passed_only: false, enough: 1 }).await;
        let default = if branch.is_none() { client.default_branch().await? } else { None };
        let wanted = branch.as_deref().or(default.as_deref());
        let mut runs = if wanted.is_some() { on(wanted).await? } else { Vec::new() };
        if runs.is_empty() && branch.is_none() {
            runs = on(None).await?;
        }
        runs.truncate(1);
        Ok(runs)
    }

    pub async fn runs_of(
        &self,
        client: &Client<impl Host>,
        workflow: &str,
        listing: Listing<'_>,
    ) -> Result<Vec<Run>, Fault> {
        let mut url = self.actions(&format!("workflows/{workflow}/runs"));
        if let Some(branch) = listing.branch {
            url = url.with_parameter(&format!("branch={}", escape(branch)));
        }
        if listing.is_passed_only {
            url = url.with_parameter("status=success");
        }
        self.list(client, &url, listing.enough).await
    }

    /// Newest first.
    async fn list(&self, client: &Client<impl Host>, url: &Url, enough: usize) -> Result<Vec<Run>, Fault> {
        let found = client.list(url, enough, |page: Runs| page.workflow_runs).await?;
        let mut runs: Vec<Run> = found.into_iter().map(|run| run.into_run(&self.web)).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.id));
        Ok(runs)
    }

    pub async fn jobs(&self, client: &Client<impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        let list = match self.named {
            Named::Run { id, attempt: Some(attempt) } if id == run.id => format!("attempts/{attempt}/jobs"),
            _ => "jobs?filter=latest".into(),
        };
        let url = self.actions(&format!("runs/{}/{list}", run.id));
        let jobs = client.list(&url, usize::MAX, |page: Jobs| page.jobs).await?;
        Ok(jobs.into_iter().map(|job| self.job(job, run)).collect())
    }

    fn job(&self, job: ApiJob, run: &Run) -> Job {
        Job {
            api: self.actions(&format!("jobs/{}", job.id)),
            runner: job.runner_name.clone(),
            facts: job.into_facts(run, &self.web),
        }
    }
}

fn api_of(url: &Url, environment: Environment) -> Option<Url> {
    let is_named = environment.url(&["GITHUB_SERVER_URL"]).is_some_and(|server| url.is_under(&server));
    match environment.url(&["GITHUB_API_URL"]) {
        Some(api) if is_named => Some(api),
        _ if url.authority() == "github.com" => Url::parse("https://api.github.com"),
        _ if url.host().ends_with(".ghe.com") => Url::parse(&format!("https://api.{}", url.host())),
        _ => Some(url.truncated(0).join("api/v3")),
    }
}
