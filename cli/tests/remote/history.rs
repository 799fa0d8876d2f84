//! The history of a workflow, from its address.

use serde_json::{Value, json};

use crate::mock::{ACTIONS, GitHub, Said, ok, unripe};

fn list(github: &GitHub, branch: &str, runs: &[&Value]) {
    github.api.on(&format!("GET {ACTIONS}/workflows/9/runs?branch={branch}"), ok(json!({"workflow_runs": runs})));
}

fn whyred(github: &GitHub, args: &[&str]) -> Value {
    let (mut command, cache) = (github.command(env!("CARGO_BIN_EXE_whyred")), tempfile::tempdir().unwrap());
    let said = Said::from(command.env("XDG_CACHE_HOME", cache.path()).args(args).output().unwrap());
    assert_eq!(said.status, 0, "{said:?}");
    said.json().remove(0)
}

#[test]
fn history_fetches_each_run_once() {
    let (github, cache) = (GitHub::start(), tempfile::tempdir().unwrap());
    let history = || {
        let mut command = github.command(env!("CARGO_BIN_EXE_whyred"));
        let output = command.env("XDG_CACHE_HOME", cache.path()).args(["history", "--json", &github.run(50)]).output();
        (String::from_utf8(output.unwrap().stdout).unwrap(), github.blobs.sent("GET").len())
    };
    let (first, fetched) = history();
    let found: serde_json::Value = serde_json::from_str(&first).unwrap();
    assert!(found["runs"][0]["commit"] == "40abcdef" && fetched == 12, "{first}");
    assert_eq!(history(), (first, fetched));
}

#[test]
fn what_fails_on_the_default_branch_is_not_new_in_a_pull_request() {
    let github = GitHub::start();
    let broken = github.add_run(45, |_, python| if python == "3.13" { unripe() } else { String::new() });
    let own = json!({"id": 50, "workflow_id": 9, "conclusion": "failure", "head_branch": "topic", "head_sha": "50abc"});
    github.api.on("GET /api/repos/o/r", ok(json!({"default_branch": "main"})));
    github.api.on(&format!("GET {ACTIONS}/runs/50"), ok(&own));
    list(&github, "main", &[&broken]);
    list(&github, "topic", &[&own]);
    let summary = whyred(&github, &["report", "--summary", "--json", &github.run(50), "--history", &github.run(50)]);
    let told: Vec<_> = summary["groups"].as_array().unwrap().iter().map(|group| &group["history"]["text"]).collect();
    assert_eq!(told, ["New in this run", "Failing on main since 45abcde"]);
}

#[test]
fn a_job_that_passed_when_it_was_run_again_is_flaky() {
    let github = GitHub::start();
    let again = json!({"id": 40, "run_attempt": 2, "workflow_id": 9, "conclusion": "success", "head_branch": "main"});
    let tries = [(5003, "failure"), (4003, "success")];
    let tries = tries.map(|(id, how)| json!({"id": id, "name": "test (linux, 3.13)", "conclusion": how}));
    github.api.on(&format!("GET {ACTIONS}/runs/40/jobs?filter=all"), ok(json!({"jobs": tries})));
    list(&github, "main", &[&again]);
    let history = whyred(&github, &["history", "--json", &github.run(40)]);
    let [failure] = &history["failures"].as_array().unwrap()[..] else { panic!("{history}") };
    assert_eq!(
        json!([history["runs"][0]["verdict"], failure["name"], failure["state"], failure["retried"]]),
        json!(["passed", "tests/test_shop.py::test_ripe", "flaky", 1])
    );
}
