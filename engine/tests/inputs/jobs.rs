use whyred_parser::Verdict;
use whyred_parser::intake::Limits;

use crate::harness::*;
use crate::packing::{File, utf_16, zip};

const STEPS: [&str; 4] = ["Set up job", "Fetch the tools", "Compile it", "Complete job"];

/// The lines of [`GITHUB`], by step.
fn steps() -> Vec<String> {
    let mut steps = vec![String::new()];
    for line in GITHUB.split_inclusive('\n') {
        steps.extend((line.contains("##[group]Run ") || line.contains("Cleaning up")).then(String::new));
        steps.last_mut().unwrap().push_str(line);
    }
    steps
}

fn passed() -> String {
    GITHUB.split_inclusive('\n').filter(|line| !line.contains("rror")).collect()
}

fn titles(report: &whyred_parser::Report) -> Vec<&str> {
    report.sections.iter().map(|section| section.title.as_str()).collect()
}

#[test]
fn a_run_lists_each_job_once_with_the_names_of_its_steps() {
    let names: Vec<String> =
        STEPS.iter().zip([1, 2, 10, 11]).map(|(step, at)| format!("build/{at}_{step}.txt")).collect();
    // A step's file is stamped a moment before the job's.
    let texts: Vec<String> = steps().iter().map(|step| format!("\u{feff}{}", step.replace("5Z ", "1Z "))).collect();
    let mut files: Vec<File> =
        names.iter().zip(&texts).rev().map(|(name, text)| (&name[..], text.as_bytes())).collect();
    files.push(("build/system.txt", b"waiting\n"));
    let joined = open(zip(&files));
    assert_entries(&joined, &["input/build"]);

    let waiting = b"2026-03-01T09:59:00.0000000Z Requested labels: linux\n";
    files.extend([("1_build (1).txt", &waiting[..]), ("-2_build.txt", GITHUB.as_bytes()), ("notes.txt", b"hi\n")]);
    let whole = open(zip(&files));
    assert_entries(&whole, &["skipped input/1_build (1).txt: It only tells", "input/-2_build.txt", "input/notes.txt"]);
    for workspace in [joined, whole] {
        let report = &reports(&workspace)[0];
        assert_eq!((titles(report), report.lines), (STEPS.to_vec(), GITHUB.lines().count() as u64));
        assert_eq!(report.causes[0].section[0], "Compile it");
        assert_eq!(whyred_engine::files::table(&workspace).groups[0].jobs[0].name, "build");
    }
}

#[test]
fn numbered_files_of_no_run_are_all_logs() {
    let files: [File; 3] = [("a/1_one.txt", b"1\n"), ("a/2_two.txt", b"2\n"), ("a/system.txt", b"3\n")];
    assert_entries(&open(zip(&files)), &["input/a/1_one.txt", "input/a/2_two.txt", "input/a/system.txt"]);
}

pub fn gh_listing(job: &str, mark: &str) -> String {
    let lines = |(text, step): (&String, &str)| -> String {
        format!("{mark}{}", &text[usize::from(mark.ends_with('?'))..])
            .lines()
            .map(|line| format!("{job}\t{step}\t{line}\n"))
            .collect()
    };
    steps().iter().zip(STEPS).map(lines).collect()
}

#[test]
fn a_gh_listing_splits_into_its_jobs() {
    let listing = format!("{}{}", gh_listing("ci / linux", "\u{feff}").repeat(60), gh_listing("windows", "锘?"));
    for workspace in [open(&listing), open(utf_16(&listing, u16::to_le_bytes))] {
        assert_entries(&workspace, &["input/ci / linux", "input/windows"]);
        assert!(workspace.logs().map(|(_, log)| content(log)).eq([GITHUB.repeat(60), GITHUB.into()]));
        let reports = reports(&workspace);
        assert_eq!((reports[0].name.as_str(), titles(&reports[1])), ("ci / linux", STEPS.to_vec()));
    }
    let limited = open_within(&listing, Limits { files: 1, ..Limits::default() });
    assert_entries(&limited, &["input: Only the first 1 job"]);
}

#[test]
fn a_listing_of_one_job_keeps_its_path_and_its_line_numbers() {
    let workspace = open(format!("$ gh run view --log\n{}", gh_listing("build", "")));
    assert_entries(&workspace, &["input"]);
    assert_eq!(content(only_log(&workspace)), format!("$ gh run view --log\n{GITHUB}"));
}

#[test]
fn many_jobs_are_grouped_by_cause_with_the_failed_first() {
    let (passed, other) = (passed(), GITHUB.replace("'widget' undeclared", "expected a declaration"));
    let name =
        |job: usize| format!("test ({}, {job}).txt", ["linux-x64", "mac-x64", "linux-arm64", "mac-arm64"][job % 4]);
    let names: Vec<String> = (0..500).map(name).collect();
    let text = |job: usize| {
        if job % 4 == 2 {
            GITHUB
        } else if job == 1 {
            &other
        } else {
            &passed
        }
    };
    let files: Vec<File> = names.iter().enumerate().map(|(job, name)| (&name[..], text(job).as_bytes())).collect();
    let table = whyred_engine::files::table(&open(zip(&files)));
    let groups: Vec<_> = table.groups.iter().map(|group| (group.verdict, group.jobs.len())).collect();
    assert_eq!(groups, [(Verdict::Failed, 125), (Verdict::Failed, 1), (Verdict::Passed, 374)]);
    assert_eq!(table.groups[0].shared, ["linux-arm64"]);
    assert_eq!((table.summary.as_str(), table.first_failed().map(|id| id.0)), ("126 of 500 jobs failed.", Some(2)));
}

#[test]
fn of_two_failures_the_earlier_opens_first() {
    let job = |minute: u8, error: &str| {
        let lines = ["##[group]Run check", "##[endgroup]", error, "##[error]Process completed with exit code 1."];
        lines.map(|line| format!("2026-03-01T10:{minute}:00.0000000Z {line}\n")).concat()
    };
    let (gate, build) = (job(30, "error: a needed job failed"), job(20, "error: no space left"));
    let table =
        whyred_engine::files::table(&open(zip(&[("gate.txt", gate.as_bytes()), ("build.txt", build.as_bytes())])));
    assert_eq!(table.jobs().map(|job| &*job.name).collect::<Vec<_>>(), ["build.txt", "gate.txt"]);
}
