//! What a CI system wraps around the output: a prefix, a clock, markers and an ending.
//!
//! A format has two halves. `split` keeps no state, so any row can be decoded again by itself. Its
//! [`Recognizer`] sees every line once, in order, and describes the structure to the outline.

mod azure;
mod buildkite;
mod docker;
mod fields;
pub mod github;
mod gitlab;
mod inline;
mod jenkins;
mod level;
mod mock;
mod nest;
mod obs;
mod origin;
mod plain;
pub mod recorded;
mod records;
mod rpm;
mod sbuild;
pub mod scan;
mod services;
mod taskcluster;
mod teamcity;
mod teatime;
pub mod template;
mod test_report;
pub mod timestamp;
mod travis;
mod workflow;

use dyn_clone::DynClone;

use services::{builders, hosts};

use crate::outline::Builder;
use crate::text::{Line, Parts, Split, Syntax, Tag};

/// Detection sees this much of the start of a log.
pub const SAMPLE_BYTES: usize = 64 << 10;

/// In order of precedence: the first that claims a log has it.
pub static FORMATS: &[&Format] = &[
    &recorded::FORMAT,
    &test_report::JUNIT,
    &test_report::TRX,
    &builders::FORGEJO,
    &azure::FORMAT,
    &gitlab::FORMAT,
    &travis::FORMAT,
    &buildkite::FORMAT,
    &taskcluster::FORMAT,
    &jenkins::FORMAT,
    &teamcity::FORMAT,
    &github::FORMAT,
    &builders::ACT,
    &builders::CODEBUILD,
    &builders::CLOUD_BUILD,
    &obs::FORMAT,
    &teatime::FORMAT,
    &mock::COPR,
    &mock::MOCK,
    &mock::RPMBUILD,
    &sbuild::FORMAT,
    &hosts::AMPLIFY,
    &hosts::NETLIFY,
    &hosts::CLOUDFLARE,
    &hosts::RENDER,
    &hosts::RAILWAY,
    &hosts::VERCEL,
    &builders::CIRCLECI,
    &builders::BITBUCKET,
    &builders::PROW,
    &builders::WOODPECKER,
    &builders::TEKTON,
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
    pub split: Split,
    pub recognizer: fn() -> Box<dyn Recognizer>,
}

impl Format {
    /// Both halves, for the log that starts with `sample`.
    pub fn halves(&self, sample: &[u8]) -> (Syntax, Box<dyn Recognizer>) {
        match (self.name == recorded::FORMAT.name).then(|| recorded::halves(sample)).flatten() {
            Some((inner, recognizer)) => (Syntax { inner: Some(inner), ..self.syntax() }, recognizer),
            None => (self.syntax(), (self.recognizer)()),
        }
    }

    pub fn syntax(&self) -> Syntax {
        let Self { name, title, is_clocked, split, .. } = *self;
        let has_records = [records::JSON_LINES.name, records::LOGFMT.name].contains(&name);
        Syntax { name, title, is_clocked, has_records, split, inner: None, record: records::within }
    }

    /// Whether nothing was recognised.
    pub fn is_plain(&self) -> bool {
        self.name == plain::FORMAT.name
    }
}

/// It can be copied, so that a log that still grows can be summed up without ending its scan.
pub trait Recognizer: DynClone + Send {
    fn line(&mut self, line: &Line, outline: &mut Builder);

    /// The log has ended.
    fn finish(&mut self, _outline: &mut Builder) {}
}

dyn_clone::clone_trait_object!(Recognizer);

pub fn detect(sample: &[u8]) -> &'static Format {
    // A log may quote another system's markers, but a stamp on every line is the outermost format's.
    let with_runners_stamp = [&builders::FORGEJO, &azure::FORMAT, &github::FORMAT];
    let candidates = if github::is_stamped(sample) { &with_runners_stamp } else { FORMATS };
    candidates.iter().copied().find(|format| (format.detect)(sample)).unwrap_or(&plain::FORMAT)
}

/// The error is a message that lists the names.
pub fn by_name(name: &str) -> Result<&'static Format, String> {
    FORMATS.iter().copied().find(|format| format.name == name).ok_or_else(|| {
        let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
        format!("There is no format named {name:?}. Choose from: {}.", names.join(", "))
    })
}

#[cfg(test)]
pub(crate) mod tests;
