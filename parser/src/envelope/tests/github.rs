use super::{ending, origin};
use crate::outline::tests::{check, describe, github};

#[test]
fn a_step_runs_from_its_script_to_the_next_step() {
    let log = "\
0 Current runner version: '2.0'
1 ##[group]Run ./check
1 \x1b[36;1m./check\x1b[0m
1 shell: bash
1 ##[endgroup]
2 ##[error]a.c:1: only an annotation
3 ##[group]Run tests
3 ##[group]inner
4 ##[endgroup]
5 ##[endgroup]
6 ##[group]Run make
6 make
6 ##[endgroup]
9 ##[error]Process completed with exit code 2.
9 Post job cleanup.
10 Cleaning up orphan processes";
    check(
        &github(log),
        &[
            "github-actions failed exited 10s",
            "1-1 passed 1s: Set up job",
            "2-10 passed 5s: Run ./check",
            ".3-5 script 0s: script and environment",
            ".7-10 2s: Run tests",
            "..8-9 1s: inner",
            "11-14 failed 3s: Run make",
            ".12-13 script 0s: script and environment",
            "15-15 passed 1s: Post job cleanup",
            "16-16 passed 0s: Complete job",
        ],
    );
}

#[test]
fn a_composite_action_holds_its_steps_and_may_allow_one_to_fail() {
    let log = "\
0 Current runner version: '2.0'
0 ##[group]Run ./act
0 ##[endgroup]
1 ##[start-action display=Try%3B once;id=a]
2 ##[error]Process completed with exit code 1.
2 ##[end-action id=a;outcome=failure;conclusion=success]
3 ##[start-action display=Build;id=b]
3 ##[group]Run make
3 make
3 ##[endgroup]
5 ##[end-action id=b;outcome=success;conclusion=success]
5 Cleaning up orphan processes";
    check(
        &github(log),
        &[
            "github-actions passed exited 5s",
            "1-1 passed 0s: Set up job",
            "2-11 passed 5s: Run ./act",
            ".4-6 1s: Try; once",
            ".7-11 passed 2s: Build",
            "..8-10 script 0s: Run make",
            "12-12 passed 0s: Complete job",
        ],
    );
}

#[test]
fn endings() {
    let cases = [
        ("1 ##[error]Bad input", "failed exited"),
        ("1 ##[error]Process completed with exit code 137.", "failed killed"),
        ("1 ##[error]The operation was canceled.", "failed cancelled"),
        ("1 ##[error]The action 'x' has timed out after 1 minutes.", "failed timed-out"),
        ("1 ##[error]test_a has timed out", "failed exited"),
        (
            "1 ##[error]Process completed with exit code 143.\n1 ##[error]The runner has received a shutdown signal.",
            "failed killed",
        ),
        ("1 still working", "unknown cut-off"),
    ];
    for (last, expected) in cases {
        let log = format!("0 Current runner version: '2.0'\n0 ##[group]Run a/b@v1\n0 with:\n0 ##[endgroup]\n{last}");
        assert_eq!(ending(&github(&log)), format!("github-actions {expected} 1s"));
    }
}

#[test]
fn the_first_checkout_is_the_origin() {
    let checkout = |name, commit| {
        format!(
            "0 Syncing repository: {name}\n0 Working directory is '/w/{name}'\n0 [command]/usr/bin/git log -1 --format='%H'\n0 '{commit}'\n"
        )
    };
    let found = origin(&github(&(checkout("acme/app", "0123abcd") + &checkout("acme/tools", "ffffffff"))));
    assert_eq!(
        [found.repository, found.commit, found.checkout].map(Option::unwrap),
        ["https://github.com/acme/app", "0123abcd", "/w/acme/app"]
    );
    assert_eq!(origin(&github("0 Syncing repository: a/b\"><script>")).repository, None);
}

#[test]
fn markers_quoted_under_the_runners_stamp_do_not_change_the_format() {
    assert_eq!(
        ending(&github("0 a\n1 section_start:1772366400:x\r\n2 \x1b_bk;t=1772366400000\x07")),
        "github-actions 2s"
    );
}

#[test]
fn a_local_log_has_groups_and_no_verdict() {
    check("::group::Lint\n::error file=a.c,line=3::50%25 wrong\n::endgroup::\n", &["github-actions", "1-3: Lint"]);
}

#[test]
fn azure_marks_both_ends_of_a_step() {
    let log = "\
0 ##[section]Starting: Job
0 ##[section]Starting: Fetch
1 ##[section]Finishing: Fetch
1 ##[section]Starting: Test
4 ##[error]Bash exited with code '3'.
4 ##[section]Finishing: Test
5 ##[section]Finishing: Job";
    check(
        &github(log),
        &["azure-pipelines failed exited 5s", "1-7 failed 5s: Job", ".2-3 passed 1s: Fetch", ".4-6 failed 3s: Test"],
    );
}

#[test]
fn an_enterprise_server_is_named_by_git() {
    let log = "0 Syncing repository: corp/app\n0 [command]/usr/bin/git remote add origin https://forge.test/corp/app";
    assert_eq!(origin(&github(log)).repository.unwrap(), "https://forge.test/corp/app");
}

#[test]
fn an_unnamed_step_is_titled_by_its_first_real_command() {
    for (script, title) in [
        ("set -ex\n# Build it\nexport A=1\nB=$(date +%s)\nmake all \\\n  -j4", "make all"),
        ("cd web\nif true; then\n  CI=1 npm test\nfi", "CI=1 npm test"),
        ("login() {\n  docker login\n}\nretry () { \"$@\" || \"$@\"; }\nretry login", "retry login"),
        ("cd web && npm ci\nnpm test", "cd web && npm ci"),
        ("echo a \\\n  b\necho <<END\ntext\nEND", "echo a \\"),
    ] {
        let echo: String = script.lines().map(|line| format!("0 \x1b[36;1m{line}\x1b[0m\n")).collect();
        let log = format!("0 ##[group]Run {}\n{echo}0 shell: sh\n0 ##[endgroup]", script.lines().next().unwrap());
        assert!(describe(&github(&log)).contains(&format!("s: Run {title}\n")), "{script}");
    }
}

#[test]
fn any_number_of_groups_may_lack_their_ends() {
    let groups: String = (0..100).map(|second| format!("{second} ##[group]Part\n{second} text\n")).collect();
    let described = describe(&github(&groups));
    assert_eq!(described.lines().filter(|line| line.ends_with(" 1s: Part") && !line.starts_with('.')).count(), 99);
}
