//! One log on its way through the first pass, and what was learnt from it.

use std::io;
use std::ops::ControlFlow;
use std::rc::Rc;

use crate::compare::Comparison;
use crate::diagnose::{Baseline, Diagnosis, diagnose};
use crate::envelope::{Format, Recognizer};
use crate::evidence::Evidence;
use crate::evidence::rules::Rules;
use crate::intake::Repair;
use crate::outline::{Builder, Outline};
use crate::store::Bytes;
use crate::text::{Cursor, Pause, Place, Text};
use crate::tools::Tools;

pub struct Log {
    pub name: String,
    pub path: String,
    pub text: Text,
    pub repairs: Vec<Repair>,
    notices: Vec<String>,
    scan: Option<Box<Scan>>,
    analysis: Option<Box<Analysis>>,
}

pub struct Analysis {
    pub outline: Outline,
    pub evidence: Evidence,
    pub diagnosis: Diagnosis,
    pub comparison: Option<Comparison>,
}

struct Scan {
    cursor: Cursor,
    envelope: Box<dyn Recognizer>,
    tools: Tools,
    outline: Builder,
    evidence: Evidence,
}

impl Log {
    pub fn new(path: String, bytes: Bytes, format: &'static Format, rules: Rc<Rules>) -> Self {
        let scan = Scan {
            cursor: Cursor::new(bytes.clone(), format, Place::default()),
            envelope: (format.recognizer)(),
            tools: Tools::default(),
            outline: Builder::default(),
            evidence: Evidence::new(rules),
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let text = Text::new(bytes, format);
        Self { name, path, text, repairs: Vec::new(), notices: Vec::new(), scan: Some(Box::new(scan)), analysis: None }
    }

    /// `None` until the log has been read through.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_deref()
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.analysis()?.comparison.as_ref()
    }

    /// Keeps a comparison, or drops it, and ranks the causes again in its light.
    pub fn set_comparison(&mut self, comparison: Option<Comparison>, baseline: Option<Baseline>) -> io::Result<()> {
        let Some(analysis) = self.analysis.as_deref_mut() else { return Ok(()) };
        analysis.diagnosis = diagnose(&self.text, &analysis.outline, &analysis.evidence, baseline)?;
        analysis.comparison = comparison;
        Ok(())
    }

    /// Sentences for the reader: faults met and limits reached.
    pub fn notices(&self) -> Vec<String> {
        let later =
            self.analysis().into_iter().flat_map(|found| found.outline.notices.iter().chain(&found.diagnosis.notices));
        self.notices.iter().chain(later).cloned().collect()
    }

    pub fn bytes_read(&self) -> u64 {
        self.scan.as_ref().map_or(self.text.bytes.size(), |scan| scan.cursor.place().offset)
    }

    /// Reads about `budget` more bytes. A fault ends the log early, with a notice.
    pub fn step(&mut self, budget: u64) -> Pause {
        let Some(scan) = self.scan.as_deref_mut() else { return Pause::Finished };
        let mut is_recoded = false;
        let paused = scan.cursor.read(budget, |line| {
            self.text.index.record(line);
            is_recoded |= line.is_recoded;
            if !line.is_continuation() {
                scan.outline.advance(line);
                scan.envelope.line(line, &mut scan.outline);
                scan.tools.line(line, &mut scan.outline);
                scan.evidence.line(line, &scan.outline);
            }
            ControlFlow::Continue(())
        });
        if is_recoded && !self.repairs.contains(&Repair::Encoding) {
            self.repairs.push(Repair::Encoding);
        }
        let pause = paused.unwrap_or_else(|error| {
            self.note_fault(&error);
            Pause::Finished
        });
        if pause == Pause::Finished {
            self.finish();
        }
        pause
    }

    fn finish(&mut self) {
        let Some(scan) = self.scan.take() else { return };
        let Scan { cursor, mut envelope, mut tools, mut outline, evidence } = *scan;
        self.notices.extend(self.text.bytes.fault());
        tools.finish(&mut outline);
        envelope.finish(&mut outline);
        let outline = outline.finish(cursor.place().clock.epoch());
        let diagnosis = diagnose(&self.text, &outline, &evidence, None).unwrap_or_else(|error| {
            self.note_fault(&error);
            Diagnosis::default()
        });
        self.analysis = Some(Box::new(Analysis { outline, evidence, diagnosis, comparison: None }));
    }

    fn note_fault(&mut self, error: &io::Error) {
        self.notices.push(format!("The log could not be read to its end: {error}"));
    }
}
