use whyred_engine::workspace::LogId;
use whyred_parser::units::LineNo;
use whyred_parser::{Report, Verdict};

use crate::harness::*;

const OTHERS: [&str; 3] =
    [include_str!("fixtures/cargo.log"), include_str!("fixtures/make.log"), include_str!("fixtures/pytest.log")];

/// As a web page does.
fn collapse(log: &str) -> String {
    log.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn findings(report: &Report) -> (&str, Verdict, Option<String>) {
    (&report.format, report.verdict, report.causes.first().map(|cause| collapse(&cause.text)))
}

#[test]
fn a_flattened_log_has_the_verdict_and_the_cause_of_the_whole_one() {
    for log in [GITHUB, MOCK].into_iter().chain(OTHERS) {
        for flat in
            [collapse(log), log.replace('\n', " "), log.replace('\n', "\\n"), format!("Title\n\n{}\n", collapse(log))]
        {
            let found = report(&flat);
            assert_eq!(found.repairs, ["line-breaks"], "{flat}");
            assert_eq!(findings(&found), findings(&report(log)), "{}", content(only_log(&open(&flat))));
        }
    }
}

#[test]
fn stamped_lines_come_back_exactly() {
    for glue in [" ", ""] {
        assert_eq!(content(only_log(&open(GITHUB.trim_end().replace('\n', glue)))), GITHUB.trim_end());
    }
}

#[test]
fn lines_of_known_shapes_come_back() {
    let lines = |log: &str| log.lines().map(collapse).filter(|line| !line.is_empty()).collect::<Vec<_>>();
    assert_eq!(lines(&content(only_log(&open(collapse(MOCK))))), lines(MOCK));
}

#[test]
fn the_end_of_a_stage_is_not_joined_to_mocks_banner() {
    let stage = "Start: clean chroot\nFinish: clean chroot\nMock Version: 6.1\n";
    assert!(content(only_log(&open(collapse(&format!("{stage}{MOCK}"))))).starts_with(stage));
}

#[test]
fn length_alone_restores_nothing() {
    let command = format!("cc {}main.c", "-I/usr/include/one/two ".repeat(9000));
    for text in [command, "lorem ipsum ".repeat(9000), format!("{}\n{MOCK}", collapse(MOCK).repeat(60))] {
        let workspace = open(&text);
        assert!(content(only_log(&workspace)) == text && !only_log(&workspace).has_original());
    }
}

#[test]
fn lines_map_to_offsets_in_the_original_and_back() {
    for flat in [collapse(&MOCK.repeat(80)), GITHUB.repeat(80).replace('\n', ""), MOCK.repeat(80).replace('\n', "\\n")]
    {
        let mut workspace = open(&flat);
        let log = only_log(&workspace);
        for (text, line) in content(log).lines().zip((1..).map(LineNo)).step_by(211) {
            let offset = log.original_offset(line).unwrap();
            assert!(flat[offset as usize..].trim_start().starts_with(text.trim_start()), "{text}");
            assert_eq!(log.line_at_original(offset), Some(line));
            assert_eq!(log.line_at_original(offset + text.trim().len() as u64 / 2), Some(line));
        }
        assert_eq!((log.original_offset(LineNo(1 << 30)), log.line_at_original(1 << 30)), (None, None));

        let original = workspace.reopen(LogId(0), None, false);
        workspace.run();
        let original = workspace.log(original).unwrap();
        assert!(content(original) == flat && original.repairs.is_empty());
    }
}
