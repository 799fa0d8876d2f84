use serde_json::{Value, json};
use whyred_parser::Verdict;

use crate::harness::*;

const QUOTED: &str = r#""reason": "quota of C:\Work is used up","#;

fn job(name: &str, failure: &str) -> Value {
    let (url, log) = (format!("https://ci.example/{}", name.len()), "javascript:alert(1)");
    json!({"name": name, "conclusion": "failure", "completed_at": "2026-03-01T10:00:00Z", "html_url": url,
           "logUrl": log, "failure_lines": [failure, "more"], "failure_captures": [failure], "id": 7})
}

pub fn drci() -> Value {
    let wrapped = |name, id| job(name, &format!("RuntimeError: Command run {id} failed with exit code 1"));
    json!({
        "FAILED": [wrapped("test (int8, linux.arm64)", "9f86d081884c7d65"), job("test (int8, linux.x64)", QUOTED)],
        "FLAKY": [wrapped("bench (fp16, linux.arm64)", "2c26b46b68ffc68f")],
        "UNSTABLE": [],
    })
}

#[test]
fn a_report_is_a_table_whether_valid_or_damaged_and_titled_or_not() {
    for valid in [drci().to_string(), format!("{:#}", drci())] {
        let damaged = valid.replace("\\\"", "\"").replace("\\\\", "\\");
        for (json, repair) in [(&valid, "layout"), (&damaged, "json")] {
            for title in [None, Some("Add a cache - #12")] {
                let workspace =
                    open(format!("{}{json}\n", title.map_or(String::new(), |title| format!("{title}\n\n"))));
                let (log, report) = (only_log(&workspace), &reports(&workspace)[0]);
                let table = log.jobs().unwrap();
                assert_eq!((table.title.as_deref(), report.verdict), (title, Verdict::Failed));
                assert_eq!(report.repairs, [repair]);
                assert!(table.summary.contains("2 of the 3 show only a wrapper"), "{}", table.summary);
                assert_eq!(table.groups[0].shared, ["linux.arm64"]);
                assert_eq!(report.causes.iter().map(|cause| cause.count).collect::<Vec<_>>(), [2, 1]);
                assert_eq!(report.causes[1].text, QUOTED);
                assert_eq!(shown(log).lines().nth(report.causes[1].line as usize - 1).map(str::trim), Some(QUOTED));
            }
        }
    }
}

#[test]
fn the_json_report_lists_the_jobs_with_web_links_only() {
    let report = serde_json::to_value(report(drci().to_string())).unwrap();
    let job = json!({"name": "test (int8, linux.x64)", "category": "FAILED", "url": "https://ci.example/22",
                     "log_url": null, "failure": QUOTED});
    assert_eq!(report["jobs"][2], job);
}

#[test]
fn no_break_spaces_from_a_web_page_are_spaces() {
    assert_eq!(report(drci().to_string().replace(' ', "\u{a0}")), report(drci().to_string()));
}

#[test]
fn commas_after_last_items_are_mended() {
    let valid = format!("{:#}", drci());
    let loose =
        valid.lines().map(|line| if line.ends_with([',', '{', '[']) { line.into() } else { format!("{line},") });
    let loose = report(loose.collect::<Vec<String>>().join("\n").trim_end_matches(','));
    assert_eq!((loose.jobs, loose.repairs), (report(valid).jobs, vec!["json".into()]));
}

#[test]
fn a_report_that_is_cut_off_keeps_its_whole_jobs() {
    let json = drci().to_string();
    let report = report(&json[..json.find("FLAKY").unwrap() + 20]);
    assert_eq!(report.jobs.unwrap().len(), 2);
    assert!(report.notices[0].starts_with("The report is cut off"));
}
