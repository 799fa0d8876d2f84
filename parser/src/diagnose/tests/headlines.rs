//! What a headline holds and leaves out, and the reason given for it.

use super::*;
use crate::diagnose::Cause;

fn first(output: &str) -> Cause {
    diagnosis(&failing(output)).causes.remove(0)
}

#[test]
fn a_headline_says_what_went_wrong_and_to_what() {
    for (output, wanted) in [
        (
            "npm error code ERESOLVE\nnpm error ERESOLVE could not resolve\nnpm error\nnpm error Found: moon@2.0.0\n\
             npm error peer moon@\"^1\" from tide@1.0.0",
            "ERESOLVE could not resolve: Found: moon@2.0.0 peer moon@\"^1\" from tide@1.0.0",
        ),
        (
            "java.lang.IllegalStateException: no gauge\n\tat a.B.c(B.java:9)\nCaused by: java.io.IOException: tides.csv",
            "java.lang.IllegalStateException: no gauge (caused by java.io.IOException: tides.csv)",
        ),
        (
            "Execution failed for task ':a'.\n> Could not load the tables.\n   > The file tides.csv is locked.",
            "Execution failed for task ':a'. The file tides.csv is locked.",
        ),
        (
            "--- FAIL: TestEbb (0.00s)\n    a_test.go:3: setting up\n    a_test.go:5: Ebb() = 1, want 2\n    a_test.go:9: bye",
            "TestEbb: a_test.go:5: Ebb() = 1, want 2",
        ),
        (
            "/home/runner/work/sea/sea/src/a.js\n  1:7  warning  'a' is unused  no-unused-vars\n\nESLint found too many warnings (maximum: 0).",
            "src/a.js:1:7 warning 'a' is unused no-unused-vars — ESLint found too many warnings (maximum: 0).",
        ),
        (
            r"D:\a\sea\sea\tide.cpp(14,5): error C2065: 'hour': undeclared [D:\a\sea\sea\tide.vcxproj]",
            "tide.cpp(14,5): error C2065: 'hour': undeclared",
        ),
        (
            "ruff format..........Failed\n- hook id: ruff-format\n- exit code: 1",
            "ruff format Failed: hook id: ruff-format",
        ),
        ("Error: tides.csv is empty. See https://example.com/help for more.", "Error: tides.csv is empty."),
        ("error: no table named ebb\nThe import failed, see above for the reason", "error: no table named ebb"),
        (
            "Error: there is no table for the port or\nthe gauge named north\nClosing",
            "Error: there is no table for the port or the gauge named north",
        ),
        (
            "Fetching https://example.com/tides.csv?key=1\n2026-03-01 10:00:00 ERROR 404: Not Found.",
            "ERROR 404: Not Found. (https://example.com/tides.csv)",
        ),
        ("/home/runner/work/_temp/4f2c.sh: line 1: tide: command not found", "tide: command not found"),
        (
            "src/main/java/org/example/almanac/tables/north/spring/Gauge.java:3: error: not a statement",
            "…/spring/Gauge.java:3: error: not a statement",
        ),
        (
            "___ test_feet ___\nE   assert 6.0 == 6.56\nE    +  where 6.0 = <function feet at 0x7f68>(2)",
            "test_feet: assert 6.0 == 6.56",
        ),
        (
            "Checking formatting...\n[warn] a.js\n[warn] Code style issues found in 1 file.\n ELIFECYCLE  Command failed.",
            "Code style issues found in 1 file. a.js",
        ),
        (
            "+ echo Reading\nReading\n++ grep port meta\n++ cut -f2\n+ PORT=",
            "Failed without a message: grep port meta | cut -f2",
        ),
    ] {
        assert_eq!(first(output).text, wanted);
    }
}

#[test]
fn an_error_is_found_in_any_language_and_in_the_middle_of_a_line() {
    for (output, wanted) in [
        (
            "a.c:1:9: Warnung: »rest« unbenutzt\na.c:3:1: Fehler: »druck« fehlt\na.c:3:1: Anmerkung: hier",
            "a.c:3:1: Fehler: »druck« fehlt",
        ),
        (
            "rows:  35%|███▌  | 14/40 [00:07<00:13,  1.98it/s]ERROR: row 15 is short\n14 rows kept",
            "ERROR: row 15 is short",
        ),
        (
            "09:15:00.702 api.py  DEBUG  error: Bad file: a.patch\n09:15:00.811 api.py  DEBUG  Cleaning",
            "error: Bad file: a.patch",
        ),
        ("cc -O2 -c a.c a.c:3:1: error: unknown type name 'u8'\nLeaving", "a.c:3:1: error: unknown type name 'u8'"),
    ] {
        assert_eq!(first(output).text, wanted);
    }
}

#[test]
fn a_tool_s_error_is_found_in_a_logger_s_debug_line() {
    let log = "09:15:00.104 api.py  INFO   Preparing\n09:15:00.702 run.py  DEBUG  error: Bad file: a.patch\n\
               09:15:00.720 run.py  ERROR  Command 'rpmbuild -bs a.spec' failed.\n09:15:00.902 api.py  ERROR  Preparation failed.\n";
    assert_eq!(texts(&diagnosis(log))[0], "error: Bad file: a.patch");
}

#[test]
fn a_long_headline_keeps_its_start_and_its_reason() {
    let text = first(&format!("error: the gauge {} was refused (code 41)", "é and more ".repeat(60))).text;
    assert!(
        text.chars().count() <= 200 && text.starts_with("error: the gauge") && text.ends_with("(code 41)"),
        "{text}"
    );
}

#[test]
fn a_long_test_s_name_gives_up_its_parameters_and_suites_first() {
    let name = format!("test_ebbs[{}]", "north-".repeat(20));
    let text = first(&format!("___ {name} ___\nE   KeyError: 'a'")).text;
    assert!(text.starts_with("test_ebbs[north-") && text.ends_with("…]: KeyError: 'a'"), "{text}");
    let name = format!("{}the tide ebbs at night", "Almanac › ".repeat(12));
    let text = first(&format!("● {name}\n\n  KeyError: 'a'")).text;
    assert!(text.starts_with("…Almanac › ") && text.ends_with("the tide ebbs at night: KeyError: 'a'"), "{text}");
}

#[test]
fn a_test_that_printed_much_still_has_its_last_words() {
    let log =
        format!("=== RUN   TestEbb\n{}    a_test.go:5: got 1, want 2\n--- FAIL: TestEbb (0.00s)", "tick\n".repeat(300));
    assert_eq!(first(&log).text, "TestEbb: a_test.go:5: got 1, want 2");
}

#[test]
fn the_location_is_in_the_project_s_own_code() {
    let template = "/usr/include/c++/12/bits/ops.h:45:23: error: no match for 'operator<'";
    assert_eq!(first(&format!("t.cpp:4:45:   required from here\n{template}")).location.as_deref(), Some("t.cpp:4"));
    assert_eq!(first(template).location, None);
    let panic = "panic: no hour\n\ngoroutine 4 [running]:\n\t/opt/go/src/runtime/panic.go:860 +0x13a\n\t/builds/sea/tide/p.go:5 +0x15";
    assert_eq!(first(panic).location.as_deref(), Some("p.go:5"));
}

#[test]
fn a_reason_claims_no_more_than_the_line_shows() {
    assert!(first("curl: (22) The requested URL returned error: 403").why.starts_with("A server answered"));
    let traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'a'\n";
    assert!(first(traceback).why.contains("just before the failure"));
    let caught = diagnosis(&failing(&format!("{traceback}{}", "Copied a table\n".repeat(9))));
    let why = &caught.causes.iter().find(|cause| cause.text.contains("KeyError")).unwrap().why;
    assert!(!why.contains("stopped") && !why.contains("just before"), "{why}");
}
