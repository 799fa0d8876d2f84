//! The versions that a run names, and those that differ between two runs.

mod mentions;
mod questions;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::questions::{Heard, Questions};
use super::schema::ChangedVersion;
use crate::units::LineNo;

const MOST_NAMES: usize = 50_000;
/// A build may hold a few versions of one package. With more, the number is a counter or a measurement.
const MOST_VERSIONS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum VersionKind {
    Package,
    Tool,
    Image,
    Action,
}

impl VersionKind {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Tool => "tool",
            Self::Image => "image",
            Self::Action => "action",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VersionChange {
    pub name: String,
    pub kind: VersionKind,
    /// The versions that only the baseline names. Never empty.
    pub from: Vec<String>,
    /// The versions that only the log names. Never empty.
    pub to: Vec<String>,
    /// Where the first of `to` is named.
    pub line: LineNo,
    pub baseline_line: LineNo,
}

#[derive(Clone, Default)]
pub struct Versions {
    /// By name in lower case with `-` for `_`, since installers spell one package both ways.
    named: HashMap<String, Named>,
    key: String,
    questions: Questions,
}

/// What a line did for the versions. It never depends on the values of the line's digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Noted {
    Nothing,
    /// The same line again would add nothing.
    Version,
    /// Its meaning depends on the lines around it, so it must be noted each time.
    InContext,
}

#[derive(Clone)]
struct Named {
    name: String,
    kind: VersionKind,
    /// Each with the line that first names it.
    versions: Vec<(String, LineNo)>,
}

impl VersionChange {
    /// `numpy 1.26.4 → 2.0.0`
    pub fn in_words(&self, quote: &dyn Fn(&str) -> String) -> String {
        format!("{} {} → {}", quote(&self.name), quote(&self.from.join(", ")), quote(&self.to.join(", ")))
    }

    pub fn report(&self) -> ChangedVersion {
        ChangedVersion {
            name: self.name.clone(),
            kind: self.kind.name().into(),
            from: self.from.clone(),
            to: self.to.clone(),
            line: self.line.0,
            baseline_line: self.baseline_line.0,
        }
    }
}

impl Versions {
    pub fn note(&mut self, text: &str, line: LineNo) -> Noted {
        let mut noted = Noted::Nothing;
        mentions::find(text, &mut |(kind, name, version)| {
            noted = Noted::Version;
            self.add(kind, name, version, line);
        });
        match self.questions.hear(text, line) {
            Heard::Nothing => return noted,
            Heard::Unpaired => {}
            Heard::Answer(kind, name, version) => self.add(kind, &name, version, line),
        }
        Noted::InContext
    }

    fn add(&mut self, kind: VersionKind, name: &str, version: &str, line: LineNo) {
        self.key.clear();
        self.key.extend(name.chars().map(|letter| if letter == '_' { '-' } else { letter.to_ascii_lowercase() }));
        if !self.named.contains_key(&self.key) && self.named.len() < MOST_NAMES {
            self.named.insert(self.key.clone(), Named { name: name.into(), kind, versions: Vec::new() });
        }
        if let Some(named) = self.named.get_mut(&self.key)
            && named.versions.len() <= MOST_VERSIONS
            && !named.has(version)
        {
            named.versions.push((version.into(), line));
        }
    }

    /// Each name with its kind and versions, in no order.
    pub fn all(&self) -> impl Iterator<Item = (&str, VersionKind, Vec<&str>)> {
        let named = self.named.values().filter(|named| named.versions.len() <= MOST_VERSIONS);
        named.map(|named| (&*named.name, named.kind, named.versions.iter().map(|(version, _)| &**version).collect()))
    }

    pub fn changes_since(&self, baseline: &Self) -> Vec<VersionChange> {
        let change = |(key, now): (&String, &Named)| {
            let before = baseline.named.get(key)?;
            let ((from, baseline_line), (to, line)) = (before.without(now)?, now.without(before)?);
            Some(VersionChange { name: now.name.clone(), kind: now.kind, from, to, line, baseline_line })
        };
        let mut changes: Vec<VersionChange> = self.named.iter().filter_map(change).collect();
        changes.sort_by(|one, other| (one.line, &one.name).cmp(&(other.line, &other.name)));
        changes
    }
}

impl Named {
    fn has(&self, version: &str) -> bool {
        self.versions.iter().any(|(known, _)| known.trim_start_matches('v') == version.trim_start_matches('v'))
    }

    /// The versions that `other` lacks, and the line of the first.
    fn without(&self, other: &Self) -> Option<(Vec<String>, LineNo)> {
        let only = self.versions.iter().filter(|(version, _)| !other.has(version));
        let line = only.clone().next().filter(|_| self.versions.len() <= MOST_VERSIONS)?.1;
        Some((only.map(|(version, _)| version.clone()).collect(), line))
    }
}
