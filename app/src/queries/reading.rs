//! Rows, and moving among them.

use serde::{Deserialize, Serialize};
use whyred_engine::view::{self, Change, Extract, Pattern, RowKey, Sought, Target, Window};
use whyred_engine::workspace::LogId;
use whyred_parser::Verdict;
use whyred_parser::units::{LineNo, LineRange};

use super::{Handler, Query, handler, unreadable};
use crate::worker::Engine;

pub const HANDLERS: &[Handler] = &[
    handler::<ReadWindow>(),
    handler::<Seek>(),
    handler::<ReadText>(),
    handler::<ReadShortText>(),
    handler::<Enclosing>(),
];

/// Changes the view, then reads the rows around a target.
#[derive(Serialize, Deserialize)]
pub struct ReadWindow {
    pub log: LogId,
    pub changes: Vec<Change>,
    pub target: Target,
    pub reach: u64,
}

#[derive(Serialize, Deserialize)]
pub struct WindowRead {
    pub window: Window,
    /// Why a search was refused.
    pub refusal: Option<String>,
    pub is_analysed: bool,
}

impl Query for ReadWindow {
    type Answer = WindowRead;

    fn answer(self, engine: &mut Engine) -> Result<WindowRead, String> {
        let (view, log) = engine.view(self.log)?;
        let mut refusal = None;
        for change in self.changes {
            refusal = view.apply(log, change).err().or(refusal);
        }
        let window = view.window(log, self.target, self.reach).map_err(unreadable)?;
        Ok(WindowRead { window, refusal, is_analysed: log.analysis().is_some() })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Seek {
    pub log: LogId,
    /// Sent again, because the reader may press Enter before the search has reached the worker.
    pub pattern: Pattern,
    pub sought: Sought,
    pub from: RowKey,
    pub is_backward: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Found {
    /// A row, and its position among its kind.
    Row(RowKey, u64),
    Nothing,
    /// The search has not read far enough to say.
    NotYet,
}

impl Query for Seek {
    type Answer = Found;

    fn answer(self, engine: &mut Engine) -> Result<Found, String> {
        let (view, log) = engine.view(self.log)?;
        _ = view.apply(log, Change::Search(self.pattern));
        let found = view.seek(log, self.sought, self.from, self.is_backward).map_err(unreadable)?;
        let is_searching = self.sought == Sought::Match && view.matches().is_some_and(|matches| !matches.is_complete);
        let is_sure = |key: RowKey| if self.is_backward { key < self.from } else { key > self.from };
        Ok(match found {
            Some((key, position)) if !is_searching || is_sure(key) => Found::Row(key, position),
            _ if is_searching => Found::NotYet,
            _ => Found::Nothing,
        })
    }
}

/// Answers with the first few megabytes of the text, and what remains to ask for.
#[derive(Serialize, Deserialize)]
pub struct ReadText {
    pub log: LogId,
    pub extract: Extract,
}

impl Query for ReadText {
    type Answer = (String, Option<Extract>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let (view, log) = engine.view(self.log)?;
        view.extract(log, self.extract).map_err(unreadable)
    }
}

/// Answers with the extract, and its text if one read gives all of it.
#[derive(Serialize, Deserialize)]
pub struct ReadShortText {
    pub log: LogId,
    pub extract: Extract,
}

impl Query for ReadShortText {
    type Answer = (Extract, Option<String>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let (text, rest) = ReadText { log: self.log, extract: self.extract }.answer(engine)?;
        Ok((self.extract, rest.is_none().then_some(text)))
    }
}

/// The sections that hold a line, outermost first.
#[derive(Serialize, Deserialize)]
pub struct Enclosing {
    pub log: LogId,
    pub line: LineNo,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Crumb {
    pub key: RowKey,
    pub title: String,
    pub lines: LineRange,
    pub status: Verdict,
}

impl Query for Enclosing {
    type Answer = Vec<Crumb>;

    fn answer(self, engine: &mut Engine) -> Result<Vec<Crumb>, String> {
        let Some(analysis) = engine.log(self.log)?.analysis() else { return Ok(Vec::new()) };
        let outline = &analysis.outline;
        let crumb = |id| {
            let section = outline.section(id);
            let key = view::header_key(outline, id);
            Crumb { key, title: section.title.clone(), lines: section.lines, status: section.status }
        };
        let mut crumbs: Vec<Crumb> = outline.enclosing(self.line).map(crumb).collect();
        crumbs.reverse();
        Ok(crumbs)
    }
}
