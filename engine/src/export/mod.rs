//! Whole logs on their way out, to a one-file page or a site.
//!
//! Only what the viewer shows leaves: an archive's other files stay behind, and so do the names of the folders
//! around the inputs.

pub mod fingerprint;
pub mod index;
#[cfg(test)]
mod leaks;
pub mod page;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::mem::{replace, take};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::workspace::{InputId, Progress, Workspace};
use index::Summary;
use page::Packed;
use whyred_parser::log::Log;
use whyred_parser::secrets::{Learner, Mask, Masker};
use whyred_parser::service::Facts;
use whyred_parser::store::Bytes;
use whyred_parser::text::encoding;
use whyred_parser::words;

const PART_BYTES: usize = 4 << 20;
const MOST_NAMED_SECRETS: usize = 5;

#[derive(Default)]
pub struct Export {
    is_masked: bool,
    /// While it is there, the files are being read for their secrets, and nothing is given out.
    learner: Option<Learner>,
    mask: Mask,
    /// Each with its name for the reader.
    files: Vec<(String, Bytes)>,
    /// What their service said, by the numbers of the files that are fetched jobs.
    facts: BTreeMap<usize, Arc<Facts>>,
    file: usize,
    offset: u64,
    masker: Masker,
    /// The name and summary of each log that may speak for all.
    summaries: Vec<(String, Summary)>,
    pub progress: Progress,
    pub secrets: Secrets,
}

/// The likely secrets in the files that have been read through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    pub count: u64,
    /// The first few, such as `build.log:12: access token`.
    pub places: Vec<String>,
    /// Whether there were too many different ones to follow each to the other lines that hold it.
    pub are_too_many: bool,
}

impl Export {
    /// To mask, it reads the files twice, since a secret may stand bare before the line that gives it away.
    pub fn new(is_masked: bool) -> Self {
        Self { is_masked, learner: is_masked.then(Learner::default), ..Self::default() }
    }

    /// For files whose secrets `mask` has learnt already.
    pub fn masked_by(mask: Mask) -> Self {
        let secrets = Secrets { are_too_many: mask.is_full(), ..Secrets::default() };
        Self { is_masked: true, masker: Masker::new(mask.clone()), mask, secrets, ..Self::default() }
    }

    /// Adds the logs of one input. `None` when it has none.
    pub fn add(&mut self, workspace: &Workspace, input: InputId) -> Option<Packed> {
        let logs = (0..).map(crate::workspace::LogId).take(workspace.entries().len());
        let logs = logs.filter(|&id| workspace.input_of(id) == Some(input) && workspace.reopened_from(id).is_none());
        let mut packed = None;
        for log in logs.filter_map(|id| workspace.log(id)) {
            let packed = packed.get_or_insert_with(|| Packed { path: input_path(log).into(), ..Packed::default() });
            packed.pasts.extend((!log.pasts().is_empty()).then(|| (log.member.clone(), log.pasts().to_vec())));
            self.facts.extend(log.source(false).facts.map(|facts| (self.files.len(), facts)));
            let Some(member) = &log.member else {
                self.push(log.name.clone(), log.source(false).bytes);
                continue;
            };
            for (name, bytes) in [(member.clone(), log.source(false).bytes)].into_iter().chain(step_files(log)) {
                packed.members.get_or_insert_default().push(name.clone());
                self.push(name, bytes);
            }
        }
        packed
    }

    /// Of the logs that are put forward, the most telling gives the answer.
    pub fn put_forward(&mut self, log: &Log) {
        self.summaries.push((log.name.clone(), Summary::of(log, &Mask::default())));
    }

    /// The verdict and the cause, in a line. Asking ends the first of two readings, to know every secret.
    pub fn answer(&mut self) -> io::Result<String> {
        while self.learner.is_some() && self.next_part()?.is_some() {}
        let answer = index::answer(self.summaries.iter().map(|(name, summary)| (name.clone(), summary)));
        Ok(self.mask.text(&answer.unwrap_or_default()).into_owned())
    }

    fn push(&mut self, name: String, bytes: Bytes) {
        self.progress.total += bytes.size() * if self.learner.is_some() { 2 } else { 1 };
        self.files.push((name, bytes));
    }

    /// The next few megabytes, with the number of their file. Every file gives at least one part, and a part
    /// may be empty.
    pub fn next_part(&mut self) -> io::Result<Option<(usize, Vec<u8>)>> {
        let (file, mut masked) = (self.file, Vec::new());
        let Some((name, bytes)) = self.files.get(file) else { return Ok(None) };
        let (plain, facts) = (bytes.read(self.offset, PART_BYTES)?, self.facts.get(&file).filter(|_| self.offset == 0));
        self.offset += plain.len() as u64;
        self.progress.done += plain.len() as u64;
        let is_last = self.offset == bytes.size();
        if is_last {
            (self.file, self.offset) = (file + 1, 0);
        }
        if let Some(learner) = &mut self.learner {
            learner.push(&plain, is_last);
            if let Some(learner) = self.learner.take_if(|_| self.file == self.files.len()) {
                let (files, facts, summaries) =
                    (take(&mut self.files), take(&mut self.facts), take(&mut self.summaries));
                *self = Self { files, facts, summaries, progress: self.progress, ..Self::masked_by(learner.finish()) };
            }
            return Ok(Some((0, Vec::new())));
        }
        let header = facts.map(|facts| if self.is_masked { facts.masked(&self.mask).header() } else { facts.header() });
        self.masker.push(&plain, is_last, &mut masked);
        if is_last {
            let findings = replace(&mut self.masker, Masker::new(self.mask.clone())).findings();
            let places = findings.first.iter().map(|(line, kind)| format!("{name}:{}: {}", line.0, kind.title()));
            self.secrets.add(Secrets { count: findings.count, places: places.collect(), are_too_many: false });
        }
        let mut part = if self.is_masked { masked } else { plain };
        part.splice(..0, header.unwrap_or_default().into_bytes());
        Ok(Some((file, part)))
    }
}

impl Secrets {
    /// Such as `7 likely secrets (a.log:3: access token, …)`.
    pub fn in_words(&self) -> String {
        let more = if self.count > self.places.len() as u64 { "; …" } else { "" };
        let limit = if self.are_too_many { "; too many to mask each on the other lines that repeat it" } else { "" };
        format!("{} ({}{more}{limit})", words::count(self.count, "likely secret"), self.places.join("; "))
    }

    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.places.extend(other.places.into_iter().take(MOST_NAMED_SECRETS - self.places.len()));
        self.are_too_many |= other.are_too_many;
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Unread {
    Newer,
    Damaged,
}

/// Reads JSON that has a `version`. That is read first, because a later version may have any shape.
pub fn read_stored<T: DeserializeOwned>(json: &str, newest: u32) -> Result<T, Unread> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let json = &*encoding::decode(json.as_bytes());
    match serde_json::from_str::<Versioned>(json) {
        Ok(Versioned { version }) if version > newest => Err(Unread::Newer),
        Ok(Versioned { version: 1.. }) => serde_json::from_str(json).or(Err(Unread::Damaged)),
        _ => Err(Unread::Damaged),
    }
}

/// Drops the folders that all the paths share, and returns them.
pub fn shorten(inputs: &mut [Packed]) -> String {
    let mut dropped = String::new();
    while let Some(end) = inputs.first().and_then(|first| first.path.find(['/', '\\'])) {
        let folder = inputs[0].path[..=end].to_owned();
        if !inputs.iter().all(|input| input.path.starts_with(&folder)) {
            break;
        }
        inputs.iter_mut().for_each(|input| input.path.replace_range(..=end, ""));
        dropped += &folder;
    }
    dropped
}

fn input_path(log: &Log) -> &str {
    let outer = log.member.as_deref().and_then(|member| log.path.strip_suffix(member));
    outer.map_or(log.path.as_str(), |outer| outer.trim_end_matches('/'))
}

/// A run's archive names a job's steps by their files. Each is kept as its first timestamp, which is all that is read.
fn step_files(log: &Log) -> Vec<(String, Bytes)> {
    let (Some(member), Some(job)) = (&log.member, log.job()) else { return Vec::new() };
    let Some(numbered) = member.strip_suffix(&format!("_{job}.txt")) else { return Vec::new() };
    let folder = numbered.rfind('/').map_or("", |end| &numbered[..=end]);
    let source = log.source(false);
    let steps = (1..).zip(source.steps.iter().filter_map(|step| step.as_file()));
    let files = steps.map(|(number, (name, stamp))| (format!("{number}_{name}.txt"), stamp.to_vec()));
    let files = files.chain([("system.txt".into(), Vec::new())]);
    files.map(|(name, bytes)| (format!("{folder}{job}/{name}"), bytes.into())).collect()
}
