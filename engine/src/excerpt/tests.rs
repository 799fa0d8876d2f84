use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// This was handed out. It may gain company, but must never be edited.
const VERSION_1: &str = "eNptj8EKgzAMhl-l5ChF3Nip973BbiJS26hhtUJbN4f47muLGwyWS-BL_v9PNrByQhDQLWR0aeYBODzQaVIh0l6SQR\
    0RWk12iARXCpkoufgo3MCQjf1S5TpxCLgmKTo3O8HszAJpZEF2BqPsOb7i8DYiM9IHlrdK2KNsDtK0ycx_3c4cPBpU\
    KVHUB6z4J6vh0JPzof05oeJwuNSgVE4vVXrh_0GTvKNgRVGwa1pgJ2j2N1TZVSI";

fn range(first: u64, last: u64) -> LineRange {
    LineRange::new(LineNo(first), LineNo(last))
}

/// Lines 1,001 to 1,500, each of which packs to about 15 characters.
fn dense() -> Excerpt {
    let lines = (1..=500u64).map(|line| format!("{:016x}", line.pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    Excerpt { first_line: 1001, lines, ..Excerpt::default() }
}

#[test]
fn a_version_1_excerpt_keeps_its_meaning() {
    let expected = Excerpt {
        name: "build.log".into(),
        verdict: Verdict::Failed,
        ending: Some("exited".into()),
        cause: Some(Cause { line: 40_000_001, text: "error: no tide table".into(), why: "The last error.".into() }),
        timing: None,
        total_lines: 40_000_002,
        selected: Some((40_000_000, 40_000_001)),
        first_line: 40_000_000,
        lines: vec!["cc tide.c".into(), "error: no tide table".into(), "make: *** Error 1".into()],
    };
    assert_eq!(Excerpt::unpack(VERSION_1), Ok(expected));
}

#[test]
fn a_link_that_is_cut_or_altered_is_damaged() {
    for end in 0..VERSION_1.len() {
        assert_eq!(Excerpt::unpack(&VERSION_1[..end]), Err(DAMAGED), "{end}");
    }
    let altered = format!("{}AA{}", &VERSION_1[..90], &VERSION_1[92..]);
    assert_eq!(Excerpt::unpack(&altered), Err(DAMAGED));
}

#[test]
fn unpacking_stops_at_the_limit() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
    zlib.write_all(&vec![b' '; 2 * MOST_UNPACKED_BYTES]).unwrap();
    assert_eq!(Excerpt::unpack(&URL_SAFE_NO_PAD.encode(zlib.finish().unwrap())), Err(TOO_LARGE));
}

#[test]
fn context_goes_before_the_focus_does() {
    let kept = |focus, anchor, room| dense().fitted(focus, LineNo(anchor), room).map(|(kept, _)| kept.range());
    assert_eq!(kept(range(1200, 1210), 1200, 100_000), Some(range(1001, 1500)));
    let some_context = kept(range(1200, 1210), 1200, 1000).unwrap();
    assert!(some_context.first.0 < 1190 && some_context.last.0 > 1220 && some_context.len() < 100);
    assert_eq!(kept(range(1100, 1400), 1100, 1000).unwrap().first, LineNo(1100));
    assert_eq!(kept(range(1100, 1400), 1400, 1000).unwrap().last, LineNo(1400));
    assert_eq!(kept(range(1100, 1400), 1100, 20), None);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_fits_comes_back_with_its_line_numbers(
        lines in vec("[a-z\"\\\\<é😀 ]{0,60}", 0..60), first in 1..70u64, more in 0..70u64, room in 500..2000usize,
    ) {
        let whole = Excerpt { first_line: 5, lines, ..Excerpt::default() };
        let (kept, packed) = whole.fitted(range(first, first + more), LineNo(first), room).unwrap();
        prop_assert!(packed.len() <= room);
        prop_assert_eq!(&kept.lines[..], &whole.lines[kept.first_line as usize - 5..][..kept.lines.len()]);
        prop_assert_eq!(kept.range().contains(LineNo(first)), whole.range().contains(LineNo(first)));
        prop_assert_eq!(Excerpt::unpack(&packed), Ok(kept));
    }
}
