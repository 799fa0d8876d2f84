//! The cursor and the index against a naive split.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::envelope;
use crate::store::{MemoryStore, Spool};
use crate::testing::seeded;

/// Indexes `bytes` as they arrive in chunks.
fn indexed(bytes: &[u8], chunk: usize, spacing: u64) -> Text {
    let mut spool = Spool::new(Arc::new(MemoryStore::default()));
    let format = envelope::by_name("plain").unwrap();
    let mut text = Text { index: Index::with_spacing(spacing), ..Text::new(spool.bytes(), format.syntax()) };
    let mut cursor = Cursor::new(spool.bytes(), format.syntax(), Place::default());
    let mut read = || {
        cursor.read(u64::MAX, |line| {
            text.index.record(line);
            ControlFlow::Continue(())
        })
    };
    for chunk in bytes.chunks(chunk) {
        spool.write(chunk).unwrap();
        assert_eq!(read().unwrap(), Pause::Starved);
    }
    drop(spool);
    assert_eq!(read().unwrap(), Pause::Finished);
    text
}

fn line_at(text: &Text, number: u64) -> String {
    let mut shown = String::new();
    let read = text.read(LineRange::single(LineNo(number)), |line| {
        assert_eq!(line.number.0, number);
        shown.push_str(line.text);
        ControlFlow::Continue(())
    });
    read.map(|()| shown).unwrap()
}

fn check(lines: &[(String, &str)], has_last_end: bool, chunk: usize, spacing: u64) {
    let mut whole: String = lines.iter().flat_map(|(line, end)| [line.as_str(), end]).collect();
    if !has_last_end {
        whole.push_str("last");
    }
    let text = indexed(whole.as_bytes(), chunk, spacing);
    assert_eq!(text.line_count(), whole.lines().count() as u64);
    for (expected, number) in whole.lines().zip(1..) {
        assert!(line_at(&text, number) == expected.trim_end_matches('\r'), "line {number}");
        let parts = text.index.parts_of(LineNo(number)).iter().map(|part| part.text_bytes as usize);
        assert!(parts.len() == 0 || parts.sum::<usize>() == expected.trim_end_matches('\r').len());
    }
}

fn ends() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["\n", "\r\n", "\r\r\n"][..])
}

/// Lines that end within a few bytes of a part's end, with wide characters across it.
fn long_line() -> impl Strategy<Value = String> {
    (0..3_usize, 0..24_usize, prop::sample::select(&["x", "é", "🦀"][..]), 0..4_usize).prop_map(
        |(parts, more, fill, shift)| {
            "y".repeat(shift) + &fill.repeat((parts * PART_BYTES + more).saturating_sub(12) / fill.len())
        },
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn short_lines_are_those_of_a_naive_split(
        lines in prop::collection::vec(("[a-cé🦀 ]{0,9}", ends()), 0..40),
        has_last_end: bool,
        chunk in 1..20_usize,
        spacing in 1..60_u64,
    ) {
        check(&lines, has_last_end, chunk, spacing);
    }

    #[test]
    fn long_lines_are_those_of_a_naive_split(
        lines in prop::collection::vec((long_line(), ends()), 1..4),
        has_last_end: bool,
        chunk in PART_BYTES - 9..PART_BYTES + 12,
    ) {
        check(&lines, has_last_end, chunk, 1);
    }
}

#[test]
fn skimming_gives_the_start_of_each_long_line_and_goes_on() {
    let (long, frames) = ("x".repeat(3 * PART_BYTES), "12%\r".repeat(PART_BYTES));
    let text = indexed(format!("a\n{long}\n{frames}{long}\nb\n").as_bytes(), 1 << 20, 64 << 10);
    let mut seen = Vec::new();
    let visit = &mut |line: &Line| {
        seen.push((line.number.0, line.text.chars().next()));
        ControlFlow::Continue(())
    };
    text.skim(LineRange::ALL, visit).unwrap();
    assert_eq!(seen, [(1, Some('a')), (2, Some('x')), (3, None), (3, Some('x')), (4, Some('b'))]);
}

#[test]
fn a_control_in_the_last_bytes_of_a_part_is_not_shown() {
    let text = indexed(format!("{}\x07y\n", "x".repeat(PART_BYTES + 2)).as_bytes(), 1 << 20, 1);
    assert!(line_at(&text, 1).ends_with("xxy"));
}

#[test]
fn the_index_grows_with_the_bytes_and_not_with_the_lines() {
    let text = indexed(&vec![b'\n'; 1 << 20], 1 << 20, 64 << 10);
    assert_eq!((text.line_count(), text.index.checkpoints().len()), (1 << 20, 16));
}
