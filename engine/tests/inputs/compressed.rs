use whyred_engine::workspace::Activity;
use whyred_parser::intake::Limits;

use crate::harness::*;
use crate::packing::{bzip2, gzip, zstd};

/// Each kind of file, with the text in it.
fn samples() -> [(&'static str, Vec<u8>, String); 4] {
    let text = varied(12_000);
    [
        ("gzip", gzip(text.as_bytes()), text.clone()),
        ("bzip2", bzip2(text.as_bytes()), text.clone()),
        ("zstd", zstd(text.as_bytes()), text),
        ("xz", include_bytes!("fixtures/varied-300.xz").to_vec(), varied(300)),
    ]
}

#[test]
fn streams_are_joined_and_padding_is_ignored() {
    for (kind, packed, text) in samples() {
        let workspace = open([&packed[..], &packed, &[0; 8], &packed, b"\n"].concat());
        assert!(content(only_log(&workspace)) == text.repeat(3), "{kind}");
        assert_entries(&workspace, &["input"]);
    }
}

#[test]
fn a_skippable_frame_and_a_checksum_from_real_zstd_are_read() {
    let packed = [&b"\x50\x2a\x4d\x18\x02\0\0\0ab"[..], include_bytes!("fixtures/mock.log.zst")].concat();
    assert_eq!(report(packed), report(MOCK));
}

#[test]
fn a_file_that_is_cut_off_shows_its_start_and_says_so() {
    for (kind, packed, text) in samples() {
        let workspace = open(&packed[..packed.len() * 3 / 4]);
        let read = content(only_log(&workspace));
        assert!(read.len() > text.len() / 2 && text.starts_with(&read), "{kind}: {}", read.len());
        assert_entries(&workspace, &[&format!("input: The {kind} file is cut off")]);
        assert_entries(&open(&packed[..packed.len() - 1]), &[&format!("input: The {kind} file is cut off")]);
        assert_entries(&open(&packed[..11]), &[&format!("unreadable input: The {kind} file is cut off")]);
    }
}

#[test]
fn a_damaged_file_shows_its_start_and_says_so() {
    for (kind, mut packed, text) in samples() {
        let at = packed.len() * 7 / 8;
        packed[at..at + 8].fill(0x55);
        let workspace = open(packed);
        assert!(content(only_log(&workspace)).starts_with(&text[..text.len() / 4]), "{kind}");
        assert_entries(&workspace, &[&format!("input: The {kind} file is damaged")]);
    }
}

#[test]
fn bytes_after_the_end_are_mentioned() {
    let workspace = open([&gzip(b"one\n")[..], b"two\n"].concat());
    assert_entries(&workspace, &["input: The gzip file ends in bytes that are not gzip"]);
}

#[test]
fn rows_show_while_a_packed_log_downloads_and_a_broken_download_is_named() {
    let packed = gzip(varied(40_000).as_bytes());
    let mut workspace = workspace(Limits::default());
    let mut spool = workspace.spool();
    workspace.add("input", spool.bytes());
    spool.write(&packed[..packed.len() / 2]).unwrap();
    workspace.run();
    assert_eq!(workspace.step(1), Activity::Waiting);
    assert!(only_log(&workspace).text.line_count() > 2000);
    spool.fail("The connection was lost.".into());
    workspace.run();
    assert_entries(&workspace, &["input: The connection was lost."]);
}

#[test]
fn text_that_starts_like_a_magic_number_is_text() {
    assert_eq!(content(only_log(&open("BZh9 is the magic\n"))), "BZh9 is the magic\n");
}
