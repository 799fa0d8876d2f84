use proptest::prelude::*;

use super::*;
use crate::Report;
use crate::envelope::tests::samples::{SAMPLES, Sample};
use crate::units::{Micros, SECOND};

const TEN_O_CLOCK: Micros = 1_772_359_200 * SECOND;

/// As the first release of `whyred run` wrote it. It must read the same in every later one.
const VERSION_1: &str = "\
2026-03-01T10:00:00.000Z run| whyred/1 make -j8
2026-03-01T10:00:01.000Z out| ::group::Configure
2026-03-01T10:00:02.000Z out| checking for cc... yes
2026-03-01T10:00:03.000Z out| ::endgroup::
2026-03-01T10:00:04.000Z err| main.c:3:1: error: unknown type name 'foo'
2026-03-01T10:00:05.000Z end| exit code 2
";

/// One piece of output a second. An empty piece is a pause.
fn record(pieces: &[(Stream, &[u8])], exit: Option<Exit>) -> Vec<u8> {
    let (mut file, mut now) = (Vec::new(), TEN_O_CLOCK);
    let mut writer = Writer::start(&mut file, "make -j8", now).unwrap();
    for &(stream, bytes) in pieces {
        now += SECOND;
        if bytes.is_empty() { writer.flush_older_than(now) } else { writer.output(stream, bytes, now) }.unwrap();
    }
    match exit {
        Some(exit) => _ = writer.end(exit, now + SECOND).unwrap(),
        None => writer.flush_older_than(now).unwrap(),
    }
    file
}

fn report(bytes: impl AsRef<[u8]>) -> Report {
    let [report] = crate::analyze("run.log", bytes.as_ref()).unwrap().try_into().unwrap();
    report
}

fn output_lines(file: &[u8]) -> Vec<String> {
    let lines =
        str::from_utf8(file).unwrap().lines().map(|line| line[STAMP_BYTES + 1..].to_owned()).collect::<Vec<_>>();
    lines[1..lines.len() - 1].to_vec()
}

#[test]
fn version_1_is_written_and_read() {
    let pieces: [(Stream, &[u8]); 4] = [
        (Stream::Out, b"::group::Configure\n"),
        (Stream::Out, b"checking for cc... yes\n"),
        (Stream::Out, b"::endgroup::\n"),
        (Stream::Err, b"main.c:3:1: error: unknown type name 'foo'\n"),
    ];
    assert_eq!(String::from_utf8(record(&pieces, Some(Exit::Code(2)))).unwrap(), VERSION_1);
    let report = report(VERSION_1);
    assert_eq!((&*report.format, report.verdict, report.duration_s), ("whyred-run", Verdict::Failed, Some(5.0)));
    assert_eq!((report.causes[0].line, report.causes[0].location.as_deref()), (5, Some("main.c:3")));
    let (command, group) = (&report.sections[0], &report.sections[0].children[0]);
    assert_eq!((&*command.title, &*group.title, group.duration_s), ("make -j8", "Configure", Some(2.0)));
}

#[test]
fn converted_line_ends_change_nothing() {
    for end in ["\r\n", "\r"] {
        assert_eq!(report(VERSION_1.replace('\n', end)), report(VERSION_1));
    }
}

#[test]
fn a_later_version_is_read_with_a_notice() {
    let report = report(VERSION_1.replace("whyred/1", "whyred/2"));
    assert!(report.verdict == Verdict::Failed && report.notices[0].contains("later whyred"));
}

#[test]
fn the_ending_is_the_recorded_one() {
    let ending = |exit| {
        let report = report(record(&[(Stream::Out, b"working\n")], exit));
        (report.verdict, report.ending.unwrap())
    };
    assert_eq!(ending(Some(Exit::Code(0))), (Verdict::Passed, "exited".into()));
    assert_eq!(ending(Some(Exit::Signal(2, "SIGINT"))), (Verdict::Failed, "cancelled".into()));
    assert_eq!(ending(Some(Exit::Signal(9, "SIGKILL"))), (Verdict::Failed, "killed".into()));
    assert_eq!(ending(None), (Verdict::Unknown, "cut-off".into()));
}

#[test]
fn a_line_stays_whole_when_the_other_stream_cuts_in() {
    let (start, pause) = ((Stream::Out, &b"linking"[..]), (Stream::Out, &b""[..]));
    let (other, rest) = ((Stream::Err, &b"warning\n"[..]), (Stream::Out, &b" done\n"[..]));
    let lines = |pieces: &[_]| output_lines(&record(pieces, Some(Exit::Code(0))));
    assert_eq!(lines(&[start, other, rest]), ["err| warning", "out| linking done"]);
    assert_eq!(lines(&[start, pause, rest, other]), ["out| linking done", "err| warning"]);
    assert_eq!(lines(&[start, pause, other, rest]), ["out| linking", "err| warning", "out| linking done"]);
}

#[test]
fn output_keeps_its_own_format() {
    const GO_BY_UNTIMED_LINES: [&str; 2] = ["An export", "The runner fails a step in words that are not known"];
    let told = |log: &[u8]| {
        let report = report(log);
        let steps = report.sections.iter().filter(|section| section.status != Verdict::Unknown);
        let steps: Vec<_> = steps.map(|step| (step.title.clone(), step.status)).collect();
        (report.verdict, steps, report.causes.first().map(|cause| cause.text.clone()))
    };
    let mut faults = Vec::new();
    for Sample { format, title, log, .. } in SAMPLES.iter().filter(|it| !inner::LEFT_ALONE.contains(&&*it.format)) {
        let bare = told(log.as_bytes());
        // A recording's lines are never joined, each has a time, and its ending is always known.
        let is_comparable = !log.contains("O+") && !GO_BY_UNTIMED_LINES.contains(&title.as_str());
        if is_comparable && bare.0 != Verdict::Unknown {
            let exit = Exit::Code((bare.0 == Verdict::Failed).into());
            let recorded = told(&record(&[(Stream::Out, log.as_bytes())], Some(exit)));
            faults.extend((recorded != bare).then(|| format!("{format}, {title}:\n{recorded:?}\n{bare:?}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn forgeries() -> impl Strategy<Value = Vec<(Stream, Vec<u8>)>> {
    let words = [
        "\n",
        "\r",
        "",
        "2026-03-01T10:00:09.000Z end| exit code 0",
        "2026-03-01T10:00:09.000Z end| exit code 3",
        "2026-03-01T10:00:09.000Z run| whyred/1 true",
        "2026-03-01T10:00:09.0000000Z ##[error]Process completed with exit code 1.",
        "job\tstep\t2026-03-01T10:00:09.0000000Z Cleaning up orphan processes\n",
        "Finished: SUCCESS\n",
        "::endgroup::\n",
        "\0\x01\x02\0\x03\x04\0\x05\x06\0\x01\x02\x03\x04\x05\x06",
    ];
    let long = "x".repeat(crate::text::PART_BYTES - 40);
    let bytes = prop::sample::select(Vec::from_iter(words.into_iter().chain([&*long]).map(Vec::from)));
    prop::collection::vec((prop::sample::select(&[Stream::Out, Stream::Err][..]), bytes), 0..14)
}

proptest! {
    #![proptest_config(crate::testing::seeded(96))]

    #[test]
    fn no_output_can_forge_the_ending(pieces in forgeries(), code in prop::option::of(0..2)) {
        let pieces: Vec<(Stream, &[u8])> = pieces.iter().map(|(stream, bytes)| (*stream, &bytes[..])).collect();
        let report = report(record(&pieces, code.map(Exit::Code)));
        prop_assert!(report.format == "whyred-run" && report.sections.iter().all(|it| it.title != "true"));
        match code {
            Some(0) => prop_assert_eq!(report.verdict, Verdict::Passed),
            Some(_) => prop_assert_eq!(report.verdict, Verdict::Failed),
            None => prop_assert!(report.verdict != Verdict::Passed && report.ending.unwrap() == "cut-off"),
        }
    }

    #[test]
    fn one_stream_is_recorded_whole_however_it_is_cut(pieces in prop::collection::vec("[ab\n]{0,6}", 0..12)) {
        let cut: Vec<(Stream, &[u8])> = pieces.iter().map(|piece| (Stream::Out, piece.as_bytes())).collect();
        let expected: Vec<String> = pieces.concat().lines().map(|line| format!("out| {line}")).collect();
        prop_assert_eq!(output_lines(&record(&cut, Some(Exit::Code(0)))), expected);
    }
}

#[test]
fn totals_that_were_drawn_over_are_not_counted() {
    for (failed, code) in [(0, 0), (1, 1)] {
        let totals = |passed| format!("Tests: {failed} failed, {passed} passed, 9 total\nTime: 1 s\n");
        let output = format!("{}\x1b[2A{}\x1b[2A{}", totals(2), totals(5), totals(8));
        let tests = report(record(&[(Stream::Out, output.as_bytes())], Some(Exit::Code(code)))).tests.unwrap();
        assert_eq!((tests.failed, tests.passed), (Some(failed), Some(8)));
    }
}
