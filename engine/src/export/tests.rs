use super::fingerprint::{Fingerprint, Likeness};
use super::index::Index;
use super::page::{self, Manifest, Packed};
use super::*;
use crate::workspace::LogId;
use whyred_parser::report::{self, quote};
use whyred_parser::units::{LineNo, LineRange};

fn opened(files: Vec<(String, Vec<u8>)>) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.add_folder("run", files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect());
    workspace.run();
    workspace
}

fn exported(workspace: &Workspace, is_masked: bool) -> (Vec<(String, Vec<u8>)>, Secrets) {
    let mut export = Export::new(is_masked);
    let members = export.add(workspace, InputId(0)).unwrap().members.unwrap();
    let mut files: Vec<_> = members.into_iter().map(|name| (name, Vec::new())).collect();
    while let Some((file, part)) = export.next_part().unwrap() {
        files[file].1.extend(part);
    }
    (files, export.secrets)
}

#[test]
fn a_run_keeps_its_step_names_and_loses_what_is_no_log() {
    let set_up = "2026-03-01T10:00:00.0000000Z Current runner version: '2.330.0'\n";
    let build = "2026-03-01T10:00:01.0000000Z ##[group]Run make\n2026-03-01T10:00:01.1000000Z ##[endgroup]\n\
                 2026-03-01T10:00:09.0000000Z ##[error]Process completed with exit code 2.\n";
    let original = opened(vec![
        ("0_linux.txt".into(), format!("{set_up}{build}").into()),
        ("linux/1_Set up job.txt".into(), set_up.into()),
        ("linux/2_Compile it.txt".into(), build.into()),
        ("key.png".into(), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0".into()),
    ]);
    let (files, _) = exported(&original, false);
    assert!(files.iter().all(|(name, _)| name != "key.png"));
    let reports = |workspace: &Workspace| workspace.logs().map(|(_, log)| report::of(log).unwrap()).collect::<Vec<_>>();
    let again = reports(&opened(files));
    assert!(again[0].sections.iter().any(|section| section.title == "Compile it"));
    assert_eq!(again, reports(&original));
}

#[test]
fn secrets_are_counted_always_and_masked_on_request() {
    let text = format!("{}clone https://bot:h7Qx29vLm@git.test/a.git\n", "filler line\n".repeat(PART_BYTES / 12));
    let workspace = opened(vec![("a.log".into(), text.clone().into())]);
    let (plain, found) = exported(&workspace, false);
    assert!(plain[0].1 == text.as_bytes());
    assert_eq!(found.in_words(), format!("1 likely secret (a.log:{}: password in a URL)", PART_BYTES / 12 + 1));
    assert!(exported(&workspace, true).0[0].1 == text.replace("h7Qx29vLm", "***").as_bytes());
}

#[test]
fn only_shared_folders_are_dropped() {
    let shortened = |paths: &[&str]| {
        let mut inputs: Vec<_> = paths.iter().map(|&path| Packed { path: path.into(), ..Packed::default() }).collect();
        shorten(&mut inputs);
        inputs.into_iter().map(|input| input.path).collect::<Vec<_>>()
    };
    assert_eq!(shortened(&["/home/me/a.log"]), ["a.log"]);
    assert_eq!(shortened(&["/ci/x86/a.log", "/ci/arm/a.log"]), ["x86/a.log", "arm/a.log"]);
}

#[test]
fn a_name_or_a_cause_stays_text() {
    let inputs = vec![Packed { path: "</script><!--.log".into(), ..Packed::default() }];
    let head = page::head(&Manifest { inputs, ..Manifest::default() }, "</script><!--", "start()");
    assert_eq!(head.matches("</script>").count(), 1);
    assert!(!head.contains("<!--") && !head.contains("connect-src") && head.contains("'sha256-"));
}

/// Sites hold this. It may gain company, but must never be edited.
const INDEX_1: &str = r#"{"version":1,"files":[
  {"path":"a ok.log","url":"logs/a%20ok.log","stamp":"5d1f0c7a9e3b2468","copy":"0f","logs":[
    {"member":null,"verdict":"passed","duration_s":61.5,"cause":null,"is_wrapper":false}]},
  {"path":"run.zip","url":"logs/run.zip","stamp":"90ab12cd34ef5678","copy":"1e","logs":[
    {"member":"0_arm.txt","verdict":"failed","duration_s":null,"cause":"No space left on device","is_wrapper":false}]}
],"viewer":[["whyred.js","2d"],["index.html","3c"]]}"#;

#[test]
fn a_version_1_index_lists_failures_first() {
    let table = Index::read(INDEX_1).unwrap().table();
    let jobs: Vec<_> = table.jobs().map(|job| (&*job.name, job.failure.as_deref(), job.duration, job.log)).collect();
    let failed = ("run.zip/0_arm.txt", Some("No space left on device"), None, Some(LogId(1)));
    assert_eq!(jobs, [failed, ("a ok.log", None, Some(61_500_000), Some(LogId(0)))]);
}

#[test]
fn a_newer_index_is_told_from_a_damaged_one() {
    assert!(Index::read(r#"{"files":7,"version":2}"#).unwrap_err().contains("newer"));
    for json in ["", "{}", "[]", &INDEX_1[..200], &INDEX_1.replace(r#""version":1"#, r#""version":0"#)] {
        assert!(Index::read(json).unwrap_err().contains("damaged"), "{json}");
    }
    assert_eq!(Index::read(&format!("\u{feff}{INDEX_1}")), Index::read(INDEX_1));
}

#[test]
fn fingerprints_keep_their_version_1_values() {
    let hash = |bytes: Vec<u8>| Fingerprint::of_bytes(&bytes.into()).unwrap().hash;
    assert_eq!(hash(b"123456789".into()), 0xcbf4_3926);
    assert_eq!(hash((0..9_000_000u32).map(|at| (at % 251) as u8).collect()), 0x6376_4f43);
}

#[test]
fn a_log_that_grew_is_told_from_one_that_changed() {
    let workspace = |text: &str| opened(vec![("a.log".into(), text.into())]);
    let before = Fingerprint::of(workspace("one\ntwo\n").logs().next().unwrap().1).unwrap();
    let likeness = |text| before.likeness(workspace(text).logs().next().unwrap().1).unwrap();
    let found = ["one\ntwo\n", "one\ntwo\nsix\n", "one\nsix\n", "one\n"].map(likeness);
    assert_eq!(found, [Likeness::Same, Likeness::Grown, Likeness::Changed, Likeness::Changed]);
}

#[test]
fn a_quote_that_starts_inside_a_private_key_is_masked() {
    let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
    let text = format!("start\n-----BEGIN PRIVATE KEY-----\n{body}\n{body}\n-----END PRIVATE KEY-----\n");
    let workspace = opened(vec![("a.log".into(), text.into())]);
    let quoted = quote::quote(&workspace.logs().next().unwrap().1.text, LineRange::single(LineNo(4)), 400).unwrap();
    assert_eq!(quoted.iter().map(|line| (&*line.plain, &*line.masked)).collect::<Vec<_>>(), [(body, "***")]);
}
