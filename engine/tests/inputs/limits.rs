use std::io;
use std::sync::Arc;

use whyred_engine::workspace::{Activity, Options, Workspace};
use whyred_parser::intake::Limits;
use whyred_parser::store::{MemoryStore, Source, Store};

use crate::harness::*;
use crate::packing::{File, gzip, tar, zip};

#[test]
fn the_limits_are_the_documented_ones() {
    let Limits { log_bytes, unpacked_bytes, ratio, ratio_from_bytes, files, nested_archives, .. } = Limits::default();
    assert_eq!([log_bytes >> 30, unpacked_bytes >> 30, ratio, ratio_from_bytes >> 20], [16, 4, 2000, 256]);
    assert_eq!((files, nested_archives), (10_000, 2));
}

#[test]
fn a_log_stops_at_its_limit() {
    let limits = Limits { log_bytes: 1 << 10, ..Limits::default() };
    let workspace = open_within("1234567\n".repeat(129), limits);
    assert_entries(&workspace, &["input: Only the first 1 KiB were read"]);
    assert_eq!(shown(only_log(&workspace)), "1234567\n".repeat(128));
    assert_entries(&open_within("1234567\n".repeat(128), limits), &["input"]);
}

#[test]
fn all_that_a_file_unpacks_to_counts_towards_one_limit() {
    let (limits, text) = (Limits { unpacked_bytes: 1 << 10, ..Limits::default() }, "1234567\n".repeat(100));
    let workspace = open_within(zip(&["a", "b", "c"].map(|name| (name, text.as_bytes()))), limits);
    let stopped = ["input/b: Unpacking stopped at 1 KiB", "unreadable input/c: Unpacking stopped at 1 KiB"];
    assert_entries(&workspace, &["input/a", stopped[0], stopped[1]]);
    assert_eq!(workspace.logs().map(|(_, log)| log.size()).collect::<Vec<_>>(), [800, 224]);
    assert_entries(&open_within(gzip(&[b'a'; 1 << 10]), limits), &["input"]);
}

#[test]
fn a_bomb_stops_at_the_ratio_however_it_arrives() {
    let limits = Limits { ratio: 20, ratio_from_bytes: 1 << 10, ..Limits::default() };
    let bomb = gzip(&gzip("all work and no play\n".repeat(50_000).as_bytes()));
    for workspace in [open_within(&bomb, limits), download(&bomb, &[7], 1000, limits)] {
        assert!(entries(&workspace)[0].contains("Unpacking stopped at 20 times its packed size"));
    }
    let (text, late) = ("all work and no play\n".repeat(300_000), varied(30_000));
    let honest = gzip([text, late].concat().as_bytes());
    assert_entries(&download(&honest, &[9000], 1 << 20, limits), &["input"]);
}

#[test]
fn files_in_nested_archives_count_towards_one_limit() {
    let inner = tar(&[("b", b"b\n"), ("c", b"c\n"), ("d", b"d\n")]);
    let workspace = open_within(zip(&[("a", b"a\n"), ("in", &inner)]), Limits { files: 4, ..Limits::default() });
    assert_entries(&workspace, &["input/a", "input/in/b: Only the first 4 files", "input/in/c: Only the first 4"]);
}

#[test]
fn nesting_stops_at_its_limit() {
    let second = zip(&[("b.log", b"b\n"), ("third", &zip(&[("c.log", b"c\n")]))]);
    let workspace = open(gzip(&tar(&[("second", &second)])));
    assert_entries(&workspace, &["input/second/b.log", "unreadable input/second/third: whyred opens archives 2 deep"]);
    let layered = |layers| (0..layers).fold(b"text\n".to_vec(), |bytes, _| gzip(&bytes));
    assert_entries(&open(layered(4)), &["input"]);
    assert_entries(&open(layered(5)), &["unreadable input: whyred opens compressed files 4 deep"]);
}

/// Holds 300 KB.
#[derive(Default)]
struct SmallStore(MemoryStore);

impl Source for SmallStore {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_at(offset, buffer)
    }
}

impl Store for SmallStore {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        if self.size() as usize + bytes.len() > 300_000 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            self.0.append(bytes)
        }
    }
}

#[test]
fn a_full_store_keeps_what_was_read() {
    let mut workspace = Workspace::new(Arc::new(SmallStore::default()), Options::default());
    workspace.add("input", gzip(varied(20_000).as_bytes()).into());
    workspace.run();
    assert_entries(&workspace, &["input: There was no room to store the rest"]);
    assert!(only_log(&workspace).text.line_count() > 5000);
}

#[test]
fn a_step_unpacks_little_more_than_its_budget() {
    let (store, text) = (Arc::new(MemoryStore::default()), "1234567\n".repeat(500_000));
    let files: [File; 1] = [("a.gz", &gzip(text.as_bytes()))];
    let mut workspace = Workspace::new(store.clone(), Options::default());
    workspace.add("input", gzip(&tar(&files)).into());
    let mut stored = 0;
    while workspace.step(64 << 10) == Activity::Working {
        assert!(store.size() - std::mem::replace(&mut stored, store.size()) <= 256 << 10);
    }
    assert_eq!(only_log(&workspace).text.line_count(), 500_000);
}
