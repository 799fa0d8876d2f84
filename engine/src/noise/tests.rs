use proptest::prelude::*;

use super::NoiseKind::*;
use super::*;
use crate::testing::{first_log, read, seeded};
use whyred_parser::units::LineNo;

fn found(log: &str, lines: LineRange) -> Vec<(u64, u64, NoiseKind)> {
    let noise = find(&first_log(&read(log.replace('^', "\x1b"))).text, lines).unwrap();
    noise.iter().map(|noise| (noise.lines.first.0, noise.lines.last.0, noise.kind)).collect()
}

#[track_caller]
fn check(log: &str, expected: &[(u64, u64, NoiseKind)]) {
    assert_eq!(found(log, LineRange::ALL), expected, "{log}");
}

/// `template` once for each of `count` names, which stand in for `@`.
fn each(count: usize, template: &str) -> String {
    let names = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "yew"];
    names[..count].iter().map(|name| template.replace('@', name) + "\n").collect()
}

#[test]
fn like_lines_fold_under_the_first() {
    for template in ["copying src/@.py -> build/lib", "t.py::test_@ PASSED [ 5%]", "  Compiling @ v1.0.2", "@_size: @"]
    {
        check(&format!("start here\n{}done", each(5, template)), &[(3, 6, Similar)]);
        check(&each(3, template), &[]);
    }
    check("a\n\n\n\n\nb", &[(3, 5, Similar)]);
    check(&each(6, "Fetching @\nUnpacking @"), &[(3, 12, Similar)]);
}

#[test]
fn a_loggers_settings_fold_even_as_warnings() {
    check(&each(9, "2026-03-01 10:00:00.000001: W src/tree.cc:55] @_size: true"), &[(2, 9, Similar)]);
    check(&each(9, "W0301 10:00:00.000001 77 tree.cc:55] @_size: true"), &[(2, 9, Similar)]);
}

#[test]
fn a_failure_breaks_a_run() {
    let passed = each(4, "t.py::test_@ PASSED");
    check(&format!("{passed}t.py::test_x FAILED\n{passed}"), &[(2, 4, Similar), (7, 9, Similar)]);
}

#[test]
fn prose_and_diagnostics_stay() {
    check(&each(6, "The @ is a tree that grows here."), &[]);
    check(&each(10, "[INFO] @ trees are tall"), &[]);
    check(&each(10, "a.c:1:2: error: unknown name '@'"), &[]);
    check(&format!("error: bad list\n{}", each(10, "12 |     let @ = 1;")), &[]);
    check(&format!("error: missing files\n{}", each(10, "    src/@.c")), &[]);
    check(&each(10, "\tat com.shop.@.run(Main.java:3)"), &[]);
}

#[test]
fn a_run_carries_on_from_before_the_range() {
    assert_eq!(found(&each(10, "copying @.py"), LineRange::new(LineNo(5), LineNo(8))), [(5, 8, Similar)]);
}

#[test]
fn repeated_blocks_show_once() {
    let stack =
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\n  File \"b.py\", line 2, in g\n";
    check(&format!("{stack}OSError: busy\n").repeat(3), &[(6, 15, Repeated { times: 2 })]);
    check(&format!("{stack}OSError: busy\n{stack}KeyError: 'x'\n"), &[(7, 9, Repeated { times: 1 })]);
}

#[test]
fn library_frames_fold_but_not_the_one_that_raised() {
    let python = each(3, "  File \"/v/site-packages/@.py\", line 1, in f\n    call_@()");
    check(&format!("  File \"app.py\", line 9, in main\n    go()\n{python}KeyError: 1"), &[(3, 6, LibraryFrames)]);
    for frame in [
        "\tat org.junit.@.run(Runner.java:1)",
        "    at @ (/app/node_modules/x/index.js:1:2)",
        "\tfrom /v/gems/@.rb:1:in `call'",
    ] {
        check(&format!("it broke\n{}", each(4, frame)), &[(3, 5, LibraryFrames)]);
    }
    for frame in
        ["   1: shop::@\n        at /rustc/abc/library/x.rs:1:2", "testing.@(0x1)\n\t/go/src/testing/t.go:1 +0x1"]
    {
        check(&format!("it broke\n{}", each(3, frame)), &[(4, 7, LibraryFrames)]);
    }
}

#[test]
fn redrawn_progress_shows_its_last_frame() {
    let log = "pulling\na 1%\nb 1%\n^[2Aa 50%\nb 40%\n^[2A^[Ja done\nb done\nready";
    check(log, &[(2, 5, Redrawn)]);
    assert_eq!(found(log, LineRange::new(LineNo(1), LineNo(4))), [(2, 4, Redrawn)]);
}

#[test]
fn progress_that_climbs_leaves_earlier_output_alone() {
    let log = format!("one\ntwo\nthree\nfour\nbar\n{}", "^[2A^[Jbar\n".repeat(4));
    check(&log, &[(4, 8, Redrawn)]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn folds_are_ordered_and_inside_the_range(
        log in "log\n((|a b|c: d|error: é|  at java.x\\(y\\)|\tf.go:1|\\^\\[[0-9]{0,3}[ABJ]x?)\n){0,60}",
        first in 0..30_u64,
        last in 0..70_u64,
    ) {
        let mut floor = first;
        for (start, end, _) in found(&log, LineRange::new(LineNo(first), LineNo(last))) {
            prop_assert!(floor <= start && start + 2 <= end && end <= last);
            floor = end + 1;
        }
    }
}
