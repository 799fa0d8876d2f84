use proptest::prelude::*;
use std::ops::ControlFlow;

use super::{assert_sound, github, outline_of};
use crate::analyze::read_all;
use crate::envelope::FORMATS;
use crate::envelope::tests::samples::SAMPLES;
use crate::log::Options;
use crate::outline::{Outline, Span};
use crate::testing::{first_log, read, seeded};
use crate::verdict::Verdict;

fn sound_outline(log: &str) -> Outline {
    let entries = read(log);
    let log = first_log(&entries);
    assert_sound(outline_of(log), log.text.line_count());
    outline_of(log).clone()
}

#[test]
fn a_million_sections_stop_at_the_limit_and_the_verdict_survives() {
    let outline = sound_outline(
        &("##[group]g\n##[endgroup]\n".repeat(1_000_000) + "##[error]Process completed with exit code 1.\n"),
    );
    assert_eq!(outline.sections.len(), 200_000);
    assert!(outline.notices[0].contains("200,000"));
    assert_eq!(outline.outcome.map(|outcome| outcome.verdict), Some(Verdict::Failed));
}

#[test]
fn tools_leave_room_for_the_step_that_fails() {
    let ending = "##[group]Run b\n##[endgroup]\n##[error]Process completed with exit code 1.\n";
    let outline =
        sound_outline(&format!("##[group]Run a\n##[endgroup]\n{}{ending}", "+ x\n.\n.\n.\n.\n".repeat(210_000)));
    let last = outline.sections.last().unwrap();
    assert_eq!((last.title.as_str(), last.status, outline.notices.len()), ("Run b", Verdict::Failed, 1));
}

#[test]
fn sections_that_never_close_stop_at_the_depth_limit() {
    for opener in ["[Pipeline] { (s)\n", "travis_fold:start:f\rx\n", "section_start:1772366400:s\rx\n"] {
        let outline = sound_outline(&opener.repeat(5000));
        assert_eq!((outline.sections.len(), outline.sections[63].lines.last.0), (64, 5000), "{opener}");
        assert!(outline.notices[0].contains("limit of 64"));
    }
}

#[test]
fn sections_past_the_depth_limit_do_not_close_their_parents() {
    let outline = sound_outline(&("[Pipeline] { (s)\n".repeat(70) + &"[Pipeline] }\n".repeat(70)));
    assert_eq!((outline.sections[0].lines.last.0, outline.sections[63].lines.last.0), (140, 77));
}

#[test]
fn samples_of_the_clock_stay_few_and_keep_both_sides_of_a_silence() {
    let lines: String =
        (0..60_000).map(|line| format!("{} x\n", if line < 777 { line } else { line + 5000 })).collect();
    let outline = sound_outline(&github(&lines));
    assert!(outline.ticks.len() <= 16_384);
    assert!(outline.ticks.windows(2).any(|pair| (pair[0].line.0, pair[1].line.0) == (777, 778)));
    let density = outline.density(Span { start: 0, end: outline.duration.unwrap() }, 100);
    assert_eq!((density.iter().map(|slice| slice.lines).sum::<f32>(), density[4].lines), (60_000.0, 0.0));
}

/// A whole line of some format's sample, or one of [`PIECES`].
fn piece() -> impl Strategy<Value = String> {
    let lines: Vec<String> =
        SAMPLES.iter().flat_map(|sample| sample.log.lines()).map(|line| format!("\n{line}")).collect();
    prop_oneof![prop::sample::select(lines), prop::sample::select(PIECES).prop_map(String::from)]
}

/// Parts of lines, extreme values, and what tools print.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\r", "é", "x", " ", "\t", "\x1b[0K", "\"", "\\",
    "\n2026-03-01T10:00:00.0000000Z ", "\n2026-03-01T11:00:07.0000000Z ", "\n9999-12-31 23:59:59,9 ", "\n0000-01-01 00:00:00 ",
    "\n23:59:59 ", "\n[00:00:01]E:\t\t ", "\n[00:00:09] : ", "\n[  9s] ", "\n99999999999.9\t", "\nFeb 28 23:59:59 ",
    "\n##[group]Run a", "\n##[group]b", "\n##[endgroup]", "\n##[error]Process completed with exit code 1.", "\nPost job cleanup.",
    "\n##[start-action display=c;id=c]", "\n##[end-action id=c;conclusion=failure]", "\n::error file=a::%0A%",
    "\n##[section]Starting: a", "\n##[section]Finishing: a", "travis_fold:start:a\r", "travis_fold:end:a\r",
    "travis_time:start:1\r", "travis_time:start:2\r$ a", "travis_time:end:2:finish=1772366400000000000,duration=9000000000\r",
    "travis_time:end:1:finish=9223372036854775807,duration=9223372036854775807\r", "\nThe command \"a", "\" exited with 1.",
    "section_start:1772366400:a\r", "section_end:1772366409:a\r", "\nERROR: Job failed", "\n[Pipeline] { (a)", "\n[Pipeline] }",
    "\n[Pipeline] sh", "\n[a] $ b", "\nFinished: FAILURE", "\n\x1b_bk;t=1772366400000\x07", "\n~~~ a", "\n--- b",
    "\n##teamcity[blockOpened name='a']", "\n##teamcity[blockClosed name='a']", "\n[task 2026-03-01T10:00:00Z] ", "\n[taskcluster:error]",
    "\nStart: a", "\nFinish: a", "\nExecuting(%build): a", "\n+ exit 0", "\nProcessing files: a", "\nRPM build errors:",
    "\nExecuting command: ['/usr/bin/dnf']", "\nChild return code was: 1", "\nBEGIN\t1772366400.5", "\nEXEC\ta\tb", "\nEND\t1772366409\t9\t1",
    "\n+ make", "\n[1/2] Building a", "\n[2/2] Linking a", "\nFAILED: a", "\n[ 50%] Building a", "\n[100%] Built target a",
    "\nCollecting a", "\nRequirement already satisfied", "\n#1 [a]", "\n#1 DONE 99999999999h", "\n[INFO] --- a ---", "\n> Task :a",
    "\n== test session starts ==", "\n== 1 failed in 2s ==", "\n--- PASS: a (1s)", "\n{\"ts\":1772366400,\"msg\":\"\\ud83d", "\"}", "\nts=1 level=error msg=",
    "\n+------------------------------------------------------------------------------+\n| Build |",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_mix_of_markers_gives_a_sound_outline_in_any_format(
        pieces in prop::collection::vec(piece(), 1..200),
        format in 0..FORMATS.len(),
    ) {
        let options = Options { format: Some(FORMATS[format]), ..Options::default() };
        let entries = read_all("test.log", format!("start{}", pieces.concat()).as_bytes(), &options);
        for log in entries.iter().filter_map(|entry| entry.log()) {
            assert_sound(outline_of(log), log.text.line_count());
            prop_assert!(!crate::report::text::of(log).contains('\x1b'));
            let mut times = Vec::new();
            log.text.read(log.text.lines(), |line| {
                times.extend(line.time);
                ControlFlow::Continue(())
            })?;
            prop_assert!(times.is_sorted());
        }
    }
}
