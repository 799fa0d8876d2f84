//! `whyred report --baseline`

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

const GREEN: &str = "start\nCompiling pear v1.0.0\nlinking\ndone\n";
const RED: &str = "start\nCompiling pear v2.0.0\nlinking\nno such fruit\n";

fn report(args: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    for (name, text) in [("red.log", RED), ("green.log", GREEN), ("run/a.log", "other\nwork\n"), ("run/b.log", GREEN)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    Command::new(env!("CARGO_BIN_EXE_whyred")).current_dir(&folder).arg("report").args(args).output().unwrap()
}

#[test]
fn every_form_holds_the_comparison() {
    let printed =
        |form: &[&str]| String::from_utf8(report(&[form, &["--baseline", "green.log", "red.log"]].concat()).stdout);
    let text = printed(&[]).unwrap();
    assert!(text.contains("Compared with green.log: 1 new line.") && text.contains("pear v1.0.0 → v2.0.0"), "{text}");
    assert!(printed(&["--markdown"]).unwrap().contains("- `pear` `v1.0.0` → `v2.0.0`"));
    let json: Value = serde_json::from_str(&printed(&["--json"]).unwrap()).unwrap();
    assert_eq!(json["comparison"]["new_lines"], json!([[4, 4]]));
}

#[test]
fn a_folder_gives_its_most_alike_log() {
    let json: Value = serde_json::from_slice(&report(&["--json", "--baseline", "run", "red.log"]).stdout).unwrap();
    assert!(json["comparison"]["baseline"].as_str().unwrap().ends_with("b.log"));
}

#[test]
fn a_baseline_that_cannot_be_read_is_an_error() {
    for (args, advice) in
        [(["--baseline", "gone.log", "red.log"], "passing run"), (["--baseline", "-", "-"], "not both")]
    {
        let output = report(&args);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(advice));
    }
}

#[test]
fn markdown_masks_a_secret_that_only_the_baseline_gave_away() {
    let folder = tempfile::tempdir().unwrap();
    let green = format!("{GREEN}##[group]Run ship as k3y-a1b2c3d4\nDB_PASSWORD=k3y-a1b2c3d4\n##[endgroup]\n");
    let [green, red] = [("green.log", &*green), ("red.log", RED)].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_string_lossy().into_owned()
    });
    let markdown = String::from_utf8(report(&["--markdown", "--baseline", &green, &red]).stdout).unwrap();
    assert!(markdown.contains("ship as ***") && !markdown.contains("k3y"), "{markdown}");
}
