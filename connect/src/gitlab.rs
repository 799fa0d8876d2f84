//! GitLab CI: gitlab.com and any other instance.

use serde_json::Value;
use whyred_parser::service::{Facts, Missing, State};

use crate::api::Api;
use crate::json::{id, text, time};
use crate::run::{Listing, newest_first};
use crate::sink::Sink;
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

    pub async fn runs(&self, api: &Api<'_, impl Host>) -> Result<Vec<Run>, Fault> {
        let mut pipelines = match &self.named {
            Named::Pipeline(id) => vec![self.run(&api.json(&self.project.join(&format!("pipelines/{id}"))).await?)],
            Named::Job(id) => {
                let found = match api.json(&self.project.join(&format!("jobs/{id}"))).await {
                    // A public job's log needs no token, though its other facts do.
                    Err(fault) if fault.is_refusal() && api.access.token.is_none() => Value::Null,
                    found => found?,
                };
                let mut run = self.run(&found["pipeline"]);
                run.branch = run.branch.or(text(&found["ref"]));
                run.only_job = Some(job(*id, &found, &run, &self.project, ""));
                vec![run]
            }
            Named::MergeRequest(id) => {
                self.list(api, &self.project.join(&format!("merge_requests/{id}/pipelines")), 1).await?
            }
            Named::Branch(branch) => {
                let branch = if branch.is_some() { branch.clone() } else { api.default_branch(&self.project).await? };
                self.pipelines(api, Listing { branch: branch.as_deref(), is_passed_only: false, enough: 1 }).await?
            }
        };
        pipelines.truncate(1);
        Ok(pipelines)
    }

    pub async fn pipelines(&self, api: &Api<'_, impl Host>, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        let mut url = self.project.join("pipelines");
        if let Some(branch) = listing.branch {
            url = url.with_parameter(&format!("ref={}", escape(branch)));
        }
        if listing.is_passed_only {
            url = url.with_parameter("status=success");
        }
        self.list(api, &url, listing.enough).await
    }

    /// Newest first.
    async fn list(&self, api: &Api<'_, impl Host>, url: &Url, enough: usize) -> Result<Vec<Run>, Fault> {
        Ok(newest_first(api.list(url, "", enough).await?.iter().map(|pipeline| self.run(pipeline))))
    }

    /// A merge request's pipeline may run in a fork, and a bridge may lead to another project. So `workflow` holds
    /// the project's id where the pipeline's page is not under this project's.
    fn run(&self, pipeline: &Value) -> Run {
        let elsewhere = pipeline["web_url"].as_str().and_then(Url::parse).zip(pipeline["project_id"].as_u64());
        let elsewhere = elsewhere.filter(|(page, _)| page.origin() == self.web.origin() && !page.is_under(&self.web));
        let own = || (format!("{}/-/pipelines/{}", self.web.label(), id(pipeline)), String::new());
        let (url, workflow) = elsewhere.map_or_else(own, |(page, project)| (page.label(), project.to_string()));
        Run {
            id: id(pipeline),
            attempt: 1,
            number: pipeline["iid"].as_u64().unwrap_or(id(pipeline)),
            name: "Pipeline".into(),
            url,
            workflow,
            state: state(pipeline),
            branch: text(&pipeline["ref"]),
            commit: text(&pipeline["sha"]),
            ..Run::default()
        }
    }

    /// With the jobs of the pipelines that it triggers, each named after its bridge.
    pub async fn jobs(&self, api: &Api<'_, impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        let (mut jobs, mut pipelines) = (Vec::new(), vec![(String::new(), run.clone(), None::<Job>)]);
        for _ in 0..MOST_PIPELINES {
            let Some((prefix, run, bridge)) = pipelines.pop() else { return Ok(jobs) };
            let project = &self.project_of(&run);
            let job = |found: &Value| job(id(found), found, &run, project, &prefix);
            let list =
                async |what| api.list(&project.join(&format!("pipelines/{}/{what}", run.id)), "", usize::MAX).await;
            match (list("jobs").await, bridge) {
                (Ok(found), _) => jobs.extend(found.iter().map(job)),
                (Err(fault), Some(mut bridge)) => {
                    bridge.facts.missing = Some(Missing { message: fault.message, is_fault: true, has_text: false });
                    jobs.push(bridge);
                    continue;
                }
                (Err(fault), None) => return Err(fault),
            }
            let bridges =
                list("bridges").await.or_else(|fault| if fault.is_refusal() { Ok(Vec::new()) } else { Err(fault) })?;
            for found in &bridges {
                let (mut bridge, next) = (job(found), &found["downstream_pipeline"]);
                if next.is_object() {
                    pipelines.push((format!("{} / ", bridge.facts.name), self.run(next), Some(bridge)));
                } else if bridge.facts.state == State::Failed {
                    bridge.facts.missing = Some(Missing::expected("It could not start its pipeline."));
                    jobs.push(bridge);
                }
            }
        }
        Err(Fault::other(format!(
            "It triggers more than {MOST_PIPELINES} pipelines, the limit. Give the address of one."
        )))
    }

    /// Its own jobs, with those that were retried.
    pub async fn tries(&self, api: &Api<'_, impl Host>, run: &Run) -> Result<Vec<Job>, Fault> {
        let project = self.project_of(run);
        let url = project.join(&format!("pipelines/{}/jobs?include_retried=true", run.id));
        Ok(api.list(&url, "", usize::MAX).await?.iter().map(|found| job(id(found), found, run, &project, "")).collect())
    }

    fn project_of(&self, run: &Run) -> Url {
        if run.workflow.is_empty() {
            self.project.clone()
        } else {
            self.api.join(&format!("projects/{}", run.workflow))
        }
    }

    /// The whole text so far.
    pub async fn trace(&self, api: &Api<'_, impl Host>, job: &Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
        let refusal = match api.get(&job.api.join("trace"), sink).await {
            Err(fault) if fault.is_refusal() && api.access.token.is_none() => fault,
            result => return result.map(drop),
        };
        // A public project's log is also on the web. A private one's leads to a sign-in page.
        let Some(raw) = job.facts.url.as_deref().and_then(Url::parse).map(|page| page.join("raw")) else {
            return Err(refusal);
        };
        match api.exchange("GET", &raw, None, None).await {
            Ok(reply) if reply.header("content-type").is_none_or(|kind| !kind.contains("html")) => {
                api.get(&raw, sink).await.map(drop)
            }
            _ => Err(refusal),
        }
    }

    pub async fn follow(&self, api: &Api<'_, impl Host>, job: &mut Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
        loop {
            // The state comes first, so that the last trace is read after the job's end.
            update(&api.json(&job.api).await?, &mut job.facts);
            self.trace(api, job, sink).await?;
            if !job.facts.state.is_under_way() {
                return Ok(());
            }
            api.pause(sink.received).await;
        }
    }
}

/// A job, or a bridge to another pipeline.
fn job(id: u64, found: &Value, run: &Run, project: &Url, prefix: &str) -> Job {
    let name = text(&found["name"]).unwrap_or_else(|| format!("job {id}"));
    let (mut facts, web) = (run.facts(format!("{prefix}{name}"), State::Unknown), run.url.split("/-/").next());
    (facts.url, facts.repository) = (web.map(|web| format!("{web}/-/jobs/{id}")), web.map(str::to_owned));
    facts.is_allowed_to_fail = found["allow_failure"] == true;
    update(found, &mut facts);
    Job::new(facts, project.join(&format!("jobs/{id}")))
}

fn update(job: &Value, facts: &mut Facts) {
    (facts.state, facts.started, facts.ended) = (state(job), time(&job["started_at"]), time(&job["finished_at"]));
}

/// Of a pipeline or a job.
fn state(item: &Value) -> State {
    let failure_reason = item["failure_reason"].as_str();
    match item["status"].as_str().unwrap_or_default() {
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
