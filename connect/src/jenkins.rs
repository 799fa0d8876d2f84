//! Jenkins. A build is a run of one job.

use serde_json::Value;
use whyred_parser::service::{Facts, State};

use crate::api::Api;
use crate::json::items;
use crate::run::{Listing, newest_first};
use crate::sink::Sink;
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

    pub async fn run(&self, api: &Api<'_, impl Host>) -> Result<Run, Fault> {
        let url = self.job.join(&self.build);
        let build = ask(api, &url, FIELDS).await?;
        let is_running = build.is_null() && {
            let part = api.exchange("GET", &url.join("logText/progressiveText?start=0"), None, None).await;
            part.is_ok_and(|reply| has_more(&reply))
        };
        Ok(self.to_run(&build, &self.build, if is_running { State::Running } else { State::Unknown }))
    }

    /// Newest first.
    pub async fn builds(&self, api: &Api<'_, impl Host>, listing: Listing<'_>) -> Result<Vec<Run>, Fault> {
        let job = ask(api, &self.job, &format!("builds%5B{FIELDS}%5D")).await?;
        let builds = items(&job["builds"]).iter();
        let mut runs = newest_first(builds.map(|build| self.to_run(build, "lastBuild", State::Unknown)));
        // The list holds only the last hundred.
        if listing.is_passed_only && runs.iter().all(|run| run.state != State::Passed) {
            let last = self.job.join("lastSuccessfulBuild");
            if api.exchange("GET", &last.join("consoleText"), None, None).await.is_ok() {
                runs.push(self.to_run(&ask(api, &last, FIELDS).await?, "lastSuccessfulBuild", State::Passed));
            }
        }
        Ok(runs)
    }

    /// `alias` and `state` stand in where the build's number and state are not known.
    fn to_run(&self, build: &Value, alias: &str, state: State) -> Run {
        let number = build["number"].as_u64().or(alias.parse().ok());
        let api = self.job.join(&number.map_or_else(|| alias.into(), |number| number.to_string()));
        let mut facts = Facts { name: self.name.clone(), url: Some(api.label()), ..Facts::default() };
        update(build, state, &mut facts);
        Run {
            id: number.unwrap_or_default(),
            attempt: 1,
            number: number.unwrap_or_default(),
            name: self.name.clone(),
            url: api.label(),
            state: facts.state,
            only_job: Some(Job::new(facts, api)),
            ..Run::default()
        }
    }
}

pub async fn follow(api: &Api<'_, impl Host>, job: &mut Job, sink: &mut Sink<'_>) -> Result<(), Fault> {
    let mut start = 0_u64;
    loop {
        let reply = api.get(&job.api.join(&format!("logText/progressiveText?start={start}")), sink).await?;
        // It counts the hidden notes too, so it is not the number of bytes that came. CORS may keep this header and
        // the next from a page, which then fetches the whole text each time, and once more after the build's end.
        let next = reply.header("x-text-size").and_then(|size| size.parse().ok());
        if let Some(next) = next {
            start = next;
            sink.start_part();
        }
        if !has_more(&reply) {
            let is_whole = next.is_some() || job.facts.state != State::Running;
            update(&ask(api, &job.api, FIELDS).await?, State::Unknown, &mut job.facts);
            if is_whole {
                // The log ends a moment before the build does, and says how.
                job.facts.state = if job.facts.state == State::Running { State::Unknown } else { job.facts.state };
                return Ok(());
            }
        }
        api.pause(if next.is_some() { 0 } else { sink.received }).await;
    }
}

/// Null from a mirror of Jenkins that has the logs without the API.
async fn ask(api: &Api<'_, impl Host>, page: &Url, fields: &str) -> Result<Value, Fault> {
    match api.json(&page.join(&format!("api/json?tree={fields}"))).await {
        Err(fault) if fault.kind == FaultKind::NotFound => Ok(Value::Null),
        found => found,
    }
}

fn has_more(reply: &impl Reply) -> bool {
    reply.header("x-more-data").as_deref() == Some("true")
}

fn update(build: &Value, otherwise: State, facts: &mut Facts) {
    facts.state = match build["result"].as_str() {
        _ if build["building"] == true => State::Running,
        Some("SUCCESS") => State::Passed,
        Some("FAILURE" | "UNSTABLE") => State::Failed,
        Some("ABORTED") => State::Cancelled,
        _ => otherwise,
    };
    let micros = |millis: &Value| millis.as_i64()?.checked_mul(1000).filter(|&micros| micros > 0);
    facts.started = micros(&build["timestamp"]);
    facts.ended = facts.started.zip(micros(&build["duration"])).and_then(|(start, length)| start.checked_add(length));
}
