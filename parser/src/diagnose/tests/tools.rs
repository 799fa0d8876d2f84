//! Each tool's output, from the files in `cases/`.
//!
//! A case starts with `=== name`. Then come facts about the first cause, as `key: value`, and the output of a step
//! that fails. In its margin, `>` marks the cause's line and `|` the rest of its block.

use std::fs;

use super::{STEP_LINES, diagnosis, failing, texts};
use crate::diagnose::Diagnosis;

/// The name, the facts and the lines of each case.
pub fn cases() -> Vec<(String, Vec<String>, Vec<String>)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/diagnose/tests/cases");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let text: String = paths.iter().map(|path| format!("\n{}", fs::read_to_string(path).unwrap())).collect();
    let case = |case: &str| {
        let mut lines = case.trim_end().lines().map(str::to_owned);
        let name = lines.next().unwrap();
        let (facts, output) = lines.partition(|line| line.starts_with(char::is_alphabetic));
        (name, facts, output)
    };
    text.split("\n=== ").skip(1).map(case).collect()
}

pub fn output(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", line.get(2..).unwrap_or_default())).collect()
}

fn fact(key: &str, diagnosis: &Diagnosis) -> String {
    let (cause, tests) = (&diagnosis.causes[0], diagnosis.tests.clone().unwrap_or_default());
    match key {
        "text" => cause.text.clone(),
        "kind" => cause.kind.clone(),
        "place" => cause.location.clone().unwrap_or_default(),
        "count" => cause.count.to_string(),
        "guess" => cause.is_guess.to_string(),
        "causes" => diagnosis.causes.len().to_string(),
        "reproduce" => cause.reproduce.clone().unwrap_or_default(),
        "tests" => tests.failures.iter().map(|test| test.name.as_str()).collect::<Vec<_>>().join("; "),
        "totals" => format!("{} failed, {} passed", tests.failed.unwrap_or(0), tests.passed.unwrap_or(0)),
        _ => panic!("no fact is named {key}"),
    }
}

#[test]
fn each_tool_s_failure_is_one_block_with_one_headline() {
    let cases = cases();
    assert!(cases.len() > 50, "the cases should be found");
    let mut faults = Vec::new();
    for (name, facts, lines) in cases {
        let diagnosis = diagnosis(&failing(&output(&lines)));
        let marked = |marks: &[char]| -> Vec<u64> {
            (STEP_LINES + 1..).zip(&lines).filter(|(_, line)| line.starts_with(marks)).map(|(at, _)| at).collect()
        };
        let (cause, block) = (&diagnosis.causes[0], marked(&['>', '|']));
        let (found, wanted) = (
            [cause.block.first.0, cause.line.0, cause.block.last.0],
            [block[0], marked(&['>'])[0], block[block.len() - 1]],
        );
        if found != wanted {
            faults.push(format!("{name}: first, cause and last lines are {found:?}, not {wanted:?}: {}", cause.text));
        }
        for (key, wanted) in facts.iter().map(|fact| fact.split_once(": ").unwrap()) {
            let found = fact(key, &diagnosis);
            if found != wanted {
                faults.push(format!("{name}: {key} is {found:?}, not {wanted:?}: {:?}", texts(&diagnosis)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
