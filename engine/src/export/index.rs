//! A site's index: what is known of each log without downloading it.

use serde::{Deserialize, Serialize};

use crate::workspace::LogId;
use whyred_parser::log::Log;
use whyred_parser::report;
use whyred_parser::secrets::Mask;
use whyred_parser::triage::{self, GateSigns, Job, Role, Table};
use whyred_parser::units::{self, Micros};
use whyred_parser::verdict::Verdict;

pub const NAME: &str = "whyred-index.json";
pub const PAGE_NAME: &str = "index.html";
pub const SCRIPT_NAME: &str = "whyred.js";
/// All that stands in a site's folder beside the logs.
pub const SITE_FILES: [&str; 4] = [NAME, PAGE_NAME, SCRIPT_NAME, "whyred-history"];
pub const VERSION: u32 = 1;
/// Beside HTML and XML of any kind, these are what a browser would run, or a server run or render.
#[rustfmt::skip]
const ACTIVE: &[&str] = &[
    "svg", "svgz", "xht", "xsl", "xslt", "xsd", "wsdl", "rdf", "rss", "atom", "mht", "hta", "js", "mjs", "swf", "pdf",
    "php", "jsp", "asp", "aspx", "cgi", "md", "markdown",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Index {
    pub version: u32,
    pub files: Vec<File>,
    /// The viewer's files, each with the hash of what whyred wrote there.
    pub viewer: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Inside the folder of logs.
    pub path: String,
    /// Relative to the index. Empty for a file that was not published.
    pub url: String,
    /// Changes when the file has to be read again.
    pub stamp: String,
    /// The hash of the copy that whyred wrote.
    pub copy: Option<String>,
    pub logs: Vec<Summary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The path inside an archive.
    pub member: Option<String>,
    pub verdict: Verdict,
    pub duration_s: Option<f64>,
    /// With likely secrets masked.
    pub cause: Option<String>,
    pub is_wrapper: bool,
    // The first release wrote none of these.
    #[serde(default)]
    pub role: Role,
    pub gate_signs: Option<GateSigns>,
    pub ended: Option<Micros>,
}

impl Index {
    /// The error is a sentence for the reader.
    pub fn read(json: &str) -> Result<Self, &'static str> {
        super::read_stored(json, VERSION).map_err(|fault| match fault {
            super::Unread::Newer => "This index was written by a newer whyred.",
            super::Unread::Damaged => "This index is damaged, or whyred did not write it.",
        })
    }

    /// Where a link's log is now. The first release kept the ending of a copy such as `a.html`.
    pub fn current_url(&self, url: &str) -> String {
        let is_listed = |url: &str| self.files.iter().any(|file| file.url == url);
        Some(inert_url(url)).filter(|inert| is_listed(inert) && !is_listed(url)).unwrap_or_else(|| url.into())
    }

    pub fn logs(&self) -> impl Iterator<Item = (&File, &Summary)> {
        self.files.iter().flat_map(|file| file.logs.iter().map(move |log| (file, log)))
    }

    /// A job's `log` is its place in [`Self::logs`].
    pub fn table(&self) -> Table {
        table(self.logs().map(|(file, log)| (log.name_in(file), log)))
    }
}

fn table<'a>(named: impl Iterator<Item = (String, &'a Summary)>) -> Table {
    let jobs = (0..).zip(named).map(|(place, (name, log))| Job {
        name,
        verdict: log.verdict,
        role: log.role,
        gate_signs: log.gate_signs,
        failure: log.cause.clone(),
        is_wrapper: log.is_wrapper,
        log: Some(LogId(place)),
        duration: log.duration_s.map(units::micros),
        ended: log.ended,
        ..Job::default()
    });
    triage::table(None, jobs.collect())
}

/// What the most telling of some logs says, such as `build.log failed: No space left on device`.
pub fn answer<'a>(named: impl Iterator<Item = (String, &'a Summary)>) -> Option<String> {
    let table = table(named);
    let Job { name, verdict, failure, .. } = table.jobs().next()?;
    Some(match (verdict, failure) {
        (Verdict::Passed, _) => format!("{name} passed."),
        (Verdict::Failed, Some(cause)) => format!("{name} failed: {cause}"),
        (Verdict::Failed, None) => format!("{name} failed."),
        _ => format!("{name} does not say how it ended."),
    })
}

impl Summary {
    pub fn of(log: &Log, mask: &Mask) -> Self {
        let Job { verdict, role, gate_signs, failure, is_wrapper, duration, ended, .. } =
            report::job::of(log, LogId(0));
        let (cause, duration_s) = (failure.map(|text| mask.text(&text).into_owned()), duration.map(units::seconds));
        Self { member: log.member.clone(), verdict, duration_s, cause, is_wrapper, role, gate_signs, ended }
    }

    pub fn name_in(&self, file: &File) -> String {
        self.member.as_ref().map_or_else(|| file.path.clone(), |member| format!("{}/{member}", file.path))
    }
}

/// A log's text must not run on the site's origin, and servers go by a file's ending.
pub fn inert_url(url: &str) -> String {
    // `a.html.txt` gains an ending too, or it would clash with the copy of `a.html`.
    let name = url.trim_end_matches(".txt").rsplit('/').next().unwrap_or_default();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending).to_ascii_lowercase();
    let is_active = ending.contains("htm") || ending.ends_with("ml") || ACTIVE.contains(&ending.as_str());
    if is_active { format!("{url}.txt") } else { url.into() }
}
