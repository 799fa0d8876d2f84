//! What the intake hands over for each log.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::steps::Step;
use crate::repair::flattened::Breaks;
use crate::service::Facts;
use crate::store::Bytes;
use crate::triage::Table;

/// A log that is ready for its first pass.
#[derive(Clone)]
pub struct Source {
    pub path: String,
    pub member: Option<String>,
    /// The job's name, where a run's archive or a file of many jobs gives it.
    pub job: Option<String>,
    /// What its CI service said, for a job that was fetched.
    pub facts: Option<Arc<Facts>>,
    pub bytes: Bytes,
    /// The text before it was repaired.
    pub original: Option<Bytes>,
    pub repairs: Vec<Repair>,
    pub notices: Vec<String>,
    /// Names for its steps, from outside its text.
    pub steps: Vec<Step>,
    /// Where line breaks were restored.
    pub breaks: Option<Arc<Breaks>>,
    /// The jobs, when the text is a failure report.
    pub jobs: Option<Arc<Table>>,
}

impl Source {
    pub(crate) fn new(path: &str, bytes: Bytes) -> Self {
        Self {
            path: path.into(),
            member: None,
            job: None,
            facts: None,
            bytes,
            original: None,
            repairs: Vec::new(),
            notices: Vec::new(),
            steps: Vec::new(),
            breaks: None,
            jobs: None,
        }
    }

    /// A file or a job inside this one.
    pub(super) fn child(&self, name: &str, bytes: Bytes) -> Self {
        let member = self.member.as_ref().map_or_else(|| name.to_owned(), |outer| format!("{outer}/{name}"));
        Self {
            member: Some(member),
            repairs: self.repairs.clone(),
            notices: self.notices.clone(),
            ..Self::new(&format!("{}/{name}", self.path.trim_end_matches('/')), bytes)
        }
    }

    /// The end of its path. A job out of a file of many keeps its whole name, which may hold slashes.
    pub fn name(&self) -> &str {
        let job = self.job.as_deref().filter(|job| self.facts.is_some() || self.path.ends_with(job));
        job.or_else(|| self.path.rsplit(['/', '\\']).next()).unwrap_or_default()
    }

    /// The same log, only unpacked and decoded.
    pub fn unrepaired(mut self) -> Self {
        if let Some(original) = self.original.take() {
            (self.bytes, self.breaks, self.jobs) = (original, None, None);
            self.repairs.retain(|repair| *repair == Repair::Encoding);
        }
        self
    }

    pub(super) fn unreadable(&self, message: String) -> NoLog {
        NoLog::Unreadable { path: self.path.clone(), message }
    }

    /// For what is no log. That is to be expected in an archive, but not of a file that the user chose.
    pub(super) fn refused(&self, message: String) -> NoLog {
        match self.member {
            Some(_) => NoLog::Skipped { path: self.path.clone(), message },
            None => self.unreadable(message),
        }
    }
}

/// Why a file gave no log. Each message is a sentence for the user.
pub enum NoLog {
    /// An input that holds no log, or a part of one that is damaged or past a limit.
    Unreadable { path: String, message: String },
    /// A member of an archive or a folder that is no log, such as an image. It is a note, not a failure.
    Skipped { path: String, message: String },
}

/// Something that was mended to make a log readable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repair {
    Encoding,
    Escapes,
    LineBreaks,
    Json,
    Layout,
    Spaces,
    Margin,
    ContinuedLines,
    TestReport,
}

impl Repair {
    /// As in the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
            Self::Escapes => "escapes",
            Self::LineBreaks => "line-breaks",
            Self::Json => "json",
            Self::Layout => "layout",
            Self::Spaces => "spaces",
            Self::Margin => "margin",
            Self::ContinuedLines => "continued-lines",
            Self::TestReport => "test-report",
        }
    }

    /// A sentence for the reader.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Encoding => "The file is not all UTF-8, so its text was converted.",
            Self::Escapes => "Colour codes had turned into text, so they were made colours again.",
            Self::LineBreaks => "The log had lost its line breaks, so they were restored where lines seem to start.",
            Self::Json => "The JSON was damaged, so it was mended.",
            Self::Layout => "The file is JSON, so it was laid out as lines of text.",
            Self::Spaces => "The text had no-break spaces, as a web page does, so they were made plain ones.",
            Self::Margin => "Every line had a number or an indent in front, which was taken off.",
            Self::ContinuedLines => "GitLab's runner had broken some lines in pieces, so they were joined.",
            Self::TestReport => "The file is a test report in XML, so it was laid out as lines of text.",
        }
    }
}
