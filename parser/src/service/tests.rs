use super::*;
use crate::log::{Entry, Log};
use crate::report::{self, schema::Report};
use crate::testing::read;
use crate::units::SECOND;

const START: &str = "2026-03-01T10:00:00Z";
const EXIT: &str = "##[error]Process completed with exit code 1.";

pub fn failed(name: &str) -> Facts {
    Facts { name: name.into(), state: State::Failed, ..Facts::default() }
}

/// A job whose one step printed `output`, and exited as its facts say.
pub fn fetched(facts: Facts, output: &str) -> Log {
    let exit = if facts.state == State::Failed { EXIT } else { "" };
    open(&facts, &github(&[(0, "make", &format!("{output}\n{exit}"))]))
}

pub fn open(facts: &Facts, text: &str) -> Log {
    match read(facts.start_of_file() + text).remove(0) {
        Entry::Log(log) => log,
        _ => panic!("the input should hold a log"),
    }
}

/// From each step's second, command and output.
pub fn github(steps: &[(u32, &str, &str)]) -> String {
    let stamped = |at: u32, text: &str| -> String {
        text.lines().map(|line| format!("2026-03-01T10:{:02}:{:02}.5000000Z {line}\n", at / 60, at % 60)).collect()
    };
    let run = |&(at, command, output): &(u32, &str, &str)| {
        stamped(at, &format!("##[group]Run {command}\n{command}\nshell: bash\n##[endgroup]\n{output}"))
    };
    let end = stamped(steps[steps.len() - 1].0 + 1, "Cleaning up orphan processes");
    stamped(0, "Current runner version: '2.300.0'") + &steps.iter().map(run).collect::<String>() + &end
}

fn report(state: State, steps: &[(&str, State, i64, i64)], text: &str) -> Report {
    let at = |second: i64| moment(START).map(|start| start + second * SECOND);
    let step = |&(name, state, started, ended): &(&str, State, i64, i64)| Step {
        name: name.into(),
        state,
        started: at(started),
        ended: at(ended),
    };
    let facts = Facts { state, steps: steps.iter().map(step).collect(), ..failed("test / linux") };
    report::of(&open(&facts, text)).unwrap()
}

fn steps(report: &Report) -> Vec<String> {
    report.sections.iter().map(|step| format!("{} {}", step.title, step.status.name())).collect()
}

#[test]
fn a_step_that_was_allowed_to_fail_is_not_the_cause() {
    let text = github(&[
        (0, "lint", &format!("a.c:1:1: error: bad style\n{EXIT}")),
        (0, "make", &format!("b.c:2:1: error: no pear\n{EXIT}")),
    ]);
    let said = |last| {
        [
            ("Set up job", State::Passed, 0, 0),
            ("Lint", State::Passed, 0, 0),
            ("Build", last, 0, 0),
            ("Complete job", State::Passed, 1, 1),
        ]
    };
    let red = report(State::Failed, &said(State::Failed), &text);
    assert_eq!(steps(&red), ["Set up job passed", "Lint passed", "Build failed", "Complete job passed"]);
    assert_eq!((red.name.as_str(), red.causes[0].line), ("test / linux", 12));
    assert!(red.causes.iter().all(|cause| !cause.text.contains("bad style")));
    let green = report(State::Passed, &said(State::Passed), &text);
    assert_eq!((green.verdict, green.causes.len()), (Verdict::Passed, 0));
}

#[test]
fn steps_are_matched_where_the_lists_differ() {
    let text = github(&[(10, "one", "ok"), (20, "two", "ok"), (25, "three", "ok"), (40, "four", "it broke")]);
    let said = [
        ("Set up job", State::Passed, 0, 2),
        ("Initialize containers", State::Passed, 2, 10),
        ("First", State::Passed, 10, 20),
        ("An action of two", State::Passed, 20, 40),
        ("Last", State::Failed, 40, 41),
        ("Complete job", State::Passed, 41, 41),
    ];
    let report = report(State::Failed, &said, &text);
    assert_eq!(steps(&report)[1..5], ["First passed", "An action of two passed", "Run three passed", "Last failed"]);
    assert_eq!((report.verdict, report.causes[0].text.as_str()), (Verdict::Failed, "it broke"));
}

#[test]
fn the_service_says_how_a_job_ended() {
    let ending = |state, output| report(state, &[], &github(&[(0, "make", output)])).ending.unwrap();
    let (cancel, limit) =
        ("##[error]The operation was canceled.", "##[error]The job has exceeded the maximum execution time of 1m");
    assert_eq!(
        [ending(State::TimedOut, cancel), ending(State::Cancelled, "ok"), ending(State::Cancelled, limit)],
        ["timed-out", "cancelled", "timed-out"]
    );
}

#[test]
fn a_job_with_no_log_keeps_its_verdict_and_has_no_cause() {
    let missing = Missing { message: "error: The log has expired.".into(), is_fault: true, has_text: false };
    let report = report::of(&open(&Facts { missing: Some(missing), ..failed("old") }, "")).unwrap();
    assert_eq!((report.verdict, report.causes.len(), report.notices.len()), (Verdict::Failed, 0, 1));
}

#[test]
fn the_last_words_of_a_cut_download_are_no_cause() {
    let missing = Some(Missing { message: "The download was cut off.".into(), is_fault: true, has_text: true });
    let causes = |text| {
        let mut log = open(&Facts { missing: missing.clone(), ..failed("a") }, text);
        let alone = report::of(&log).unwrap().causes.len();
        crate::baseline::run(&mut log, &open(&Facts::default(), "Collecting pear\n")).unwrap();
        [alone, report::of(&log).unwrap().causes.len()]
    };
    assert_eq!([causes("Collecting pear\nSuccessfu"), causes("a.c:1:1: error: no pear\nSuccessfu")], [[0, 0], [1, 1]]);
}

#[test]
fn the_facts_outlast_other_line_ends() {
    let file = failed("a").header() + "one\ntwo\n";
    for line_end in ["\r\n", "\r"] {
        let Entry::Log(log) = read(file.replace('\n', line_end)).remove(0) else { panic!("it should hold a log") };
        let report = report::of(&log).unwrap();
        assert_eq!((report.name.as_str(), report.verdict, report.lines), ("a", Verdict::Failed, 2), "{line_end:?}");
    }
}

#[test]
fn a_file_of_version_1_opens() {
    let file = "\u{feff}whyred-job 1 {\"name\":\"a\",\"state\":\"timed-out\",\"url\":\"javascript:x\",\"commit\":\"0a1b2c3\",\"later\":1}\nslow\n";
    let Entry::Log(log) = read(file).remove(0) else { panic!("the input should hold a log") };
    let (origin, report) = (&log.analysis().unwrap().outline.origin, report::of(&log).unwrap());
    assert_eq!((report.name.as_str(), report.lines, report.ending.as_deref()), ("a", 1, Some("timed-out")));
    assert_eq!((origin.url.as_deref(), origin.commit.as_deref()), (None, Some("0a1b2c3")));
}
