use std::cell::Cell;
use std::io::Write;
use std::sync::Arc;

use proptest::prelude::*;
use whyred_parser::log::Log;
use whyred_parser::outline::Conclusion;
use whyred_parser::store::{Bytes, MemoryStore, Spool};
use whyred_parser::units::SECOND;
use whyred_parser::{Report, Verdict, report};

use super::*;
use crate::testing::{first_log, read, seeded};
use crate::timeline::{Frame, Kind, Mode, chart};
use crate::view::{Change, Pattern, Target, View};
use crate::workspace::{InputId, LogId, Workspace};

/// A followed log, on a clock that the test moves.
struct Watch {
    workspace: Workspace,
    spool: Option<Spool>,
    now: Millis,
}

impl Watch {
    fn new() -> Self {
        let mut workspace = Workspace::default();
        let spool = Some(workspace.follow("test.log").1);
        Self { workspace, spool, now: 1_000_000 }
    }

    /// A second later, `bytes` come.
    fn write(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.spool.as_mut().unwrap().write(bytes.as_ref()).unwrap();
        self.now += 1000;
        self.workspace.run();
        self.workspace.snapshot(&|| self.now);
        self
    }

    fn end(&mut self) -> &mut Self {
        self.spool = None;
        self.workspace.run();
        self
    }

    fn log(&self) -> &Log {
        first_log(&self.workspace)
    }

    fn report(&self) -> Report {
        report::of(self.log()).unwrap()
    }

    fn running(&self, baseline: Option<&Log>) -> Option<Running> {
        Running::of(self.log(), self.workspace.pulse(LogId(0))?, baseline)
    }

    fn rows(&self, view: &mut View) -> Vec<String> {
        while view.step(u64::MAX) {}
        view.window(self.log(), Target::Row(0), 100)
            .unwrap()
            .rows
            .iter()
            .filter_map(|row| Some(row.body.as_ref()?.text()))
            .collect()
    }
}

/// Each line is its second, its source and its text.
fn recording(lines: &str) -> String {
    let stamp = |line: &str| {
        let (second, rest) = line.split_once(' ').unwrap();
        let second: u32 = second.parse().unwrap();
        format!("2026-03-01T10:{:02}:{:02}.000Z {rest}\n", second / 60, second % 60)
    };
    lines.lines().map(stamp).collect()
}

const FAILING: &str = "0 run| whyred/1 make\n1 out| ::group::Compile\n2 err| a.c:3:1: error: unknown type name 'foo'\n\
                       3 out| still going\n9 out| ::endgroup::\n9 end| exit code 2";

fn samples() -> Vec<Vec<u8>> {
    let github = include_str!("../../tests/inputs/fixtures/github.log");
    let pytest = include_str!("../../tests/inputs/fixtures/pytest.log");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(github.as_bytes()).unwrap();
    let listing = |job| github.lines().map(|line| format!("{job}\tstep\t{line}\n")).collect::<String>();
    vec![
        recording(FAILING).into(),
        github.into(),
        pytest.trim_end().into(),
        include_bytes!("../../tests/inputs/fixtures/mock.log").into(),
        format!("\u{feff}{pytest}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip.finish().unwrap(),
        (listing("one") + &listing("two")).into(),
        pytest.replace('\n', "\r").into(),
        format!("^[[31mé^[[0m\n{pytest}").into(),
        format!("{}Started by user ci\nFinished: FAILURE\n", "quiet\n".repeat(10_900)).into(),
        format!("start\n{}\na.c:1:1: error: no\n", "long ".repeat(60_000)).into(),
    ]
}

fn reports(workspace: &Workspace) -> Vec<Option<Report>> {
    workspace.logs().map(|(_, log)| report::of(log)).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_last_report_is_the_whole_files_however_the_bytes_were_cut(
        bytes in prop::sample::select(samples()),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..8),
        early in prop::collection::vec(0..40_usize, 0..3),
    ) {
        let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(bytes.len())).chain(early).chain([0, bytes.len()]).collect();
        cuts.sort_unstable();
        let mut watch = Watch::new();
        cuts.windows(2).for_each(|cut| _ = watch.write(&bytes[cut[0]..cut[1]]));
        let whole = reports(&read(&bytes));
        prop_assert!(whole[0].is_some());
        prop_assert_eq!(reports(&watch.end().workspace), whole);
        prop_assert!(watch.workspace.has_read(InputId(0)) && !watch.workspace.is_following());
    }

    #[test]
    fn the_rows_are_always_what_has_come(pieces in prop::collection::vec("[a-z\n]{1,9}", 1..9)) {
        let (mut watch, mut view, mut text) = (Watch::new(), View::default(), String::new());
        for piece in pieces {
            text += &piece;
            view.apply(watch.write(&piece).log(), Change::Folds(crate::view::Folds::all(crate::view::FoldBase::Open))).unwrap();
            prop_assert_eq!(watch.rows(&mut view), text.lines().collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_running_log_has_its_step_and_its_first_cause_but_no_verdict() {
    let (text, mut watch) = (recording(FAILING), Watch::new());
    let (start, rest) = text.split_at(text.find("going").unwrap());
    let report = watch.write(start).report();
    assert_eq!((report.verdict, report.ending, report.lines, report.causes[0].line), (Verdict::Unknown, None, 4, 3));
    let running = watch.running(None).unwrap();
    assert_eq!(running.steps, ["make", "Compile"]);
    assert_eq!((running.elapsed(watch.now + 7000), running.silence(watch.now + 7000)), (10 * SECOND, 7 * SECOND));
    assert_eq!(watch.write(rest).end().report().verdict, Verdict::Failed);
    assert_eq!((watch.running(None), watch.log().generation), (None, 0), "the log is read only once");
}

#[test]
fn a_logs_own_ending_is_believed_only_where_its_source_cannot_tell() {
    for will_end in [true, false] {
        let mut watch = Watch::new();
        watch.workspace.announce(InputId(0), Ages { will_end, ..Ages::default() }, watch.now);
        assert!(watch.write("").running(None).is_some(), "an empty log is shown");
        assert_eq!(watch.write("Started by user ci\nFinished: SUCCESS\n").running(None).is_some(), will_end);
    }
}

#[test]
fn a_search_keeps_up_through_a_better_guess_at_the_format() {
    let (mut watch, mut view) = (Watch::new(), View::default());
    let search = Change::Search(Pattern { text: "needle".into(), ..Pattern::default() });
    view.apply(watch.write("one needle\ntwo nee").log(), search).unwrap();
    let mut matches = |watch: &Watch| {
        watch.rows(&mut view);
        watch.rows(&mut view);
        view.matches().map(|matches| (matches.lines, matches.is_complete)).unwrap()
    };
    assert_eq!(matches(&watch), (1, true));
    assert_eq!(matches(watch.write("dle\n")), (2, true));
    assert_eq!(matches(watch.write("::group::needle\n")), (3, true));
    assert_eq!((watch.log().generation, watch.log().text.format.name), (1, "github-actions"));
}

#[test]
fn a_section_that_was_watched_stays_open() {
    let (mut watch, mut view) = (Watch::new(), View::default());
    let group = |name| format!("::group::{name}\n{name} a\n{name} b\n");
    assert_eq!(
        watch.write(group("old") + "::endgroup::\n" + &group("new")).rows(&mut view),
        ["old", "new", "new a", "new b"]
    );
    let rows = watch.write("::endgroup::\n".to_owned() + &group("next")).end().rows(&mut view);
    assert!(rows.contains(&"new b".into()) && rows.contains(&"next b".into()) && !rows.contains(&"old b".into()));
}

#[test]
fn a_flood_is_analysed_at_a_pause_and_else_every_few_seconds() {
    let (mut watch, flood) = (Watch::new(), format!("{}\n", "x".repeat(9999)).repeat(110));
    watch.write("start\n".repeat(30_000));
    let analyses = [(); 4].map(|()| watch.write(&flood).log().analyses);
    assert!(analyses == [1, 1, 2, 2] && watch.workspace.is_flooded());
    watch.workspace.snapshot(&|| watch.now + 100);
    assert!(watch.log().analyses == 3 && !watch.workspace.is_flooded());
}

#[test]
fn a_slow_snapshot_is_taken_less_often() {
    let (mut watch, clock) = (Watch::new(), Cell::new(2_000_000));
    watch.write("one\n").spool.as_mut().unwrap().write(b"two\n").unwrap();
    assert_eq!(watch.workspace.snapshot(&|| clock.replace(clock.get() + 100)), None);
    watch.spool.as_mut().unwrap().write(b"unfinished").unwrap();
    assert_eq!(watch.workspace.snapshot(&|| 2_000_100), Some(900));
    assert_eq!(watch.rows(&mut View::default()), ["one", "two", "unfinished"], "the text does not wait");
}

#[test]
fn a_baseline_says_how_far_along_and_how_late_a_build_is() {
    let start = "0 run| whyred/1 make\n0 out| ::group::Fetch\n0 out| get\n";
    let baseline =
        read(recording(&format!("{start}20 out| ::group::Test\n21 out| wait\n81 out| ok\n100 end| exit code 0")));
    let words = |test_start: u32, silence: i64| {
        let more = format!("1 out| retry\n2 out| retry\n{test_start} out| ::group::Test\n{} out| wait", test_start + 1);
        let running = Watch::new().write(recording(&format!("{start}{more}"))).running(Some(first_log(&baseline)));
        running.unwrap().pace.unwrap().in_words((i64::from(test_start) + 1 + silence) * SECOND, silence * SECOND)
    };
    assert_eq!(words(20, 0), "About 21% done, and on time: the baseline took 1m 40s");
    assert_eq!(words(20, 50), "About 71% done, and on time: the baseline took 1m 40s");
    assert_eq!(words(20, 100), "About 81% done, and 40s behind the baseline, which took 1m 40s");
    assert_eq!(words(50, 0), "About 21% done, and 30s behind the baseline, which took 1m 40s");
}

#[test]
fn a_conclusion_overrules_the_text_whenever_it_comes() {
    let scary = "a.c:3:1: error: unknown type name 'foo'\n";
    let green = "Started by user ci\n[Pipeline] { (Build)\na.c:3:1: error: unknown type name 'foo'\n[Pipeline] }\nFinished: SUCCESS\n";
    for (text, code, verdict, cause) in [(scary, 0, Verdict::Passed, None), (green, 2, Verdict::Failed, Some(3))] {
        let (mut before, mut after) = (Watch::new(), Watch::new());
        before.workspace.conclude(InputId(0), Conclusion::of_exit(code));
        after.write(text).end().workspace.conclude(InputId(0), Conclusion::of_exit(code));
        let report = before.write(text).end().report();
        assert_eq!((report.verdict, report.causes.first().map(|cause| cause.line)), (verdict, cause));
        assert_eq!(report, after.report());
    }
}

fn download() -> (Download, Bytes) {
    let spool = Spool::new(Arc::new(MemoryStore::default()));
    let bytes = spool.bytes();
    (Download::new(spool), bytes)
}

/// Answers one request as a web server with this file would.
fn serve(download: &mut Download, file: &[u8], has_ranges: bool, now: Millis) {
    let range = download.range().filter(|_| has_ranges);
    let start = range.map(|range| range["bytes=".len()..range.len() - 1].parse::<usize>().unwrap());
    let status = start.map_or(200, |start| if start < file.len() { 206 } else { 416 });
    if download.begin(Reply { status, ages: None }, "refused", now) {
        file[start.unwrap_or(0)..].chunks(700).for_each(|piece| download.receive(piece, now));
        download.end();
    }
}

#[test]
fn an_address_is_followed_until_its_file_is_replaced() {
    let text: String = (0..900).map(|line| format!("line {line}\n")).collect();
    for (has_ranges, other) in
        [true, false].into_iter().flat_map(|ranges| ["", &text[..7000], &text[1..]].map(|other| (ranges, other)))
    {
        let (mut download, bytes) = download();
        for size in [0, 0, 10, 5000, 5000, text.len()] {
            serve(&mut download, &text.as_bytes()[..size], has_ranges, 0);
            assert_eq!((bytes.size(), download.is_over()), (size as u64, false));
        }
        serve(&mut download, other.as_bytes(), has_ranges, 0);
        assert!(bytes.fault().unwrap().contains("truncated or replaced"));
        assert_eq!(bytes.head(usize::MAX).unwrap(), text.as_bytes());
    }
}

#[test]
fn a_silent_address_is_asked_less_and_less_often() {
    for (has_ranges, expected) in [(true, [250, 3000, 5000]), (false, [1000, 30_000, 60_000])] {
        let (mut download, _) = download();
        (0..2).for_each(|_| serve(&mut download, b"one\n", has_ranges, 0));
        assert_eq!([0, 60_000, 3_600_000].map(|now| download.wait(now)), expected);
    }
}

#[test]
fn a_server_may_come_back_but_is_not_awaited_for_ever() {
    let (mut download, bytes) = download();
    serve(&mut download, b"one\n", true, 0);
    download.break_off("unreachable", 1000);
    assert!(download.is_failing());
    serve(&mut download, b"one\ntwo\n", true, 60_000);
    for now in [200_000, 400_000] {
        assert!(!download.is_over());
        download.begin(Reply { status: 503, ages: None }, "busy", now);
    }
    assert!(bytes.fault().unwrap().contains("went away") && bytes.size() == 8);
}

#[test]
fn a_recording_ends_the_following_by_itself() {
    let ((mut download, bytes), text) = (download(), recording(FAILING));
    serve(&mut download, text.trim_end().as_bytes(), true, 0);
    assert!(!download.is_over());
    serve(&mut download, text.as_bytes(), true, 0);
    assert!(bytes.is_complete() && bytes.fault().is_none());
}

#[test]
fn the_timeline_grows_during_a_silence() {
    let mut watch = Watch::new();
    watch.write("2026-03-01T10:00:00.000Z run| whyred/1 make\n2026-03-01T10:00:04.000Z out| linking\n");
    let silence = watch.running(None).unwrap().drawn_silence(watch.now + 6500);
    let mut chart = chart::of(watch.log(), None, Frame { mode: Mode::Time, view: None, pixels: 1000.0 }).unwrap();
    chart::go_on(&mut chart, watch.log(), silence);
    let reaching = chart.bars.iter().filter(|bar| bar.range.to == chart.whole.to).map(|bar| (bar.kind, bar.duration));
    assert_eq!(reaching.collect::<Vec<_>>(), [(Kind::Silence, Some(6 * SECOND)), (Kind::Section, Some(10 * SECOND))]);
}
