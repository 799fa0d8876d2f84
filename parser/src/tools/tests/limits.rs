//! Tasks that no runner speaks of, retries that none states, and what happens past the limits.

use crate::outline::Outline;
use crate::outline::tasks::TaskOutcome;
use crate::outline::test_cases::TestOutcome;
use crate::outline::tests::{github, outline_of};
use crate::testing::{first_log, read};

fn outline(log: &str) -> Outline {
    outline_of(first_log(&read(log))).clone()
}

fn names(log: &str) -> Vec<String> {
    outline(log).tasks.all.into_iter().map(|task| task.name).collect()
}

#[test]
fn prefixes_that_recur_and_alternate_are_tasks() {
    for (one, other, wanted) in
        [("[a] ", "[b] ", ["a", "b"]), ("a | ", "b | ", ["a", "b"]), ("a:x: ", "b:x: ", ["a:x", "b:x"])]
    {
        assert_eq!(names(&format!("{one}1\n{other}2\n").repeat(3)), wanted);
        assert_eq!(names(&(format!("{one}1\n").repeat(3) + &format!("{other}2\n").repeat(3))), [""; 0], "{one}");
    }
    assert_eq!(names(&"[INFO] a\n[WARN] b\nname: c\nshell: d\nnpm warn: e\nnpm note: f\n".repeat(9)), [""; 0]);
}

#[test]
fn a_prefix_that_only_runners_print_need_not_alternate() {
    assert_eq!(names(&"[pod/web-1/app] up\n".repeat(3)), ["pod/web-1/app"]);
    assert_eq!(names(&format!("gcloud\n{}", "Step #1 - \"test\": up\n".repeat(3))).len(), 1);
}

#[test]
fn a_runner_inside_another_has_tasks_inside_the_other_s() {
    let log = "[ci] a test$ jest\n[ci] a test:   no\n[ci] a test: Failed\n[ci] pnpm -r test exited with code 1\n";
    let tasks = outline(log).tasks;
    let inner = tasks.at(crate::units::LineNo(2));
    assert_eq!(tasks.ancestry(inner).map(|id| &tasks.get(id).name).collect::<Vec<_>>(), ["a test", "ci"]);
    assert_eq!(tasks.without_prefixes(inner, "[ci] a test:   no"), "  no");
}

#[test]
fn a_task_ends_with_its_step_and_spans_its_lines_in_time() {
    let step = |code| format!("0 ##[group]Run x\n0 ##[endgroup]\n1 [0] a\n4 [0] x exited with code {code}\n");
    let tasks = outline(&github(&(step(1) + &step(0)))).tasks.all;
    assert_eq!(tasks.iter().map(|task| task.outcome).collect::<Vec<_>>(), [TaskOutcome::Failed, TaskOutcome::Passed]);
    assert_eq!((tasks[0].start, tasks[0].duration), (Some(1_000_000), Some(3_000_000)));
}

#[test]
fn a_second_run_of_everything_is_no_retry() {
    let outcome = |log: &str| outline(log).tests.all.into_iter().find(|test| test.id == "t.py::a").unwrap().outcome;
    let first = "t.py::a FAILED [ 50%]\nt.py::b PASSED [100%]\nt.py::a PASSED [ 50%]\n";
    assert_eq!(outcome(first), TestOutcome::Flaky);
    assert_eq!(outcome(&format!("{first}t.py::b PASSED [100%]\n")), TestOutcome::Failed);
}

#[test]
fn past_the_limit_on_prefixes_the_rest_are_one() {
    let found = outline(&(0..20_010).map(|number| format!("[t{number}] x exited with code 0\n")).collect::<String>());
    assert_eq!(found.tasks.all.len(), 20_000);
    assert!(found.notices[0].contains("20,000 of them by their prefixes"), "{:?}", found.notices);
}

#[test]
fn past_the_limit_on_tests_all_are_counted_and_the_failed_and_slow_are_kept() {
    let passes: String = (0..103_000).map(|number| format!("[       OK ] A.b{number} ({number} ms)\n")).collect();
    let found = outline(&(passes + "[  FAILED  ] A.last (0 ms)\n"));
    assert_eq!((found.tests.passed, found.tests.failed), (103_000, 1));
    assert!(found.tests.all.len() < 102_100);
    assert_eq!(found.slowest_tests[0].name, "A.b102999");
    assert!(found.notices[0].contains("first 100,000"), "{:?}", found.notices);
}
