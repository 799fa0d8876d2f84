//! Rows, and moving among them.

use crate::view::{self, Change, Extract, Found, RowKey, Sought, Target, Window};
use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::units::{LineNo, LineRange};

use super::{Handler, Query, handler, unreadable};
use crate::engine::Engine;

pub const HANDLERS: &[Handler] = &[
    handler::<ReadWindow>(),
    handler::<Seek>(),
    handler::<ReadText>(),
    handler::<ReadShortText>(),
    handler::<CountKept>(),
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
    pub sought: Sought,
    pub from: RowKey,
    pub is_backward: bool,
}

impl Query for Seek {
    type Answer = Found;

    fn answer(self, engine: &mut Engine) -> Result<Found, String> {
        let (view, log) = engine.view(self.log)?;
        view.seek(log, self.sought, self.from, self.is_backward).map_err(unreadable)
    }
}

/// Answers with the first few megabytes of the text, and what remains to ask for. `None` until the log
/// has been read and searched that far, since a part must not pass for the whole.
#[derive(Serialize, Deserialize)]
pub struct ReadText {
    pub log: LogId,
    pub extract: Extract,
}

impl Query for ReadText {
    type Answer = Option<(String, Option<Extract>)>;

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let (view, log) = engine.view(self.log)?;
        view.can_extract(log, self.extract).then(|| view.extract(log, self.extract)).transpose().map_err(unreadable)
    }
}

/// Answers with itself, and the text if one read gives all of it.
#[derive(Serialize, Deserialize)]
pub struct ReadShortText {
    pub log: LogId,
    pub extract: Extract,
    /// Tells the answer from one that a change to the filter has outdated.
    pub stamp: (u32, bool),
}

impl Query for ReadShortText {
    type Answer = (Self, Option<String>);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let read = ReadText { log: self.log, extract: self.extract }.answer(engine)?;
        Ok((self, read.and_then(|(text, rest)| rest.is_none().then_some(text))))
    }
}

/// How many of some lines the filter does not hide.
#[derive(Serialize, Deserialize)]
pub struct CountKept {
    pub log: LogId,
    pub lines: LineRange,
}

impl Query for CountKept {
    type Answer = u64;

    fn answer(self, engine: &mut Engine) -> Result<u64, String> {
        let (view, log) = engine.view(self.log)?;
        Ok(view.count_kept(log, self.lines))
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
