//! Jenkins. A build is a run of one job.

use serde::Deserialize;
use whyred_parser::service::{Facts, State};

use super::requests::Sink;
use super::{Client, Listing, POLL_SECONDS};
use crate::url::unescape;
use crate::{Fault, FaultKind, Host, Job, Reply, Run, Url};

const FIELDS: &str = "number,building,result,timestamp,duration";
/// What may follow a build in its address.
const PAGES: [&str; 8] = [
    "console",
    "consoleFull",
    "consoleText",
    "display",
    "pipeline-console",
    "pipeline-overview",
    "stages",
    "testReport",
];

#[derive(Clone)]
pub(crate) struct Target {
    job: Url,
    name: String,
    /// A number, or a name such as `lastFailedBuild`.
    build: String,
}

#[derive(Default, Deserialize)]
struct Build {
    number: Option<u64>,
    building: Option<bool>,
    result: Option<String>,
    /// In milliseconds, as the duration is.
    timestamp: Option<i64>,
    duration: Option<i64>,
}

#[derive(Deserialize)]
struct Builds {
    builds: Vec<Build>,
}

impl Target {
    /// `…/job/FOLDER/job/NAME/BUILD/PAGE`, where a matrix has `AXIS=VALUE` before the build.
    pub fn of(url: &Url) -> Option<Self> {
        let segments = url.segments();
        let mut rest = &segments[segments.iter().position(|segment| *segment == "job")?..];
        let mut names = Vec::new();
        while let ["job", name, after @ ..] = rest {
            // A branch's slash is escaped twice.
            names.push(unescape(&unescape(name)));
            rest = after;
        }
        if let [axes, after @ ..] = rest
            && unescape(axes).contains('=')
        {
            names.push(unescape(axes));
            rest = after;
        }
        let is_build = |name: &str| name.parse::<u64>().is_ok() || name.starts_with("last") && name.ends_with("Build");
        let build = match rest {
            // Not `job/build.log`.
            [] if !names.last()?.contains('.') || url.reveal().ends_with('/') => "lastBuild",
            [build, page @ ..] if is_build(build) && page.first().is_none_or(|page| PAGES.contains(page)) => build,
            _ => return None,
        };
        Some(Self { job: url.truncated(segments.len() - rest.len()), name: names.join(" / "), build: build.into() })
    }

    pub async fn run(&self, client: &Client<impl Host>) -> Result<Run, Fault> {
        let url = self.job.join(&self.build);
        let mut build = self.ask(client, &url).await?;
        if build.building.is_none() && build.result.is_none() {
            let part = client.exchange("GET", &url.join("logText/progressiveText?start=0"), None, None).await;
            build.building = part.ok().map(|reply| has_more(&reply));
        }
        Ok(self.to_run(build, &self.build))
    }

    /// A mirror of Jenkins may have the logs without the API.
    async fn ask(&self, client: &Client<impl Host>, build: &Url) -> Result<Build, Fault> {
        match client.json(&build.join(&format!("api/json?tree={FIELDS}"))).await {
            Err(fault) if fault.kind == FaultKind::NotFound => Ok(Build::default()),
            build => build,
        }
    }

    pub async fn builds(&self, client: &Client<impl Host>, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        let builds = match client.json::<Builds>(&self.job.join(&format!("api/json?tree=builds%5B{FIELDS}%5D"))).await {
            Err(fault) if fault.kind == FaultKind::NotFound && listing.is_passed_only => Vec::new(),
            found => found?.builds,
        };
        let mut runs: Vec<Run> = builds.into_iter().map(|build| self.to_run(build, "lastBuild")).collect();
        // The list holds only the last hundred.
        if listing.is_passed_only && runs.iter().all(|run| run.state != State::Passed) {
            let last = self.job.join("lastSuccessfulBuild");
            if client.exchange("GET", &last.join("consoleText"), None, None).await.is_ok() {
                let build = self.ask(client, &last).await?;
                let run = self
                    .to_run(Build { result: build.result.or(Some("SUCCESS".into())), ..build }, "lastSuccessfulBuild");
                runs.push(run);
            }
        }
        Ok(runs)
    }

    /// `alias` stands for the build where it has no number.
    fn to_run(&self, build: Build, alias: &str) -> Run {
        let number = build.number.or(alias.parse().ok());
        let api = self.job.join(&number.map_or_else(|| alias.into(), |number| number.to_string()));
        let mut facts = Facts { name: self.name.clone(), url: Some(api.label()), ..Facts::default() };
        build.update(&mut facts);
        Run {
            id: number.unwrap_or_default(),
            attempt: 1,
            number: number.unwrap_or_default(),
            name: self.name.clone(),
            url: api.label(),
            state: facts.state,
            started: facts.started,
            only_job: Some(Job::new(facts, api)),
            ..Run::default()
        }
    }

    pub async fn follow(&self, client: &Client<impl Host>, job: &mut Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
        let mut start = 0_u64;
        loop {
            sink.start_part();
            let reply = client.get(&job.api.join(&format!("logText/progressiveText?start={start}")), sink).await?;
            // The next start counts the hidden notes too, so it is not the number of bytes that came.
            start = reply.header("x-text-size").and_then(|size| size.parse().ok()).unwrap_or(start + sink.received);
            if !has_more(&reply) {
                self.ask(client, &job.api).await?.update(&mut job.facts);
                // The log ends a moment before the build does, and says how.
                job.facts.state = if job.facts.state == State::Running { State::Unknown } else { job.facts.state };
                return Ok(());
            }
            client.host.pause(POLL_SECONDS).await;
        }
    }
}

fn has_more(reply: &impl Reply) -> bool {
    reply.header("x-more-data").as_deref() == Some("true")
}

impl Build {
    fn update(&self, facts: &mut Facts) {
        facts.state = match self.result.as_deref() {
            _ if self.building == Some(true) => State::Running,
            Some("SUCCESS") => State::Passed,
            Some("FAILURE" | "UNSTABLE") => State::Failed,
            Some("ABORTED") => State::Cancelled,
            _ => State::Unknown,
        };
        let micros = |millis: i64| millis.checked_mul(1000);
        let end = self.timestamp.zip(self.duration.filter(|&duration| duration > 0));
        facts.started = self.timestamp.and_then(micros);
        facts.ended = end.and_then(|(start, duration)| micros(start.checked_add(duration)?));
    }
}
