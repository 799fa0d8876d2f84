//! One answer for many logs: how many jobs failed, for how many reasons, and each reason once.

mod answer;
mod markdown;
mod text;

use serde::Serialize;

use super::job;
use super::quote::{Quoted, quote};
use crate::compare::VersionChange;
use crate::diagnose::Cause;
use crate::log::{Log, Past, State};
use crate::outline::{Ending, SectionKind};
use crate::secrets::Mask;
use crate::triage::{self, Group, Job, Role, Table};
use crate::units::{LineNo, Micros, seconds};
use crate::verdict::Verdict;
use crate::work::LogId;

const EXCERPT_LINES: u64 = 5;
const LINE_BYTES: usize = 200;

/// It keeps a little of each log, so that the logs need not all be open at once.
#[derive(Default)]
pub struct Summary {
    /// Each job's `log` is its place in `details`.
    jobs: Vec<Job>,
    details: Vec<Details>,
    /// By a file's name, the first job that has it, and that job's path.
    files: foldhash::HashMap<String, (usize, String)>,
    /// `None` for a summary that is not to be masked, which spares reading each log for its secrets.
    masks: Option<Vec<Mask>>,
}

#[derive(Default)]
struct Details {
    ending: Option<Ending>,
    /// Or has yet to start.
    is_running: bool,
    cause: Option<Cause>,
    past: Option<Past>,
    /// The step that holds the cause.
    step: Option<String>,
    excerpt: Vec<(LineNo, String)>,
    slowest_step: Option<(String, Micros)>,
    /// Why the log is not all there.
    missing: Option<String>,
    /// Such as that a limit was reached.
    notices: Vec<String>,
    baseline: Option<Baseline>,
}

struct Baseline {
    has_failed: bool,
    duration: Option<Micros>,
    versions: Vec<VersionChange>,
}

/// `whyred report --summary --json`. Fields are only ever added.
#[derive(Serialize)]
pub struct Json {
    version: u32,
    verdict: Verdict,
    headline: String,
    jobs: Vec<JsonJob>,
    groups: Vec<JsonGroup>,
}

#[derive(Serialize)]
struct JsonJob {
    name: String,
    verdict: Verdict,
    ending: Option<&'static str>,
    duration_s: Option<f64>,
    url: Option<String>,
    missing: Option<String>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct JsonGroup {
    text: Option<String>,
    location: Option<String>,
    jobs: Vec<String>,
    role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<super::schema::FailureHistory>,
    shared: Vec<String>,
    versions: Vec<crate::compare::schema::ChangedVersion>,
}

impl Summary {
    /// For Markdown, which leaves this computer.
    pub fn masked() -> Self {
        Self { masks: Some(Vec::new()), ..Self::default() }
    }

    /// The log must be read through. A failure report adds the jobs that it lists.
    pub fn add(&mut self, log: &Log) {
        if let Some(masks) = &mut self.masks {
            masks.push(log.mask());
        }
        let id = |details: &[Details]| LogId(details.len() as u32);
        let Some(table) = log.jobs() else {
            let mut job = job::of(log, id(&self.details));
            if job.name == log.path {
                job.name = self.short_name(log);
            }
            self.jobs.push(job);
            return self.details.push(Details::of(log, self.masks.is_some()));
        };
        for job in table.jobs() {
            self.jobs.push(Job { log: Some(id(&self.details)), line: None, ..job.clone() });
            self.details.push(Details::default());
        }
    }

    /// A file goes by its name, until another has the same.
    fn short_name(&mut self, log: &Log) -> String {
        let (first, path) = self.files.entry(log.name.clone()).or_insert((self.jobs.len(), log.path.clone()));
        let Some(first) = self.jobs.get_mut(*first) else { return log.name.clone() };
        first.name.clone_from(path);
        log.path.clone()
    }

    /// For an input that gave no log, and may have been a job that failed.
    pub fn add_unreadable(&mut self, path: &str, message: &str) {
        self.jobs.push(Job { name: path.into(), log: Some(LogId(self.details.len() as u32)), ..Job::default() });
        self.details.push(Details {
            missing: Some(message.into()),
            notices: vec![message.into()],
            ..Details::default()
        });
    }

    /// Passed only if every job is known to have passed, or was allowed to fail.
    pub fn verdict(&self) -> Verdict {
        let has = |verdict| self.jobs.iter().any(|job| job.verdict == verdict && job.role != Role::Allowed);
        match () {
            () if has(Verdict::Failed) => Verdict::Failed,
            () if has(Verdict::Unknown) || self.jobs.is_empty() => Verdict::Unknown,
            () => Verdict::Passed,
        }
    }

    /// Such as `5 of 12 jobs failed, for 2 reasons`.
    pub fn headline(&self) -> String {
        answer::headline(self, &self.table())
    }

    pub fn text(&self) -> String {
        text::of(self)
    }

    pub fn markdown(&self) -> String {
        markdown::of(self)
    }

    pub fn json(&self) -> Json {
        let table = self.table();
        let job = |(job, details): (&Job, &Details)| JsonJob {
            name: job.name.clone(),
            verdict: job.verdict,
            ending: details.ending.map(Ending::name),
            duration_s: job.duration.map(seconds),
            url: job.url.clone(),
            missing: details.missing.clone(),
            notices: details.notices.clone(),
        };
        let group = |group: &Group| JsonGroup {
            text: group.failure.clone(),
            location: self.location(group).map(str::to_owned),
            jobs: group.jobs.iter().map(|job| job.name.clone()).collect(),
            role: match group.role {
                Role::Own => "cause",
                Role::Allowed => "allowed",
                Role::Cancelled => "cancelled",
                Role::Gate => "gate",
            },
            history: self.past(group).map(super::history),
            shared: group.shared.clone(),
            versions: self.versions(group).into_iter().map(VersionChange::report).collect(),
        };
        let is_listed = |group: &&Group| group.verdict == Verdict::Failed || group.failure.is_some();
        Json {
            version: super::VERSION,
            verdict: self.verdict(),
            headline: answer::headline(self, &table),
            jobs: self.jobs.iter().zip(&self.details).map(job).collect(),
            groups: table.groups.iter().filter(is_listed).map(group).collect(),
        }
    }

    fn table(&self) -> Table {
        let mut table = triage::table(None, self.jobs.clone());
        table.groups.sort_by_key(|group| {
            group.role != Role::Own || self.past(group).is_none_or(|past| past.state != State::New)
        });
        table
    }

    fn past(&self, group: &Group) -> Option<&Past> {
        self.details(&group.jobs[0]).past.as_ref()
    }

    fn details(&self, job: &Job) -> &Details {
        &self.details[job.log.unwrap_or_default().0 as usize]
    }

    fn location(&self, group: &Group) -> Option<&str> {
        self.details(&group.jobs[0]).cause.as_ref().filter(|_| group.role.bystanders().is_none())?.location.as_deref()
    }

    /// What changed for every job of the group that has a baseline. What its cause names comes first.
    fn versions(&self, group: &Group) -> Vec<&VersionChange> {
        let mut baselines = group.jobs.iter().filter_map(|job| self.details(job).baseline.as_ref());
        let mut changes: Vec<&VersionChange> = baselines.next().iter().flat_map(|first| &first.versions).collect();
        for baseline in baselines {
            let names: foldhash::HashSet<&str> = baseline.versions.iter().map(|change| change.name.as_str()).collect();
            changes.retain(|change| names.contains(change.name.as_str()));
        }
        let excerpt = self.details(&group.jobs[0]).excerpt.iter().map(|(_, line)| line);
        let said: String =
            group.failure.iter().chain(excerpt).map(|text| text.to_lowercase().replace('-', "_") + " ").collect();
        let is_named = |name: &str| {
            let name = name.rsplit('/').next().unwrap_or(name).to_lowercase().replace('-', "_");
            said.split(|mark: char| !mark.is_alphanumeric() && mark != '_').any(|word| word == name)
        };
        // A new major version breaks more than a patch does.
        let kept_parts = |change: &VersionChange| {
            change.from[0].split('.').zip(change.to[0].split('.')).take_while(|(one, other)| one == other).count()
        };
        let is_runners = |change: &VersionChange| change.name.starts_with("runner");
        changes.sort_by_cached_key(|change| (!is_named(&change.name), is_runners(change), kept_parts(change)));
        changes
    }
}

impl Details {
    fn of(log: &Log, is_masked: bool) -> Self {
        let Some(analysis) = log.analysis() else { return Self::default() };
        let (outline, cause) = (&analysis.outline, analysis.diagnosis.causes.first());
        let steps = outline.sections.iter().filter(|section| section.kind == SectionKind::Step);
        let slowest = steps.filter_map(|step| Some((step.title.clone(), step.duration?))).max_by_key(|(_, time)| *time);
        let comparison = log.comparison().filter(|comparison| !comparison.has_little_in_common());
        Self {
            ending: analysis.diagnosis.ending,
            is_running: log.facts().is_some_and(|facts| facts.state.is_under_way()),
            cause: cause.cloned(),
            past: cause.and_then(|cause| log.past_of(cause)).cloned(),
            step: cause.and_then(|cause| outline.path(cause.line).into_iter().next()),
            excerpt: cause.map(|cause| excerpt(log, cause, is_masked)).unwrap_or_default(),
            slowest_step: slowest,
            missing: log.facts().and_then(|facts| Some(facts.missing.as_ref()?.message.clone())),
            notices: log.notices(),
            baseline: comparison.map(|comparison| Baseline {
                has_failed: comparison.has_baseline_failed,
                duration: comparison.baseline_duration,
                versions: comparison.versions.clone(),
            }),
        }
    }
}

/// The few lines of its block around the cause. None, where the block is that line alone.
fn excerpt(log: &Log, cause: &Cause, is_masked: bool) -> Vec<(LineNo, String)> {
    let lines = cause.lines_around(EXCERPT_LINES);
    let shown = |quoted: Quoted| if is_masked { quoted.masked } else { quoted.plain };
    let quoted = if lines.len() > 1 { quote(&log.text, lines, LINE_BYTES).unwrap_or_default() } else { Vec::new() };
    let numbered = (lines.first.0..).map(LineNo).zip(quoted.into_iter().map(shown));
    let is_own = |line| log.analysis().is_none_or(|it| it.outline.tasks.share_prefix(line, cause.line));
    numbered.filter(|(number, line)| !line.is_empty() && is_own(*number)).collect()
}

#[cfg(test)]
mod tests;
