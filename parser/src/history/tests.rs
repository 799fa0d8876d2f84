use proptest::prelude::*;

use super::record::hash_of_test;
use super::*;
use crate::testing::seeded;
use crate::verdict::Verdict;

const TEST: &str = "tests/test_tide.py::test_ebb";

/// `X` failed, `r` passed on a retry, `.` passed, `o` another test failed, `s` skipped, `a` absent from the list of
/// passes, `d` one test fewer and none named, `-` the build broke before the tests.
fn job(letter: char) -> Job {
    let hash = |id| String::from_utf8(hash_of_test(id).into()).unwrap();
    let failure =
        |name: &str, is_test| Failure { name: name.into(), is_test, is_retried: letter == 'r', ..Failure::default() };
    Job {
        head: Run { verdict: if "X-o".contains(letter) { Verdict::Failed } else { Verdict::Passed }, ..Run::default() },
        test_count: if letter == 'd' { 9 } else { 10 },
        failures: match letter {
            'X' | 'r' => vec![failure(TEST, true)],
            'o' => vec![failure("another", true)],
            '-' => vec![failure("a.c:1:1: error: no tide", false)],
            _ => Vec::new(),
        },
        has_run_tests: letter != '-',
        skipped: if letter == 's' { hash(TEST) } else { String::new() },
        passed: if letter == 'a' { hash("another") } else { String::new() },
        names_all_passes: letter == 'a',
        ..Job::default()
    }
}

fn records(letters: &str) -> Vec<Record> {
    let record = |(number, letter): (u32, char)| {
        let mut job = Job { url: "a".into(), ..job(letter) };
        (job.head.commit, job.head.branch) = (Some(format!("{number:07}")), Some("main".into()));
        Record { name: number.to_string(), jobs: vec![job] }
    };
    (1..).zip(letters.chars()).map(record).collect()
}

/// The test's state, count and first run, on each branch.
fn told(records: Vec<Record>) -> String {
    let history = History::of(records);
    let tell =
        |it: &Trend| format!("{} {} since {}", it.state.name(), it.failed().count(), history.runs[it.since].name);
    history.failures.iter().filter(|trend| trend.name == TEST).map(tell).collect::<Vec<_>>().join("; ")
}

#[test]
fn states_follow_the_runs() {
    for (letters, expected) in [
        ("...X", "new 1 since 4"),
        (".........XXX", "broken 3 since 10"),
        (".XX.", "fixed 2 since 2"),
        (".XXo", "fixed 2 since 2"),
        ("XX..XX", "broken 4 since 5"),
        (".X.X..X.", "flaky 3 since 7"),
        ("..r.", "flaky 1 since 3"),
    ] {
        assert_eq!(told(records(letters)), expected, "{letters}");
    }
}

#[test]
fn a_test_that_did_not_run_has_not_passed() {
    for letters in [".XX-", ".XXs", ".XXa", ".XXdd"] {
        assert_eq!(told(records(letters)), "broken 2 since 2", "{letters}");
    }
    assert_eq!(told(records("X-XsXaX")), "broken 4 since 1");
    assert_eq!(told(records("X.dXd.dXd")), "flaky 3 since 8");

    let mut unloaded = records("Xa");
    unloaded[0].jobs[0].failures[0].is_named_only_if_failed = true;
    assert_eq!(told(unloaded), "fixed 1 since 1");

    let mut matrix = records("XX-");
    for record in &mut matrix {
        record.jobs[0].head.name = "windows".into();
        record.jobs.push(job('.'));
        record.jobs[1].head.name = "linux".into();
    }
    assert_eq!(told(matrix), "broken 2 since 1");
}

#[test]
fn passing_and_failing_on_one_commit_is_flaky() {
    let mut rerun = records(".X.");
    rerun[2].jobs[0].head.commit = rerun[1].jobs[0].head.commit.clone();
    assert_eq!(told(rerun), "flaky 1 since 2");
}

#[test]
fn a_job_that_may_fail_does_not_fail_its_run() {
    let mut allowed = records("X");
    allowed[0].jobs[0].role = crate::triage::Role::Allowed;
    assert_eq!((Run::of(&allowed[0]).verdict, told(allowed).as_str()), (Verdict::Passed, "new 1 since 1"));
}

#[test]
fn a_failed_try_counts_as_a_retry_only_if_its_job_then_passed() {
    for (letter, expected) in [(".", "flaky 1 since 1"), ("r", "flaky 1 since 1"), ("-", "")] {
        let mut run = records(letter);
        run[0].add_tries(records("X").remove(0));
        assert_eq!((run[0].jobs[0].failures.len(), told(run).as_str()), (1, expected), "{letter}");
    }
}

#[test]
fn a_test_is_the_same_wherever_it_stands_in_its_file() {
    let key = |name: &str| {
        (Failure { name: name.into(), is_test: true, ..Failure::default() }.key().into_owned(), hash_of_test(name))
    };
    assert_eq!(key("[web] › a.spec.ts:3:1 › ebbs"), key("[web] › a.spec.ts:18:5 › ebbs"));
    assert_eq!(key("src/lib.rs - ebb (line 1)"), key("src/lib.rs - ebb (line 60)"));
    assert_ne!(key("a.test.js › ebbs at 10:30"), key("a.test.js › ebbs at 11:30"));
    assert_ne!(key("a.test.js › ebbs at 10:30:00"), key("a.test.js › ebbs at 10:45:00"));
    assert_ne!(key("a.py::test_ebb[1]"), key("a.py::test_ebb[2]"));
}

#[test]
fn branches_keep_their_own_streaks() {
    let mut mixed = records(".X.X.X.");
    mixed.iter_mut().skip(1).step_by(2).for_each(|record| record.jobs[0].head.branch = Some("topic".into()));
    assert_eq!(told(mixed), "broken 3 since 2");
}

#[test]
fn runs_go_by_their_clock_and_else_by_their_numbers() {
    let ordered = |runs: &[(&str, Option<i64>)]| {
        let mut runs: Vec<Run> =
            runs.iter().map(|&(name, started)| Run { name: name.into(), started, ..Run::default() }).collect();
        order(&mut runs, |run| run);
        runs.into_iter().map(|run| run.name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ordered(&[("r10", None), ("r2", None), ("r01", None), ("r0", None)]), "r0 r01 r2 r10");
    assert_eq!(ordered(&[("a", Some(9)), ("b", Some(1)), ("c", None), ("d", Some(5))]), "b c d a");
}

#[test]
fn the_jobs_of_one_run_are_no_series() {
    let is_so = |runs: [(&str, &str, i64); 2]| {
        let run = |(name, commit, started): (&str, &str, i64)| {
            let commit = (!commit.is_empty()).then(|| commit.into());
            Run { name: name.into(), commit, started: Some(started), duration_s: Some(60.0), ..Run::default() }
        };
        is_series(&runs.map(run).each_ref())
    };
    assert!(is_so([("1.log", "", 0), ("2.log", "", 0)]) && is_so([("mon", "a", 0), ("tue", "b", 0)]));
    assert!(is_so([("night-1", "a", 0), ("night-2", "a", 86_400)]));
    assert!(!is_so([("linux.log", "", 0), ("mac.log", "", 90)]) && !is_so([("py-12", "a", 0), ("py-13", "a", 5)]));
}

#[test]
fn logs_of_different_projects_are_no_series() {
    let is_so = |projects: [&str; 3]| {
        let run = |place: usize| {
            let project = Some(projects[place].to_owned()).filter(|name| !name.is_empty());
            Run { name: format!("{place}.log"), commit: Some(place.to_string()), project, ..Run::default() }
        };
        is_series(&[0, 1, 2].map(run).each_ref())
    };
    assert!(is_so(["tide", "tide", ""]) && is_so(["", "", ""]));
    assert!(!is_so(["tide", "moon", "tide"]) && !is_so(["tide", "moon", ""]));
}

#[test]
fn a_failure_knows_its_past() {
    let past = |letters: &str, branch: &str| {
        let mut earlier = records(letters);
        let mut now = earlier.last().unwrap().clone();
        now.jobs[0].head.branch = Some(branch.into());
        earlier.extend(records(&"X".repeat(50)).split_off(letters.len()));
        let history = History::up_to(earlier, now);
        (
            history.pasts()[0][0].sentence.clone(),
            history.last_green("").map(|(run, _)| run.name.clone()).unwrap_or_default(),
        )
    };
    assert_eq!(past("X..X", "main"), ("New in this run".into(), "3".into()));
    assert_eq!(past("..XXX", "main"), ("Failing on main since 0000003".into(), "2".into()));
    assert_eq!(past("..XX", "topic"), ("Failing on main since 0000003".into(), "2".into()));
    assert_eq!(past("X.X.X.......X....X........X.......X", "main").0, "Flaky: 4 of the last 30 runs");
    assert_eq!(past(&format!("X.X.X{}X", ".".repeat(30)), "main").0, "New in this run");
}

fn timed(times: &[f64]) -> Vec<Record> {
    let mut records = records(&".".repeat(times.len()));
    for (record, &time) in records.iter_mut().zip(times) {
        let step = |title: &str, time| Timed(title.into(), 1, Some(time), Verdict::Passed);
        record.jobs[0].steps = vec![step("Set up", 20.0), step("Build", time)];
        record.jobs[0].head.duration_s = Some(20.0 + time);
    }
    records
}

fn slower(records: Vec<Record>) -> Vec<(String, usize)> {
    History::of(records).slower.into_iter().map(|slowdown| (slowdown.title, slowdown.since)).collect()
}

#[test]
fn a_slowdown_names_its_step_and_what_changed() {
    let mut records = timed(&[60.0, 62.0, 59.0, 61.0, 120.0, 118.0, 125.0]);
    for (place, record) in records.iter_mut().enumerate() {
        record.jobs[0].versions = format!("gcc\t{}\nmake\t4.4\n", if place < 4 { "13.2" } else { "14.1" });
    }
    let history = History::of(records);
    let told: Vec<_> = history.slower.iter().map(|it| history.tell_slowdown(it, &|text| text.into())).collect();
    assert_eq!(told, ["From 1m 01s to 2m 00s since 5 (0000005). Changed in that run: gcc 13.2 → 14.1."]);
    assert_eq!(history.slower[0].title, "Build");
}

#[test]
fn what_does_not_last_is_no_slowdown() {
    for pattern in
        ["..........#", "........##", ".....###........", ".....########......", "..#.#..##.#...#.###", "####......"]
    {
        let times: Vec<f64> = pattern.chars().map(|mark| if mark == '#' { 200.0 } else { 60.0 }).collect();
        assert_eq!(slower(timed(&times)), [], "{pattern}");
    }
    let mut mended = timed(&[60.0, 60.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 60.0, 60.0, 60.0]);
    for record in &mut mended[2..8] {
        (record.jobs[0].head.verdict, record.jobs[0].steps[1].3) = (Verdict::Failed, Verdict::Failed);
    }
    assert_eq!(slower(mended), []);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn noise_and_a_slow_night_hide_no_slowdown_and_make_none(
        noise in proptest::collection::vec(0.85..1.15_f64, 30),
        night in 0..30_usize,
        since in 8..26_usize,
    ) {
        let mut times: Vec<f64> = noise.iter().map(|noise| noise * 100.0).collect();
        times[night] *= if night + 1 == since { 1.0 } else { 3.0 };
        prop_assert_eq!(slower(timed(&times)), []);
        times[since..].iter_mut().for_each(|time| *time *= 2.2);
        prop_assert_eq!(slower(timed(&times)), [("Build".to_owned(), since)]);
    }
}

#[test]
fn a_name_stays_text() {
    let mut named = records("XX");
    named.iter_mut().for_each(|record| record.jobs[0].failures[0].name = "`<b>\x1b[2J\n# @ann".into());
    let history = History::of(named);
    assert!(words::markdown(&history).contains("- `` `<b> [2J # @ann ``. Failing since `1`"));
    assert!(words::text(&history).contains("  `<b>\u{fffd}[2J\u{fffd}# @ann\n"));
}
