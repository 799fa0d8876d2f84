//! What GitHub's replies mean. Links are built from ids, never taken from a reply.

use serde_json::Value;
use whyred_parser::service::{Facts, State, Step};

use crate::json::{id, items, text, time};
use crate::{Run, Url};

/// `web` is the repository's page.
pub fn run(run: &Value, web: &Url) -> Run {
    let source = text(&run["head_repository"]["full_name"]);
    let own = text(&run["repository"]["full_name"]).unwrap_or_else(|| web.segments().join("/"));
    Run {
        id: id(run),
        attempt: run["run_attempt"].as_u64().unwrap_or(1),
        number: run["run_number"].as_u64().unwrap_or(id(run)),
        url: format!("{}/actions/runs/{}", web.label(), id(run)),
        state: state(run),
        branch: text(&run["head_branch"]),
        commit: text(&run["head_sha"]),
        workflow: run["workflow_id"].as_u64().unwrap_or_default().to_string(),
        name: text(&run["name"]).unwrap_or_else(|| "Workflow".into()),
        fork: source.filter(|source| !source.eq_ignore_ascii_case(&own)),
        only_job: None,
    }
}

pub fn facts(job: &Value, run: &Run, web: &Url) -> Facts {
    let step = |step: &Value| Step {
        name: text(&step["name"]).unwrap_or_default(),
        state: state(step),
        started: time(&step["started_at"]),
        ended: time(&step["completed_at"]),
    };
    let has_run = |step: &Step| !matches!(step.state, State::Skipped | State::Queued);
    Facts {
        url: Some(format!("{}/job/{}", run.url, id(job))),
        repository: Some(web.label()),
        started: time(&job["started_at"]),
        ended: time(&job["completed_at"]),
        steps: items(&job["steps"]).iter().map(step).filter(has_run).collect(),
        ..run.facts(text(&job["name"]).unwrap_or_default(), state(job))
    }
}

/// Of a run, a job or a step.
fn state(item: &Value) -> State {
    match item["conclusion"].as_str().or(item["status"].as_str()).unwrap_or_default() {
        "success" | "neutral" => State::Passed,
        "failure" | "startup_failure" => State::Failed,
        "timed_out" => State::TimedOut,
        "cancelled" => State::Cancelled,
        "skipped" | "stale" => State::Skipped,
        "in_progress" => State::Running,
        "queued" | "waiting" | "pending" | "requested" | "action_required" => State::Queued,
        _ => State::Unknown,
    }
}
