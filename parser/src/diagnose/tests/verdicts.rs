//! Verdicts, endings, and what is never a cause.

use super::*;
use crate::outline::Ending;
use crate::verdict::Verdict;

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'\n";

/// Only a job whose start is there can pass.
fn whole_job(steps: &[String]) -> String {
    stamped("Current runner version: '2.0'") + &job(steps)
}

#[test]
fn with_no_ci_system_only_a_final_error_fails_a_run() {
    let more_work = "Copied the table for another month\n".repeat(20);
    for (log, wanted) in [
        (format!("Starting\n{TRACEBACK}"), Verdict::Failed),
        ("a.c:1:1: error: no such type\nmake: *** [all] Error 1\n".into(), Verdict::Failed),
        (format!("{TRACEBACK}{more_work}"), Verdict::Unknown),
        ("Starting\nERROR the cache is cold\n".into(), Verdict::Unknown),
        (more_work, Verdict::Unknown),
    ] {
        assert_eq!(diagnosis(&log).verdict, wanted, "{log}");
    }
}

#[test]
fn a_commit_s_subject_or_a_bare_count_does_not_fail_a_run() {
    for (log, wanted) in [
        ("cc1cd1f Handle a Segmentation fault\nab5c37b Retry when the build failed\n", Verdict::Unknown),
        ("Found 3 errors.\nThe report is in lint.json\n", Verdict::Unknown),
        ("Found 3 errors.\n", Verdict::Failed),
    ] {
        assert_eq!(diagnosis(log).verdict, wanted, "{log}");
    }
}

#[test]
fn a_tool_s_success_is_no_pass_where_a_script_may_go_on() {
    let gradle = "> Task :test\nBUILD SUCCESSFUL in 1s\n";
    for (before, after, wanted) in [
        ("$ gradle test\n", "1 actionable task: 1 executed\n", Verdict::Passed),
        ("+ gradle test\n", "", Verdict::Unknown),
        ("Part 1 of 3\n", "", Verdict::Unknown),
        ("", "Deploying\n", Verdict::Unknown),
    ] {
        assert_eq!(diagnosis(&format!("{before}{gradle}{after}")).verdict, wanted, "{before}{after}");
    }
}

#[test]
fn a_service_that_speaks_only_at_the_end_is_heard_in_a_long_log() {
    let work = "Copied the table for another month\n".repeat(3000);
    let last = r#"{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}"#;
    let diagnosis = diagnosis(&format!("{work}{last}\n"));
    assert_eq!((diagnosis.verdict, diagnosis.ending), (Verdict::Failed, Some(Ending::TimedOut)));
    assert_eq!(diagnosis.causes[0].line.0, 3001);
}

#[test]
fn endings_are_told_apart() {
    let ending_in = |words: &str| job(&[step("./ci", &format!("Working\n{words}"))]);
    for (log, ending, kind) in [
        (failing("a.c:1:1: error: no such type"), Ending::Exited, Some("compile")),
        (ending_in("##[error]The operation was canceled."), Ending::Cancelled, Some("cancelled")),
        (
            ending_in("##[error]The action 'Run ./ci' has timed out after 5 minutes."),
            Ending::TimedOut,
            Some("time-out"),
        ),
        (ending_in("##[error]Process completed with exit code 124."), Ending::TimedOut, Some("time-out")),
        (ending_in("##[error]Process completed with exit code 137."), Ending::Killed, Some("memory")),
        (failing("panic: test timed out after 10m0s"), Ending::TimedOut, Some("time-out")),
        (failing("c++: fatal error: Killed signal terminated program cc1plus"), Ending::Killed, Some("memory")),
        (stamped("Current runner version: '2.0'") + &step("./ci", "Working"), Ending::CutOff, None),
    ] {
        let diagnosis = diagnosis(&log);
        assert_eq!(diagnosis.ending, Some(ending), "{log}");
        assert_eq!(diagnosis.causes.first().map(|cause| cause.kind.as_str()), kind, "{log}");
    }
}

#[test]
fn a_run_that_passed_has_no_cause_and_its_errors_are_harmless() {
    let diagnosis = diagnosis(&whole_job(&[step("./ci", TRACEBACK)]));
    assert_eq!((diagnosis.verdict, diagnosis.causes.len()), (Verdict::Passed, 0));
    assert_eq!(diagnosis.problems.iter().map(|problem| problem.is_harmless).collect::<Vec<_>>(), [true]);
}

#[test]
fn what_did_not_fail_the_run_is_never_a_cause() {
    let last = "The table for March ends early";
    let after = |output: &str| failing(&format!("{output}\n{last}"));
    for log in [
        job(&[step("./probe", TRACEBACK), step("./ci", &format!("{last}\n{EXIT}"))]),
        job(&[step("echo 'a.c:1:1: error: no such type'", &format!("{last}\n{EXIT}"))]),
        after("+ echo 'fatal: No space left on device'"),
        after("curl: (6) Could not resolve host: a.example\nRetrying in 5 seconds"),
        after("TRY 1 FAIL [   0.1s] tide ebbs\nTRY 2 PASS [   0.1s] tide ebbs"),
        after("tests/test_a.py::test_b XFAIL (KeyError: 'a')\nnot ok 2 - turns # TODO"),
        after("make: [Makefile:3: clean] Error 1 (ignored)"),
    ] {
        assert_eq!(texts(&diagnosis(&log)), [last], "{log}");
    }
}

#[test]
fn a_retry_that_never_worked_is_the_cause() {
    let error = "curl: (6) Could not resolve host: a.example";
    assert_eq!(texts(&diagnosis(&failing(&format!("{error}\nRetrying in 5 seconds\n").repeat(3))))[0], error);
}

#[test]
fn each_failed_command_of_a_travis_job_has_a_cause_near_the_top() {
    let command = |id: &str, output: &str| {
        format!(
            "travis_time:start:{id}\r\x1b[0K$ ./{id}\n{output}\ntravis_time:end:{id}:start=1,finish=2,duration=1\r\x1b[0K\nThe command \"./{id}\" exited with 1.\n"
        )
    };
    let lints = "a.py:1:1: F401 unused\na.py:2:1: E501 too long\na.py:3:1: W291 a space";
    let log = command("lint", lints) + &command("test", "KeyError: 'a'") + "Done. Your build exited with 1.\n";
    assert_eq!(texts(&diagnosis(&log))[..2], ["a.py:1:1: F401 unused", "KeyError: 'a'"]);
}

#[test]
fn an_action_that_dies_without_an_error_tag_has_failed() {
    let action =
        |output: &str| stamped(&format!("##[group]Run sea/tide@v1\nwith:\n  port: north\n##[endgroup]\n{output}"));
    let dead = diagnosis(&whole_job(&[action(TRACEBACK)]));
    assert_eq!((dead.verdict, texts(&dead)), (Verdict::Failed, vec!["KeyError: 'a'"]));
    for log in [
        whole_job(&[action(&format!("{TRACEBACK}Using the default port"))]),
        whole_job(&[action(TRACEBACK), step("./ci", "Working")]),
    ] {
        assert_eq!(diagnosis(&log).verdict, Verdict::Passed, "{log}");
    }
}

#[test]
fn a_runner_s_own_failure_is_the_cause() {
    let log = "Running with gitlab-runner 17.0.0 (1a2b3c4d)\nsection_start:1700000000:prepare_script\r\x1b[0KPreparing\n\
               Waiting for a pod\nsection_end:1700000009:prepare_script\r\x1b[0K\nERROR: Job failed (system failure): no pod\n";
    let cause = &diagnosis(log).causes[0];
    assert_eq!((cause.line.0, cause.kind.as_str()), (5, "infrastructure"));
}

#[test]
fn a_jenkins_post_build_task_is_blamed_only_when_it_fails_the_build() {
    let task = "Performing Post build task...\n[ws] $ /bin/sh -xe /tmp/a.sh\n\
                mkdir: cannot create directory 'out': File exists\nPOST BUILD TASK : FAILURE\n";
    let refused = "fatal: not a git repository";
    let failed = "Build step 'Execute shell' marked build as failure";
    for (before, after, cause) in [
        (refused.to_owned(), "", refused),
        (format!("[ws] $ ./fetch\n{refused}\n{failed}"), "", refused),
        (
            format!("[ws] $ ./fetch\n{refused}\nUsing the cache"),
            "Build step 'Post build task' marked build as failure\n",
            "mkdir: cannot create directory 'out': File exists",
        ),
    ] {
        let log = format!("Started by timer\n{before}\n{task}{after}Finished: FAILURE\n");
        assert_eq!(texts(&diagnosis(&log))[0], cause, "{log}");
    }
}

#[test]
fn last_words_are_taken_before_each_wrapper() {
    let log = failing("src/tide.js\nerror Command failed with exit code 1.\nCommit the almanac again");
    let diagnosis = diagnosis(&log);
    assert!(["Commit the almanac again", "src/tide.js"].iter().all(|it| texts(&diagnosis).contains(it)));
}

#[test]
fn a_lone_wrapper_is_called_one() {
    let causes = diagnosis(&job(&[step("./ci", EXIT)])).causes;
    assert_eq!(causes.iter().map(|cause| cause.is_wrapper).collect::<Vec<_>>(), [true]);
    assert!(causes[0].why.contains("only this wrapper"), "{}", causes[0].why);
}
