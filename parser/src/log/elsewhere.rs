//! Having a log read by a worker that shares no memory with this one: what goes there, and what comes back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Analysis, Log};
use crate::diagnose::Diagnosis;
use crate::envelope;
use crate::evidence::Evidence;
use crate::evidence::rules::Rules;
use crate::intake::steps::Step;
use crate::intake::{Limits, Source};
use crate::outline::{Conclusion, Outline};
use crate::service::Facts;
use crate::store::Bytes;
use crate::text::Index;

/// A request to read a copy of a log: all that its analysis depends on, besides its text and the rules.
#[derive(Serialize, Deserialize)]
pub struct ReadCopy {
    format: String,
    facts: Option<Facts>,
    steps: Vec<Step>,
    conclusion: Option<Conclusion>,
}

/// All that reading a log leaves behind.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    index: Index,
    is_recoded: bool,
    outline: Outline,
    evidence: Evidence,
    diagnosis: Diagnosis,
}

impl ReadCopy {
    pub fn run(self, text: Bytes, rules: Arc<Rules>) -> Option<Findings> {
        let source = Source { facts: self.facts.map(Arc::new), steps: self.steps, ..Source::new("", text) };
        let mut log = Log::new(source, Some(envelope::by_name(&self.format).ok()?), rules, Limits::default());
        log.conclusion = self.conclusion;
        log.stop();
        let Analysis { outline, evidence, diagnosis, .. } = *log.analysis?;
        Some(Findings { index: log.text.index, is_recoded: !log.repairs.is_empty(), outline, evidence, diagnosis })
    }
}

impl Log {
    /// `None` for a log that can only be read here: a failure report, or one with a head start on a comparison.
    pub fn request_to_read(&self) -> Option<ReadCopy> {
        (self.source.jobs.is_none() && self.head_start.is_none()).then(|| ReadCopy {
            format: self.text.format.name.into(),
            facts: self.facts().cloned(),
            steps: self.source.steps.clone(),
            conclusion: self.conclusion,
        })
    }

    /// Leaves an unread log as if it had been read through here.
    pub fn adopt(&mut self, Findings { index, is_recoded, outline, mut evidence, diagnosis }: Findings) {
        let Some(scan) = self.scan.take() else { return };
        (self.text.index, evidence.rules) = (index, scan.readers.evidence.rules);
        if is_recoded {
            self.note_recoding();
        }
        self.note_early_end();
        self.analyses += 1;
        self.analysis = Some(Box::new(Analysis { outline, evidence, diagnosis, comparison: None, jobs: None }));
    }
}
