use super::*;
use crate::units::SECOND;

fn job(name: &str, failure: &str) -> Job {
    let verdict = if failure.is_empty() { Verdict::Passed } else { Verdict::Failed };
    let failure = Some(failure.to_owned()).filter(|failure| !failure.is_empty());
    Job { name: name.into(), verdict, failure, log: Some(LogId(0)), ..Job::default() }
}

fn headings(jobs: Vec<Job>) -> Vec<String> {
    let heading = |group: Group| format!("{} {}", group.jobs.len(), group.failure.unwrap_or_default());
    table(None, jobs).groups.into_iter().map(heading).collect()
}

#[test]
fn no_job_is_listed_under_words_that_it_did_not_print() {
    let jobs = ["assert 404 == 200", "assert 500 == 200", "assert 404 == 200", "lost peer 17", "lost peer 23"];
    let expected = ["2 assert 404 == 200", "2 lost peer …", "1 assert 500 == 200"];
    assert_eq!(headings(jobs.map(|failure| job("test", failure)).into()), expected);
}

#[test]
fn cancelled_jobs_and_gates_come_last() {
    let timed = |job: Job, start: i64, end: i64, lacks_checkout| Job {
        duration: Some((end - start) * SECOND),
        ended: Some(end * SECOND),
        gate_signs: Some(GateSigns { has_firm_cause: false, lacks_checkout }),
        ..job
    };
    let cancelled = |name| Job { role: Role::Cancelled, ..job(name, "The operation was canceled.") };
    let jobs = vec![
        timed(job("ci", "exit code 1"), 61, 63, true),
        cancelled("mac"),
        cancelled("win"),
        timed(job("all tests", "exit code 1"), 0, 60, false),
    ];
    let summary = table(None, jobs.clone()).summary;
    assert_eq!(summary, "1 of 4 jobs failed. 2 were cancelled. One only gates on others.");
    assert_eq!(headings(jobs.clone()), ["1 exit code 1", "2 Cancelled", "1 Failed only because other jobs did"]);
    assert_eq!(headings(jobs[..1].into()), ["1 exit code 1"]);
}

#[test]
fn a_job_that_has_the_words_of_two_groups_hides_neither() {
    let failure = |os: &str, python: &str| match (os, python) {
        ("windows", _) => "no such path",
        (_, "3.13") => "no such module",
        _ => "",
    };
    let pairs = ["linux", "macos", "windows"].into_iter().flat_map(|os| ["3.12", "3.13"].map(|python| (os, python)));
    let jobs = pairs.map(|(os, python)| job(&format!("test ({os}, {python})"), failure(os, python)));
    let shared: Vec<String> = table(None, jobs.collect()).groups.iter().map(|group| group.shared.join(" ")).collect();
    assert_eq!(shared, ["3.13", "windows", ""]);
}
