//! Each tool's output, from the file of its name in `cases/`.
//!
//! A case starts with `=== name`. Then come all its tasks and tests, and its log. In the log's margin, `-` marks a
//! line that is ruled out as a cause, and `|` any other.

use std::fs;
use std::path::Path;

use crate::outline::Outline;
use crate::outline::tasks::prefix;
use crate::outline::tests::outline_of;
use crate::testing::{first_log, read};
use crate::tools::cue::Cued;
use crate::tools::listed;
use crate::units::{LineNo, seconds};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tools");

fn cases_of(tool: &str) -> String {
    let path = Path::new(FOLDER).join(format!("tests/cases/{tool}.txt"));
    fs::read_to_string(&path).unwrap_or_else(|_| panic!("{tool} needs its samples in {}", path.display()))
}

fn is_log(line: &&str) -> bool {
    line.starts_with(['|', '-'])
}

fn facts(outline: &Outline) -> Vec<String> {
    let tasks = outline.tasks.iter().map(|(id, task)| {
        let lines: Vec<String> =
            outline.tasks.lines_of(id).map(|run| format!("{}-{}", run.first.0, run.last.0)).collect();
        let folder = task.folder.as_ref().map(|folder| format!(", in {folder}")).unwrap_or_default();
        format!("task: {}: {:?}, {}{folder}", task.name, task.outcome, lines.join(" "))
    });
    let unfinished = outline.tests.unfinished.iter().map(|test| ("unfinished", test));
    let tests = outline.tests.all.iter().map(|test| (if test.is_suite { "suite" } else { "test" }, test));
    let tests = tests.chain(unfinished).map(|(kind, test)| {
        let time = test.duration.map(|time| format!(", {}s", seconds(time))).unwrap_or_default();
        let command =
            test.reproduce.as_ref().filter(|_| !test.is_suite).map(|it| format!(", {it}")).unwrap_or_default();
        format!("{kind}: {}: {:?}{time}{command}", test.id, test.outcome)
    });
    let sections = outline.sections.iter().map(|section| format!("section: {}: {:?}", section.title, section.status));
    tasks.chain(tests).chain(sections).collect()
}

#[test]
fn each_tool_s_tasks_tests_and_sections_are_found() {
    let mut faults = Vec::new();
    for (tool, _) in listed() {
        for case in format!("\n{}", cases_of(tool)).split("\n=== ").skip(1) {
            let (name, case) = case.trim_end().split_once('\n').unwrap();
            let (lines, wanted): (Vec<&str>, Vec<&str>) = case.lines().partition(is_log);
            let log: String = lines.iter().map(|line| format!("{}\n", line.get(2..).unwrap_or_default())).collect();
            let entries = read(log);
            let outline = outline_of(first_log(&entries));
            let is_cleared = |line| outline.tasks.is_cleared(line) || outline.tests.is_cleared(&outline.tasks, line);
            let margins: String =
                (1..=lines.len()).map(|it| if is_cleared(LineNo(it as u64)) { '-' } else { '|' }).collect();
            let (found, wanted_margins) = (facts(outline), lines.iter().map(|line| &line[..1]).collect::<String>());
            if found != wanted || margins != wanted_margins {
                faults
                    .push(format!("{tool}: {name}\n{}\nmargins {margins}\nand not {wanted_margins}", found.join("\n")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn each_cue_has_a_sample() {
    for (tool, cues) in listed() {
        let cases = cases_of(tool);
        let samples = cases.lines().filter(is_log).map(|line| {
            let text = line[1..].trim();
            let found = prefix::first_word_end(text).and_then(|end| prefix::find(text, end));
            let after_word = text.split_once(' ').map_or("", |(_, rest)| rest.trim_start());
            Cued { text, after_word, style: found.map(|prefix| prefix.style), is_start_only: false }
        });
        let lacking: Vec<_> = cues.iter().filter(|cue| samples.clone().all(|line| cue.rest(&line).is_none())).collect();
        assert!(lacking.is_empty(), "{tool}.txt has no line for {lacking:?}");
    }
}

#[test]
fn each_tool_s_file_is_listed() {
    let names: Vec<&str> = listed().into_iter().map(|(name, _)| name).collect();
    for path in fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()) {
        let is_tool = fs::read_to_string(&path).is_ok_and(|source| source.contains("impl Tool for "));
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(!is_tool || names.contains(&name), "add {name} to the list in tools/mod.rs");
    }
}
