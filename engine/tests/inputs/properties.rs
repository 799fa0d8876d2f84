use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use whyred_engine::workspace::Workspace;
use whyred_parser::Report;
use whyred_parser::intake::Limits;

use crate::harness::*;
use crate::jobs::gh_listing;
use crate::packing::{File, bzip2, gzip, tar, utf_16, zip, zip_as, zstd};
use crate::reports::drci;

/// One input of every kind, with `padding` lines of filler in each.
fn inputs(padding: u64) -> Vec<Vec<u8>> {
    let log = format!("{}{MOCK}", varied(padding));
    let copies = 1 + padding as usize / 60;
    let files: [File; 3] =
        [("0_a.txt", GITHUB.as_bytes()), ("a/1_Set up job.txt", GITHUB.as_bytes()), ("b", log.as_bytes())];
    let texts = [
        GITHUB.repeat(copies).replace('\n', "\r\n"),
        GITHUB.repeat(copies).replace('\n', ""),
        MOCK.repeat(copies).replace('\n', " "),
        log.replace('\n', "\r"),
        log.replace('\n', "^[[0m\n"),
        [gh_listing("a", "").repeat(copies), gh_listing("b", "")].concat(),
        log.lines().zip(1..).map(|(line, number)| format!("{number:6}\t{line}\n")).collect(),
        log.lines()
            .map(|line| format!("2026-03-01T10:00:00.000000Z 01O+{line}\n2026-03-01T10:00:00.000000Z 01O \r\n"))
            .collect(),
        drci().to_string().replace('\\', ""),
        serde_json::json!({"log": [&log]}).to_string(),
    ];
    let packed = [
        gzip(&utf_16(&log, u16::to_be_bytes)),
        bzip2(log.as_bytes()),
        zstd(log.as_bytes()),
        include_bytes!("fixtures/varied-300.xz").to_vec(),
        include_bytes!("fixtures/mock.log.zst").to_vec(),
        include_bytes!("fixtures/zip64.zip").to_vec(),
        zip(&files),
        zip_as(&files, false, true),
        tar(&files),
        gzip(&tar(&files)),
    ];
    texts.into_iter().map(String::into_bytes).chain(packed).collect()
}

static SMALL: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| inputs(0));
/// Larger than any window or sample.
static LARGE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| inputs(8000));

static SMALL_ANSWERS: LazyLock<Vec<Answer>> = LazyLock::new(|| SMALL.iter().map(|it| answer(&open(it))).collect());
static LARGE_ANSWERS: LazyLock<Vec<Answer>> = LazyLock::new(|| LARGE.iter().map(|it| answer(&open(it))).collect());

/// The entries, their reports, the table of files and the text.
type Answer = (Vec<String>, Vec<Report>, String, Vec<String>);

fn answer(workspace: &Workspace) -> Answer {
    assert!(!workspace.entries().is_empty());
    let (table, texts) = (whyred_engine::files::table(workspace), workspace.logs().map(|(_, log)| shown(log)));
    (entries(workspace), reports(workspace), format!("{table:?}"), texts.collect())
}

fn check_against(whole: &Answer, input: &[u8], sizes: &[usize], budget: u64) {
    let chunked = answer(&download(input, sizes, budget, Limits::default()));
    assert_eq!((&chunked.0, &chunked.1, &chunked.2), (&whole.0, &whole.1, &whole.2));
    assert!(chunked.3 == whole.3, "the texts differ");
}

fn check_arrival(input: &[u8], sizes: &[usize], budget: u64) {
    check_against(&answer(&open(input)), input, sizes, budget);
}

/// Mostly within a few bytes of where a sample, a part or a window ends.
fn large_chunk() -> impl Strategy<Value = usize> {
    let near_edge = (select(&[64, 128, 132, 256][..]), 0..9_usize).prop_map(|(kib, shift)| (kib << 10) + shift - 4);
    prop_oneof![3 => near_edge, 1 => 1..9_usize, 2 => 1000..90_000_usize]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_chunking_of_a_small_input_gives_the_same_answer(
        input in 0..SMALL.len(),
        sizes in prop::collection::vec(prop_oneof![1..4_usize, 1..600_usize], 1..6),
        budget in 1..3000_u64,
    ) {
        check_against(&SMALL_ANSWERS[input], &SMALL[input], &sizes, budget);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_chunking_of_a_large_input_gives_the_same_answer(
        input in 0..LARGE.len(),
        mut sizes in prop::collection::vec(large_chunk(), 0..5),
        last in 20_000..90_000_usize,
        budget in 1..300_000_u64,
    ) {
        sizes.push(last);
        check_against(&LARGE_ANSWERS[input], &LARGE[input], &sizes, budget);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_input_gets_an_answer_however_it_arrives(
        input in any::<Index>(),
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), Just(0), Just(255)], 1..5_usize), 0..4),
        end in prop::option::of(any::<Index>()),
    ) {
        let mut input = input.get(&SMALL).clone();
        for (at, byte, length) in changes {
            let at = at.index(input.len());
            input[at..].iter_mut().take(length).for_each(|old| *old = byte);
        }
        input.truncate(end.map_or(usize::MAX, |end| end.index(input.len())));
        check_arrival(&input, &[700], 1000);
    }

    #[test]
    fn any_mix_of_telling_bytes_gets_an_answer(pieces in prop::collection::vec(select(PIECES), 0..80)) {
        check_arrival(&pieces.concat(), &[50], 100);
    }
}

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"\n", b"\r", b" ", b"\t", b"\0", b"\x1b", b"^[", b"[", b"]", b"0m", b"{", b"}", b"\"", b"\\", b"\\n", b"\\u", b":",
    b",", b"<", b"<!--", b"<html><title", b"\xff\xfe", b"\xef\xbb\xbf", b"\xe9", b"{\"FAILED\":[{", b"PK\x03\x04",
    b"PK\x05\x06", b"job\tstep\t", b"2026-03-01T10:00:00.0000000Z ", b"[  3s]", b"##[group]Run a", b" INFO: text",
    b" File \"a\", line 1, in", b" error: a thing is wrong",
];
