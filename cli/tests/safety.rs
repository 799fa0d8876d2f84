//! No command harms an input, jams a site, or speaks a log's commands to a CI runner.
#![cfg(unix)]

mod support;

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use support::{Folder, RED};

#[test]
fn a_page_never_replaces_an_input() {
    let folder = Folder::with(&[("ci/a.html", RED), ("b.log", RED), ("rules.html", "version = 1\n")]);
    symlink("ci/a.html", folder.path("soft.html")).unwrap();
    fs::hard_link(folder.path("ci/a.html"), folder.path("hard.html")).unwrap();
    for output in ["ci/a.html", "./ci/../ci/a.html", "new/../ci/a.html", "soft.html", "hard.html"] {
        for inputs in ["ci/a.html", "ci", "soft.html", "b.log --baseline ci"] {
            folder.check(&format!("html {inputs} -o {output}"), 2, "input");
        }
    }
    let piped = folder.command("html - -o ci/a.html").stdin(File::open(folder.path("ci/a.html")).unwrap()).output();
    assert_eq!(piped.unwrap().status.code(), Some(2));
    assert_eq!(folder.read("ci/a.html").unwrap(), RED);
    folder.check("html b.log --rules rules.html -o rules.html", 2, "input");
    (0..2).for_each(|_| _ = folder.check("html ci -o ci/page.html", 0, ""));
}

#[test]
fn output_is_never_appended_to_an_input() {
    let folder = Folder::with(&[("a.log", RED)]);
    for command in ["cat a.log", "report ."] {
        let log = File::options().append(true).open(folder.path("a.log")).unwrap();
        assert_eq!(folder.command(command).stdout(log).output().unwrap().status.code(), Some(2));
    }
    assert_eq!(folder.read("a.log").unwrap(), RED);
}

#[test]
fn a_site_whose_copies_would_be_the_originals_leaves_them_alone() {
    for (source, out) in [("logs", "."), ("linked", "."), ("logs", "out")] {
        let folder = Folder::with(&[("logs/a.log", RED), ("other/a.log", "other\n"), ("out/.keep", "")]);
        symlink("logs", folder.path("linked")).unwrap();
        symlink("../logs", folder.path("out/logs")).unwrap();
        folder.check(&format!("site {source} -o {out}"), 0, "lists 1 log.");
        folder.check(&format!("site {source} -o {out} --mask-secrets"), 2, "left alone");
        folder.check(&format!("site other -o {out}"), 2, "left alone");
        assert_eq!(folder.read("logs/a.log").unwrap(), RED);
    }
}

#[test]
fn an_original_that_the_first_release_listed_as_a_copy_is_left_alone() {
    for command in ["site logs -o . --mask-secrets", "site other -o ."] {
        let folder = Folder::with(&[("logs/a.log", RED), ("other/a.log", "other\n")]);
        let hash = |text: &str, digits| format!("{:x}", Sha256::digest(text))[..digits].to_owned();
        let changed = folder.path("logs/a.log").metadata().unwrap().modified().unwrap().duration_since(UNIX_EPOCH).ok();
        let stamp = hash(&format!("{} {changed:?} 0.1.0 None None false", RED.len()), 16);
        let file = json!({"path": "a.log", "url": "logs/a.log", "stamp": stamp, "copy": hash(RED, 32), "logs": []});
        folder.write("whyred-index.json", &json!({"version": 1, "files": [file], "viewer": []}).to_string());
        folder.check(command, 2, "left alone");
        assert_eq!(folder.read("logs/a.log").unwrap(), RED);
    }
}

#[test]
fn runs_at_once_all_succeed() {
    let folder = Folder::with(&[]);
    let start = |number| {
        folder.write(&format!("{number}/{number}.log"), RED);
        folder.command(&format!("site {number} -o out")).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in [1, 2, 3, 4].map(start) {
        assert!(child.wait().unwrap().success());
    }
    folder.check("site 1 -o out", 0, "lists 4 logs.");
}

#[test]
fn a_run_that_is_killed_jams_nothing_and_leaves_nothing() {
    let folder = Folder::with(&[("ci/1.log", RED), ("ci/2.log", &"some filler line\n".repeat(100_000))]);
    let mut child = folder.command("site ci -o out --mask-secrets").stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("out/logs/1.log").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    folder.write("out/logs/.whyredAb12Cd", "a draft");
    folder.write("ci/1.log", "changed\n");
    folder.write("ci/2.log", "changed\n");
    folder.check("site ci -o out", 0, "lists 2 logs.");
    assert_eq!(folder.read("out/logs/1.log").unwrap(), "changed\n");

    folder.write("out/.whyredEf34Gh", "a draft");
    folder.check("html ci -o out/a.html", 0, "");
    assert!(!folder.files("out").iter().any(|path| path.contains("/.")), "{:?}", folder.files("out"));
}

#[test]
fn line_ends_that_git_changed_jam_nothing() {
    let folder = Folder::with(&[("ci/1.log", RED), ("ci/2.log", &RED.replace('\n', "\r\n"))]);
    for end in ["\r\n", "\n"] {
        folder.check("site ci -o out", 0, "lists 2 logs.");
        for path in folder.files("out") {
            folder.write(&path, &folder.read(&path).unwrap().replace("\r\n", "\n").replace('\n', end));
        }
        folder.write("ci/1.log", &format!("changed{end}"));
        folder.write("ci/2.log", &format!("changed{end}"));
    }
    folder.check("site ci -o out", 0, "Read 2 new");
}

#[test]
fn a_copy_cannot_run_on_the_site() {
    let folder = Folder::with(&[("ci/a.html", RED), ("ci/a.html.txt", "other\n"), ("ci/b.SVG", RED), ("ci/c.1", RED)]);
    folder.check("site ci -o out", 0, "lists 4 logs.");
    assert_eq!(
        folder.files("out/logs"),
        ["a.html.txt", "a.html.txt.txt", "b.SVG.txt", "c.1"].map(|it| format!("out/logs/{it}"))
    );
    folder.check("site ci", 0, "a.html: Warning: a browser may run");
}

#[test]
fn a_report_holds_no_command_for_a_runner() {
    let log = "Traceback (most recent call last):\n  File \"a.py\", line 1\n    ::stop-commands::x\n\
               ValueError: ##vso[task.complete] ##teamcity[buildStatus] ##[set-output name=a]b\nmake: *** [all] Error 1\n";
    let folder = Folder::with(&[("::stop-commands::y", log)]);
    for form in ["", " --markdown", " --json"] {
        let said = folder.stdout(&format!("report ::stop-commands::y{form}"));
        assert!(said.contains("stop-commands") && said.contains("task.complete"), "{said}");
        assert!(!said.lines().any(|line| line.trim_start().starts_with("::")), "{said}");
        assert!(!["##[", "##vso[", "##teamcity["].iter().any(|command| said.contains(command)), "{said}");
    }
    let report: Value = serde_json::from_str(&folder.stdout("report ::stop-commands::y --json")).unwrap();
    assert!(report["causes"][0]["text"].as_str().unwrap().contains("##vso[task.complete]"));
}

#[test]
fn an_unreadable_subfolder_is_named_and_the_rest_is_read() {
    let folder = Folder::with(&[("ci/a/1.log", RED), ("ci/locked/2.log", RED), ("ci/z.log", RED)]);
    let allow = |path, mode| fs::set_permissions(folder.path(path), fs::Permissions::from_mode(mode)).unwrap();
    allow("", 0o777);
    allow("ci/locked", 0);
    // The superuser reads anything, and nobody else may be able to reach the binary where it was built.
    let is_superuser = fs::read_dir(folder.path("ci/locked")).is_ok();
    let copied = std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_whyred")).arg(folder.path("whyred")).status();
    assert!(copied.unwrap().success());
    for (words, done) in
        [("report ci", "z.log"), ("html ci -o a.html", "2 likely"), ("site ci -o out", "lists 2 logs.")]
    {
        let mut command = std::process::Command::new(folder.path("whyred"));
        if is_superuser {
            command.uid(65534);
        }
        let output = command.current_dir(folder.path("")).args(words.split(' ')).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(2) && said.contains("ci/locked: ") && said.contains(done),
            "{words}: {said}"
        );
    }
    allow("ci/locked", 0o755);
}

#[test]
fn a_closed_standard_error_changes_nothing() {
    let folder = Folder::with(&[("ci/1.log", RED)]);
    for (words, status) in [("site ci -o out", 0), ("html ci -o a.html", 0), ("report gone.log", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(folder.command(words).stderr(writer).status().unwrap().code(), Some(status), "{words}");
    }
}

#[test]
fn a_warning_that_many_files_share_is_given_once() {
    let folder = Folder::with(&[("ci/a.log", RED)]);
    for number in 0..20 {
        folder.write(&format!("ci/{number}.bin"), &"\x7fELF\x02\x01\x01\0\0\0\x03".repeat(40));
        folder.write(&format!("ci/{number}.log"), RED);
    }
    for words in ["html ci -o a.html", "site ci -o out", "report ci", "cat ci"] {
        assert!(folder.check(words, 0, "and 19 others: Skipped.").lines().count() <= 3, "{words}");
    }
}

#[test]
fn a_site_s_own_files_are_no_logs() {
    let folder = Folder::with(&[("ci/1.log", RED)]);
    folder.check("site ci", 0, "lists 1 log.");
    folder.check("site ci -o out", 0, "lists 1 log. Read 1 new");
    assert_eq!(folder.stdout("report --json ci").lines().count(), 1);
}
