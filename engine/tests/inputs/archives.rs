use whyred_parser::intake::Limits;

use crate::harness::*;
use crate::packing::{File, gzip, tar, zip, zip_as};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

#[test]
fn logs_are_read_and_other_members_are_skipped_with_a_note() {
    let packed = gzip(MOCK.as_bytes());
    let files: [File; 6] = [
        ("./logs/", b""),
        ("./logs/a.log", GITHUB.as_bytes()),
        ("shot.png", PNG),
        ("__MACOSX/._shot.png", PNG),
        ("empty.log", b""),
        ("logs\\b.gz", &packed),
    ];
    for archive in [zip(&files), zip_as(&files, false, false), tar(&files), gzip(&tar(&files))] {
        let workspace = open(archive);
        let skipped = ["skipped input/shot.png: This is an image", "skipped input/empty.log: The file is empty"];
        assert_entries(&workspace, &["input/logs/a.log", skipped[0], skipped[1], "input/logs/b.gz"]);
        assert_eq!(workspace.logs().map(|(_, log)| content(log)).collect::<Vec<_>>(), [GITHUB, MOCK]);
        let progress = workspace.progress();
        assert_eq!(progress.done, progress.total);
    }
}

#[test]
fn archives_from_real_tools_keep_long_names() {
    let path = format!("input/{}/{}.log", "d".repeat(90), "é".repeat(30));
    let archives: [&[u8]; 5] = [
        include_bytes!("fixtures/gnu.tar.gz"),
        include_bytes!("fixtures/pax.tar.gz"),
        include_bytes!("fixtures/ustar.tar.gz"),
        include_bytes!("fixtures/zip64.zip"),
        include_bytes!("fixtures/bzip2.zip"),
    ];
    for archive in archives {
        let workspace = open(archive);
        assert_entries(&workspace, &[&path]);
        assert_eq!(content(only_log(&workspace)), varied(20));
    }
}

#[test]
fn an_archive_with_no_log_says_so() {
    assert_entries(&open(zip(&[])), &["unreadable input: There is no log in it"]);
    assert_entries(&open(tar(&[("a.png", PNG)])), &["skipped input/a.png: This", "unreadable input: There is no log"]);
}

#[test]
fn an_archive_that_is_cut_off_gives_all_that_is_there() {
    let (text, inner) = (varied(9000), zip(&[("c.log", b"inner\n")]));
    let files: [File; 3] = [("a.log", GITHUB.as_bytes()), ("in.zip", &inner), ("b.log", text.as_bytes())];
    let zips = [(true, true), (true, false), (false, true), (false, false)].map(|how| zip_as(&files, how.0, how.1));
    for archive in zips.into_iter().chain([tar(&files), gzip(&tar(&files))]) {
        let workspace = open(&archive[..archive.len() * 3 / 4]);
        assert_entries(&workspace, &["input/a.log: The", "input/in.zip/c.log: The", "input/b.log: The"]);
        assert!(entries(&workspace).iter().all(|entry| entry.contains("is cut off")));
        let read: Vec<String> = workspace.logs().map(|(_, log)| content(log)).collect();
        assert_eq!(read[..2], [GITHUB, "inner\n"]);
        assert!(read[2].len() > text.len() / 2 && text.starts_with(&read[2]));
    }
}

#[test]
fn damage_to_one_member_leaves_the_others() {
    let files: [File; 3] = [("a.log", b"first\n"), ("b.log", b"second\n"), ("c.log", b"third\n")];
    let mut zip = zip_as(&files, false, false);
    zip[35] = b'F';
    assert_entries(&open(&zip), &["input/a.log: The zip file is damaged", "input/b.log", "input/c.log"]);
    zip[6] = 1;
    assert_entries(&open(&zip), &["unreadable input/a.log: The file is encrypted", "input/b.log", "input/c.log"]);
    let mut tar = tar(&files);
    tar[1024] = b'X';
    assert_entries(&open(tar), &["input/a.log: The tar file is damaged", "input/c.log: The tar file is damaged"]);
}

#[test]
fn a_folder_is_read_like_an_archive() {
    let mut workspace = workspace(Limits::default());
    let files = [("a.png", PNG.to_vec()), ("x/b.zip", zip(&[("c.log", b"text\n")]))];
    workspace.add_folder("logs/", files.map(|(name, bytes)| (name.into(), bytes.into())).into());
    workspace.add_folder("none", Vec::new());
    workspace.run();
    assert_entries(&workspace, &["skipped logs/a.png: This", "logs/x/b.zip/c.log", "unreadable none: There is no log"]);
    assert_eq!(only_log(&workspace).member.as_deref(), Some("x/b.zip/c.log"));
}

#[test]
fn unusual_zips_open_without_a_notice() {
    let plain = zip(&[("cafe.log", b"text\n")]);
    let behind_stub = [&b"\x7fELF\x02\x01\x01\0\x01\0\x02\0\x03\0\x04\0\x05\0"[..], &plain].concat();
    let comment = [&b"PK\x05\x06"[..], &[b'x'; 30]].concat();
    let commented = [&plain[..plain.len() - 2], &[comment.len() as u8, 0], &comment].concat();
    for archive in [behind_stub, commented] {
        assert_entries(&open(archive), &["input/cafe.log"]);
    }
    let mut cp437 = plain.clone();
    (0..plain.len()).filter(|&at| plain[at..].starts_with(b"e.log")).for_each(|at| cp437[at] = 0x82);
    assert_entries(&open(cp437), &["input/café.log"]);
    assert_entries(&open(zip(&[("a.log", b"one\n"), ("a.log", b"two\n")])), &["input/a.log", "input/a.log"]);
}

#[test]
fn a_sparse_member_is_read_without_its_holes() {
    let workspace = open(include_bytes!("fixtures/sparse.tar.gz"));
    assert_entries(&workspace, &["input/holes.log", "input/after.log"]);
    let expected: String = (0..7).map(|block| format!("the writer was at block {block}\n")).collect();
    assert_eq!(shown(workspace.logs().next().unwrap().1), expected);
}

#[test]
fn a_rule_file_among_the_logs_is_no_job() {
    let rules = "version = 1\n\n[[ rule ]]\npattern = 'error: refused'\n";
    let wide = crate::packing::utf_16(&format!("\u{feff}{rules}"), u16::to_le_bytes);
    let files: [File; 4] =
        [("a.toml", rules.as_bytes()), ("B.TOML", &wide), ("cat.log", rules.as_bytes()), ("c.toml", b"[package]\n")];
    let skipped = ["a.toml", "B.TOML"].map(|name| format!("skipped input/{name}: This is a rule file"));
    assert_entries(&open(zip(&files)), &[&skipped[0], &skipped[1], "input/cat.log", "input/c.toml"]);
}
