use whyred_engine::workspace::LogId;
use whyred_parser::Report;
use whyred_parser::intake::Limits;

use crate::harness::*;
use crate::packing::{gzip, utf_16};

#[track_caller]
fn check(saved: impl AsRef<[u8]>, clean: &str, repairs: &[&str]) {
    let mut found: Report = report(&saved);
    assert_eq!(std::mem::take(&mut found.repairs), repairs);
    assert_eq!(found, report(clean));
    assert_eq!(shown(only_log(&open(saved))), shown(only_log(&open(clean))));
}

#[test]
fn line_ends_marks_and_nuls_change_nothing() {
    for log in [GITHUB, MOCK] {
        ["\r\n", "\r\r\n", "\r"].iter().for_each(|end| check(log.replace('\n', end), log, &[]));
        check(log.trim_end(), log, &[]);
        check(format!("\u{feff}{log}"), log, &[]);
        check(format!("{}{}\n", log.trim_end(), "\0".repeat(9000)), log, &[]);
    }
    assert_eq!(shown(only_log(&open(format!("{}a\0b\n", "\0".repeat(70_000))))), "ab\n");
}

#[test]
fn a_saved_log_gives_the_clean_ones_cause_as_a_file_or_a_download() {
    let cause = "main.c:4:3: error: 'widget' undeclared (first use in this function)";
    let (start, end) = GITHUB.as_bytes().split_at(500);
    let saved = [
        ("two gzip members", [gzip(start), gzip(end)].concat()),
        ("UTF-16 from PowerShell", utf_16(&format!("\u{feff}{GITHUB}").replace('\n', "\r\n"), u16::to_le_bytes)),
        ("carriage returns alone", GITHUB.replace('\n', "\r").into()),
        ("no line breaks", GITHUB.replace('\n', " ").into()),
    ];
    for (how, bytes) in saved {
        for workspace in [open(&bytes), download(&bytes, &[300], 1 << 20, Limits::default())] {
            let first = &reports(&workspace)[0].causes[0];
            assert_eq!((first.line, first.text.as_str()), (15, cause), "{how}");
            assert_eq!(shown(only_log(&workspace)).lines().nth(14), Some(cause), "{how}");
        }
    }
}

#[test]
fn utf_16_is_read_in_both_orders_with_or_without_a_mark() {
    let log = format!("{MOCK}{}", "é 🦀 a longer line\n".repeat(9000));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        check(utf_16(&log, unit), &log, &["encoding"]);
        check(gzip(&utf_16(&format!("\u{feff}{GITHUB}").replace('\n', "\r\n"), unit)), GITHUB, &["encoding"]);
    }
}

#[test]
fn windows_1252_is_read() {
    check(b"caf\xe9 \x93open\x94\n", "café “open”\n", &["encoding"]);
}

#[test]
fn no_break_spaces_are_spaces_unless_they_were_meant() {
    // At every offset, so that one straddles the pieces of the work.
    for log in [GITHUB.into(), format!("a{}", " b".repeat(70_000))] {
        check(log.replace(' ', "\u{a0}"), &log, &["spaces"]);
    }
    let meant = "│\u{a0}\u{a0} └── main.c\nerreur\u{a0}: rien\n";
    assert_eq!(shown(only_log(&open(meant))), meant);
}

#[test]
fn a_progress_bar_is_one_line() {
    assert_eq!(shown(only_log(&open("get 10%\rget 55%\rget 100%"))), "get 100%\n");
    assert_eq!(shown(only_log(&open("sent 1 MB\rsent 2 MB\rsent 3 MB\n"))), "sent 3 MB\n");
}

#[test]
fn escapes_that_became_text_are_colours_again() {
    let coloured =
        "\x1b[1;31merror\x1b[0m: no [main] in rate(x[5m])\n\x1b[2K[\x1b[32mok\x1b[0m] echo '\\033[0m' [10ms]\n";
    for stand_in in ["^[", "␛", "\u{fffd}", "←", "ESC", "#033", ""] {
        check(coloured.replace('\x1b', stand_in).repeat(2000), &coloured.repeat(2000), &["escapes"]);
    }
    let mut workspace = open("^[[31mred^[[0m\n");
    let original = workspace.reopen(LogId(0), None, false);
    workspace.run();
    assert_eq!(shown(workspace.log(original).unwrap()), "^[[31mred^[[0m\n");
}

#[test]
fn text_that_only_looks_like_escapes_stays() {
    for text in ["sed 's/^[[:space:]]*//; s/^[[:alpha:]]//'\n", "printf '\\e[31mred\\e[0m'\n", "up [5m] and [0m 3s]\n"]
    {
        assert_eq!(shown(only_log(&open(text))), text);
    }
}

#[test]
fn what_is_no_log_gets_a_message_that_says_what_to_do() {
    let noise: Vec<u8> = gzip(varied(300).as_bytes()).split_off(30);
    let page = "\n<!-- x --><!DOCTYPE html>\n<html><head><title>\n Sign in\n</title>";
    let cases: [(&[u8], &str); 8] = [
        (b"", "The file is empty. Check"),
        (b"\xff\xfe\r\0\n\0", "The file is empty. Check"),
        (&noise, "This is a binary file, not a log. Choose"),
        (&[0; 70_000], "This is a binary file"),
        (b"%PDF-1.7\n", "This is a PDF document"),
        (b"7z\xbc\xaf\x27\x1c\0", "This is a 7z archive, which whyred cannot unpack. Unpack"),
        (page.as_bytes(), "This is an HTML page titled “Sign in”, not a log. Sign in"),
        (b"<html>", "This is an HTML page, not a log."),
    ];
    for (bytes, message) in cases {
        let error = whyred_parser::analyze("input", bytes).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(report("$ curl localhost\n<html>\n").lines, 2);
}

#[test]
fn json_on_one_line_is_laid_out_and_json_lines_are_not() {
    let record = format!(r#"{{"log":"one\n\"two\" \ud83e\udd80","none":[],"ids":[1,2],"pad":"{}"}}"#, "x".repeat(200));
    let start = "{\n  \"log\": \"one\n\"two\" 🦀\",\n  \"none\": [],\n  \"ids\": [\n    1,\n    2\n  ],\n";
    assert!(content(only_log(&open(&record))).starts_with(start));
    let logged = report(format!(r#"{{"level":"info","time":1772359200000,"msg":"{}"}}"#, "x".repeat(200)));
    assert_eq!((logged.format.as_str(), logged.lines), ("json-lines", 1));
    assert_eq!(report(&record).repairs, ["layout"]);
    assert_eq!(report(format!("{record}\n{{\"a\":1}}\n")).lines, 2);
}

#[test]
fn numbers_and_indents_in_front_come_off() {
    // Longer than any piece of the work.
    let log = GITHUB.repeat(300);
    let margins: [fn(usize) -> String; 5] =
        [|n| format!("{n:6}\t"), |n| format!("{n}:"), |n| format!("{n:4} | "), |_| "    ".into(), |_| "> ".into()];
    for margin in margins {
        let saved: String = log.lines().zip(1..).map(|(line, number)| format!("{}{line}\n", margin(number))).collect();
        check(saved, &log, &["margin"]);
    }
}

#[test]
fn numbers_and_indents_that_were_printed_stay() {
    for text in [
        "1\n2\n3\n4\n",
        "1 apple\n2 pears\n3 plums\n",
        "10\tslow\n25\tslower\n31\tslowest\n",
        "Exception\n    at a\n    at b\n    at c\n    at d\n",
        "   Compiling a\n   Compiling b\n    Finished\n",
    ] {
        assert_eq!(shown(only_log(&open(text))), text);
    }
    assert_eq!(report("10:00:00 a\n11:00:00 b\n12:00:00 c\n").duration_s, Some(7200.0));
}

#[test]
fn every_kind_of_escape_may_be_spelled() {
    let real = "\x1b[1mbold\x1b(B\x1b[m \x1b]8;;https://a.test/\x1b\\link\x1b]8;;\x1b\\ \x1b]0;title\x07\x1b[?25l\x1b7a\x1b8b\n\
                \x1b[38:5:9mgrep '^[78]' '^[[:space:]]'\x1b[0m 10%\r\x1b[K✓ café\r\n";
    let spell = |byte: u8| match (byte & 0x7f, if byte > 0x7f { "M-" } else { "" }) {
        (b'\n', "") => "\n".to_owned(),
        (low @ ..b' ', meta) => format!("{meta}^{}", char::from(low + 64)),
        (low, meta) => format!("{meta}{}", char::from(low)),
    };
    let real = real.repeat(1500);
    check(real.bytes().map(spell).collect::<String>(), &real, &["escapes"]);
    check(real.replace('\x1b', "^[").replace('\x07', "^G"), &real, &["escapes"]);
}

#[test]
fn gitlabs_pieces_are_joined_and_keep_their_line_numbers() {
    let piece = |flags: &str, text: &str| format!("2026-03-01T10:00:00.000000Z {flags}{text}\n");
    let long = "x".repeat(9000);
    let lines = [piece("01E ", &long), piece("01O ", "10%\r"), piece("01E+", "y"), piece("01O+", "100%")].concat();
    let log = piece("00O ", "Running with gitlab-runner 18.7.0") + &lines.repeat(40);
    let expected = format!("Running with gitlab-runner 18.7.0\n{}", format!("\n\n{long}y\n100%\n").repeat(40));
    assert!(shown(only_log(&open(&log))) == expected);
    assert_eq!(report(&log).repairs, ["continued-lines"]);
}
