//! The versions that a run names, and those that differ between two runs.

mod mentions;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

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
}

#[derive(Clone)]
struct Named {
    name: String,
    kind: VersionKind,
    /// Each with the line that first names it.
    versions: Vec<(String, LineNo)>,
}

impl Versions {
    /// Returns whether the line names any. The answer never depends on the values of its digits.
    pub fn note(&mut self, text: &str, line: LineNo) -> bool {
        let mut has_any = false;
        mentions::find(text, &mut |(kind, name, version)| {
            has_any = true;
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
        });
        has_any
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
