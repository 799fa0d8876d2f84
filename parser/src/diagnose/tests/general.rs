//! Tools that no rule knows.

use super::*;
use crate::verdict::Verdict;

fn first_cause(output: &str) -> String {
    diagnosis(&failing(output)).causes[0].text.clone()
}

#[test]
fn a_line_of_stock_words_ranks_below_what_came_before_it() {
    let reason = "The table for March ends early";
    for vague in ["Task failed, see above for details.", "error: the step did not compile", "[ERROR] Job aborted (3)"] {
        assert_eq!(first_cause(&format!("{reason}\n{vague}")), reason, "{vague}");
    }
}

#[test]
fn a_line_with_words_of_its_own_outranks_last_words() {
    for telling in ["Authentication failed", "error: unauthorized", "Error: 404", "Check failed for tide.toml"] {
        assert_eq!(first_cause(&format!("Reading the almanac\n{telling}")), telling);
    }
}

#[test]
fn a_line_that_only_names_what_failed_ranks_below_one_that_says_why() {
    let reason = "The gauge cannot be read at night";
    assert_eq!(first_cause(&format!("{reason}\nError during calibration")), reason);
}

#[test]
fn a_tally_of_no_failures_does_not_fail_a_run() {
    assert_eq!(diagnosis("Starting\nFAILURE 0\n").verdict, Verdict::Unknown);
}

#[test]
fn the_first_of_several_errors_close_together_is_the_cause() {
    let between = "Closing another gauge\n".repeat(5);
    assert_eq!(
        first_cause(&format!("error: no port named north\n{between}error: no tides")),
        "error: no port named north"
    );
}

#[test]
fn an_error_with_a_place_outranks_a_later_one_without() {
    let located = "almanac.tide:3: ERROR: the month is spelled wrongly";
    let between = "Closing another gauge\n".repeat(2);
    assert_eq!(first_cause(&format!("{located}\n{between}GaugeError: nothing to read")), located);
}

#[test]
fn an_unknown_runner_s_failed_test_outranks_later_noise() {
    let rest = "Measured another tide\n".repeat(40);
    for failure in ["*** FAIL: ebbs at night", "ebbs at night    [FAILED] (3 ms)"] {
        let diagnosis = diagnosis(&failing(&format!("{failure}\n{rest}The cache is missing")));
        assert_eq!(diagnosis.causes[0].test.as_deref(), Some("ebbs at night"), "{failure}");
    }
}

#[test]
fn a_program_that_prints_a_second_traceback_has_survived_the_first() {
    let traceback = |error| format!("Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n{error}\n");
    let log = traceback("KeyError: 'cache'") + &"Copied a table\n".repeat(5) + &traceback("KeyError: 'port'");
    assert_eq!(first_cause(&log), "KeyError: 'port'");
}

#[test]
fn advice_is_not_a_command_s_last_word() {
    let reason = "The table for March ends early";
    for advice in ["(Pass --loud to hear more)", "* Get more advice from the manual"] {
        assert_eq!(first_cause(&format!("{reason}\n{advice}")), reason);
    }
}
