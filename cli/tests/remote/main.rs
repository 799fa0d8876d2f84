//! The command, the Action and the GitLab component, against mock services on loopback.

#[cfg(unix)]
mod action;
mod history;
mod mock;
#[cfg(unix)]
mod packaging;

use std::fs;

use mock::{GitHub, LEAKED, Reply, Said, Server, TOKEN, ok, status};
use serde_json::json;

#[test]
fn one_command_names_both_causes_and_the_dependency_that_changed() {
    let github = GitHub::start();
    for form in [&[][..], &["--markdown"], &["--summary"]] {
        let said = github.whyred(&[&["report", "--baseline", "auto", &github.run(50)], form].concat());
        let text = said.out.replace('`', "");
        assert!(
            text.lines().next().unwrap().contains("5 of 12 jobs failed, for 2 reasons") && text.lines().count() < 40,
            "{said:?}"
        );
        for words in [
            "no attribute 'ripen'",
            "may not open stock.db",
            "pear 1.9.0 → 2.0.0",
            "all with 3.13",
            "in Test",
            "Passed: 7 jobs",
        ] {
            assert!(text.contains(words), "{words}: {text}");
        }
        assert_eq!((said.status, said.err.as_str(), text.contains(LEAKED)), (0, "", form != ["--markdown"]));
    }
    assert!(github.api.sent("GET").iter().all(|request| request.has_token));
    assert!(github.blobs.sent("GET").iter().all(|request| !request.has_token));
    assert_eq!(github.blobs.sent("GET /40").len(), 3 * 5);
}

#[test]
fn each_form_gives_what_it_promises() {
    let github = GitHub::start();
    let report = |flags: &[&str], id| github.whyred(&[&["report", &github.run(id)], flags].concat());
    let each = report(&["--json"], 50).json();
    assert_eq!(
        (each.len(), &each[0]["name"], &each[0]["causes"][0]["section"][0]),
        (12, &json!("test (linux, 3.13)"), &json!("Test"))
    );

    let summary = &report(&["--summary", "--json"], 50).json()[0];
    assert_eq!(
        (&summary["verdict"], &summary["groups"][1]["jobs"]),
        (&json!("failed"), &json!(["test (windows, 3.10)", "test (windows, 3.11)"]))
    );
    assert_eq!([report(&["--check"], 50).status, report(&["--check"], 40).status], [1, 0]);

    let annotations = report(&["--annotations"], 50).out;
    assert!(annotations.starts_with("::error file=tests/test_shop.py,line=8,title=3 jobs::"), "{annotations}");
    assert_eq!((annotations.lines().count(), annotations.contains(LEAKED)), (2, false));

    let trace = &report(&["--trace"], 50).json()[0];
    let tests =
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == "Test" && event["ph"] == "X");
    assert_eq!(tests.map(|event| event["ts"].as_u64().unwrap()).collect::<Vec<_>>(), [10_000_000; 12]);
    assert!(report(&["--each"], 50).out.matches("(GitHub Actions, ").count() == 12);
}

#[test]
fn a_job_is_one_log_with_the_services_own_lines() {
    let github = GitHub::start();
    let job = format!("{}/job/5003", github.run(50));
    assert!(github.whyred(&["cat", &job]).out.starts_with("Current runner version"));
    let report = &github.whyred(&["report", "--json", "--baseline", "auto", &job]).json()[0];
    assert_eq!(
        (&report["name"], &report["comparison"]["versions"][0]["name"]),
        (&json!("test (linux, 3.13)"), &json!("pear"))
    );
}

#[test]
fn one_bad_job_does_not_lose_the_others() {
    let github = GitHub::start();
    github.api.on("GET /api/repos/o/r/actions/jobs/5003/logs", status(410));
    github.blobs.on("GET /5000", Reply::Short { is_stalled: false });
    let said = github.whyred(&["report", &github.run(50)]);
    assert!(said.out.starts_with("5 of 12 jobs failed, for 2 reasons or more.") && said.status == 2, "{said:?}");
    assert!(
        said.err.contains("(linux, 3.13).log: The log has expired") && said.err.contains("cut off after 10 B"),
        "{said:?}"
    );
}

#[test]
fn a_plain_file_gets_no_token_and_a_stall_ends() {
    let (github, files) = (GitHub::start(), Server::start());
    files.on("GET /a.log", ok("a.c:1:1: error: no pear\n"));
    files.on("GET /slow.log", Reply::Short { is_stalled: true });
    let report = &github.whyred(&["report", "--json", &format!("{}/a.log?sig=signed", files.origin)]).json()[0];
    assert_eq!(
        (&report["name"], &report["verdict"], files.sent("GET")[0].has_token),
        (&json!("a.log"), &json!("failed"), false)
    );

    let mut command = github.command(env!("CARGO_BIN_EXE_whyred"));
    let said = Said::from(
        command
            .env("WHYRED_TIMEOUT", "1")
            .args(["report", &format!("{}/slow.log?sig=signed", files.origin)])
            .output()
            .unwrap(),
    );
    assert!(said.status == 2 && said.err.contains("stalled: it sent nothing for 1s"), "{said:?}");
}

#[test]
fn with_no_input_the_checkouts_branch_is_reported() {
    let (github, folder) = (GitHub::start(), tempfile::tempdir().unwrap());
    let run = |program, args: &[&str]| {
        Said::from(github.command(program).current_dir(&folder).env("GH_TOKEN", TOKEN).args(args).output().unwrap())
    };
    let outside = run(env!("CARGO_BIN_EXE_whyred"), &["report"]);
    assert!(outside.status == 2 && outside.err.contains("no git checkout"), "{outside:?}");

    run("git", &["init", "--quiet", "--initial-branch", "main"]);
    run("git", &["remote", "add", "origin", &format!("{}/o/r.git", github.api.origin)]);
    github.api.on(
        "GET /api/repos/o/r/actions/runs",
        ok(json!({"workflow_runs": [{"id": 40, "head_sha": "a"}, {"id": 50, "head_sha": "b"}]})),
    );
    let said = run(env!("CARGO_BIN_EXE_whyred"), &["report"]);
    assert!(said.out.starts_with("5 of 12 jobs failed") && said.err.contains("/o/r/tree/main"), "{said:?}");
}

#[test]
fn a_site_keeps_what_the_service_said() {
    let (github, folder) = (GitHub::start(), tempfile::tempdir().unwrap());
    let out = folder.path().to_str().unwrap();
    let said = github.whyred(&["site", &github.run(50), "--mask-secrets", "-o", out]);
    assert_eq!(said.status, 0, "{said:?}");
    let copy = fs::read_dir(folder.path().join("logs")).unwrap().next().unwrap().unwrap().path();
    let again = github.whyred(&["report", copy.to_str().unwrap()]).out;
    assert!(again.contains("test (linux, 3.13); ") && again.contains("in Test") && !again.contains(LEAKED), "{again}");
}
