use std::fmt::Write;

use crate::workspace::Workspace;
use proptest::prelude::*;
use whyred_parser::log::Log;
use whyred_parser::store::Bytes;
use whyred_parser::timing::Timing;

use super::layout::{AXIS_PX, Direction, Layout, ROW_PX};
use super::ruler::Ruler;
use super::*;
use crate::testing::seeded;

const PIXELS: f64 = 1000.0;
const BUILD: &str = "0 ##[group]Run fetch\n0 ##[endgroup]\n5 got it\n\
                     10 ##[group]Run ./ci\n10 ##[endgroup]\n10 + ./bench\n20 warming up\n90 a.c:1:1: error: no type\n\
                     100 ##[error]Process completed with exit code 1.\n100 Cleaning up orphan processes";

/// A GitHub Actions log from lines that start with their second.
fn github(start: u32, lines: &str) -> String {
    lines.lines().fold(String::new(), |mut log, line| {
        let (second, text) = line.split_once(' ').unwrap();
        let at = start + second.parse::<u32>().unwrap();
        let (day, hour) = (1 + at / 86_400, at / 3600 % 24);
        writeln!(log, "2026-03-{day:02}T{hour:02}:{:02}:{:02}.0000000Z {text}", at / 60 % 60, at % 60).unwrap();
        log
    })
}

fn read(logs: &[&str]) -> Workspace {
    let mut workspace = Workspace::default();
    for (index, log) in logs.iter().enumerate() {
        workspace.add(&format!("{index}.log"), Bytes::from(log.as_bytes().to_vec()));
    }
    workspace.run();
    workspace
}

fn first(workspace: &Workspace) -> &Log {
    workspace.log(LogId(0)).unwrap()
}

fn seconds(from: f64, to: f64) -> Range {
    Range::new(from * 1e6, to * 1e6)
}

fn frame(view: Option<Range>) -> Frame {
    Frame { mode: Mode::Time, view, pixels: PIXELS }
}

fn chart_of(log: &str) -> Chart {
    chart::of(first(&read(&[log])), None, frame(None)).unwrap()
}

fn compared(log: &str, baseline: &str) -> Chart {
    let mut workspace = read(&[log, baseline]);
    workspace.compare(LogId(0), Some(LogId(1)));
    workspace.run();
    chart::of(first(&workspace), workspace.log(LogId(1)), frame(None)).unwrap()
}

fn of_kind(chart: &Chart, kind: Kind) -> Vec<&Bar> {
    chart.bars.iter().filter(|bar| bar.kind == kind).collect()
}

/// Title, row, start and end in seconds, from the top left.
fn rows(chart: &Chart, kind: Kind) -> Vec<(&str, u16, u32, u32)> {
    let second = |at: f64| (at / 1e6) as u32;
    let bars = of_kind(chart, kind).into_iter();
    let mut rows: Vec<_> =
        bars.map(|bar| (bar.title.as_str(), bar.row.unwrap(), second(bar.range.from), second(bar.range.to))).collect();
    rows.sort_by_key(|&(_, row, from, _)| (row, from));
    rows
}

fn titled<'a>(chart: &'a Chart, kind: Kind, title: &str) -> &'a Bar {
    of_kind(chart, kind).into_iter().find(|bar| bar.title == title).unwrap()
}

fn layout_of(chart: &Chart) -> Layout {
    let height = layout::height(chart.rows, chart.mode);
    Layout { mode: chart.mode, view: chart.whole, width: PIXELS, height, scroll: 0.0 }
}

#[test]
fn sections_stack_below_their_parents() {
    let chart = chart_of(&github(0, BUILD));
    assert_eq!(
        rows(&chart, Kind::Section),
        [("Run fetch", 0, 0, 10), ("Run ./ci", 0, 10, 100), ("./bench", 1, 10, 100)]
    );
    assert_eq!((chart.whole, chart.rows), (seconds(0.0, 100.0), 2));
    assert_eq!(chart.density.iter().sum::<f32>(), 10.0);
    assert_eq!(of_kind(&chart, Kind::Error)[0].target, Target::Line(LineNo(8)));
}

#[test]
fn a_tip_gives_name_duration_share_and_start() {
    let workspace = read(&[&github(0, BUILD)]);
    let (chart, timing) =
        (chart::of(first(&workspace), None, frame(None)).unwrap(), Timing::of(first(&workspace)).unwrap());
    let step = labels::tip(titled(&chart, Kind::Section, "Run ./ci"), &chart, &timing);
    assert_eq!(step, ["✕ Run ./ci", "1m 30s · 90% of the time · starts at 0:10 · lines 4 to 9"]);
    let silence = of_kind(&chart, Kind::Silence)[0];
    assert_eq!(labels::label(silence, &timing).names, ["silent 1m 10s in ./bench", "silent 1m 10s", "1m 10s"]);
    let sides = ["Running: ./bench", "Before: warming up", "After: a.c:1:1: error: no type"];
    assert_eq!(labels::tip(silence, &chart, &timing)[2..], sides);
}

#[test]
fn a_narrow_bar_keeps_the_word_that_tells_it_apart() {
    let edge = "Building CXX object tests/CMakeFiles/unit_tests.dir/graph.cpp.o";
    let chart = chart_of(&github(0, &format!("0 ##[group]Run ./ci\n0 ##[endgroup]\n1 [1/2] CC a.o\n9 [2/2] {edge}")));
    let names = labels::label(titled(&chart, Kind::Section, edge), &Timing::default()).names;
    assert_eq!(names, [edge, "Building CXX object graph.cpp.o", "graph.cpp.o"]);
}

#[test]
fn steps_that_only_wrap_another_take_no_row() {
    let phases = "Executing(%build): sh\nMar  1 10:00:00 a\nMar  1 10:00:30 b\n\
                  Executing(%check): sh\nMar  1 10:00:30 c\nMar  1 10:01:00 d\n";
    let chart =
        chart_of(&format!("Mock Version: 6\nStart: phase\nStart: rpmbuild\n{phases}Finish: rpmbuild\nFinish: phase\n"));
    assert_eq!(rows(&chart, Kind::Section), [("rpmbuild", 0, 0, 60), ("%build", 1, 0, 30), ("%check", 1, 30, 60)]);
}

#[test]
fn problems_with_no_clock_share_one_mark() {
    let warnings: String = (1..=30).map(|line| format!("a.c:{line}:1: warning: unused value\n")).collect();
    let chart = chart_of(&format!("2026-03-01T10:00:00Z a\n{warnings}2026-03-01T10:05:00Z b\n"));
    assert_eq!(of_kind(&chart, Kind::Warning).iter().map(|mark| mark.count).collect::<Vec<_>>(), [30]);
}

#[test]
fn a_log_with_no_clock_is_drawn_by_lines_with_no_duration() {
    let chart = chart_of("+ make\na\nb\nc\nd\n+ make check\ne\nf\ng\nh\n");
    assert_eq!((chart.mode, chart.whole), (Mode::Lines, Range::new(0.0, 10.0)));
    let bars: Vec<_> = chart.bars.iter().map(|bar| (bar.range, bar.duration)).collect();
    assert_eq!(bars, [(Range::new(0.0, 5.0), None), (Range::new(5.0, 10.0), None)]);
}

#[test]
fn output_with_no_clock_is_no_silence() {
    let stamped = |minute: u32| format!("2026-03-01T10:{minute:02}:00Z tick\n").repeat(40);
    let unstamped = "working\n".repeat(25);
    let chart = chart_of(&[stamped(0), unstamped.clone(), stamped(5), stamped(6), unstamped].concat());
    let bands = |kind| of_kind(&chart, kind).iter().map(|bar| (bar.lines.len(), bar.duration)).collect::<Vec<_>>();
    assert_eq!(bands(Kind::Silence), [(1, Some(60_000_000))]);
    assert_eq!(bands(Kind::Untimed), [(25, Some(300_000_000)), (25, None)]);
    assert!(chart.whole.to > chart.measured.to);
}

#[test]
fn bars_follow_the_pixels_and_lose_no_section() {
    const SECTIONS: u32 = 100_000;
    let log: String =
        (0..SECTIONS).map(|second| format!("{second} ##[group]Run step\n{second} ##[endgroup]\n")).collect();
    let workspace = read(&[&github(0, &format!("{log}{SECTIONS} Cleaning up orphan processes"))]);
    let drawn = |view| chart::of(first(&workspace), None, frame(view)).unwrap();
    let whole = drawn(None);
    assert_eq!(of_kind(&whole, Kind::Section).iter().map(|bar| bar.count).sum::<u32>(), SECTIONS);
    for span in [100_000.0, 5000.0, 330.0, 20.0] {
        let chart = drawn(Some(seconds(50_000.0, 50_000.0 + span)));
        assert!(chart.bars.len() + chart.density.len() <= 3 * PIXELS as usize, "{span} s gave {}", chart.bars.len());
    }
    assert!(drawn(Some(seconds(500.0, 520.0))).bars.iter().all(|bar| bar.count == 1));
}

#[test]
fn a_short_failure_is_never_merged_away() {
    let steps = |range: std::ops::Range<u32>| -> String {
        range.map(|second| format!("{second} ##[group]Run step\n{second} ##[endgroup]\n")).collect()
    };
    let failure = "1000 ##[group]Run broken\n1000 ##[endgroup]\n1000 ##[error]Process completed with exit code 1.\n";
    let chart = chart_of(&github(0, &[&steps(0..1000), failure, &steps(1000..2000)].concat()));
    let found = layout_of(&chart).hit(&chart, PIXELS / 2.0 + 1.0, AXIS_PX + 5.0).unwrap();
    assert_eq!((found.title.as_str(), found.status), ("Run broken", Verdict::Failed));
}

#[test]
fn the_pointer_and_the_arrows_find_bars() {
    let chart = chart_of(&github(0, BUILD));
    let layout = layout_of(&chart);
    let hit = |x, y| layout.hit(&chart, x, y).map(|bar| (bar.kind, bar.title.as_str()));
    assert_eq!(hit(50.0, AXIS_PX + 5.0), Some((Kind::Section, "Run fetch")));
    assert_eq!(hit(500.0, AXIS_PX + ROW_PX + 5.0), Some((Kind::Section, "./bench")));
    assert_eq!(hit(500.0, layout.height - 10.0), Some((Kind::Silence, "")));
    assert_eq!(hit(901.0, layout.height - 10.0).unwrap().0, Kind::Error);
    assert_eq!((hit(50.0, AXIS_PX + ROW_PX + 5.0), hit(500.0, 5.0)), (None, None));

    let widest = layout.neighbour(&chart, None, Direction::Right);
    let step = |direction| layout.neighbour(&chart, widest, direction).map(|bar| bar.title.as_str());
    assert_eq!(widest.unwrap().title, "Run ./ci");
    assert_eq!([Direction::Left, Direction::Down, Direction::Up].map(step), [Some("Run fetch"), Some("./bench"), None]);
}

#[test]
fn a_range_gives_the_lines_printed_in_it() {
    let workspace = read(&[&github(0, BUILD)]);
    let ruler = Ruler::new(first(&workspace), Mode::Time).unwrap();
    assert_eq!(ruler.lines_in(seconds(7.0, 25.0)).unwrap(), LineRange::new(LineNo(4), LineNo(7)));
    assert_eq!(ruler.line_at(50e6).unwrap(), LineNo(7));
    assert_eq!(ruler.place(LineRange::new(LineNo(3), LineNo(8))), seconds(5.0, 90.0));
}

#[test]
fn the_baseline_lies_above_on_the_same_scale() {
    let baseline = "0 ##[group]Run fetch\n0 ##[endgroup]\n130 ##[group]Run ./ci\n130 ##[endgroup]\n\
                    160 Cleaning up orphan processes";
    let chart = compared(&github(0, BUILD), &github(5000, baseline));
    assert_eq!(rows(&chart, Kind::Baseline), [("Run fetch", 0, 0, 130), ("Run ./ci", 0, 130, 160)]);
    assert_eq!((rows(&chart, Kind::Section)[0], chart.whole), (("Run fetch", 1, 0, 10), seconds(0.0, 160.0)));
    let (ours, theirs) = (titled(&chart, Kind::Section, "Run ./ci"), titled(&chart, Kind::Baseline, "Run ./ci"));
    let timing = Timing::default();
    assert_eq!(labels::tip(ours, &chart, &timing)[2], "30s in the baseline: now 1m 00s slower");
    assert_eq!(labels::label(ours, &timing).figure, "1m 30s (+1m 00s)");
    assert_eq!(labels::label(titled(&chart, Kind::Section, "Run fetch"), &timing).figure, "10s (−2m 00s)");
    assert_eq!(labels::label(titled(&chart, Kind::Section, "./bench"), &timing).figure, "1m 30s (new)");
    assert_eq!(theirs.target, Target::Line(LineNo(4)));
}

#[test]
fn runs_with_no_sections_are_compared_whole() {
    let run = |minutes: u32| format!("2026-03-01T10:00:00Z begun\n2026-03-01T10:{minutes:02}:00Z done\n");
    let chart = compared(&run(5), &run(2));
    assert_eq!(rows(&chart, Kind::Baseline), [("1.log", 0, 0, 120)]);
    assert_eq!(rows(&chart, Kind::Section), [("0.log", 1, 0, 300)]);
}

#[test]
fn a_baseline_with_no_clock_is_not_drawn_in_time() {
    let chart = compared(&github(0, BUILD), "+ make\na\nb\nc\nd\n");
    assert_eq!((of_kind(&chart, Kind::Baseline).len(), chart.note.as_str()), (0, "The baseline has no clock"));
}

fn lanes_of(logs: &[&str]) -> Chart {
    lanes::of(&read(logs), LogId(0), Frame { mode: Mode::Logs, ..frame(None) })
}

#[test]
fn logs_of_one_run_share_a_clock() {
    let chart = lanes_of(&[&github(40, BUILD), &github(0, BUILD), "no clock here\n"]);
    assert_eq!(rows(&chart, Kind::Log), [("1.log", 0, 0, 100), ("0.log", 1, 40, 140)]);
    assert_eq!((chart.origin, chart.note.as_str()), (Some(40e6), "On one clock · 1 log with no clock left out"));
}

#[test]
fn logs_of_different_days_each_start_at_zero() {
    let chart = lanes_of(&[&github(0, BUILD), &github(200_000, BUILD)]);
    assert_eq!(rows(&chart, Kind::Log), [("0.log", 0, 0, 100), ("1.log", 1, 0, 100)]);
}

#[test]
fn many_logs_share_rows_where_they_did_not_overlap() {
    let logs: Vec<String> = (0..8).map(|index| github(index * 60, BUILD)).collect();
    let chart = lanes_of(&logs.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!((chart.rows, chart.bars.len()), (2, 8));
}

#[test]
fn of_more_lanes_than_fit_the_failed_and_the_longest_come_first() {
    let passed =
        |seconds: u32| github(0, &format!("0 ##[group]Run a\n0 ##[endgroup]\n{seconds} Cleaning up orphan processes"));
    let logs: Vec<String> = (1..=7).map(|index| passed(100 * index)).chain([github(5, BUILD)]).collect();
    let chart = lanes_of(&logs.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(rows(&chart, Kind::Log)[..2], [("7.log", 0, 5, 105), ("6.log", 1, 0, 700)]);
}

#[test]
fn ticks_are_round_and_fine_enough_to_differ() {
    let labels = |view, mode| scale::ticks(view, view, 400.0, mode).into_iter().map(|tick| tick.1).collect::<Vec<_>>();
    assert_eq!(labels(seconds(0.0, 2212.0), Mode::Time), ["0:00", "10:00", "20:00", "30:00"]);
    assert_eq!(labels(seconds(61.0, 61.6), Mode::Time), ["1:01.0", "1:01.2", "1:01.4", "1:01.6"]);
    assert_eq!(labels(Range::new(0.0, 4000.0), Mode::Lines)[..3], ["line 1", "line 1,000", "line 2,000"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn zooming_keeps_the_pivot_and_stays_inside(from in 0.0..90.0, len in 0.1..10.0, share in 0.0..1.0, factor in 0.001..50.0) {
        let (whole, view) = (seconds(0.0, 100.0), seconds(from, from + len));
        let zoomed = view.zoomed(factor, view.at(share), Mode::Time);
        prop_assert!((zoomed.share(view.at(share)) - share).abs() < 1e-6);
        let shown = zoomed.within(whole, Mode::Time);
        prop_assert!(shown.from >= 0.0 && shown.to <= whole.to + 1e-6 && shown.len() > 0.0);
    }

    #[test]
    fn any_link_gives_a_view_with_few_ticks(link: (i64, i64)) {
        let whole = seconds(0.0, 100.0);
        let view = Range::from_link(link, Mode::Time).within(whole, Mode::Time);
        prop_assert!((1..=12).contains(&scale::ticks(view, whole, PIXELS, Mode::Time).len()));
    }
}
