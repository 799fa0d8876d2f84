//! What it takes to write a link to a log, and to follow one.

use crate::export::fingerprint::{Fingerprint, Likeness};
use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::log::Log;
use whyred_parser::units::LineRange;
use whyred_parser::words;

use super::{Handler, Query, handler, unreadable};
use crate::engine::Engine;

pub const HANDLERS: &[Handler] =
    &[handler::<Identify>(), handler::<ReadOffsets>(), handler::<FindLog>(), handler::<CheckLink>()];

const CHANGED: &str = "This log has changed since the link was made, so the link may point to other lines.";
const GROWN: &str = "This log has changed since the link was made: lines were added at its end.";

#[derive(Serialize, Deserialize)]
pub struct Identify {
    pub log: LogId,
    /// It takes many reads, and only a link to an address needs it.
    pub wants_fingerprint: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub log: LogId,
    /// From 1.
    pub input: u32,
    pub file: Option<String>,
    pub is_original: bool,
    /// `None` until the log has been read through.
    pub fingerprint: Option<Fingerprint>,
}

impl Query for Identify {
    type Answer = Identity;

    fn answer(self, engine: &mut Engine) -> Result<Identity, String> {
        let log = engine.log(self.log)?;
        Ok(Identity {
            log: self.log,
            input: input_number(engine, self.log),
            file: log.member.clone(),
            is_original: engine.workspace.reopened_from(self.log).is_some(),
            fingerprint: log.analysis().filter(|_| self.wants_fingerprint).and_then(|_| Fingerprint::of(log).ok()),
        })
    }
}

fn input_number(engine: &Engine, log: LogId) -> u32 {
    engine.workspace.input_of(log).unwrap_or_default().0 + 1
}

/// Answers with the lines, and where they start in the original if its line breaks were restored.
#[derive(Serialize, Deserialize)]
pub struct ReadOffsets(pub LogId, pub LineRange);

impl Query for ReadOffsets {
    type Answer = (LineRange, Option<(u64, u64)>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let (log, lines) = (engine.log(self.0)?, self.1);
        Ok((lines, log.original_offset(lines.first).zip(log.original_offset(lines.last))))
    }
}

/// Answers with the log that a link names, and whether more logs may still come.
#[derive(Serialize, Deserialize)]
pub struct FindLog {
    pub input: Option<u32>,
    pub file: Option<String>,
}

impl Query for FindLog {
    type Answer = (Option<LogId>, bool);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let is_named = |(id, log): &(LogId, &Log)| {
            self.input.is_none_or(|input| input == input_number(engine, *id))
                && self.file.as_deref().is_none_or(|file| [log.member.as_deref(), log.job()].contains(&Some(file)))
        };
        Ok((engine.workspace.logs().find(is_named).map(|(id, _)| id), !engine.is_idle))
    }
}

/// Answers with why the link may not show what its sender saw, and the lines that it names in this log.
#[derive(Serialize, Deserialize)]
pub struct CheckLink {
    pub log: LogId,
    pub fingerprint: Option<Fingerprint>,
    pub offsets: Option<(u64, u64)>,
    pub lines: Option<LineRange>,
}

impl Query for CheckLink {
    type Answer = (Option<String>, Option<LineRange>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let log = engine.log(self.log)?;
        let likeness = self.fingerprint.map_or(Ok(Likeness::Same), |known| known.likeness(log)).map_err(unreadable)?;
        let lines = self.offsets.and_then(|(first, last)| log.line_at_original(first).zip(log.line_at_original(last)));
        let lines = lines.map(|(first, last)| LineRange::new(first, last.max(first))).or(self.lines);
        let changed = match likeness {
            Likeness::Same => None,
            Likeness::Grown => Some(GROWN.to_owned()),
            Likeness::Changed => Some(CHANGED.to_owned()),
        };
        let all = log.text.lines();
        let past_end = lines.filter(|lines| lines.last > all.last).map(|lines| {
            format!(
                "There is no line {}: the log has {}.",
                words::number(lines.last.0),
                words::count(all.len(), "line")
            )
        });
        let notice = changed.into_iter().chain(past_end).reduce(|first, second| format!("{first} {second}"));
        Ok((notice, lines.map(|lines| lines.intersection(all)).filter(|lines| !lines.is_empty())))
    }
}
