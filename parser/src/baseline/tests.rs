use crate::log::{Entry, Log};
use crate::testing::read;

fn log(text: &str) -> Log {
    match read(text).remove(0) {
        Entry::Log(log) => log,
        _ => panic!("the input should hold a log"),
    }
}

fn compared(now: &str, before: &str) -> Log {
    let mut now = log(now);
    super::run(&mut now, &log(before)).unwrap();
    now
}

/// `{}` in the text is the part of each version that changes.
#[track_caller]
fn check_versions(text: &str, expected: &[&str]) {
    let log = compared(&text.replace("{}", "2"), &text.replace("{}", "1"));
    let changes = log.comparison().unwrap().versions.iter();
    let found: Vec<String> =
        changes.map(|it| format!("{} {} {}", it.name, it.from.join(","), it.to.join(","))).collect();
    assert_eq!(found, expected);
}

#[test]
fn the_runners_image_is_a_version() {
    let provisioner = "Runner Image Provisioner\nVersion: 20260101.{}\n";
    for label in ["Image: ubuntu-24.04", "Image: windows-2022", "Environment: ubuntu-20.04"] {
        check_versions(
            &format!("{provisioner}{label}\nVersion: 2026020{{}}.1\n"),
            &["runner image 20260201.1 20260202.1"],
        );
    }
}

#[test]
fn a_bare_answer_belongs_to_the_tool_that_was_asked() {
    check_versions("$ node --version\nv2{}.0.0\n$ npm -v\n10.{}.0\n", &["node v21.0.0 v22.0.0", "npm 10.1.0 10.2.0"]);
    check_versions("+ /opt/pear --version\n3.{}.0\n", &["pear 3.1.0 3.2.0"]);
    check_versions("$ git --version\ngit version 2.0.0\n1.{}.0\n", &[]);
}

#[test]
fn answers_follow_a_script_that_was_echoed_whole() {
    let script = "Run npm --version\nnpm --version && node -v\ndotnet --version\nshell: bash\nenv:\nCI: true\n";
    check_versions(
        &format!("{script}10.0.0\nv20.{{}}.0\n8.0.10{{}}\n"),
        &["node v20.1.0 v20.2.0", "dotnet 8.0.101 8.0.102"],
    );
}

#[test]
fn a_question_that_is_asked_again_is_answered_again() {
    check_versions("$ node -v\nv18.0.0\nnvm use\n$ node -v\nv2{}.0.0\n", &["node v21.0.0 v22.0.0"]);
}

#[test]
fn a_baseline_that_failed_is_never_called_passing() {
    let failed =
        "##[group]Run make\n##[endgroup]\na.c:1:1: error: no pear\n##[error]Process completed with exit code 2.\n";
    let log = compared(failed, failed);
    let said = crate::report::text::of(&log) + &crate::compare::words::text(log.comparison().unwrap());
    assert!(said.contains("printed it too") && !said.contains("passing"), "{said}");
}
