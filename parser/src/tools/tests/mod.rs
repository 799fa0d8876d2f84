mod cases;
mod limits;

use crate::outline::tests::{describe, github, outline_of};
use crate::testing::{first_log, read};

/// Checks the sections of output whose lines start with their seconds.
#[track_caller]
fn check(output: &str, expected: &[&str]) {
    // A program's own stamps, so that no CI system adds sections.
    let description = describe(&github(output).replace(".0000000Z", "Z"));
    assert_eq!(description.lines().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn a_traced_command_runs_to_the_next_trace() {
    let output = "0 + cd src\n0 + ./build\n0 + tee log\n5 done\n5 + A=1\n5 + ls\n5 a\n5 ++ ./slow\n9 + exit 0";
    check(output, &["2-4 5s: ./build", "8-8 4s: ./slow"]);
}

#[test]
fn diffs_and_lists_are_no_traces() {
    check("0 @@ -1 +1 @@\n0 - old\n0 + new\n5 done\n5 + left-pad@1.0\n9 + Added\n20 end", &[]);
}

#[test]
fn echoed_script_opens_nothing() {
    let description = describe(&github("0 ##[group]Run x\n0 x\n0 + make\n9 ##[endgroup]"));
    assert_eq!(description.lines().count(), 3, "{description}");
}

#[test]
fn ninja_names_an_edge_when_it_ends() {
    let output = "0 [1/3] Building a.o\n7 [2/3] Building b.o\n9 [3/3] Linking c\n30 something else";
    check(output, &["1-3 9s: ninja", ".2-2 7s: Building b.o", ".3-3 2s: Linking c"]);
    check(
        "0 [1/1] Linking c\n0 FAILED: c\n0 ld: no\n0 ninja: build stopped: x\n0 after",
        &["1-4 failed 0s: ninja", ".1-3 failed 0s: Linking c"],
    );
    check("0 [1/4] Resolving packages...\n9 [2/4] Fetching packages...", &[]);
}

#[test]
fn cmake_then_make() {
    let output = "\
0 -- The C compiler identification is GNU 14
3 -- Build files have been written to: /b
3 [ 50%] Building C object a.o
8 [100%] Built target a
30 something else";
    check(output, &["1-2 passed 3s: CMake configure", "3-4 5s: make", ".3-3 5s: Building C object a.o"]);
}

#[test]
fn pip_and_cargo() {
    let pip = "0 Collecting a (from b)\n4 Installing collected packages: a\n6 Successfully installed a-1";
    check(pip, &["1-3 passed 6s: pip install", ".1-1 4s: Collecting a", ".2-2 2s: Installing collected packages"]);
    let cargo = "\
0    Compiling a v1.0.0 (/a)
5     Finished `test` profile target(s) in 5s
5      Running tests/cli.rs (target/cli)
7 test result: FAILED. 1 failed; finished in 2.00s";
    check(cargo, &["1-2 passed 5s: cargo build", ".1-1 5s: Compiling a v1.0.0", "3-4 failed 2s: Running tests/cli.rs"]);
}

#[test]
fn maven_and_gradle() {
    let maven = "\
0 [INFO] Building core 1.0      [1/2]
1 [INFO] --- jar:3:jar @ core ---
2 [INFO] Building jar: core-1.jar
4 [INFO] Building web 1.0      [2/2]
9 [INFO] Reactor Summary:";
    check(maven, &["1-3 4s: core 1.0", ".2-3 3s: jar:3:jar @ core", "4-4 5s: web 1.0"]);
    check(
        "0 > Task :a UP-TO-DATE\n0 > Task :test\n6 > Task :test FAILED\n7 BUILD FAILED in 7s",
        &["2-3 failed 7s: :test"],
    );
}

#[test]
fn with_no_clock_a_session_takes_the_time_that_it_states() {
    let log = "=== test session starts ===\nF.\n=== 1 failed, 1 passed in 75.5s (0:01:15) ===\n";
    assert_eq!(describe(log), "plain\n1-3 failed 75.5s: pytest");
}

#[test]
fn a_tool_that_fails_in_a_step_that_passed_is_not_red() {
    let log = "0 ##[group]Run x\n0 ##[endgroup]\n0 [1/2] Building a\n0 FAILED: a\n0 Cleaning up orphan processes";
    assert!(!describe(&github(log)).contains("failed"));
}

#[test]
fn test_durations_are_read_from_each_runner() {
    let cases = [
        ("1.50s call     t.py::a", "t.py::a"),
        ("1.50s: Suite :: a.test", "Suite :: a.test"),
        ("    --- FAIL: TestA/b (1.50s)", "TestA/b"),
        ("[       OK ] A.b (1500 ms)", "A.b"),
        (" 3/12 Test  #3: a.b .........   Passed    1.50 sec", "a.b"),
        ("        PASS [   1.500s] app a::b", "app a::b"),
        ("PASS src/a.test.js (1.5 s)", "src/a.test.js"),
        ("  ✓ adds (a) (1500ms)", "adds (a)"),
        ("[INFO] Tests run: 2, Failures: 0, Time elapsed: 1.5 s -- in a.BTest", "a.BTest"),
        ("Test Case 'A.b' passed (1.500 seconds).", "A.b"),
        ("  Passed A.B [1 s 500 ms]", "A.B"),
        ("//a:b      PASSED in 1.5s", "//a:b"),
        ("##teamcity[testFinished name='a' duration='1500']", "a"),
    ];
    for (line, name) in cases {
        let entries = read(format!("{line}\n"));
        let tests = &outline_of(first_log(&entries)).slowest_tests;
        assert_eq!(tests.iter().map(|test| (&*test.name, test.duration)).collect::<Vec<_>>(), [(name, 1_500_000)]);
    }
}

#[test]
fn what_tests_print_does_not_end_their_session() {
    let output =
        "0 + ./check\n1 -- Testing: 2 tests --\n2 + cc a.c\n4 Collecting a\n9 Testing Time: 8.00s\n9 + ./next\n12 end";
    check(output, &["1-5 9s: ./check", ".2-5 8s: lit", "6-7 3s: ./next"]);
}

#[test]
fn a_whole_command_is_named_by_its_output() {
    check(
        "0 [1/2] /bin/cc -c a.c\n5 [2/2] : && /bin/cc -O2 a.o -o app -lm",
        &["1-2 5s: ninja", ".2-2 5s: /bin/cc -o app"],
    );
}

#[test]
fn rpmbuild_has_its_phases_inside_another_systems_step() {
    let log = "0 ##[group]Run x\n0 ##[endgroup]\n1 Executing(%build): sh\n3 + exit 0\n3 Executing(%check): sh\n4 error: Bad exit status from a";
    assert!(describe(&github(log)).ends_with(".3-4 passed 2s: %build\n.5-6 failed 1s: %check"));
}
