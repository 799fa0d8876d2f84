use super::{ending, origin};
use crate::outline::tests::check;

#[test]
fn mock_finishes_a_stage_that_failed() {
    let log = "\
INFO: mock.py version 6.0 starting
Start: run
INFO: Start(/results/app-1-1.src.rpm)  Config(f42)
Start(bootstrap): chroot init
Finish(bootstrap): chroot init
Start: rpmbuild app
Executing(%build): /bin/sh -e a
+ exit 0
Executing(%check): /bin/sh -e b
error: Bad exit status from b (%check)
RPM build errors:
Finish: rpmbuild app
ERROR: Exception(/results/app-1-1.src.rpm) Config(f42) 1 minutes
";
    check(
        log,
        &[
            "mock failed exited",
            "4-5 passed: chroot init (bootstrap)",
            "6-12 failed: rpmbuild app",
            ".7-8 passed: %build",
            ".9-10 failed: %check",
        ],
    );
    assert_eq!(origin(log).package.unwrap(), "app-1-1");
}

#[test]
fn a_packaging_error_is_not_the_last_phases() {
    let log =
        "Executing(%install): sh\n+ exit 0\nProcessing files: app\nerror: File not found: /a\nRPM build errors:\n";
    check(log, &["rpmbuild failed exited", "1-2 passed: %install", "3-5 failed: Packaging"]);
    assert_eq!(
        ending("Executing(%install): sh\nProcessing files: app\nWrote: /a.noarch.rpm\n"),
        "rpmbuild passed exited"
    );
}

#[test]
fn in_a_root_log_only_the_package_manager_can_fail_the_build() {
    let log = |program: &str| {
        format!(
            "INFO buildroot.py:1:  Mock Version: 6\nDEBUG util.py:5:  Executing command: ['{program}', 'x'] with env {{}}\nDEBUG util.py:6:  Child return code was: 1\n"
        )
    };
    check(&log("/usr/bin/dnf5"), &["mock failed exited", "2-3 failed: /usr/bin/dnf5 x"]);
    check(&log("/bin/umount"), &["mock"]);
}

#[test]
fn a_mock_stage_ends_though_a_line_is_joined_to_its_marker() {
    let log =
        "Mock Version: 6\nStart: clean\nFinish: clean and more\nStart: pack and more\nFinish: pack\nINFO: Done(a)\n";
    check(log, &["mock passed exited", "2-3 passed: clean", "4-5 passed: pack and more"]);
}

#[test]
fn copr_links_to_its_build() {
    let log = "  /usr/bin/copr-rpmbuild --task-url https://copr.example/backend/get-build-task/12-f42 --chroot f42\nCopr build error: Build failed\n";
    assert_eq!(
        (ending(log).as_str(), origin(log).url.unwrap().as_str()),
        ("copr failed exited", "https://copr.example/coprs/build/12")
    );
}

#[test]
fn obs_counts_seconds() {
    let log = "\
[    0s] Using BUILD_ROOT=/a
[    4s] ----- building app.spec (user abuild)
[    5s] Executing(%build): sh
[   65s] + exit 0
[   69s] host finished \"build app.spec\" at Sun Mar  1 10:00:00 UTC 2026.
";
    check(
        log,
        &[
            "obs passed exited 69s",
            "1-1 passed 4s: Set up",
            "2-5 passed 65s: Build app.spec",
            ".3-4 passed 60s: %build",
        ],
    );
}

#[test]
fn teatime_ends_with_the_exit_status() {
    let log = "BEGIN\t1772366400.5\nEXEC\t/b\tcmake -E env A=1 -- cmake --build .\n2.0\tworking\nEND\t1772366403.5\t3.0\t-9\n";
    check(log, &["teatime failed killed 3s", "2-4 failed 3s: cmake --build ."]);
    assert_eq!(ending("BEGIN\t1772366400.5\n2.0\tworking\n"), "teatime unknown cut-off 2s");
    assert_eq!(ending("[zlib] working\n[zlib FAILED WITH CODE 2 in 5 seconds]\n"), "teatime failed exited");
}

#[test]
fn sbuild_boxes_its_stages() {
    let border = format!("+{}+", "-".repeat(78));
    let stage =
        |title: &str, second: u8| format!("{border}\n| {title:45}Sun, 01 Mar 2026 10:00:0{second} +0000 |\n{border}\n");
    let log = format!(
        "sbuild (Debian sbuild) 0.88\n{}{}{}Status: attempted\n",
        stage("Fetch", 0),
        stage("Build", 2),
        stage("Summary", 9)
    );
    check(&log, &["sbuild failed exited 9s", "2-4 passed 2s: Fetch", "5-7 failed 7s: Build", "8-11 0s: Summary"]);
}

#[test]
fn buildkit_steps_take_turns() {
    let log = "\
#1 [internal] load metadata
#1 ...

#2 [build 1/2] RUN make
#2 0.5 oops
#2 ERROR: process \"make\" did not complete successfully: exit code: 2

#1 [internal] load metadata
#1 DONE 2.5s
";
    check(
        log,
        &["buildkit failed exited", "4-6 failed: [build 1/2] RUN make", "8-9 passed 2.5s: [internal] load metadata"],
    );
    assert_eq!(
        ending("#1 [internal] load\n#1 DONE 0.0s\n#2 exporting to image\n#2 DONE 0.1s\n"),
        "buildkit passed exited"
    );
}
