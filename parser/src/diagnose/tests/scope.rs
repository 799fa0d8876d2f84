//! Only what failed is blamed: among tasks that ran at once, and among tests that were tried again.

use super::*;
use crate::diagnose::Tests;

fn ids(tests: &Tests) -> Vec<&str> {
    tests.failures.iter().map(|test| test.id.as_str()).collect()
}

const JEST: &str = "FAIL ./cart.test.js
  ● Cart › applies discount

    expect(received).toBe(expected)

    Expected: 81
    Received: 90

      at Object.toBe (cart.test.js:1:62)

Tests:       1 failed, 1 total";

/// Each line of jest's after one of another task's.
fn interleaved(own: &str, other: &str) -> String {
    JEST.lines().map(|line| format!("{other}TypeError: no source map\n{own}{line}\n")).collect()
}

#[test]
fn a_failure_under_a_runner_reads_as_it_does_alone() {
    let alone = diagnosis(&failing(JEST)).causes.remove(0);
    for (before, own, other, after) in [
        ("api test$ jest\nweb test$ vite\n", "api test: ", "web test: ", "api test: Failed\nweb test: Done"),
        ("", "[0] ", "[1] ", "[1] vite exited with code 0\n[0] jest exited with code 1"),
        ("", "api-1  | ", "web-1  | ", "api-1 exited with code 1\nweb-1 exited with code 0"),
        ("#1 [web 2/2] RUN vite\n#2 [api 2/2] RUN jest\n", "#2 0.5 ", "#1 0.5 ", "#1 DONE 1s\n#2 ERROR: exit code: 1"),
    ] {
        let found = diagnosis(&failing(&format!("{before}{}{after}", interleaved(own, other))));
        assert_eq!((&found.causes[0].text, &found.causes[0].test), (&alone.text, &alone.test), "{own}");
        assert!(texts(&found).iter().all(|text| !text.contains("source map")), "{own}");
        assert_eq!(ids(&found.tests.unwrap()), ["cart.test.js › Cart › applies discount"], "{own}");
    }
}

#[test]
fn a_block_survives_other_lines_where_no_task_has_an_outcome() {
    let found = diagnosis(&failing(&interleaved("[api] ", "[web] ")));
    assert!(texts(&found).iter().any(|text| text.contains("81") && text.contains("90")), "{:?}", texts(&found));
}

#[test]
fn a_place_and_a_command_are_given_from_the_root() {
    let output = format!("apps/api test$ jest\n{}apps/api test: Failed", interleaved("apps/api test: ", ""));
    let cause = diagnosis(&failing(&output)).causes.remove(0);
    assert_eq!(cause.location.as_deref(), Some("apps/api/cart.test.js:1"));
    assert_eq!(cause.reproduce.as_deref(), Some("cd apps/api && npx jest cart.test.js -t '^Cart applies discount$'"));
}

#[test]
fn a_task_that_failed_long_before_the_end_is_still_read() {
    let rest = "[web] chunk emitted\n".repeat(61_000);
    let found = diagnosis(&failing(&format!("[api] the gauge is closed\n[api] x exited with code 1\n{rest}")));
    assert!(texts(&found).contains(&"the gauge is closed"), "{:?}", texts(&found));
}

#[test]
fn a_flaky_test_is_listed_and_is_no_cause() {
    let first = "___ test_net ___\nE   OSError: reset\n=== short test summary info ===\nFAILED t.py::test_net - OSError: reset\n1 failed in 1.0s";
    let retry = format!("{first}\n+ pytest --lf\n1 passed in 0.1s");
    let found = diagnosis(&failing(&format!("{retry}\na.c:1:1: error: no")));
    assert_eq!(texts(&found), ["a.c:1:1: error: no"]);
    let tests = found.tests.unwrap();
    assert_eq!((ids(&tests), tests.failed, tests.flaky[0].id.as_str()), (vec![], Some(0), "t.py::test_net"));

    // With nothing else to blame, the first attempt's status is what failed the step.
    let found = diagnosis(&failing(&retry));
    assert!(texts(&found)[0].contains("OSError: reset"));
    assert_eq!(found.tests.unwrap().flaky_count, 0);
}

#[test]
fn a_crash_or_a_time_out_names_the_test_that_was_running() {
    let timed_out = "##[error]The job running on runner x has exceeded the maximum execution time of 5 minutes.";
    for (log, id) in [
        (failing("[ RUN      ] Io.Reads\n./ci: line 1: 7 Segmentation fault (core dumped) ./io_test"), "Io.Reads"),
        (failing("=== RUN   TestHang\npanic: test timed out after 1s\nFAIL\ta/b\t1.0s"), "a/b.TestHang"),
        (
            job(&[step("pytest", &format!("=== test session starts ===\nt.py::test_hang \n{timed_out}"))]),
            "t.py::test_hang",
        ),
    ] {
        let cause = diagnosis(&log).causes.remove(0);
        assert_eq!(cause.test.as_deref(), Some(id), "{}", cause.text);
        assert!(cause.text.contains(id.rsplit(['.', ':']).next().unwrap()), "{}", cause.text);
    }
}

#[test]
fn what_is_no_test_is_not_listed_as_one() {
    for output in [
        "✗ Build failed in 1.2s",
        "Phase complete: BUILD State: FAILED",
        "api build$ tsc\napi build: Failed",
        "run the tests............................................................Failed",
    ] {
        let found = diagnosis(&failing(output));
        assert_eq!((found.tests, &found.causes[0].test), (None, &None), "{output}");
    }
}

#[test]
fn more_failures_than_are_read_again_are_all_listed() {
    let output: String = (0..20_000).map(|number| format!("t.py::test_{number} FAILED [ 50%]\n\n\n\n")).collect();
    let tests = diagnosis(&failing(&output)).tests.unwrap();
    assert_eq!((tests.failed, tests.failures.len()), (Some(20_000), 20_000));
}

#[test]
fn a_build_that_passed_says_how_many_tests_were_flaky() {
    let named = "t.py::a RERUN [ 50%]\nt.py::a PASSED [ 50%]\nt.py::b RERUN [100%]\nt.py::b PASSED [100%]";
    for progress in [named, "t.py RR..R. [100%]"] {
        let output = format!("=== test session starts ===\n{progress}\n=== 3 passed, 3 rerun in 1.0s ===");
        let entries = testing::read(stamped("Current runner version: '2.0'") + &job(&[step("pytest", &output)]));
        let text = crate::report::text::of(testing::first_log(&entries));
        assert!(text.contains("Passed, with 2 flaky tests"), "{text}");
    }
}

#[test]
fn the_json_names_tasks_and_tests() {
    let output = format!("api test$ jest\n{}api test: Failed", interleaved("api test: ", ""));
    let json = serde_json::to_value(&crate::analyze("a.log", failing(&output).as_bytes()).unwrap()[0]).unwrap();
    let id = "cart.test.js › Cart › applies discount";
    for (field, wanted) in [
        ("/tasks/0/name", "api test"),
        ("/tasks/0/status", "failed"),
        ("/causes/0/task", "api test"),
        ("/causes/0/test", id),
        ("/tests/failures/0/id", id),
        ("/tests/failures/0/name", "Cart › applies discount"),
    ] {
        assert_eq!(json.pointer(field).and_then(|value| value.as_str()), Some(wanted), "{field}");
    }
}

#[test]
fn each_failed_hook_is_explained_by_its_first_error() {
    let hook = |name: &str, words: [&str; 5]| {
        let errors = words.map(|word| format!("{name}/{word}.py:7: error: Name \"{word}\" is not defined\n")).concat();
        format!("{name}{}Failed\n- hook id: {name}\n- exit code: 1\n\n{errors}\n", ".".repeat(69))
    };
    let log =
        hook("shop", ["pear", "plum", "fig", "lime", "kiwi"]) + &hook("till", ["ash", "elm", "oak", "yew", "fir"]);
    let causes = diagnosis(&failing(&log)).causes;
    for first in ["pear", "ash"] {
        assert!(causes[..2].iter().any(|cause| cause.text.contains(first)), "{first}: {causes:#?}");
    }
    assert!(causes.iter().all(|cause| !cause.text.contains("Failed")), "{causes:#?}");
}

#[test]
fn a_runner_s_own_words_are_no_causes_beside_its_task_s_error() {
    let log = "Scope: 2 of 3 workspace projects\napps/web build$ tsc\napps/api build$ tsc\napps/web build: Done\n\
               apps/api build: src/a.ts(3,1): error TS2304: Cannot find name 'pear'.\napps/api build: Failed\n\
               /srv/shop/apps/api:\nSomething is missing, did you mean to install?\n";
    let causes = diagnosis(&failing(log)).causes;
    assert!(causes[0].text.contains("pear") && causes.iter().all(|cause| !cause.is_guess), "{causes:#?}");
}
