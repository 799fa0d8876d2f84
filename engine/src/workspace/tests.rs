use proptest::prelude::*;

use super::*;
use crate::testing::{first_log, job, read, seeded};
use crate::workspace::{Activity, LogId, Workspace};
use whyred_parser::baseline::{best_baseline, head_start_against, is_baseline_for, run};
use whyred_parser::compare::{Comparison, SectionChanges, Span, words};
use whyred_parser::store::Bytes;
use whyred_parser::units::SECOND;

const LOG: LogId = LogId(0);
const BASELINE: LogId = LogId(1);

fn pair(log: &str, baseline: &str) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.add("red.log", Bytes::from(log.as_bytes().to_vec()));
    workspace.add("green.log", Bytes::from(baseline.as_bytes().to_vec()));
    workspace.run();
    workspace.compare(LOG, Some(BASELINE));
    workspace
}

fn compared(log: &str, baseline: &str) -> Comparison {
    let mut workspace = pair(log, baseline);
    workspace.run();
    first_log(&workspace).comparison().unwrap().clone()
}

#[track_caller]
fn check_new(log: &str, baseline: &str, expected: &[[u64; 2]]) {
    assert_eq!(compared(log, baseline).report().new_lines, expected);
}

#[test]
fn a_head_start_changes_nothing() {
    let green = job(&[("pip install", 5, "Successfully installed numpy-1.26.4"), ("test", 9, "error: old\nok 1")]);
    let red = job(&[("pip install", 50, "Successfully installed numpy-2.0.0"), ("test", 9, "error: old\nerror: new")]);
    let open = |path: &str, text: &str, head_start| {
        let mut workspace = Workspace::default();
        if let Some(head_start) = head_start {
            workspace.give_head_start(head_start);
        }
        workspace.add(path, text.as_bytes().to_vec().into());
        workspace.run();
        workspace
    };
    let baseline = open("green.log", &green, Some(HeadStart::for_baseline()));
    let (baseline, expected) = (first_log(&baseline), compared(&red, &green));
    assert!(expected.new_line_count() > 0 && expected.versions.len() == 1);
    for head_start in [None, Some(head_start_against(baseline).unwrap())] {
        let mut workspace = open("red.log", &red, head_start);
        run(workspace.log_mut(LOG).unwrap(), baseline).unwrap();
        assert_eq!(first_log(&workspace).comparison(), Some(&expected));
    }
}

const EXIT: &str = "##[error]Process completed with exit code 1.";

#[test]
fn a_copy_with_other_times_and_ids_has_nothing_new() {
    let run = |day: &str, time: &str, commit: &str, id: &str, folder: &str, took: &str| {
        format!(
            "started {day} {time} UTC\nHEAD is now at {commit}\n[{time}] request {id} accepted\n\
             writing /tmp/{folder}/out.o\n12 passed in {took}\n"
        )
    };
    let one = run("Mon Mar 2", "09:00:01", "3fa9c01", "0c1d2e3f-abcd-4a5b-e123-0123456789ab", "build-qwerty", "59s");
    let other = run("Fri Oct 30", "23:10:44", "deadbee", "ffeeddcc-1234-4fff-9abc-ba9876543210", "b_9", "1m 02.5s");
    let comparison = compared(&one, &other);
    assert_eq!((comparison.new_line_count(), comparison.versions.len(), comparison.overlap), (0, 0, 1.0));
}

#[test]
fn order_does_not_matter_and_blank_lines_join_a_message() {
    check_new("pear\napple\nit broke\n\n  badly\n\napple\nagain\n", "apple\npear\n", &[[3, 5], [8, 8]]);
}

#[test]
fn a_new_error_keeps_the_lines_that_old_ones_share() {
    let baseline = "start\nerror: see the manual\n  at Runner.run(Runner.java:9)\n";
    let log = "error: no pear\nerror: see the manual\nerror: no plum\n  at Runner.run(Runner.java:9)\nstart\nfig\n\
               error: see the manual\nnut\n";
    check_new(log, baseline, &[[1, 4], [6, 6], [8, 8]]);
}

#[test]
fn a_tally_is_new_when_it_leaves_zero() {
    check_new("ran 7, Failures: 0\nran 7, Failures: 2\nran 7, Failures: 0\n", "ran 5, Failures: 0\n", &[[2, 2]]);
}

#[test]
fn transfer_meters_are_not_new_unless_they_tell_of_trouble() {
    let log = "start\ngot 4/11 kB got 9/11 kB\nreceiving 97%, 5.2 MiB/s\nerror at 2 MB/s\nsee DB/schema\n";
    check_new(log, "start\n", &[[4, 5]]);
}

#[test]
fn the_revision_and_a_cold_cache_are_not_news() {
    let log = "start\nHEAD is now at 0a1b2c3 Prune the pear\nfetch origin refs/pull/7/merge\ngo: downloading a.b/c v1.0.0\n\
               fatal: no remote ref refs/heads/pear\n";
    check_new(log, "start\n", &[[5, 5]]);
}

#[test]
fn changed_versions_are_listed() {
    let log = "Successfully installed fig-1.0 pear_tree-2.0.0 plum-1.0\nCompiling nut v0.1.0\nCompiling nut v0.3.0\n";
    let baseline = "Compiling nut v0.1.0\nCompiling nut v0.2.0\nSuccessfully installed fig-1.0 Pear-Tree-1.26.4\n";
    let versions = compared(log, baseline).report().versions;
    let found: Vec<_> =
        versions.iter().map(|it| (&*it.name, &*it.from[0], &*it.to[0], it.line, it.baseline_line)).collect();
    assert_eq!(found, [("pear_tree", "1.26.4", "2.0.0", 1, 3), ("nut", "v0.2.0", "v0.3.0", 3, 2)]);
}

#[test]
fn sections_are_matched_and_ranked() {
    let log = job(&[("shard 2", 20, "a"), ("shard 1", 70, "a"), ("lint", 1, "a"), ("pack 0a1b2c3d", 5, "a")]);
    let baseline = job(&[("shard 1", 10, "a"), ("shard 2", 50, "a"), ("pack 9f8e7d6c", 5, "a"), ("ship", 1, "a")]);
    let SectionChanges { matched, added, missing } = compared(&log, &baseline).sections;
    let notable = matched.iter().filter(|pair| pair.is_notable());
    let changes: Vec<_> = notable.map(|pair| (&*pair.baseline.title, pair.change().unwrap() / SECOND)).collect();
    assert_eq!(changes, [("Run shard 1", 60), ("Run shard 2", -30)]);
    let titles = |spans: Vec<Span>| spans.into_iter().map(|span| span.title).collect::<Vec<_>>();
    assert_eq!([titles(added), titles(missing)], [["Run lint"], ["Run ship"]]);
}

#[test]
fn a_step_that_failed_early_is_not_faster() {
    let log = job(&[("fetch", 5, "a"), ("make", 5, "##[error]Process completed with exit code 2.")]);
    let matched = compared(&log, &job(&[("fetch", 50, "a"), ("make", 50, "a")])).sections.matched;
    let notable: Vec<_> = matched.iter().filter(|pair| pair.is_notable()).map(|pair| &*pair.log.title).collect();
    assert_eq!(notable, ["Run fetch"]);
}

#[test]
fn a_baseline_that_failed_is_called_that() {
    let (passed, failed) =
        (job(&[("make", 5, "a")]), job(&[("make", 5, "##[error]Process completed with exit code 2.")]));
    let is_warned = |baseline| words::summary(&compared(&failed, baseline)).contains("That run failed");
    assert_eq!([is_warned(&passed), is_warned(&failed)], [false, true]);
}

#[test]
fn unrelated_logs_have_little_in_common() {
    let comparison = compared("start\nash\nbirch\ncedar\nelm\noak\n", "start\ncod\neel\nhake\npike\nray\n");
    assert!(comparison.report().little_in_common);
    assert!(words::text(&comparison).contains("have little in common"));
    assert!(!compared("start\nash\n", "start\nash\nbirch\ncedar\nelm\nfir\noak\npine\n").has_little_in_common());
}

#[test]
fn an_error_that_the_baseline_printed_is_marked_until_the_baseline_is_dropped() {
    let known = "##[error]cache server refused the connection";
    let log = job(&[("make", 1, &format!("{known}\n##[error]linker ran out of symbols\n{EXIT}"))]);
    let mut workspace = pair(&log, &job(&[("make", 1, known)]));
    let marked = |workspace: &mut Workspace| -> Vec<u64> {
        workspace.run();
        let problems = &first_log(workspace).analysis().unwrap().diagnosis.problems;
        problems.iter().filter(|problem| problem.is_in_baseline).map(|problem| problem.line.0).collect()
    };
    assert_eq!(marked(&mut workspace), [4]);
    workspace.compare(LOG, None);
    assert_eq!(marked(&mut workspace), [0; 0]);
    assert_eq!(first_log(&workspace).comparison(), None);
}

#[test]
fn a_cause_that_the_baseline_printed_ranks_lower() {
    for padding in [0, 400] {
        let known = format!("main.c:3:1: error: unknown type name 'pear'{}", " and".repeat(padding));
        let log = job(&[("make", 1, &format!("{known}\nutil.c:9:1: error: too few arguments\n{EXIT}"))]);
        let causes = |workspace: &Workspace| -> Vec<(u64, bool)> {
            let causes = whyred_parser::report::of(first_log(workspace)).unwrap().causes;
            causes.iter().take(2).map(|cause| (cause.line, cause.in_baseline)).collect()
        };
        let mut workspace = pair(&log, &job(&[("make", 1, &known)]));
        assert_eq!(causes(&workspace), [(4, false), (5, false)]);
        workspace.run();
        assert_eq!(causes(&workspace), [(5, false), (4, true)]);
    }
}

#[test]
fn a_baseline_that_is_no_log_is_a_fault() {
    let mut workspace = pair("a\n", "b\n");
    workspace.compare(LOG, Some(LogId(9)));
    workspace.run();
    assert!(workspace.comparisons().fault(LOG).unwrap().contains("no log"));
    assert!(!workspace.comparisons().is_pending(LOG));
}

#[test]
fn only_a_passing_run_of_the_same_job_is_offered() {
    let job = |steps: &[(&str, u32, &str)]| {
        format!("2026-03-01T10:00:00.0000000Z Current runner version: '2.0'\n{}", job(steps))
    };
    let failed = read(job(&[("fetch", 1, "ash\nbirch"), ("make", 1, &format!("cedar\nelm\n{EXIT}"))]));
    let passed = read(job(&[("fetch", 1, "ash\nbirch"), ("make", 1, "cedar\nelm\nfir")]));
    let other = read(job(&[("fetch", 1, "ash\nbirch"), ("lint", 1, "cod\neel\nhake\npike")]));
    let [failed, passed, other] = [&failed, &passed, &other].map(first_log);
    assert!(is_baseline_for(failed, passed));
    assert!(!is_baseline_for(passed, failed) && !is_baseline_for(passed, passed) && !is_baseline_for(failed, other));
    assert_eq!(best_baseline(failed, &[other, passed]), Some(1));
    assert_eq!(best_baseline(failed, &[]), None);
}

#[test]
fn titles_stay_text_in_markdown() {
    let log = job(&[("make", 30, "ash\nbirch"), ("`x` <img> @all", 1, "ash")]);
    let markdown =
        words::markdown(&compared(&log, &job(&[("make", 10, "ash\nbirch")])), &whyred_parser::report::markdown::code);
    assert!(markdown.contains("- `` Run `x` <img> @all ``\n"), "{markdown}");
    assert!(markdown.contains("- +20s `Run make` (10s → 30s)\n"), "{markdown}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_steps_give_the_lines_whose_shape_is_absent(
        logs in prop::array::uniform2("start\n((ash|elm [0-9]{1,2}|code [01]|fig v1\\.[0-2]|[a-c]{1,2})\n){0,40}"),
        budget in 1..200_u64,
    ) {
        let [log, baseline] = &logs;
        let mut workspace = pair(log, baseline);
        while workspace.step(budget) == Activity::Working {}
        let comparison = first_log(&workspace).comparison().unwrap();
        let known: Vec<_> = baseline.lines().map(whyred_parser::shape::Shape::of).collect();
        let absent = log.lines().zip(1..).filter(|(line, _)| !known.contains(&whyred_parser::shape::Shape::of(line)));
        let marked = comparison.new_lines.iter().flat_map(|run| run.first.0..=run.last.0);
        prop_assert_eq!(marked.collect::<Vec<_>>(), absent.map(|(_, number)| number).collect::<Vec<u64>>());
        prop_assert_eq!(comparison, &compared(log, baseline));
    }
}
