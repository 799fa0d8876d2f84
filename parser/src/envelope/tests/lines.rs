//! What single lines come to, in the formats that have a clock and levels but no sections.

use std::ops::ControlFlow;

use crate::testing::{first_log, read};
use crate::units::seconds;

/// The format, then each line as `time tag text`.
#[track_caller]
fn check(log: &str, expected: &[&str]) {
    let entries = read(log);
    let text = &first_log(&entries).text;
    let mut rows = vec![text.format.name.to_owned()];
    let read = text.read(text.lines(), |line| {
        let time = line.time.map_or("-".into(), |time| seconds(time).to_string());
        rows.push(format!("{time} {:?} {}", line.tag, line.text));
        ControlFlow::Continue(())
    });
    read.unwrap();
    assert_eq!(rows, expected);
}

#[test]
fn glog_mixes_with_python_logging() {
    let log = "2026-03-01 10:00:00.000000: W a.cc:9] slow\nERROR:app:no file\n2026-03-01 10:00:02.500000: I a.cc:9] error rate 0\n";
    check(log, &["glog", "0 Warning W a.cc:9] slow", "- Error ERROR:app:no file", "2.5 None I a.cc:9] error rate 0"]);
    let absl = "E1231 23:59:59.000000 7 a.cc:1] x\nI0101 00:00:01.000000 7 a.cc:2] y\n";
    check(absl, &["glog", "0 Error E1231 23:59:59.000000 7 a.cc:1] x", "2 None I0101 00:00:01.000000 7 a.cc:2] y"]);
}

#[test]
fn a_level_is_a_field_and_not_a_word_of_the_message() {
    let log = "2026/03/01 10:00:00 [warn] a\n2026/03/01 10:00:01 - app - ERROR - b\n2026/03/01 10:00:02 no error found\nWARN 2026/03/01 10:00:03 c\n";
    check(
        log,
        &[
            "timestamped",
            "0 Warning [warn] a",
            "1 Error - app - ERROR - b",
            "2 None no error found",
            "3 Warning WARN 2026/03/01 10:00:03 c",
        ],
    );
}

#[test]
fn plain_text_keeps_the_odd_date() {
    check(
        "a\nb\nc\n2026-03-01 10:00:00 d\n",
        &["plain", "- None a", "- None b", "- None c", "0 None 2026-03-01 10:00:00 d"],
    );
}

#[test]
fn a_json_record_reads_as_a_line() {
    let log = r#"{"level":50,"time":1772366400000,"msg":"caf\u00e9 \ud83d\ude00\n\"closed\"\n","at":{"x":[1,"}"]},"by":"me"}
web  | {"t":{"$date":"2026-03-01T12:00:01+00:00"},"s":"I","message":"up"}
{"other":1}
{"msg":"cut
"#;
    check(
        log,
        &[
            "json-lines",
            r#"0 Error ERROR café 😀 ↵ "closed"  at={"x":[1,"}"]} by=me"#,
            "1 None web  | INFO up",
            r#"- None {"other":1}"#,
            r#"- None {"msg":"cut"#,
        ],
    );
}

#[test]
fn so_does_logfmt() {
    let log = "time=2026-03-01T12:00:00Z level=warn msg=\"disk \\\"a\\\" low\" free=\"2 GB\" late\npanic: no\n";
    check(log, &["logfmt", "0 Warning WARN disk \"a\" low  free=\"2 GB\" late", "- None panic: no"]);
}

#[test]
fn go_test_events_show_their_output_and_give_the_verdict() {
    let event = |fields: &str| format!("{{\"Time\":\"2026-03-01T12:00:00Z\",{fields}}}\n");
    let log =
        event(r#""Action":"output","Test":"A","Output":"--- FAIL: A\n""#) + &event(r#""Action":"fail","Package":"p""#);
    check(&log, &["json-lines", "0 None --- FAIL: A", "0 Debug Action=fail Package=p"]);
    assert_eq!(super::ending(&log), "json-lines failed exited 0s");
}
