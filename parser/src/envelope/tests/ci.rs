use super::{ending, origin};
use crate::outline::tests::check;

fn travis_end(id: &str, finish: i64, took: i64) -> String {
    let (finish, took) = ((1_772_366_400 + finish) * 1_000_000_000, took * 1_000_000_000);
    format!("travis_time:end:{id}:start={},finish={finish},duration={took}\r\x1b[0K", finish - took)
}

#[test]
fn travis_times_each_command_and_reports_it_afterwards() {
    let (a, b, c) = (travis_end("a", 4, 4), travis_end("b", 10, 5), travis_end("c", 12, 1));
    let log = format!(
        "travis_fold:start:git\r\x1b[0Ktravis_time:start:a\r\x1b[0K$ git clone https://x:secret@example.com/a/b.git\n\
         {a}travis_fold:end:git\r\x1b[0K\n\
         travis_time:start:b\r\x1b[0K$ make\n\
         no newline{b}\n\
         The command \"make\n\
         test\" exited with 2.\n\
         travis_time:start:c\r\x1b[0K$ lint\n\
         {c}The command \"lint\" exited with 0.\n\
         Done. Your build exited with 1.\n"
    );
    check(
        &log,
        &[
            "travis failed exited 12s",
            "1-2 4s: git",
            ".1-2 passed 4s: git clone https://x:secret@example.com/a/b.git",
            "3-6 failed 5s: make",
            ".5-5 script: the command",
            "7-8 passed 1s: lint",
        ],
    );
    assert_eq!(origin(&log).repository.unwrap(), "https://example.com/a/b");
}

#[test]
fn travis_blames_the_running_command_for_a_stall() {
    let start = "travis_time:start:a\r\x1b[0K$ ./serve\nlistening\n";
    check(
        &format!("{start}No output has been received in the last 10m0s\n"),
        &["travis failed timed-out", "1-3 failed: ./serve"],
    );
    check(start, &["travis unknown cut-off", "1-2: ./serve"]);
}

#[test]
fn travis_of_2013_is_known_by_its_worker_and_has_its_own_ending() {
    let log = |last: &str| format!("Using worker: ruby3.worker.example.org:travis-ruby-2\n$ rake\n{last}\n");
    assert_eq!(ending(&log("Done. Build script exited with: 1")), "travis failed exited");
    assert_eq!(ending(&log("Done. Build script exited with 0")), "travis passed exited");
    assert_eq!(ending(&log("Running the tests")), "travis unknown cut-off");
    assert!(!ending("The pool says Using worker: 3\n").starts_with("travis"));
}

#[test]
fn jenkins_blames_the_last_stage_that_ran() {
    let log = "\
[2026-03-01T10:00:00.000Z] \x1b[8mha:AAAA\x1b[0m[Pipeline] { (Fetch)
[2026-03-01T10:00:01.000Z] [Pipeline] git
[2026-03-01T10:00:02.000Z] [Pipeline] }
[Pipeline] { (Build)
[Pipeline] sh
[Pipeline] }
[Pipeline] { (Ship)
Stage \"Ship\" skipped due to earlier failure(s)
[Pipeline] }
[Pipeline] { (Declarative: Post Actions)
[Pipeline] mail
[Pipeline] }
Finished: FAILURE
";
    check(
        log,
        &[
            "jenkins failed exited 2s",
            "1-3 passed 2s: Fetch",
            "4-6 failed: Build",
            "7-9: Ship",
            "10-12: Declarative: Post Actions",
        ],
    );
}

#[test]
fn jenkins_vouches_for_no_stage_after_a_parallel_failure() {
    let log = "[Pipeline] { (Branch: a)\n[Pipeline] sh\n[Pipeline] }\nFailed in branch a\nFinished: FAILURE\n";
    check(log, &["jenkins failed exited", "1-3: Branch: a"]);
}

#[test]
fn jenkins_freestyle_steps_cross_midnight() {
    let log = "23:59:58 Started by timer\n23:59:59 [ws] $ make\n00:00:04 Build step 'Execute shell' marked build as failure\n00:00:05 Finished: FAILURE\n";
    check(log, &["jenkins failed exited 7s", "2-3 failed 5s: make"]);
    assert_eq!(
        ending("Started by timer\nBuild timed out (after 3 minutes).\nFinished: ABORTED\n"),
        "jenkins failed timed-out"
    );
}

#[test]
fn gitlab_has_several_markers_on_a_line() {
    let log = "\
section_start:1772366400:get_sources\r\x1b[0KGetting source
section_end:1772366402:get_sources\r\x1b[0Ksection_start:1772366402:step_script\r\x1b[0KRunning
section_start:1772366403:deps[collapsed=true]\r\x1b[0KDependencies
section_end:1772366405:deps\r\x1b[0K
section_end:1772366409:step_script\r\x1b[0Ksection_start:1772366409:cleanup_file_variables\r\x1b[0KCleaning
section_end:1772366410:cleanup_file_variables\r\x1b[0KERROR: Job failed: exit code 1
";
    check(
        log,
        &[
            "gitlab failed exited 10s",
            "1-1 passed 2s: Getting source",
            "2-4 failed 7s: Running",
            ".3-4 2s: Dependencies",
            "5-5 1s: Cleaning",
        ],
    );
    let stamped = "2026-03-01T10:00:00.000000Z 00O Running with gitlab-runner 18\n2026-03-01T10:00:01.500000Z 00O Job succeeded\n";
    assert_eq!(ending(stamped), "gitlab passed exited 1.5s");
}

#[test]
fn buildkite_headers_are_not_diffs() {
    let lines = [
        "~~~ Running commands",
        "--- Lint",
        "--- a/x.c",
        "+++ b/x.c",
        "+++ Test",
        "🚨 Error: The command exited with status 1",
    ];
    let log: String =
        (0..).zip(lines).map(|(time, text)| format!("\x1b_bk;t=177236640{time}000\x07{text}\n")).collect();
    check(
        &log,
        &["buildkite failed exited 5s", "1-6 failed 5s: Running commands", ".2-4 3s: Lint", ".5-6 failed 1s: Test"],
    );
    assert_eq!(ending("~~~ Running commands\nok\n~~~ Running global pre-exit hook\n"), "buildkite passed exited");
}

#[test]
fn teamcity_nests_by_tabs_or_by_messages() {
    let log = "\
Finished 2026-03-01 10:00:09 with status FAILURE 'Exit code 1'
[10:00:00] : Step 1/2: Fetch (1s)
[10:00:01] :\t [Step 1/2] Process exited with code 0
[10:00:02]W: Step 2/2: Test (5s)
[10:00:03] :\t [Step 2/2] unit
[10:00:04] :\t\t [unit] running
[10:00:06]W:\t [Step 2/2] Process exited with code 1
[10:00:07] : Build finished
";
    check(
        log,
        &[
            "teamcity failed exited 7s",
            "2-3 passed 2s: Step 1/2: Fetch",
            "4-7 failed 5s: Step 2/2: Test",
            ".5-6 3s: unit",
        ],
    );
    let messages =
        "##teamcity[blockOpened name='it|'s']\n##teamcity[testFailed name='a']\n##teamcity[blockClosed name='it|'s']\n";
    check(messages, &["teamcity failed exited", "1-3 failed: it's"]);
}

#[test]
fn taskcluster_steps_are_its_sources() {
    let log = "\
[taskcluster 2026-03-01 10:00:00.000Z] Task ID: a
[vcs 2026-03-01T10:00:01.000Z] cloning
[task 2026-03-01T10:00:03.000Z] testing
[taskcluster 2026-03-01 10:00:08.000Z] === Task Finished ===
[taskcluster 2026-03-01 10:00:09.000Z] Unsuccessful task run with exit code: 1 completed in 9 seconds
";
    check(
        log,
        &[
            "taskcluster failed exited 9s",
            "1-1 passed 1s: worker",
            "2-2 passed 2s: vcs",
            "3-3 failed 5s: task",
            "4-5 1s: finish",
        ],
    );
}

#[test]
fn jenkins_names_a_repository_without_its_ssh_port_and_a_workspace_on_windows() {
    let found =
        origin("Started by timer\nRunning on a in C:\\w\\p\nCloning repository ssh://git@forge.test:7999/p/r.git\n");
    assert_eq!([found.repository, found.checkout].map(Option::unwrap), ["https://forge.test/p/r", "C:\\w\\p"]);
}

#[test]
fn a_host_names_what_it_built() {
    let found = origin("==> Cloning from https://forge.test/a/b\n==> Checking out commit 0123abcd in branch main\n");
    assert_eq!([found.repository, found.commit].map(Option::unwrap), ["https://forge.test/a/b", "0123abcd"]);
}
