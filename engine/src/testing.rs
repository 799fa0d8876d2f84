//! Helpers for unit tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::workspace::Workspace;
use whyred_parser::log::Log;
use whyred_parser::store::Bytes;

/// Property tests give the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A workspace that has read `bytes` to the end.
pub fn read(bytes: impl AsRef<[u8]>) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.add("test.log", Bytes::from(bytes.as_ref().to_vec()));
    workspace.run();
    workspace
}

/// The first log in a workspace.
pub fn first_log(workspace: &Workspace) -> &Log {
    workspace.logs().next().expect("the input should hold a log").1
}

const TIME: &str = "2026-03-01T10:00:00.0000000Z ";

/// Lines that give sections, noise, errors, colours and long lines, as written and as shown.
fn vocabulary(word: usize) -> (String, String) {
    let same = |text: &str| (text.to_owned(), text.to_owned());
    match word {
        0 => ("##[group]Run make".into(), "Run make".into()),
        1 => ("##[group]Inner".into(), "Inner".into()),
        2 => ("##[endgroup]".into(), String::new()),
        3 => same("a.c:1:2: error: no such thing"),
        4 => same("b.c:3:4: warning: unused Thing"),
        5 => ("th\x1b[31min\x1b[0mg".into(), "thing".into()),
        6 => ("thing 1%\rdone  100%".into(), "done  100%".into()),
        7 => same(&format!("{}é thing", "x".repeat(4100))),
        8 => same(""),
        9 => same("+ make install"),
        _ => same(&format!("copying file{word}.txt")),
    }
}

/// A log's bytes, and its lines as shown.
pub fn github_logs() -> impl Strategy<Value = (String, Vec<String>)> {
    prop::collection::vec(0..22_usize, 1..90).prop_map(|words| {
        let (written, shown): (Vec<String>, Vec<String>) = [0].into_iter().chain(words).map(vocabulary).unzip();
        (written.iter().map(|line| format!("{TIME}{line}\n")).collect(), shown)
    })
}

/// A GitHub Actions job from each step's command, seconds and output.
pub fn job(steps: &[(&str, u32, &str)]) -> String {
    let mut log = String::new();
    let mut say =
        |at: u32, text: &str| log += &format!("2026-03-01T10:{:02}:{:02}.0000000Z {text}\n", at / 60, at % 60);
    let mut now = 0;
    say(now, "Current runner version: '2.330.0'");
    for (command, seconds, output) in steps {
        say(now, &format!("##[group]Run {command}"));
        say(now, "##[endgroup]");
        now += seconds;
        output.lines().for_each(|line| say(now, line));
    }
    say(now, "Cleaning up orphan processes");
    log
}
