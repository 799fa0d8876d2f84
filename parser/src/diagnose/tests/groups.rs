//! Like problems, and failed tests that share an error.

use super::*;
use crate::evidence::MOST_GROUPS;

fn problems(diagnosis: &Diagnosis) -> Vec<(&str, u64)> {
    diagnosis.problems.iter().map(|problem| (problem.text.as_str(), problem.count)).collect()
}

/// pytest's output for tests that fail with these errors.
fn pytest(errors: &[&str]) -> String {
    let each = |line: fn(usize, &str) -> String| -> String {
        errors.iter().enumerate().map(|(number, error)| line(number, error)).collect()
    };
    format!(
        "{}=== FAILURES ===\n{}=== short test summary info ===\n{}=== {} failed, 7 passed in 1.0s ===\n",
        each(|number, _| format!("test_a.py::test_{number} FAILED [ 50%]\n")),
        each(|number, error| format!("___ test_{number} ___\ntest_a.py:3: in test_{number}\nE   {error}\n")),
        each(|number, error| format!("FAILED test_a.py::test_{number} - {error}\n")),
        errors.len(),
    )
}

#[test]
fn ids_and_temporary_paths_are_masked_but_names_are_not() {
    let log = "error: job 4411 lost /tmp/tmpa8x0q2/out after 3.5s\nerror: job 72 lost /tmp/tmpk31zzp/out after 1m 2s\n\
               ImportError: No module named moon\nImportError: No module named sun\n";
    let counts: Vec<u64> = diagnosis(log).problems.iter().map(|problem| problem.count).collect();
    assert_eq!(counts, [2, 1, 1]);
}

#[test]
fn a_test_that_is_named_three_times_counts_once() {
    let missing = "ModuleNotFoundError: No module named 'moon'";
    let diagnosis = diagnosis(&failing(&pytest(&["assert 3 == 4", missing, missing, missing])));
    let causes: Vec<_> = diagnosis.causes.iter().map(|cause| (cause.text.as_str(), cause.count)).collect();
    assert_eq!(causes, [(&*format!("test_1 and 2 more: {missing}"), 3), ("test_0: assert 3 == 4", 1)]);
    assert_eq!(diagnosis.causes[0].why, "3 failed tests share this error.");
    assert!(problems(&diagnosis).iter().all(|(text, _)| !text.contains("FAILED")), "{:?}", problems(&diagnosis));

    let tests = diagnosis.tests.unwrap();
    assert_eq!((tests.failed, tests.passed, tests.shared_error), (Some(4), Some(7), Some((missing.into(), 3))));
    let listed: Vec<_> = tests.failures.iter().map(|test| (test.name.as_str(), test.line.0)).collect();
    assert_eq!(listed, [("test_0", 10), ("test_1", 13), ("test_2", 16), ("test_3", 19)]);
}

#[test]
fn a_test_that_its_own_block_names_again_is_one_problem() {
    let log = "FAIL [ 0.1s] tide ebbs\n  test ebbs ... FAILED\n  Error: the gauge is closed\nSummary [ 0.1s] 1 test run: 1 failed";
    let diagnosis = diagnosis(&failing(log));
    assert!(problems(&diagnosis).iter().all(|(text, _)| !text.contains("ebbs")), "{:?}", problems(&diagnosis));
    assert_eq!(texts(&diagnosis), ["tide ebbs: Error: the gauge is closed"]);
}

#[test]
fn a_bare_name_is_no_cause_beside_a_test_that_its_runner_explains() {
    let log = format!("The tide ebbs. ... ERROR\nERROR: test_ebbs (a.Tide)\nKeyError: 'a'\n{}", "=".repeat(70));
    assert_eq!(texts(&diagnosis(&failing(&log))), ["test_ebbs (a.Tide): KeyError: 'a'"]);
}

#[test]
fn an_error_behind_hundreds_of_failures_is_a_cause_beside_the_last() {
    let log = pytest(&["OSError: the gauge is closed"; 300]) + "RuntimeError: no report was written\n";
    let diagnosis = diagnosis(&failing(&log));
    let causes: Vec<_> = diagnosis.causes.iter().map(|cause| (cause.text.as_str(), cause.count)).collect();
    assert_eq!(
        causes,
        [("test_0 and 299 more: OSError: the gauge is closed", 300), ("RuntimeError: no report was written", 1)]
    );
}

#[test]
fn the_cause_outlasts_the_limit_on_groups() {
    let name =
        |number: usize| number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')).collect::<String>();
    let noise: String = (0..MOST_GROUPS + 50).map(|number| format!("error: lost x{}\n", name(number))).collect();
    let diagnosis = diagnosis(&job(&[step("./probe", &noise), step("./ci", &format!("KeyError: 'a'\n{EXIT}"))]));
    assert_eq!(diagnosis.problems.len(), MOST_GROUPS);
    assert_eq!(diagnosis.problems[diagnosis.causes[0].problem as usize].text, "KeyError: 'a'");
    assert!(diagnosis.notices[0].contains("10,000 groups"), "{:?}", diagnosis.notices);
}

#[test]
fn an_earlier_runner_s_totals_are_not_given_for_one_that_printed_none() {
    for totals in ["Ran 134 tests in 0.8s\n\nOK", "test result: ok. 134 passed; 0 failed; 0 ignored"] {
        let tests = diagnosis(&failing(&format!("{totals}\nFAIL: cc :: sema/a.c (3 of 90)\n"))).tests.unwrap();
        assert_eq!((tests.passed, tests.failed, tests.failures.len()), (None, None, 1), "{totals}");
    }
}

#[test]
fn totals_after_a_suite_that_could_not_load_are_kept() {
    let tests = diagnosis(&failing("FAIL src/tide.test.js\nTests: 9 passed, 9 total\n")).tests.unwrap();
    assert_eq!((tests.passed, tests.failures.len()), (Some(9), 1));
}

#[test]
fn the_error_of_the_most_tests_is_not_buried_under_later_ones() {
    let later = ["moon", "sun", "star", "comet"].map(|name| format!("ModuleNotFoundError: No module named '{name}'"));
    let mut errors = vec!["ModuleNotFoundError: No module named 'gauge'"; 400];
    errors.extend(later.iter().flat_map(|error| [error.as_str(); 60]));
    let log = pytest(&errors[..400])
        + &"copying the results\n".repeat(400)
        + &pytest(&errors[400..]).replace("test_", "check_");
    let causes = diagnosis(&failing(&log)).causes;
    assert!(causes[..2].iter().any(|cause| cause.text.ends_with("'gauge'")), "{causes:#?}");
}

#[test]
fn nor_is_an_error_that_was_printed_hundreds_of_times() {
    let missing = |name: &str| format!("ModuleNotFoundError: No module named '{name}'\n");
    let later = ["moon", "sun", "star", "comet"].map(missing).concat();
    let log = missing("gauge").repeat(400) + &"copying the results\n".repeat(400) + &later;
    let causes = diagnosis(&failing(&log)).causes;
    assert!(causes[..2].iter().any(|cause| cause.text.ends_with("'gauge'")), "{causes:#?}");
}
