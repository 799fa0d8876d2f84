//! Links. The query says which logs to open, and the fragment what to show of them.
//!
//! Links are kept for years: a key never changes its meaning, and one that is not known is ignored.

mod query;
mod runs;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use crate::export::fingerprint::Fingerprint;
use crate::view::{Filter, FoldBase, Folds, Pattern, RowKey};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use whyred_parser::diagnose::Severity;
use whyred_parser::secrets;
use whyred_parser::units::{LineNo, LineRange};

pub use query::{Wanted, is_local};
pub use runs::RunFilter;

const VERSION: u32 = 1;
/// Of each kind. Stepping through matches opens folds without end, and an address must stay short.
const MOST_FOLDS: usize = 100;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/').remove(b':');

pub const DAMAGED: &str = "This link is damaged, perhaps cut short when it was copied. Ask for it again.";
pub const NEWER: &str = "This link was made by a newer whyred. Open it in a newer viewer to see what it points to.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Link {
    pub lines: Option<LineRange>,
    /// The line to open at, where the reader jumped on from `lines` or selected none.
    pub jumped_to: Option<LineNo>,
    /// Which of several inputs, from 1.
    pub input: Option<u32>,
    /// The path inside an archive or a folder.
    pub file: Option<String>,
    /// Whether it is to the text before any repair.
    pub is_original: bool,
    /// The passing run, where it is among the open logs.
    pub baseline: Option<String>,
    pub pattern: Pattern,
    pub filter: Filter,
    pub folds: Folds,
    pub time: Option<(i64, i64)>,
    /// Where the first and the last of `lines` start in the original, when line breaks were restored.
    pub offsets: Option<(u64, u64)>,
    pub fingerprint: Option<Fingerprint>,
    /// A packed excerpt, which takes the place of a log.
    pub excerpt: Option<String>,
    /// For logs that are a series of runs, while their dashboard covers them.
    pub dashboard: Option<RunFilter>,
}

impl Link {
    /// With its `#`. Empty when there is nothing to say.
    pub fn fragment(&self) -> String {
        let pairs = self.pairs();
        let version = (!pairs.is_empty()).then(|| format!("v={VERSION}"));
        let parts: Vec<String> = self.lines.map(lines).into_iter().chain(version).chain(pairs).collect();
        if parts.is_empty() { String::new() } else { format!("#{}", parts.join("&")) }
    }

    /// The fragment for one line.
    pub fn at(self, line: LineNo) -> String {
        Self { lines: Some(LineRange::single(line)), ..self }.fragment()
    }

    fn pairs(&self) -> Vec<String> {
        let (pattern, filter, folds) = (&self.pattern, &self.filter, &self.folds);
        let mut pairs = Vec::new();
        let mut put = |key: &str, value: Option<String>| pairs.extend(value.map(|value| format!("{key}={value}")));
        let flag = |is_set: bool| is_set.then(|| "1".to_owned());
        put("input", self.input.map(|input| input.to_string()));
        put("file", self.file.as_deref().map(escape));
        put("original", flag(self.is_original));
        put("baseline", self.baseline.as_deref().map(escape));
        if !pattern.text.is_empty() {
            put("q", Some(escape(&pattern.text)));
            put("regex", flag(pattern.is_regex));
            put("case", flag(pattern.is_case_sensitive));
        }
        put("matching", flag(filter.only_matches));
        filter.include.iter().for_each(|term| put("include", Some(escape(term))));
        filter.exclude.iter().for_each(|term| put("exclude", Some(escape(term))));
        put("level", filter.severity.map(|level| if level == Severity::Error { "error" } else { "warning" }.into()));
        put("new", flag(filter.only_new));
        put("within", filter.lines.map(lines));
        put("task", filter.task.as_ref().map(|task| escape(&task.name)));
        put("task-at", filter.task.as_ref().map(|task| task.line.0.to_string()));
        put("context", (filter.context > 0).then(|| filter.context.to_string()));
        let base = match folds.base {
            FoldBase::Automatic => None,
            FoldBase::Open => Some("open".into()),
            FoldBase::Closed => Some("closed".into()),
        };
        put("folds", base);
        for (name, state) in [("open", true), ("closed", false)] {
            put(name, list(&mut folds.sections.iter().filter(|(_, is_open)| **is_open == state).map(|(key, _)| *key)));
        }
        for (name, lines) in [("noise", &folds.noise), ("long", &folds.long_lines)] {
            put(name, list(&mut lines.iter().map(|&line| RowKey::header(line, 0))));
        }
        put("at", self.jumped_to.map(|line| line.0.to_string()));
        put("time", self.time.map(|(from, to)| format!("{from},{to}")));
        put("bytes", self.offsets.map(|(first, last)| format!("{first},{last}")));
        put("sum", self.fingerprint.map(|Fingerprint { size, hash }| format!("{size}.{hash:08x}")));
        put("excerpt", self.excerpt.clone());
        put("view", self.dashboard.as_ref().map(|_| "runs".into()));
        pairs.extend(self.dashboard.as_ref().map(RunFilter::pairs).unwrap_or_default());
        pairs
    }

    /// The error is a message for the reader.
    pub fn read(fragment: &str) -> Result<Self, &'static str> {
        let parts = fragment.trim_start_matches('#').split('&').filter(|part| !part.is_empty());
        match parts.clone().find_map(|part| part.strip_prefix("v=")).map(str::parse) {
            None | Some(Ok(VERSION)) => {}
            Some(Ok(2..)) => return Err(NEWER),
            Some(_) => return Err(DAMAGED),
        }
        let mut link = Self::default();
        for part in parts {
            let read = match part.split_once('=') {
                Some(("view", "runs")) => {
                    link.dashboard = Some(RunFilter::read(fragment));
                    continue;
                }
                Some((key, value)) => link.set(key, &unescape(value)),
                None => read_lines(part).map(|lines| link.lines = Some(lines)),
            };
            read.ok_or(DAMAGED)?;
        }
        Ok(link)
    }

    fn set(&mut self, key: &str, value: &str) -> Option<()> {
        let (filter, folds, is_set) = (&mut self.filter, &mut self.folds, value != "0");
        match (key, value) {
            ("input", _) => self.input = Some(value.parse().ok().filter(|&input| input > 0)?),
            ("file", _) => self.file = Some(value.into()),
            ("original", _) => self.is_original = is_set,
            ("baseline", _) => self.baseline = Some(value.into()),
            ("q", _) => self.pattern.text = value.into(),
            ("regex", _) => self.pattern.is_regex = is_set,
            ("case", _) => self.pattern.is_case_sensitive = is_set,
            ("matching", _) => filter.only_matches = is_set,
            ("include", _) => filter.include.push(value.into()),
            ("exclude", _) => filter.exclude.push(value.into()),
            ("level", "error") => filter.severity = Some(Severity::Error),
            ("level", "warning") => filter.severity = Some(Severity::Warning),
            ("new", _) => filter.only_new = is_set,
            ("within", _) => filter.lines = Some(read_lines(value)?),
            ("task", _) => filter.task.get_or_insert_default().name = value.into(),
            ("task-at", _) => filter.task.get_or_insert_default().line = read_line(value)?,
            ("context", _) => filter.context = value.parse().ok()?,
            ("folds", "open") => folds.base = FoldBase::Open,
            ("folds", "closed") => folds.base = FoldBase::Closed,
            ("level" | "folds", _) => return None,
            ("open" | "closed" | "noise" | "long", _) => {
                for item in value.split(',') {
                    let (line, nth) = item.split_once('.').unwrap_or((item, "0"));
                    let line = read_line(line)?;
                    match key {
                        "noise" => _ = folds.noise.insert(line),
                        "long" => _ = folds.long_lines.insert(line),
                        _ => _ = folds.sections.insert(RowKey::header(line, nth.parse().ok()?), key == "open"),
                    }
                }
            }
            ("at", _) => self.jumped_to = Some(read_line(value)?),
            ("time", _) => self.time = Some(pair(value).filter(|&(from, to): &(i64, i64)| from < to)?),
            ("bytes", _) => self.offsets = Some(pair(value)?),
            ("sum", _) => {
                let (size, hash) = value.split_once('.').filter(|(_, hash)| hash.len() == 8)?;
                self.fingerprint =
                    Some(Fingerprint { size: size.parse().ok()?, hash: u32::from_str_radix(hash, 16).ok()? });
            }
            ("excerpt", _) => self.excerpt = Some(value.into()),
            _ => {}
        }
        Some(())
    }

    /// Without what ties it to the bytes of one log.
    pub fn view(&self) -> Self {
        Self { offsets: None, fingerprint: None, ..self.clone() }
    }

    /// Without a fingerprint, unless it names something that a change to the log would move.
    pub fn tidied(self) -> Self {
        let folds = Folds::all(self.folds.base);
        let names_lines = self.lines.or(self.filter.lines).is_some() || self.jumped_to.is_some();
        let names_a_place = names_lines || self.time.is_some() || self.folds != folds;
        Self { fingerprint: self.fingerprint.filter(|_| names_a_place), ..self }
    }

    /// What is searched for, or filtered by.
    pub fn terms(&self) -> Vec<String> {
        let all = [&self.pattern.text].into_iter().chain(&self.filter.include).chain(&self.filter.exclude);
        all.filter(|term| !term.is_empty()).cloned().collect()
    }

    /// Without the terms that look like secrets, or are `known` to be. One who finds a leaked token will search for it.
    pub fn without_secrets(mut self, known: &[String]) -> Self {
        let is_harmless = |term: &String| secrets::find(term).is_empty() && !known.contains(term);
        if !is_harmless(&self.pattern.text) {
            self.pattern = Pattern::default();
        }
        self.filter.include.retain(is_harmless);
        self.filter.exclude.retain(is_harmless);
        self.filter.task.take_if(|task| !is_harmless(&task.name));
        self
    }

    /// Only what names the log.
    pub fn to_log(&self) -> Self {
        Self { input: self.input, file: self.file.clone(), is_original: self.is_original, ..Self::default() }
    }

    pub fn is_of_same_log(&self, other: &Self) -> bool {
        self.to_log() == other.to_log() && self.dashboard.is_some() == other.dashboard.is_some()
    }

    /// Whether the move from `earlier` deserves a step in the history. Typing on, or growing a selection, does not.
    pub fn is_step_from(&self, earlier: &Self) -> bool {
        let is_elsewhere = |lines: LineRange| earlier.lines.is_none_or(|before| !before.overlaps(lines));
        !self.is_of_same_log(earlier)
            || self.lines.is_some_and(is_elsewhere)
            || (earlier.pattern.text.is_empty() && !self.pattern.text.is_empty())
            || (self.filter.task.is_some() && self.filter.task != earlier.filter.task)
            || (earlier.filter == Filter::default() && self.filter != Filter::default())
    }
}

fn lines(lines: LineRange) -> String {
    if lines.len() == 1 { format!("L{}", lines.first.0) } else { format!("L{}-L{}", lines.first.0, lines.last.0) }
}

fn read_lines(text: &str) -> Option<LineRange> {
    let text = text.strip_prefix(['L', 'l'])?;
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (read_line(first)?, read_line(last.trim_start_matches(['L', 'l']))?);
    Some(LineRange::new(first.min(last), first.max(last)))
}

fn read_line(text: &str) -> Option<LineNo> {
    text.parse().ok().map(LineNo).filter(|&line| LineRange::ALL.contains(line))
}

fn list(keys: &mut dyn Iterator<Item = RowKey>) -> Option<String> {
    let name = |key: RowKey| match key.nth_header() {
        Some(nth @ 1..) => format!("{}.{nth}", key.line.0),
        _ => key.line.0.to_string(),
    };
    Some(keys.take(MOST_FOLDS).map(name).collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
}

fn pair<T: FromStr>(text: &str) -> Option<(T, T)> {
    let (first, second) = text.split_once(',')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

pub fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// A `+` stays, because `libstdc++.log` is more often typed into an address than a space is.
pub fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
