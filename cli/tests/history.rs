//! `whyred history`, `--history`, and what a site keeps of its runs.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{Folder, RED};

/// `ebb` is flaky, `flood` breaks in run 25, and building takes longer from run 15, with another compiler.
fn night(day: u32) -> String {
    let (is_ebb_red, is_flood_red) = ([4, 11, 19, 27].contains(&day), day >= 25);
    let built = day % 3
        + if day == 7 {
            150
        } else if day >= 15 {
            100
        } else {
            40
        };
    let mut lines = vec![
        (0, "Current runner version: '2.330.0'".to_owned()),
        (0, "##[group]Run actions/checkout@v4".into()),
        (0, "##[endgroup]".into()),
        (0, "[command]/usr/bin/git checkout --progress --force -B main refs/remotes/origin/main".into()),
        (0, "[command]/usr/bin/git log -1 --format=%H".into()),
        (0, format!("{day:02}{}", "abcdef0123456789abc".repeat(2))),
        (1, "##[group]Run pip install .".into()),
        (1, "##[endgroup]".into()),
        (1, format!("Successfully installed cython-3.{}.0 pytest-8.3.4", u32::from(day >= 15))),
        (built, "##[group]Run pytest -v".into()),
        (built, "##[endgroup]".into()),
        (built, "============================= test session starts ==============================".into()),
    ];
    let tests = [("calm", false), ("ebb", is_ebb_red), ("flood", is_flood_red)];
    let result =
        |(name, is_red)| format!("tests/test_tide.py::test_{name} {} [100%]", if is_red { "FAILED" } else { "PASSED" });
    let failed = tests
        .iter()
        .filter(|test| test.1)
        .map(|(name, _)| format!("FAILED tests/test_tide.py::test_{name} - AssertionError: no {name}"));
    let count = failed.clone().count();
    let ending = match count {
        0 => vec!["=========== 3 passed in 9.00s ===========".into()],
        _ => vec![
            format!("=========== {count} failed, {} passed in 9.00s ===========", 3 - count),
            "##[error]Process completed with exit code 1.".into(),
        ],
    };
    let heading = (count > 0).then(|| "=========== short test summary info ===========".into());
    let rest = tests
        .map(result)
        .into_iter()
        .chain(heading)
        .chain(failed)
        .chain(ending)
        .chain(["Cleaning up orphan processes".into()]);
    lines.extend(rest.map(|line| (built + 9, line)));
    lines
        .iter()
        .map(|(time, line)| format!("2026-03-{day:02}T02:{:02}:{:02}.0000000Z {line}\n", time / 60, time % 60))
        .collect()
}

fn month() -> Folder {
    let folder = Folder::with(&[]);
    (1..=30).for_each(|day| folder.write(&format!("runs/{day}.log"), &night(day)));
    folder
}

fn history(folder: &Folder, place: &str) -> Value {
    serde_json::from_str(&folder.stdout(&format!("history --json {place}"))).unwrap()
}

fn fields(list: &Value, names: &[&str]) -> Value {
    list.as_array().unwrap().iter().map(|item| names.iter().map(|name| item[name].clone()).collect::<Value>()).collect()
}

#[test]
fn a_month_gives_what_was_planted_and_nothing_else() {
    let folder = month();
    let found = history(&folder, "runs");
    let expected = json!([
        ["tests/test_tide.py::test_flood", "broken", 6, "25.log"],
        ["tests/test_tide.py::test_ebb", "flaky", 4, "27.log"]
    ]);
    assert_eq!(fields(&found["failures"], &["name", "state", "failed", "since"]), expected);
    let versions = json!([{"name": "cython", "from": ["3.0.0"], "to": ["3.1.0"]}]);
    assert_eq!(
        fields(&found["slower"], &["title", "since", "versions"]),
        json!([["Run pip install .", "15.log", versions]])
    );
    assert_eq!(
        fields(&found["runs"], &["name", "verdict", "started_at", "branch"])[9],
        json!(["10.log", "passed", "2026-03-10T02:00:00Z", "main"])
    );
    assert!(folder.stdout("history runs").contains("    ...X......X.......X.......X...\n"));
    assert!(folder.stdout("history runs --last 3").contains("since 28.log (28abcde) or before"));
    assert!(
        folder
            .stdout("history --markdown runs --last 3")
            .starts_with("### 3 runs, 2026-03-28 to 2026-03-30: 3 failed\n")
    );
}

#[test]
fn jobs_that_were_cancelled_or_only_gate_on_others_are_not_blamed() {
    let folder = Folder::with(&[]);
    for day in 1..=20 {
        let (tests, start) = (night(day), format!("2026-03-{day:02}T02:09:00.0000000Z"));
        let job = |errors: &[&str]| {
            let errors = errors.iter().filter(|_| tests.contains("FAILED"));
            let lines = ["Current runner version: '2.330.0'", "##[group]Run ./ci", "##[endgroup]"].iter().chain(errors);
            lines.chain(&["Cleaning up orphan processes"]).map(|line| format!("{start} {line}\n")).collect::<String>()
        };
        folder.write(&format!("runs/{day}/mac.log"), &job(&["##[error]The operation was canceled."]));
        let exit = "##[error]Process completed with exit code 1.";
        folder.write(&format!("runs/{day}/all-green.log"), &job(&["Some required jobs failed", exit]));
        folder.write(&format!("runs/{day}/tests.log"), &tests);
    }
    folder.check("site runs -o out --keep 0", 0, "");
    for place in ["runs", "out"] {
        let failures = fields(&history(&folder, place)["failures"], &["name", "state"]);
        assert_eq!(failures, json!([["tests/test_tide.py::test_ebb", "flaky"]]), "{place}");
    }
    folder.check("site runs/19 -o one", 0, "");
    folder.check("html runs/19 -o one.html", 0, "");
    for page in ["one/index.html", "one.html"] {
        assert!(folder.read(page).unwrap().contains("tests.log failed: "), "{page}");
    }
}

#[test]
fn a_report_tells_each_failure_s_past_and_puts_the_new_first() {
    let folder = month();
    folder.check("site runs -o out --keep 0", 0, "");
    folder.write(
        "now.log",
        &night(30).replace("2026-03-30", "2026-03-31").replace("30abc", "31abc").replace("calm PASSED", "zeal FAILED"),
    );
    for place in ["runs", "out"] {
        let report: Value =
            serde_json::from_str(&folder.stdout(&format!("report --json now.log --history {place}"))).unwrap();
        let pasts = json!([[{"state": "new", "text": "New in this run"}], [{"state": "broken", "text": "Failing on main since 25abcde"}]]);
        assert_eq!(fields(&report["tests"]["failures"], &["history"]), pasts);
    }
    for form in ["", " --markdown", " --summary", " --summary --markdown"] {
        assert!(
            folder.stdout(&format!("report runs/19.log --history out{form}")).contains("Flaky: 3 of the last 19 runs"),
            "{form}"
        );
    }
}

#[test]
fn a_site_keeps_the_records_of_the_copies_that_it_drops() {
    let folder = month();
    folder.check("site runs -o out", 0, "lists 30 logs.");
    folder.write("out/logs/2.log", "edited\n");
    folder.check("site runs -o out --keep 2", 0, "2.log: whyred did not write");
    assert_eq!(folder.files("out/logs"), ["out/logs/2.log", "out/logs/29.log", "out/logs/30.log"]);
    folder.check("site runs -o out --keep 2", 0, "Read 0 new");
    assert_eq!((folder.files("runs").len(), history(&folder, "out")), (30, history(&folder, "runs")));
    folder.check("site runs --keep 2", 2, "never deletes");
}

#[test]
fn a_record_and_a_page_s_first_words_hold_no_secret() {
    let folder = Folder::with(&[("runs/1.log", &RED.replace("no tide", "no tide for h7Qx29vLm"))]);
    folder.check("site runs", 0, "Warning");
    let written: String =
        folder.files("runs").iter().filter(|path| path.ends_with(".json")).flat_map(|path| folder.read(path)).collect();
    folder.check("html runs/1.log --mask-secrets -o a.html", 0, "Masked");
    for text in [written, folder.read("runs/index.html").unwrap(), folder.read("a.html").unwrap()] {
        assert!(text.contains("no tide for ***") && !text.contains("h7Qx29vLm"));
    }
}

#[test]
fn a_damaged_record_is_skipped_and_named() {
    let folder = Folder::with(&[("runs/1.log", &night(1)), ("runs/2.log", &night(2)), ("next/3.log", &night(3))]);
    folder.check("site runs -o out --keep 1", 0, "lists 1 log.");
    let is_first = |path: &String| folder.read(path).unwrap().contains(r#""record":{"name":"1.log""#);
    let record = folder.files("out/whyred-history").into_iter().find(is_first).unwrap();
    folder.write(&record, "<<<<<<< HEAD");
    folder.write("out/whyred-history/runs.json", "<<<<<<< HEAD");
    for command in ["site next -o out", "history out"] {
        folder.check(command, 0, &format!("{record}: This record is damaged"));
    }
    assert_eq!(fields(&history(&folder, "out")["runs"], &["name"]), json!([["2.log"], ["3.log"]]));
}

/// As when two builds each sync their own copy of the site to a bucket.
#[test]
fn a_record_that_another_build_put_there_is_taken_in() {
    let folder = Folder::with(&[("a/1.log", &night(1)), ("b/2.log", &night(2)), ("c/3.log", &night(3))]);
    folder.check("site a -o one", 0, "");
    folder.check("site b -o other", 0, "");
    folder
        .files("other")
        .iter()
        .for_each(|path| _ = fs::copy(folder.path(path), folder.path(&path.replacen("other", "one", 1))).unwrap());
    folder.check("site c -o one", 0, "lists 3 logs.");
}

#[test]
fn a_site_of_the_first_release_gains_records_and_keeps_its_links() {
    use sha2::{Digest, Sha256};
    let folder = Folder::with(&[("next/26.log", &night(26))]);
    let file = |name: &str, text: &str| {
        folder.write(&format!("out/logs/{name}"), text);
        let log = json!({"member": null, "verdict": "failed", "duration_s": null, "cause": null, "is_wrapper": false});
        let copy = &format!("{:x}", Sha256::digest(text))[..32];
        json!({"path": name, "url": format!("logs/{name}"), "stamp": "0", "copy": copy, "logs": [log]})
    };
    let files = [file("24.html", &night(24)), file("25.log", &night(25).replace('\n', "\r\n"))];
    folder.write("out/whyred-index.json", &json!({"version": 1, "files": files, "viewer": []}).to_string());
    folder.check("site next -o out", 0, "lists 3 logs. Read 1 new");
    assert_eq!(folder.listed("out"), ["logs/24.html.txt", "logs/25.log", "logs/26.log"]);
    assert_eq!(fields(&history(&folder, "out")["failures"], &["state", "since"]), json!([["broken", "25.log"]]));
    folder.check("site next -o out --keep 1", 0, "lists 1 log.");
    assert_eq!(folder.files("out/logs"), ["out/logs/26.log"]);
}

#[test]
fn a_folder_or_an_unzipped_run_is_one_run() {
    let folder = Folder::with(&[]);
    for day in [24, 25] {
        folder.write(&format!("runs/{day}/{}_linux.txt", day % 2), &night(day));
        folder.write(&format!("runs/{day}/linux/1_Set up job.txt"), &night(day));
    }
    folder.check("site runs -o out", 0, "");
    for place in ["runs", "out"] {
        assert_eq!(
            fields(&history(&folder, place)["failures"], &["state", "jobs"]),
            json!([["new", ["linux"]]]),
            "{place}"
        );
    }
}

#[test]
fn a_page_holds_the_past_of_its_failures_and_shows_its_cause_without_scripts() {
    let folder = month();
    folder.check("html runs/26.log --history runs --baseline runs/4.log -o a.html", 0, "");
    let page = folder.read("a.html").unwrap();
    assert!(page.contains("Failing on main since 25abcde") && page.contains("<b>26.log failed: "));
    folder.check("site runs -o out", 0, "");
    assert!(folder.read("out/index.html").unwrap().contains("<b>In the newest run on this site, 30.log failed: "));
    assert_eq!(folder.listed("out")[..3], ["logs/1.log", "logs/2.log", "logs/3.log"]);
}

/// Of one failed run and then one that passed: the totals of the first, and each failure's name and state.
fn red_then_green(runs: [&str; 2]) -> Value {
    let folder = Folder::with(&[("runs/1.log", runs[0]), ("runs/2.log", runs[1])]);
    let report: Value = serde_json::from_str(&folder.stdout("report --json runs/1.log")).unwrap();
    let failures = fields(&history(&folder, "runs")["failures"], &["name", "state"]);
    json!([report["tests"]["failed"], report["tests"]["passed"], failures])
}

#[test]
fn a_runner_inside_a_harness_is_not_counted_again_and_passes_with_it() {
    let red = "PASS [0.1s] app io::a\nFAIL [0.1s] app io::b\n    test io::b ... FAILED\n    \
               test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.09s\n\
               Summary [0.2s] 2 tests run: 1 passed, 1 failed, 0 skipped\nerror: test run failed\n";
    let green = "PASS [0.1s] app io::a\nPASS [0.1s] app io::b\nSummary [0.2s] 2 tests run: 2 passed, 0 skipped\n";
    assert_eq!(red_then_green([red, green]), json!([1, 1, [["app io::b", "fixed"]]]));

    let red = "1/1 Test #1: unit ....***Failed    0.01 sec\n[ RUN      ] Tide.Ebbs\n[  FAILED  ] Tide.Ebbs (0 ms)\n\
               [  PASSED  ] 2 tests.\n[  FAILED  ] 1 test, listed below:\n0% tests passed, 1 tests failed out of 1\n\
               Errors while running CTest\n";
    let green = "1/1 Test #1: unit ....   Passed    0.01 sec\n100% tests passed, 0 tests failed out of 1\n";
    assert_eq!(red_then_green([red, green]), json!([1, 0, [["Tide.Ebbs", "fixed"], ["unit", "fixed"]]]));
}

#[test]
fn a_test_that_was_deleted_from_a_quiet_run_is_not_fixed() {
    let start = "============================= test session starts ==============================\n";
    let red = format!(
        "{start}=========== short test summary info ===========\nFAILED a.py::test_ebb - no ebb\n\
         =========== 1 failed, 2 passed in 9.00s ===========\n"
    );
    for (passed, state) in [(3, "fixed"), (2, "new")] {
        let green = format!("{start}=========== {passed} passed in 9.00s ===========\n");
        let folder = Folder::with(&[("runs/1.log", &red), ("runs/2.log", &green)]);
        assert_eq!(history(&folder, "runs")["failures"][0]["state"], state);
    }
}
