//! `whyred html` and `whyred site`. The browser tests open what they write.

mod support;

use std::fs;

use support::{Folder, RED};

#[test]
fn html_warns_of_secrets_and_names_no_folder_of_its_inputs() {
    let folder = Folder::with(&[("private-folder/a.log", RED)]);
    folder.check("html private-folder/a.log -o new/a.html", 0, "1 likely secret (a.log:1: password in a URL)");
    assert!(!folder.read("new/a.html").unwrap().contains("private-folder"));
    folder.check("html private-folder/a.log -o new/a.html --mask-secrets", 0, "Masked 1 likely secret");
}

#[test]
fn html_loses_nothing_to_a_slip() {
    let folder = Folder::with(&[("a.log", RED), ("b.log", RED)]);
    folder.check("html -o a.log b.log", 2, "left alone");
    assert_eq!(folder.read("a.log").unwrap(), RED);
    folder.check("html gone.log -o a.html", 2, "nothing was written");
    assert_eq!(folder.read("a.html"), None);
    folder.check("html gone.log a.log -o a.html", 2, "gone.log");
    assert!(folder.read("a.html").is_some());
}

#[test]
fn a_site_in_place_reads_only_what_is_new() {
    let folder = Folder::with(&[("ci/1.log", RED), ("ci/tool", &"\x7fELF\x02\x01\x01\0\0\0\x03".repeat(40))]);
    folder.check("site ci", 0, "lists 1 log. Read 2 new");
    folder.check("site ci", 0, "Read 0 new");
    folder.write("ci/2/a b.log", RED);
    folder.check("site ci", 0, "lists 2 logs. Read 1 new");
    fs::remove_file(folder.0.path().join("ci/1.log")).unwrap();
    folder.check("site ci", 0, "lists 1 log. Read 0 new");
    assert_eq!(folder.listed("ci"), ["2/a%20b.log"]);
    folder.check("site ci --mask-secrets", 2, "needs -o");
}

#[test]
fn a_site_of_copies_grows_one_build_at_a_time() {
    let folder = Folder::with(&[("first/1.log", RED), ("second/index.html", RED)]);
    folder.check("site first -o out", 0, "Warning");
    folder.check("site second -o out --mask-secrets", 0, "Masked 1");
    assert_eq!(folder.listed("out"), ["logs/1.log", "logs/index.html.txt"]);
    assert_eq!(folder.read("out/logs/index.html.txt").unwrap(), RED.replace("h7Qx29vLm", "***"));
    folder.check("site first -o out --mask-secrets", 0, "Masked 1");
    assert!(!folder.read("out/logs/1.log").unwrap().contains("h7Qx29vLm"));
}

#[test]
fn a_site_inside_its_source_does_not_read_itself() {
    let folder = Folder::with(&[("1.log", RED)]);
    folder.check("site . -o out", 0, "lists 1 log.");
    folder.check("site . -o out", 0, "lists 1 log. Read 0 new");
}

#[test]
fn a_site_replaces_only_what_it_wrote() {
    for name in ["index.html", "whyred.js", "whyred-index.json", "logs/1.log"] {
        let path = format!("out/{name}");
        let folder = Folder::with(&[("ci/1.log", RED), (&path, "mine")]);
        folder.check("site ci -o out", 2, name);
        assert_eq!(folder.read(&path).unwrap(), "mine");

        let folder = Folder::with(&[("ci/1.log", RED)]);
        folder.check("site ci -o out", 0, "lists 1 log.");
        folder.write(&path, "edited");
        folder.write("ci/1.log", "changed\n");
        folder.check("site ci -o out", 2, name);
        assert_eq!(folder.read(&path).unwrap(), "edited");
    }
}

#[test]
fn serving_refuses_what_it_cannot_read_before_it_listens() {
    Folder::with(&[]).check("--no-open reprot", 2, "see `whyred --help`");
    Folder::with(&[]).check("--no-open - -", 2, "only once");
}
