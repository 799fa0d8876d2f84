use serde_json::{Value, json};
use whyred_connect::{Client, finish};
use whyred_parser::service::State;

use crate::table::*;

const PROJECT: &str = "https://gitlab.com/api/v4/projects/a%2Fb";
const JOB: &str = "https://gitlab.com/a/b/-/jobs/7";
const BUILD: &str = "https://ci.example/job/shop/12";

fn job(id: u64, name: &str, status: &str) -> Value {
    json!({"id": id, "name": name, "status": status, "allow_failure": name == "lint", "pipeline": {"id": 5, "sha": "abc"}})
}

fn followed(client: &Client<Table>) -> (String, State) {
    let (mut job, mut log) = (jobs(client).remove(0), Vec::new());
    assert!(client.can_follow(&job));
    assert_eq!(finish(client.follow(&mut job, &mut log)), None);
    (String::from_utf8(log).unwrap(), job.facts.state)
}

#[test]
fn a_merge_request_has_the_jobs_of_its_last_pipeline_and_of_those_it_triggers() {
    let child = json!({"id": 6, "project_id": 2, "web_url": "https://gitlab.com/a/other/-/pipelines/6"});
    let list = format!("{PROJECT}/pipelines/5/jobs?per_page=100");
    let table = Table::default()
        .get(&format!("{PROJECT}/merge_requests/3/pipelines"), json(json!([{"id": 4}, {"id": 5, "status": "failed"}])))
        .get(&list, json(json!([job(1, "build", "success"), job(2, "ship", "manual")])).with("x-next-page", 2))
        .get(&format!("{list}&page=2"), json(json!([job(3, "lint", "failed")])).with("x-next-page", ""))
        .get(
            &format!("{PROJECT}/pipelines/5/bridges"),
            json(json!([{"id": 9, "name": "child", "downstream_pipeline": child}])),
        )
        .get("https://gitlab.com/api/v4/projects/2/pipelines/6/jobs", json(json!([job(4, "test", "failed")])));
    let jobs = jobs(&table.client("https://gitlab.com/a/b/-/merge_requests/3", &[]));
    let found: Vec<_> = jobs.iter().map(|job| (job.facts.name.as_str(), job.facts.is_allowed_to_fail)).collect();
    assert_eq!(found, [("lint", true), ("child / test", false), ("build", false)]);
    assert_eq!(jobs[1].facts.url.as_deref(), Some("https://gitlab.com/a/other/-/jobs/4"));
}

#[test]
fn the_failed_tries_are_of_jobs_that_then_passed() {
    let tries = [(5, "test", "success"), (4, "lint", "failed"), (3, "test", "canceled"), (2, "test", "failed")];
    let tries = tries.map(|(id, name, status)| job(id, name, status));
    let table = Table::default()
        .get(&format!("{PROJECT}/pipelines/5"), json(json!({"id": 5, "status": "failed"})))
        .get(&format!("{PROJECT}/pipelines/5/jobs?include_retried=true"), json(json!(tries)));
    let client = table.client("https://gitlab.com/a/b/-/pipelines/5", &[]);
    let found = finish(client.failed_tries(&finish(client.runs()).unwrap()[0])).unwrap();
    assert_eq!(
        found.into_iter().flat_map(|job| job.facts.url).collect::<Vec<_>>(),
        ["https://gitlab.com/a/b/-/jobs/2"]
    );
}

#[test]
fn a_public_log_needs_no_token_and_a_sign_in_page_is_no_log() {
    let log = |raw: Reply| {
        let table = Table::default()
            .get(&format!("{PROJECT}/jobs/7"), status(401))
            .get(&format!("{PROJECT}/jobs/7/trace"), status(401));
        first_log(&table.get(&format!("{JOB}/raw"), raw).client(JOB, &[]))
    };
    assert_eq!(log(text("log").with("content-type", "text/plain")).0, "log");
    let (text, message) = log(text("<html>").with("content-type", "text/html"));
    assert!(text.is_empty() && message.contains("Set GITLAB_TOKEN"), "{message}");
}

#[test]
fn a_gitlab_job_is_followed_to_its_end_unless_it_is_this_one() {
    let table = || {
        let states = ["running", "running", "running", "failed"].map(|status| json(job(7, "test", status)));
        Table::default()
            .on(&format!("GET {PROJECT}/jobs/7"), states)
            .on(&format!("GET {PROJECT}/jobs/7/trace"), ["", "ab", "abcd"].map(text))
    };
    assert_eq!(followed(&table().client(JOB, &[])), ("abcd".into(), State::Failed));
    let own = table().client(JOB, &[("CI_JOB_URL", JOB)]);
    assert!(!own.can_follow(&jobs(&own)[0]));
}

#[test]
fn a_jenkins_build_is_followed_from_where_the_server_says() {
    let part = |start| format!("{BUILD}/logText/progressiveText?start={start}");
    let table = || {
        let first = text("ab").with("x-text-size", 90).with("x-more-data", true);
        Table::default().get(&part(0), first).get(&part(90), text("cd").with("x-text-size", 92))
    };
    let states = [json!({"number": 12, "building": true}), json!({"number": 12, "result": "UNSTABLE"})].map(json);
    let with_api = table().on(&format!("GET {BUILD}/api/json"), states);
    assert_eq!(followed(&with_api.client(BUILD, &[])), ("abcd".into(), State::Failed));
    assert_eq!(followed(&table().client(BUILD, &[])), ("abcd".into(), State::Unknown));
}

#[test]
fn a_jenkins_build_is_followed_by_a_page_that_may_not_see_its_headers() {
    let states = [true, true, false].map(|is_on| json(json!({"number": 12, "building": is_on, "result": "FAILURE"})));
    let table = Table::default().on(&format!("GET {BUILD}/api/json"), states);
    let table = table.on(&format!("GET {BUILD}/logText/progressiveText?start=0"), ["a", "abc", "abcd"].map(text));
    assert_eq!(followed(&table.client(BUILD, &[])), ("abcd".into(), State::Failed));
}

#[test]
fn a_jenkins_with_no_api_still_gives_its_logs() {
    let table = Table::default().get(&format!("{BUILD}/consoleText"), text("red"));
    let client =
        table.get("https://ci.example/job/shop/lastSuccessfulBuild/consoleText", text("green")).client(BUILD, &[]);
    assert_eq!(first_log(&client), ("red".into(), String::new()));
    let baseline = finish(client.last_passed(&finish(client.runs()).unwrap()[0])).unwrap().unwrap();
    assert!(baseline.url.ends_with("/lastSuccessfulBuild"));
}
