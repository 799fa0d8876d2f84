use super::{github, outline_of};
use crate::outline::Span;
use crate::testing::{first_log, read};
use crate::timing::Timing;
use crate::units::{LineNo, LineRange, SECOND};

fn timing(log: &str) -> Timing {
    Timing::of(first_log(&read(log))).unwrap()
}

#[test]
fn sections_rank_by_their_own_time() {
    let log = "0 ##[group]Run ./ci\n0 ##[endgroup]\n10 + ./a\n40 + ./b\n45 ##[group]Run end\n45 ##[endgroup]";
    let sections = timing(&github(log)).sections;
    let ranked: Vec<_> =
        sections.iter().map(|slow| (&*slow.section.title, slow.own / SECOND, slow.total / SECOND)).collect();
    assert_eq!(ranked, [("./a", 30, 30), ("Run ./ci", 10, 45), ("./b", 5, 5)]);
}

#[test]
fn a_silence_under_ninja_belongs_to_the_line_after_it() {
    let log = "BEGIN\t1772366400.0\n1.0\t[1/3] Building a.o\n2.0\t[2/3] Building b.o\n50.0\t[3/3] Linking c\nEND\t1772366450.0\t50\t0\n";
    assert_eq!(timing(log).headline(), "Passed in 50s. 48s of it was one silence, in `Linking c`");
}

#[test]
fn a_second_silence_that_rivals_the_first_is_named_too() {
    let log = "2026-03-01 10:00:00 load\n2026-03-01 10:05:00 run\n2026-03-01 10:09:00 save\n2026-03-01 10:10:00 done\n";
    assert!(
        timing(log).headline().ends_with("5m 00s of it was one silence, after `load`. 4m 00s was another, after `run`")
    );
}

#[test]
fn many_quick_parts_add_up_to_their_whole() {
    let edges: String = (1..=50).map(|edge| format!("{} [{edge}/50] Building {edge}.o\n", 2 * edge)).collect();
    let log = github(&format!(
        "0 Requested labels: a\n0 ##[group]Run ./ci\n0 ##[endgroup]\n{edges}100 Cleaning up orphan processes"
    ));
    assert_eq!(timing(&log).headline(), "Passed in 1m 40s. 1m 38s of it was in `ninja`");
}

#[test]
fn output_with_no_clock_is_no_silence_and_gives_no_duration() {
    let output = "compiling\n".repeat(100);
    let log = format!(
        "Executing(%build): sh\n{output}2026-03-01 10:00:00,000 a\n{output}2026-03-01 10:09:00,000 b\n{output}Executing(%install): sh\n"
    );
    let entries = read(log);
    let (outline, timing) = (outline_of(first_log(&entries)), Timing::of(first_log(&entries)).unwrap());
    let span = Span { start: 0, end: 540 * SECOND };
    assert_eq!((outline.sections[0].duration, outline.sections[0].timed), (None, Some(span)));
    assert_eq!(outline.untimed.iter().map(|stretch| stretch.between).collect::<Vec<_>>(), [None, Some(span), None]);
    assert!(timing.silences.is_empty() && timing.caveat.is_some() && timing.sections[0].is_partial);
    assert!(timing.headline().ends_with("at least 9m 00s. At least 9m 00s of it was in `%build`"));
    assert!(outline.density(span, 9).iter().all(|slice| slice.is_untimed));
}

#[test]
fn steady_output_looks_steady_between_the_clocks_samples() {
    let entries = read(github(&(0..20_000).map(|second| format!("{second} line\n")).collect::<String>()));
    let density = outline_of(first_log(&entries)).density(Span { start: 100 * SECOND, end: 200 * SECOND }, 50);
    assert!(density.iter().all(|slice| (1.0..4.0).contains(&slice.lines)), "{density:?}");
}

#[test]
fn one_date_is_no_clock() {
    let entries = read("Released on\n2026-03-01 10:00:00 by the bot\nand more\nand more\n");
    let outline = outline_of(first_log(&entries));
    assert_eq!((outline.duration, outline.epoch, outline.time_near(LineNo(2))), (None, None, None));
}

#[test]
fn a_long_wait_is_placed_before_the_line_that_ended_it() {
    for ending in ["", "2026-03-01 13:00:01 d\n"] {
        let entries = read(format!("2026-03-01 10:00:00 a\n2026-03-01 10:00:01 b\n2026-03-01 13:00:01 c\n{ending}"));
        let gap = outline_of(first_log(&entries)).gaps[0];
        assert_eq!((gap.line.0, gap.duration / SECOND, gap.untimed_lines), (2, 10_800, 0));
    }
}

#[test]
fn a_clock_that_steps_back_is_named_and_the_total_is_a_lower_bound() {
    let entries =
        read(github("5000 Requested labels: a\n5010 ##[group]b\n100 c\n100 d\n105 Cleaning up orphan processes"));
    let log = first_log(&entries);
    assert!(log.notices()[0].starts_with("The clock steps back"));
    assert_eq!(Timing::of(log).unwrap().summary, "Passed in at least 15s.");
}

#[test]
fn a_time_out_says_what_was_running() {
    let log = "0 ##[group]Run ./ci\n0 ##[endgroup]\n1 + ./serve\n2 listening\n602 ##[error]The action 'x' has timed out after 10 minutes.";
    let stopped = timing(&github(log)).interrupted.unwrap();
    assert_eq!(stopped.running.iter().map(|open| &*open.title).collect::<Vec<_>>(), ["Run ./ci", "./serve"]);
    assert_eq!((stopped.last_output.unwrap().line.0, stopped.silent_for), (4, Some(600 * SECOND)));

    let unstamped = "Mock Version: 6\nExecuting(%check): sh\nMar  1 10:00:00 a\nMar  1 10:00:09 b\n !! Copr timeout => sending INT\n";
    let timing = timing(unstamped);
    assert_eq!((&*timing.summary, timing.interrupted.unwrap().silent_for), ("Timed out after at least 9.0s.", None));
}

#[test]
fn times_and_lines_lead_to_each_other() {
    let entries = read(github("0 a\n10 b\nrest of b\n70 c\n80 d"));
    let log = first_log(&entries);
    let outline = outline_of(log);
    let line_at = |time: i64| outline.line_at(&log.text, time * SECOND).unwrap().unwrap().0;
    assert_eq!([-5, 0, 10, 69, 70, 999].map(line_at), [1, 1, 2, 2, 4, 5]);
    assert_eq!([1, 2, 3, 4, 9].map(|line| outline.time_near(LineNo(line)).unwrap() / SECOND), [0, 10, 10, 70, 80]);
    let lines_in =
        |start: i64, end: i64| outline.lines_in(&log.text, Span { start: start * SECOND, end: end * SECOND }).unwrap();
    assert_eq!(lines_in(5, 75), Some(LineRange::new(LineNo(2), LineNo(4))));
    assert_eq!(lines_in(20, 30), Some(LineRange::single(LineNo(2))));
}

#[test]
fn time_between_partly_timed_sections_is_not_called_their_parents_own() {
    let phase = |name: &str, minute: u8| {
        format!("Executing(%{name}): sh\nMar  1 10:0{minute}:00 a\nMar  1 10:0{minute}:05 b\n")
    };
    let log = format!("Mock Version: 6\nStart: rpmbuild\n{}{}Finish: rpmbuild\n", phase("build", 0), phase("check", 9));
    let sections = timing(&log).sections;
    assert_eq!(
        sections.iter().map(|slow| (&*slow.section.title, slow.own / SECOND, slow.is_undivided)).collect::<Vec<_>>(),
        [("rpmbuild", 545, true), ("%build", 5, false), ("%check", 5, false)]
    );
}
