//! Causes far from the end of a step that is too long to read again.

use super::*;

/// Errors of many shapes come first, and take all the room that ordinary ones have.
fn far_from_the_end(error: &str) -> Diagnosis {
    let name = |number: u8| format!("{}{}", char::from(b'g' + number / 10), char::from(b'g' + number % 10));
    let noise: String = (0..60).map(|number| format!("12:00:01 pool ERROR lost x{}\n", name(number))).collect();
    let work = |lines| "Copied a table\n".repeat(lines);
    let log = format!("{noise}{}{error}\n{}make: *** [Makefile:3: all] Error 2\n", work(500), work(61_000));
    diagnosis(&log)
}

#[test]
fn a_grave_error_is_the_cause_at_any_distance() {
    for (error, wanted) in [
        ("cp: cannot create regular file 'a': No space left on device", "No space left"),
        ("ci.sh: line 3:  40 Segmentation fault      (core dumped) ./tide", "Segmentation fault"),
        ("tide.c:(.text+0x1a): undefined reference to `height'", "height"),
        ("a.c:1:1: error: no such type", "no such type"),
        ("FAILED tests/test_tide.py::test_ebbs - assert 3 == 4", "test_ebbs"),
    ] {
        let diagnosis = far_from_the_end(error);
        assert!(texts(&diagnosis)[0].contains(wanted), "{:?}", texts(&diagnosis));
        assert!(diagnosis.notices.iter().any(|notice| notice.contains("too long to search whole")), "{error}");
    }
}

#[test]
fn a_step_that_was_read_whole_has_no_notice() {
    assert_eq!(diagnosis(&failing(&"a.c:1:1: error: no such type\n".repeat(100))).notices, [""; 0]);
}
