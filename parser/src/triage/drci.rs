//! PyTorch Dr. CI's report: a JSON object that lists a pull request's failed jobs by category.

use memchr::memmem;
use serde_json::{Map, Value};

use super::{Job, Table, grouping, mend};
use crate::text::encoding;
use crate::text::terminal::{Screen, Style};
use crate::units::LineNo;
use crate::verdict::Verdict;
use crate::words::{clip, is_web_address};

/// A report is read in one go, so a larger file opens as ordinary JSON. This holds some 3,000 jobs.
pub const LARGEST_BYTES: usize = 4 << 20;
const CATEGORIES: [&str; 6] = ["FAILED", "FLAKY", "BROKEN_TRUNK", "UNSTABLE", "UNKNOWN", "AWAITING_APPROVAL"];
const MOST_LINES_ABOVE: usize = 4;
const FIELD_BYTES: usize = 2000;

pub struct Report {
    pub table: Table,
    /// The jobs as lines to read, which [`Job::line`] counts.
    pub text: String,
    pub was_damaged: bool,
    pub notice: Option<String>,
}

/// Whether a file that starts with `head` may be a report.
pub fn starts(head: &[u8]) -> bool {
    object_start(head).is_some()
}

/// The object opens with a category, below a title at most.
fn object_start(head: &[u8]) -> Option<usize> {
    let top = &head[..head.len().min(1 << 10)];
    let is_category = |rest: &[u8]| {
        let key = rest.trim_ascii_start().strip_prefix(b"\"").unwrap_or_default();
        CATEGORIES.iter().any(|name| key.strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"\":")))
    };
    let start = memchr::memchr_iter(b'{', top).find(|&at| is_category(&top[at + 1..]))?;
    (memmem::find_iter(&top[..start], b"\n").count() <= MOST_LINES_ABOVE).then_some(start)
}

pub fn read(bytes: &[u8]) -> Option<Report> {
    let (title, json) = bytes.split_at(object_start(bytes)?);
    let json = String::from_utf8_lossy(json);
    let intact = serde_json::from_str::<Value>(json.trim_end().trim_end_matches('`')).ok();
    let (was_damaged, mut notice) = (intact.is_none(), None);
    let Value::Object(mut categories) = intact.or_else(|| {
        let mended = mend::mend(&json)?;
        notice = mended.was_cut_off.then(|| "The report is cut off, so jobs may be missing. Copy it again.".to_owned());
        serde_json::from_str(&mended.json).ok()
    })?
    else {
        return None;
    };

    let title = encoding::decode(title);
    let title = title.lines().map(plain);
    let title = title.into_iter().find(|line| !line.is_empty() && !line.starts_with("```"));
    let mut lines = vec![title.clone().unwrap_or_else(|| "Dr. CI report".into())];
    let known = CATEGORIES.map(|name| categories.remove_entry(name));
    let mut jobs = Vec::new();
    for (category, records) in known.into_iter().flatten().chain(categories) {
        for record in records.as_array().into_iter().flatten() {
            jobs.push(job(&plain(&category), record.as_object()?, &mut lines));
        }
    }
    Some(Report { table: grouping::table(title, jobs), text: lines.join("\n") + "\n", was_damaged, notice })
}

/// Reads one job, and adds its lines to the text.
fn job(category: &str, record: &Map<String, Value>, lines: &mut Vec<String>) -> Job {
    let field = |key: &str| record.get(key).and_then(Value::as_str).map(plain).filter(|text| !text.is_empty());
    let link = |key: &str| field(key).filter(|url| is_web_address(url));
    let list = |key: &str| -> Vec<String> {
        let texts = record.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        texts.flat_map(str::lines).map(plain).filter(|line| !line.is_empty()).collect()
    };
    let failures =
        Some(list("failure_lines")).filter(|lines| !lines.is_empty()).unwrap_or_else(|| list("failure_captures"));
    let job = Job {
        name: field("name").or_else(|| field("jobName")).unwrap_or_else(|| "A job with no name".into()),
        verdict: match field("conclusion").as_deref() {
            _ if category == "AWAITING_APPROVAL" => Verdict::Unknown,
            Some("success") => Verdict::Passed,
            Some("pending" | "queued" | "skipped" | "neutral") => Verdict::Unknown,
            _ => Verdict::Failed,
        },
        failure: failures.first().cloned(),
        is_wrapper: failures.first().is_some_and(|line| grouping::is_wrapper(line)),
        line: Some(LineNo(lines.len() as u64 + 2 + u64::from(!failures.is_empty()))),
        category: Some(category.into()),
        finished_at: field("completed_at"),
        url: link("html_url"),
        log_url: link("logUrl"),
        ..Job::default()
    };
    lines.extend([String::new(), format!("{category}  {}", job.name)]);
    lines.extend(failures.iter().map(|line| format!("    {line}")));
    for (label, value) in [("finished", &job.finished_at), ("job", &job.url), ("log", &job.log_url)] {
        lines.extend(value.iter().map(|value| format!("    {label}: {value}")));
    }
    job
}

/// One line with no escapes or controls.
fn plain(text: &str) -> String {
    let mut screen = Screen::default();
    screen.draw(text.replace(['\n', '\r', '\u{a0}'], " ").as_bytes(), Style::default());
    clip(screen.text().trim(), FIELD_BYTES)
}
