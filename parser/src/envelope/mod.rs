//! What a CI system wraps around the output: a prefix, a clock, markers and an ending.
//!
//! A format has two halves. `split` keeps no state, so any row can be decoded again by itself. Its
//! [`Recognizer`] sees every line once, in order, and describes the structure to the outline.

mod azure;
mod buildkite;
mod docker;
mod fields;
mod github;
mod gitlab;
mod inline;
mod jenkins;
mod level;
mod mock;
mod nest;
mod obs;
mod origin;
mod plain;
mod records;
mod rpm;
mod sbuild;
pub mod scan;
mod taskcluster;
mod teamcity;
mod teatime;
pub mod timestamp;
mod travis;
mod workflow;

use serde::{Deserialize, Serialize};

use crate::outline::Builder;
use crate::outline::clock::Stamp;
use crate::text::Line;

/// Detection sees this much of the start of a log.
pub const SAMPLE_BYTES: usize = 64 << 10;

/// In order of precedence: the first that claims a log has it.
pub static FORMATS: &[&Format] = &[
    &azure::FORMAT,
    &gitlab::FORMAT,
    &travis::FORMAT,
    &buildkite::FORMAT,
    &taskcluster::FORMAT,
    &jenkins::FORMAT,
    &teamcity::FORMAT,
    &github::FORMAT,
    &obs::FORMAT,
    &teatime::FORMAT,
    &mock::COPR,
    &mock::MOCK,
    &mock::RPMBUILD,
    &sbuild::FORMAT,
    &docker::FORMAT,
    &records::JSON_LINES,
    &records::LOGFMT,
    &plain::GLOG,
    &plain::TIMESTAMPED,
    &plain::FORMAT,
];

pub struct Format {
    /// As in the JSON report and `--format`.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether the format itself stamps the start and the end, so that the clock covers the run.
    pub is_clocked: bool,
    pub detect: fn(sample: &[u8]) -> bool,
    /// Takes a line apart. A body that is no slice of the line is built in the scratch buffer.
    pub split: for<'a> fn(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a>,
    pub recognizer: fn() -> Box<dyn Recognizer>,
}

pub trait Recognizer {
    fn line(&mut self, line: &Line, outline: &mut Builder);

    /// The log has ended.
    fn finish(&mut self, _outline: &mut Builder) {}
}

#[derive(Debug, Clone, Copy)]
pub struct Parts<'a> {
    pub body: &'a [u8],
    pub stamp: Option<Stamp>,
    pub written_time: &'a [u8],
    pub tag: Tag,
}

impl<'a> Parts<'a> {
    pub fn bare(body: &'a [u8]) -> Self {
        Self { body, stamp: None, written_time: b"", tag: Tag::None }
    }

    /// A line whose time is spelt `written_time`.
    pub fn timed(stamp: Stamp, written_time: &'a [u8], body: &'a [u8]) -> Self {
        Self { body, stamp: Some(stamp), written_time, tag: Tag::None }
    }

    pub fn tagged(self, tag: Tag) -> Self {
        Self { tag, ..self }
    }
}

/// What the envelope says about a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    #[default]
    None,
    /// It starts a step or a group. Colours are reset here.
    Heading,
    /// It holds only a marker, so its text is empty.
    Marker,
    /// The CI system echoes a command.
    Command,
    Error,
    Warning,
    Notice,
    Debug,
}

pub fn detect(sample: &[u8]) -> &'static Format {
    // A log may quote another system's markers, but a stamp on every line is the outermost format's.
    let is_github = github::is_stamped(sample) && !(azure::FORMAT.detect)(sample);
    let mut claims = FORMATS.iter().copied().filter(|format| (format.detect)(sample));
    if is_github { &github::FORMAT } else { claims.next().unwrap_or(&plain::FORMAT) }
}

/// The error is a message that lists the names.
pub fn by_name(name: &str) -> Result<&'static Format, String> {
    FORMATS.iter().copied().find(|format| format.name == name).ok_or_else(|| {
        let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
        format!("There is no format named {name:?}. Choose from: {}.", names.join(", "))
    })
}

#[cfg(test)]
mod tests;
