use serde_json::{Value, json};
use whyred_connect::github::Commented;
use whyred_connect::{Client, file_names, finish};

use crate::table::*;

pub const REPOSITORY: &str = "https://api.github.com/repos/o/r";
pub const RUNS: &str = "https://api.github.com/repos/o/r/actions/runs";
pub const LOG: &str = "https://api.github.com/repos/o/r/actions/jobs/1/logs";

fn run(id: u64, conclusion: &str, source: &str) -> Value {
    json!({"id": id, "name": "CI", "workflow_id": 9, "status": "completed", "conclusion": conclusion,
           "head_branch": "main", "head_sha": "abc", "head_repository": {"full_name": source}})
}

pub fn job(id: u64, name: &str, conclusion: &str) -> Value {
    json!({"id": id, "run_id": 50, "name": name, "status": "completed", "conclusion": conclusion, "steps": []})
}

/// Run 50, from a fork.
pub fn with_jobs(jobs: &[Value]) -> Table {
    let table = Table::default().get(&format!("{RUNS}/50"), json(run(50, "failure", "fork/r")));
    table.get(&format!("{RUNS}/50/jobs"), json(json!({"jobs": jobs})))
}

pub fn client(table: Table) -> Client<Table> {
    table.client("https://github.com/o/r/actions/runs/50", &[("GH_TOKEN", "secret")])
}

fn names(client: &Client<Table>) -> Vec<String> {
    jobs(client).into_iter().map(|job| job.facts.name).collect()
}

#[test]
fn jobs_come_from_every_page_failed_first() {
    let page = |jobs: &[Value], next: &str| json(json!({"jobs": jobs})).with("link", format!("<{next}>; rel=\"next\""));
    let list = format!("{RUNS}/50/jobs?filter=latest&per_page=100");
    let table = with_jobs(&[])
        .get(&list, page(&[job(1, "a", "success"), job(2, "b", "skipped")], &format!("{RUNS}/next")))
        .get(&format!("{RUNS}/next"), page(&[job(3, "c", "cancelled")], "https://other.example/3"))
        .get(&format!("{list}&page=3"), json(json!({"jobs": [job(4, "d", "failure")]})));
    let client = client(table);
    assert_eq!((names(&client), client.host.count("other.example")), (vec!["d".into(), "c".into(), "a".into()], 0));
}

#[test]
fn a_missing_second_page_is_no_shorter_run() {
    let first = json(json!({"jobs": [job(1, "a", "success")]})).with("link", format!("<{RUNS}/next>; rel=\"next\""));
    let client = client(with_jobs(&[]).get(&format!("{RUNS}/50/jobs"), first));
    assert!(finish(client.jobs(&finish(client.runs()).unwrap())).is_err());
}

#[test]
fn a_pull_request_is_the_newest_run_of_each_workflow() {
    let mut lint = run(40, "failure", "o/r");
    (lint["workflow_id"], lint["name"]) = (8.into(), "Lint".into());
    let table = with_jobs(&[job(1, "check", "success"), job(2, "../test/", "success")])
        .get(&format!("{REPOSITORY}/pulls/3"), json(json!({"head": {"sha": "abc"}})))
        .get(
            &format!("{RUNS}?head_sha=abc"),
            json(json!({"workflow_runs": [run(49, "failure", "o/r"), lint, run(50, "success", "o/r")]})),
        )
        .get(&format!("{RUNS}/40/jobs"), json(json!({"jobs": [job(3, "check", "failure")]})));
    let client = table.client("https://github.com/o/r/pull/3", &[]);
    assert_eq!(names(&client), ["Lint / check", "CI / check", "../test/"]);
    assert_eq!(file_names(&jobs(&client)), ["Lint _ check.log", "CI _ check.log", "test_.log"]);
}

#[test]
fn a_branch_is_not_a_forks_branch_of_the_same_name() {
    let mut forks = run(60, "failure", "fork/r");
    forks["head_sha"] = "def".into();
    for (address, list) in [("tree/main", "runs"), ("actions/workflows/9?query=branch:main", "workflows/9/runs")] {
        let latest = |runs: &[&Value]| {
            let list = format!("{REPOSITORY}/actions/{list}?branch=main");
            let table = Table::default().get(&list, json(json!({"workflow_runs": runs})));
            finish(table.client(&format!("https://github.com/o/r/{address}"), &[]).runs()).unwrap()[0].id
        };
        assert_eq!([latest(&[&forks, &run(50, "success", "o/r")]), latest(&[&forks])], [50, 60]);
    }
}

#[test]
fn the_baseline_is_an_earlier_run_of_the_branch_else_of_the_default_branch() {
    let baseline = |runs: &[Value]| {
        let list = format!("{REPOSITORY}/actions/workflows/9/runs?branch=main&status=success");
        let table = with_jobs(&[]).get(REPOSITORY, json(json!({"default_branch": "main"})));
        let client = client(table.get(&list, json(json!({"workflow_runs": runs}))));
        finish(client.last_passed(&finish(client.runs()).unwrap()[0])).unwrap().map(|run| run.id)
    };
    let green = |id, source| run(id, "success", source);
    assert_eq!(baseline(&[green(30, "fork/r"), green(60, "fork/r"), green(45, "o/r"), green(40, "fork/r")]), Some(40));
    assert_eq!(baseline(&[green(48, "stranger/r"), green(45, "o/r")]), Some(45));
    assert_eq!(baseline(&[green(48, "stranger/r")]), None);
}

#[test]
fn recent_runs_are_those_with_a_verdict_oldest_first() {
    let runs =
        [(47, "success"), (50, "failure"), (49, "cancelled"), (48, "success")].map(|(id, how)| run(id, how, "fork/r"));
    let client = client(
        with_jobs(&[])
            .get(&format!("{REPOSITORY}/actions/workflows/9/runs?branch=main"), json(json!({"workflow_runs": runs}))),
    );
    let recent = finish(client.recent(&finish(client.runs()).unwrap()[0], 2)).unwrap();
    assert_eq!(recent.iter().map(|run| run.id).collect::<Vec<_>>(), [48, 50]);
}

#[test]
fn the_runs_that_lead_to_a_forks_are_its_own_and_the_default_branchs() {
    let runs = [(51, "o/r"), (50, "fork/r"), (49, "stranger/r"), (48, "o/r"), (47, "fork/r"), (46, "o/r")];
    let runs = runs.map(|(id, source)| run(id, "failure", source));
    let table = with_jobs(&[job(1, "a", "failure")]).get(REPOSITORY, json(json!({"default_branch": "main"})));
    let list = format!("{REPOSITORY}/actions/workflows/9/runs?branch=main");
    let client = client(table.get(&list, json(json!({"workflow_runs": runs}))));
    let found = finish(client.leading_to(&finish(client.runs()).unwrap()[0], 3)).unwrap();
    assert_eq!(found.iter().map(|run| run.id).collect::<Vec<_>>(), [47, 48, 50]);
    assert_eq!(jobs(&client)[0].facts.branch.as_deref(), Some("fork:main"));
}

#[test]
fn one_comment_is_kept_and_nobody_elses_is_touched() {
    let outcome = |head: &str, author: Option<&str>, is_news| {
        let comments: Vec<Value> = author.iter().map(|kind| json!({"id": 4, "body": "<!-- whyred: workflow 9 -->\nold", "user": {"login": "ann", "type": kind}})).collect();
        let table = with_jobs(&[])
            .get(
                &format!("{REPOSITORY}/pulls?state=open&head=fork%3Amain"),
                json(json!([{"number": 3, "head": {"sha": head}}])),
            )
            .get(&format!("{REPOSITORY}/issues/3/comments"), json(comments.into()))
            .on(&format!("POST {REPOSITORY}/issues/3/comments"), [status(201)])
            .on(&format!("PATCH {REPOSITORY}/issues/comments/4"), [status(200)]);
        let client = client(table);
        finish(client.comment(&finish(client.runs()).unwrap()[0], None, "new", is_news)).unwrap()
    };
    assert_eq!([outcome("abc", None, true), outcome("abc", Some("User"), true)], [Commented::Created; 2]);
    assert_eq!([outcome("abc", Some("Bot"), true), outcome("abc", Some("Bot"), false)], [Commented::Updated; 2]);
    assert_eq!(
        [outcome("abc", None, false), outcome("newer", Some("Bot"), true)],
        [Commented::Unneeded, Commented::Outdated]
    );
}
