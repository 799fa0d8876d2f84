//! GitHub Actions: github.com, ghe.com and Enterprise Server.

pub(crate) mod comment;
mod replies;

use base64::prelude::*;
use serde_json::Value;

pub use comment::Commented;

use crate::api::Api;
use crate::json::{id, text};
use crate::run::{Listing, newest_first};
use crate::url::{escape, unescape};
use crate::{Environment, Fault, Host, Job, Run, Service, Url};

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

    pub async fn runs(&self, api: &Api<'_, impl Host>) -> Result<Vec<Run>, Fault> {
        let (path, job) = match &self.named {
            Named::Run { id, attempt: None } => (format!("runs/{id}"), None),
            Named::Run { id, attempt: Some(attempt) } => (format!("runs/{id}/attempts/{attempt}"), None),
            Named::Job(id) => {
                let job = api.json(&self.actions(&format!("jobs/{id}"))).await?;
                (format!("runs/{}", job["run_id"].as_u64().unwrap_or_default()), Some(job))
            }
            Named::Workflow { file, branch } => return self.latest_of(api, file, branch.as_deref()).await,
            Named::Commit(sha) => return self.latest(api, "head_sha", sha).await,
            Named::PullRequest(number) => {
                let pull = api.json(&self.repository.join(&format!("pulls/{number}"))).await?;
                let sha = pull["head"]["sha"].as_str().ok_or_else(|| api.unreadable())?;
                return self.latest(api, "head_sha", sha).await;
            }
            Named::Branch(Some(branch)) => return self.latest(api, "branch", branch).await,
            Named::Branch(None) => {
                let default = api.default_branch(&self.repository).await?;
                return self.latest(api, "branch", &default.unwrap_or_default()).await;
            }
        };
        let mut run = replies::run(&api.json(&self.actions(&path)).await?, &self.web);
        run.only_job = job.map(|job| self.job(&job, &run));
        Ok(vec![run])
    }

    /// Of the newest commit that the filter lets through, each workflow's newest run.
    async fn latest(&self, api: &Api<'_, impl Host>, filter: &str, value: &str) -> Result<Vec<Run>, Fault> {
        let mut runs = self.list(api, &self.actions(&format!("runs?{filter}={}", escape(value))), 100).await?;
        let commit = newest(&runs).and_then(|run| run.commit.clone());
        let mut workflows = std::collections::HashSet::new();
        runs.retain(|run| run.commit == commit && workflows.insert(run.workflow.clone()));
        Ok(runs)
    }

    /// With no branch, the default one; and any, for a workflow that runs only on pull requests.
    async fn latest_of(&self, api: &Api<'_, impl Host>, file: &str, branch: Option<&str>) -> Result<Vec<Run>, Fault> {
        let on = async |branch| self.runs_of(api, file, Listing { branch, is_passed_only: false, enough: 1 }).await;
        let default = if branch.is_none() { api.default_branch(&self.repository).await? } else { None };
        let wanted = branch.or(default.as_deref());
        let mut runs = if wanted.is_some() { on(wanted).await? } else { Vec::new() };
        if runs.is_empty() && branch.is_none() {
            runs = on(None).await?;
        }
        Ok(newest(&runs).cloned().into_iter().collect())
    }

    pub async fn runs_of(
        &self,
        api: &Api<'_, impl Host>,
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
        self.list(api, &url, listing.enough).await
    }

    /// Newest first.
    async fn list(&self, api: &Api<'_, impl Host>, url: &Url, enough: usize) -> Result<Vec<Run>, Fault> {
        let found = api.list(url, "/workflow_runs", enough).await?;
        Ok(newest_first(found.iter().map(|run| replies::run(run, &self.web))))
    }

    pub async fn jobs(&self, api: &Api<'_, impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        let list = match self.named {
            Named::Run { id, attempt: Some(attempt) } if id == run.id => format!("attempts/{attempt}/jobs"),
            _ => "jobs?filter=latest".into(),
        };
        self.list_jobs(api, run, &list).await
    }

    /// The jobs of all its attempts.
    pub async fn tries(&self, api: &Api<'_, impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        self.list_jobs(api, run, "jobs?filter=all").await
    }

    async fn list_jobs(&self, api: &Api<'_, impl Host>, run: &Run, list: &str) -> Result<Vec<Job>, Fault> {
        let url = self.actions(&format!("runs/{}/{list}", run.id));
        Ok(api.list(&url, "/jobs", usize::MAX).await?.iter().map(|job| self.job(job, run)).collect())
    }

    fn job(&self, job: &Value, run: &Run) -> Job {
        Job {
            api: self.actions(&format!("jobs/{}", id(job))),
            runner: text(&job["runner_name"]),
            facts: replies::facts(job, run, &self.web),
        }
    }
}

/// A branch's runs include those of any fork's branch of that name, which count only where it has none of its own.
fn newest(runs: &[Run]) -> Option<&Run> {
    runs.iter().find(|run| run.fork.is_none()).or(runs.first())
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
