//! What it takes to write a link to a log, and to follow one.

use serde::{Deserialize, Serialize};
use whyred_engine::export::fingerprint::{Fingerprint, Likeness};
use whyred_engine::workspace::LogId;
use whyred_parser::log::Log;
use whyred_parser::units::LineRange;

use super::{Handler, Query, handler, unreadable};
use crate::worker::Engine;

pub const HANDLERS: &[Handler] =
    &[handler::<Identify>(), handler::<ReadOffsets>(), handler::<FindLog>(), handler::<CheckLink>()];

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

/// Answers with how like the link's log this one is, and the lines that hold the link's offsets.
#[derive(Serialize, Deserialize)]
pub struct CheckLink {
    pub log: LogId,
    pub fingerprint: Option<Fingerprint>,
    pub offsets: Option<(u64, u64)>,
}

impl Query for CheckLink {
    type Answer = (Likeness, Option<LineRange>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let log = engine.log(self.log)?;
        let likeness = self.fingerprint.map_or(Ok(Likeness::Same), |known| known.likeness(log)).map_err(unreadable)?;
        let lines = self.offsets.and_then(|(first, last)| log.line_at_original(first).zip(log.line_at_original(last)));
        Ok((likeness, lines.map(|(first, last)| LineRange::new(first, last.max(first)))))
    }
}
