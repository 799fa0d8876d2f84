use pulldown_cmark::{Event, Parser, Tag};

use super::*;
use crate::service::tests::{failed, fetched, open};
use crate::service::{Facts, Missing, State};

const PEAR: &str = "src/a.c:3:1: error: unknown type name 'pear'";

fn summary(mut summary: Summary, jobs: &[(&str, State, &str)]) -> Summary {
    jobs.iter().for_each(|&(name, state, output)| summary.add(&fetched(Facts { state, ..failed(name) }, output)));
    summary
}

#[test]
fn each_reason_comes_once_and_the_bystanders_last() {
    let jobs = [
        ("all-green", State::Failed, ""),
        ("docs", State::Failed, "b.c:9:1: error: too few arguments"),
        ("test (arm64, debug)", State::Failed, PEAR),
        ("test (arm64, release)", State::Failed, PEAR),
        ("test (riscv, debug)", State::Cancelled, "##[error]The operation was canceled."),
        ("test (x64, debug)", State::Passed, "ok"),
    ];
    let summary = summary(Summary::default(), &jobs);
    let text = summary.text();
    let starts = [
        "3 of 6 jobs failed, for 2 reasons.",
        "",
        "1. ",
        "  2 jobs, all with arm64 in their names: test (arm64, debug); test (arm64, release)",
        "  Line 6 of the first, in Run make, at src/a.c:3",
        "",
        "2. ",
        "  1 job: docs",
        "  Line 6, in Run make, at b.c:9",
        "",
        "Cancelled: test (riscv, debug)",
        "Failed only because other jobs did: all-green",
        "Passed: test (x64, debug)",
    ];
    assert!(
        text.lines().count() == starts.len() && text.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{text}"
    );
    assert_eq!(text.matches("'pear'").count(), 1);
    let json = serde_json::to_value(summary.json()).unwrap();
    assert_eq!(
        (&json["verdict"], &json["groups"][0]["location"], &json["jobs"][4]["ending"]),
        (&"failed".into(), &"src/a.c:3".into(), &"cancelled".into())
    );
}

#[test]
fn a_run_passes_only_if_every_job_is_known_to() {
    let verdict = |state, is_allowed_to_fail| {
        let mut summary = summary(Summary::default(), &[("a", State::Passed, "ok")]);
        let missing = Some(Missing::expected("Nothing is known."));
        summary.add(&open(&Facts { state, is_allowed_to_fail, missing, ..failed("b") }, ""));
        (summary.verdict(), summary.headline())
    };
    assert_eq!(verdict(State::Passed, false), (Verdict::Passed, "All 2 jobs passed".into()));
    assert_eq!(verdict(State::Failed, true), (Verdict::Passed, "1 of 2 jobs passed".into()));
    assert_eq!(verdict(State::Running, false), (Verdict::Unknown, "1 of 2 jobs passed, with 1 still running".into()));
    assert_eq!(verdict(State::Failed, false), (Verdict::Failed, "1 of 2 jobs failed".into()));
}

#[test]
fn names_and_causes_stay_text_in_markdown_and_secrets_go() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let wild = format!("`` ` <img src=x> @all [a](b)\n# {token}");
    let output = format!("a.c:1:1: error: {}\n    1 | ```\n      | ^", wild.replace('\n', " "));
    let markdown =
        summary(Summary::masked(), &[(&wild, State::Failed, &output), (&wild, State::Passed, "ok")]).markdown();
    assert!(markdown.contains("@all") && !markdown.contains(&token[..12]), "{markdown}");
    let mut is_code = false;
    for event in Parser::new(&markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(_) => is_code = false,
            Event::Text(text) => assert!(is_code || !text.contains('@'), "{markdown}"),
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => panic!("{markdown}"),
            _ => {}
        }
    }
}

#[test]
fn files_go_by_their_names_unless_two_share_one() {
    let mut summary = Summary::default();
    for path in ["a/x.log", "a/y.log", "b/x.log"] {
        let entries = crate::analyze::read_all(path, b"ok\n", &Default::default());
        summary.add(crate::testing::first_log(&entries));
    }
    assert_eq!(summary.jobs.iter().map(|job| &*job.name).collect::<Vec<_>>(), ["a/x.log", "y.log", "b/x.log"]);
}

#[test]
fn any_run_fits_in_a_comment() {
    let mut summary = Summary::masked();
    for job in 0..60 {
        let (name, word) = ("`".repeat(300), char::from(b'g' + job % 12).to_string().repeat(500));
        let facts = Facts { url: Some(format!("https://ci.example/{}", "é".repeat(200))), ..failed(&name) };
        summary.add(&fetched(facts, &format!("a.c:1:1: error: no {word}")));
    }
    assert!((5_000..65_000).contains(&summary.markdown().len()));
}
