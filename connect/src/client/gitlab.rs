//! GitLab CI: gitlab.com and any other instance.

use serde::Deserialize;
use whyred_parser::service::{Facts, Missing, State, moment};

use super::requests::Sink;
use super::{Client, Listing, POLL_SECONDS};
use crate::url::{escape, unescape};
use crate::{Environment, Fault, Host, Job, Reply, Run, Service, Url};

/// With those that it triggers.
const MOST_PIPELINES: usize = 100;

#[derive(Clone)]
pub(crate) struct Target {
    pub api: Url,
    /// In the API.
    pub project: Url,
    web: Url,
    named: Named,
}

#[derive(Clone)]
enum Named {
    Pipeline(u64),
    Job(u64),
    MergeRequest(u64),
    /// `None` for the default branch.
    Branch(Option<String>),
}

#[derive(Default, Deserialize)]
struct Pipeline {
    id: u64,
    iid: Option<u64>,
    project_id: Option<u64>,
    status: Option<String>,
    #[serde(rename = "ref")]
    branch: Option<String>,
    sha: Option<String>,
    created_at: Option<String>,
    web_url: Option<String>,
}

/// A job, or a bridge to another pipeline.
#[derive(Default, Deserialize)]
struct ApiJob {
    id: u64,
    name: String,
    status: Option<String>,
    failure_reason: Option<String>,
    allow_failure: Option<bool>,
    started_at: Option<String>,
    finished_at: Option<String>,
    #[serde(rename = "ref")]
    branch: Option<String>,
    pipeline: Option<Pipeline>,
    downstream_pipeline: Option<Pipeline>,
}

/// Whether the server is known to be GitLab, whatever the path.
pub(crate) fn is_server(url: &Url, environment: Environment) -> bool {
    environment.home(Service::GitLab).is_some_and(|home| url.is_under(&home)) || url.host().contains("gitlab")
}

impl Target {
    pub fn of(url: &Url, environment: Environment) -> Option<Self> {
        let segments = url.segments();
        let dash = segments.iter().position(|segment| *segment == "-")?;
        let number = |text: &str| text.parse().ok();
        let named = match &segments[dash + 1..] {
            ["pipelines"] | ["pipelines", "latest"] => Named::Branch(url.parameter("ref")),
            ["pipelines", id] | ["pipelines", id, "builds" | "failures" | "test_report"] => {
                Named::Pipeline(number(id)?)
            }
            ["jobs", id] | ["jobs", id, "raw" | "viewer"] => Named::Job(number(id)?),
            ["merge_requests", id] | ["merge_requests", id, "pipelines" | "diffs" | "commits"] => {
                Named::MergeRequest(number(id)?)
            }
            ["tree", branch @ ..] if !branch.is_empty() => Named::Branch(Some(unescape(&branch.join("/")))),
            _ => return None,
        };
        // An instance may be installed under a path.
        let root =
            environment.home(Service::GitLab).filter(|home| url.is_under(home)).unwrap_or_else(|| url.truncated(0));
        let path = segments.get(root.segments().len()..dash).filter(|path| !path.is_empty())?.join("%2F");
        let api = root.join("api/v4");
        Some(Self { project: api.join(&format!("projects/{path}")), api, web: url.truncated(dash), named })
    }

    pub fn is_job(&self) -> bool {
        matches!(self.named, Named::Job(_))
    }

    pub async fn runs(&self, client: &Client<impl Host>) -> Result<Vec<Run>, Fault> {
        let pipelines: Vec<Run> = match &self.named {
            Named::Pipeline(id) => vec![self.run(client.json(&self.project.join(&format!("pipelines/{id}"))).await?)],
            Named::Job(id) => {
                let mut job = match client.json(&self.project.join(&format!("jobs/{id}"))).await {
                    // A public job's log needs no token, though its other facts do.
                    Err(fault) if fault.is_refusal() && client.address.token.is_none() => {
                        ApiJob { id: *id, name: format!("job {id}"), ..ApiJob::default() }
                    }
                    job => job?,
                };
                let mut run = self.run(job.pipeline.take().unwrap_or_default());
                run.branch = run.branch.or(job.branch.take());
                let mut job = job.into_job(&run, &self.project, &self.web.label(), "");
                job.facts.is_allowed_to_fail = false;
                vec![Run { only_job: Some(job), ..run }]
            }
            Named::MergeRequest(id) => {
                self.list(client, &self.project.join(&format!("merge_requests/{id}/pipelines")), 1).await?
            }
            Named::Branch(branch) => {
                let branch = if branch.is_some() { branch.clone() } else { client.default_branch().await? };
                self.pipelines(client, Listing { branch: branch.as_deref(), is_passed_only: false, enough: 1 }).await?
            }
        };
        Ok(pipelines.into_iter().max_by_key(|run| run.id).into_iter().collect())
    }

    pub async fn pipelines(&self, client: &Client<impl Host>, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        let mut url = self.project.join("pipelines");
        if let Some(branch) = listing.branch {
            url = url.with_parameter(&format!("ref={}", escape(branch)));
        }
        if listing.is_passed_only {
            url = url.with_parameter("status=success");
        }
        self.list(client, &url, listing.enough).await
    }

    async fn list(&self, client: &Client<impl Host>, url: &Url, enough: usize) -> Result<Vec<Run>, Fault> {
        let pipelines: Vec<Pipeline> = client.list(url, enough, |page| page).await?;
        Ok(pipelines.into_iter().map(|pipeline| self.run(pipeline)).collect())
    }

    /// A merge request's pipeline may run in a fork, and a bridge may lead to another project. So `workflow` holds
    /// the project's id where the pipeline's page is not under this project's.
    fn run(&self, pipeline: Pipeline) -> Run {
        let elsewhere = pipeline.web_url.as_deref().and_then(Url::parse).zip(pipeline.project_id);
        let elsewhere = elsewhere.filter(|(page, _)| page.origin() == self.web.origin() && !page.is_under(&self.web));
        let own = || (format!("{}/-/pipelines/{}", self.web.label(), pipeline.id), String::new());
        let (url, workflow) = elsewhere.map_or_else(own, |(page, project)| (page.label(), project.to_string()));
        Run {
            id: pipeline.id,
            attempt: 1,
            number: pipeline.iid.unwrap_or(pipeline.id),
            name: "Pipeline".into(),
            url,
            workflow,
            state: state(pipeline.status.as_deref(), None),
            branch: pipeline.branch,
            commit: pipeline.sha,
            started: pipeline.created_at.as_deref().and_then(moment),
            ..Run::default()
        }
    }

    /// With the jobs of the pipelines that it triggers, each named after its bridge.
    pub async fn jobs(&self, client: &Client<impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        let (mut jobs, mut pipelines) = (Vec::new(), vec![(String::new(), run.clone(), None::<Job>)]);
        for _ in 0..MOST_PIPELINES {
            let Some((prefix, run, bridge)) = pipelines.pop() else { return Ok(jobs) };
            let other = (!run.workflow.is_empty()).then(|| self.api.join(&format!("projects/{}", run.workflow)));
            let (project, web) =
                (other.as_ref().unwrap_or(&self.project), run.url.split("/-/").next().unwrap_or_default());
            let list = async |what| {
                let url = project.join(&format!("pipelines/{}/{what}", run.id));
                client.list(&url, usize::MAX, |page: Vec<ApiJob>| page).await
            };
            match (list("jobs").await, bridge) {
                (Ok(found), _) => jobs.extend(found.into_iter().map(|job| job.into_job(&run, project, web, &prefix))),
                (Err(fault), Some(mut bridge)) => {
                    bridge.facts.missing = Some(Missing { message: fault.message, is_fault: true, has_text: false });
                    jobs.push(bridge);
                    continue;
                }
                (Err(fault), None) => return Err(fault),
            }
            let bridges =
                list("bridges").await.or_else(|fault| if fault.is_refusal() { Ok(Vec::new()) } else { Err(fault) })?;
            for mut bridge in bridges {
                let (next, prefix_after) = (bridge.downstream_pipeline.take(), format!("{prefix}{} / ", bridge.name));
                let mut bridge = bridge.into_job(&run, project, web, &prefix);
                match next {
                    Some(next) => pipelines.push((prefix_after, self.run(next), Some(bridge))),
                    None if bridge.facts.state == State::Failed => {
                        bridge.facts.missing = Some(Missing::expected("It could not start its pipeline."));
                        jobs.push(bridge);
                    }
                    None => {}
                }
            }
        }
        Err(Fault::other(format!(
            "It triggers more than {MOST_PIPELINES} pipelines, the limit. Give the address of one."
        )))
    }

    /// The whole text so far.
    pub async fn trace(&self, client: &Client<impl Host>, job: &Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
        let refusal = match client.get(&job.api.join("trace"), sink).await {
            Err(fault) if fault.is_refusal() && client.address.token.is_none() => fault,
            result => return result.map(drop),
        };
        // A public project's log is also on the web. A private one's leads to a sign-in page.
        let Some(raw) = job.facts.url.as_deref().and_then(Url::parse).map(|page| page.join("raw")) else {
            return Err(refusal);
        };
        match client.exchange("GET", &raw, None, None).await {
            Ok(reply) if reply.header("content-type").is_none_or(|kind| !kind.contains("html")) => {
                client.get(&raw, sink).await.map(drop)
            }
            _ => Err(refusal),
        }
    }

    pub async fn follow(&self, client: &Client<impl Host>, job: &mut Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
        loop {
            // The state comes first, so that the last trace is read after the job's end.
            let now: ApiJob = client.json(&job.api).await?;
            now.update(&mut job.facts);
            self.trace(client, job, sink).await?;
            if !matches!(job.facts.state, State::Running | State::Queued) {
                return Ok(());
            }
            client.host.pause(POLL_SECONDS).await;
        }
    }
}

impl ApiJob {
    /// `web` is the project's page.
    fn into_job(self, run: &Run, project: &Url, web: &str, prefix: &str) -> Job {
        let mut facts = run.facts(format!("{prefix}{}", self.name), State::Unknown);
        (facts.url, facts.repository) = (Some(format!("{web}/-/jobs/{}", self.id)), Some(web.into()));
        self.update(&mut facts);
        facts.is_allowed_to_fail = self.allow_failure == Some(true);
        Job::new(facts, project.join(&format!("jobs/{}", self.id)))
    }

    fn update(&self, facts: &mut Facts) {
        facts.state = state(self.status.as_deref(), self.failure_reason.as_deref());
        (facts.started, facts.ended) =
            (self.started_at.as_deref().and_then(moment), self.finished_at.as_deref().and_then(moment));
    }
}

fn state(status: Option<&str>, failure_reason: Option<&str>) -> State {
    match status.unwrap_or_default() {
        "success" => State::Passed,
        "failed" if failure_reason.is_some_and(|reason| reason.ends_with("execution_timeout")) => State::TimedOut,
        "failed" => State::Failed,
        "canceled" => State::Cancelled,
        "running" | "canceling" => State::Running,
        "created" | "pending" | "preparing" | "waiting_for_resource" => State::Queued,
        "skipped" | "manual" | "scheduled" => State::Skipped,
        _ => State::Unknown,
    }
}
