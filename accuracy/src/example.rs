//! A labelled log, reduced to its candidates. Fitting and scoring need no more of it.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use whyred_parser::diagnose::rank::order::Candidate;
use whyred_parser::evidence::rules::Rules;
use whyred_parser::log::{Entry, Log, Options};
use whyred_parser::outline::Ending;
use whyred_parser::{Verdict, diagnose, read_all};

use crate::Result;

/// A line of `labels.jsonl`.
#[derive(Serialize, Deserialize)]
pub struct Label {
    pub log: String,
    pub project: String,
    pub verdict: Verdict,
    /// The first and last lines of each stretch that explains the failure.
    #[serde(default)]
    pub cause_lines: Vec<[u64; 2]>,
    /// Key facts, of which a headline should hold one.
    #[serde(default)]
    pub says: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Example {
    pub set: String,
    pub label: Label,
    pub verdict: Verdict,
    pub answers: Vec<Answer>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub candidate: Candidate,
    /// Its headline and location.
    pub said: String,
}

/// Each is `None` where the label does not tell.
impl Label {
    pub fn holds_line(&self, answer: Option<&Answer>) -> Option<bool> {
        let holds =
            |it: &Answer| self.cause_lines.iter().any(|&[first, last]| (first..=last).contains(&it.candidate.line));
        (!self.cause_lines.is_empty()).then(|| answer.is_some_and(holds))
    }

    pub fn is_said(&self, answer: Option<&Answer>) -> Option<bool> {
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let says = |it: &Answer| self.says.iter().any(|fact| plain(&it.said).contains(&plain(fact)));
        (!self.says.is_empty()).then(|| answer.is_some_and(says))
    }

    pub fn is_right(&self, answer: Option<&Answer>) -> Option<bool> {
        self.holds_line(answer).or_else(|| self.is_said(answer))
    }
}

/// Which rules a log is read with.
#[derive(Clone, Copy)]
pub enum Knowledge {
    AllRules,
    /// The rules were written with these logs in view, so other projects' tools are more often unknown than theirs.
    NoTools,
}

pub fn read_folder(folder: &Path, knowledge: Knowledge) -> Result<Vec<Example>> {
    let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (set, rules) = match knowledge {
        Knowledge::AllRules => (name, Rules::default()),
        Knowledge::NoTools => (name + "*", Rules::without_tools()),
    };
    let options = Options { rules: rules.into(), ..Options::default() };
    let labels = fs::read_to_string(folder.join("labels.jsonl")).map_err(|error| format!("labels.jsonl: {error}"))?;
    let example = |line: &str| -> Result<Example> {
        let label: Label = serde_json::from_str(line)?;
        let bytes = fs::read(folder.join(&label.log)).map_err(|error| format!("{}: {error}", label.log))?;
        let (verdict, answers) = answers(&read_all(&label.log, &bytes, &options))?;
        Ok(Example { set: set.clone(), label, verdict, answers })
    };
    let lines = (1..).zip(labels.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| Ok(example(line).map_err(|error| format!("labels.jsonl, line {number}: {error}"))?))
        .collect()
}

/// Of several jobs in a file, the first that failed and was not cancelled. Lines are counted in the whole file.
fn answers(entries: &[Entry]) -> Result<(Verdict, Vec<Answer>)> {
    let mut lines = 0;
    let jobs = entries.iter().filter_map(Entry::log).filter_map(|log: &Log| {
        let before = lines;
        lines += log.text.line_count();
        Some((log, log.analysis()?, before))
    });
    let chosen = jobs.min_by_key(|(_, it, _)| {
        (it.diagnosis.verdict != Verdict::Failed, it.diagnosis.ending == Some(Ending::Cancelled))
    });
    let Some((log, analysis, before)) = chosen else { return Ok((Verdict::Unknown, Vec::new())) };
    let answer = |(candidate, said): (Candidate, String)| Answer {
        candidate: Candidate { line: candidate.line + before, ..candidate },
        said,
    };
    let candidates = diagnose::candidates(&log.text, &analysis.outline, &analysis.evidence)?;
    Ok((analysis.diagnosis.verdict, candidates.into_iter().map(answer).collect()))
}
