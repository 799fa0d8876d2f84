//! One log on its way through the first pass, and what was learnt from it.

mod elsewhere;
mod pasts;
mod snapshot;

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::compare::{Comparison, HeadStart};
use crate::diagnose::{Baseline, Diagnosis, diagnose, infer_outcome, job_table};
use crate::envelope::{self, Format, Recognizer};
use crate::evidence::Evidence;
use crate::evidence::rules::Rules;
use crate::intake::steps::StepNames;
use crate::intake::{Limits, NoLog, Repair, Source, limits};
use crate::outline::{Builder, Conclusion, Outline};
use crate::service::Facts;
use crate::text::clock::Clock;
use crate::text::{Block, Cursor, Line, Pause, Place, Text};
use crate::tools::Tools;
use crate::triage::Table;
use crate::units::LineNo;
pub use elsewhere::{Findings, ReadCopy};
pub use pasts::{Past, State};

#[derive(Clone, Default)]
pub struct Options {
    /// Overrides detection.
    pub format: Option<&'static Format>,
    pub rules: Arc<Rules>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every entry is a log")]
pub enum Entry {
    Log(Log),
    NoLog(NoLog),
}

impl Entry {
    pub fn log(&self) -> Option<&Log> {
        if let Self::Log(log) = self { Some(log) } else { None }
    }
}

pub struct Log {
    pub name: String,
    /// The input's path, followed by the path inside it for a log in an archive.
    pub path: String,
    /// The path inside its archive or folder, or the job's name in a file of many jobs: `file=` in a link.
    pub member: Option<String>,
    pub text: Text,
    pub repairs: Vec<Repair>,
    pub head_start: Option<Box<HeadStart>>,
    /// How many other readings of a growing input, such as in another format, this one has replaced.
    pub generation: u32,
    /// How many times it has been analysed. Each snapshot counts.
    pub analyses: u32,
    conclusion: Option<Conclusion>,
    source: Source,
    most_bytes: u64,
    pasts: Vec<Past>,
    notices: Vec<String>,
    scan: Option<Box<Scan>>,
    analysis: Option<Box<Analysis>>,
}

pub struct Analysis {
    pub outline: Outline,
    pub evidence: Evidence,
    pub diagnosis: Diagnosis,
    pub comparison: Option<Comparison>,
    /// The jobs of a failure report such as Dr. CI's.
    pub jobs: Option<Arc<Table>>,
}

struct Scan {
    cursor: Cursor,
    readers: Readers,
}

/// All that sees each line in the first pass.
#[derive(Clone)]
struct Readers {
    envelope: Box<dyn Recognizer>,
    tools: Tools,
    outline: Builder,
    evidence: Evidence,
    step_names: StepNames,
}

impl Readers {
    #[inline(always)]
    fn line(&mut self, line: &Line) {
        if !line.is_continuation() {
            self.step_names.line(line);
            self.outline.advance(line);
            self.envelope.line(line, &mut self.outline);
            self.tools.line(line, &mut self.outline);
            self.evidence.line(line, &self.outline);
        }
    }

    fn finish(mut self, clock: &Clock) -> (Outline, Evidence) {
        self.envelope.finish(&mut self.outline);
        let found = self.tools.finish(&mut self.outline);
        let mut outline = self.outline.finish(clock);
        found.add_to(&mut outline);
        self.step_names.apply(&mut outline);
        (outline, self.evidence)
    }
}

impl Log {
    /// Without `format`, it is detected.
    pub fn new(source: Source, format: Option<&'static Format>, rules: Arc<Rules>, limits: Limits) -> Self {
        let bytes = source.bytes.clone();
        let format = source.jobs.as_ref().map(|_| &job_table::FORMAT).or(format);
        // A fault in this read comes again in the first pass, which reports it.
        let sample = bytes.head(envelope::SAMPLE_BYTES).unwrap_or_default();
        let (syntax, envelope) = format.unwrap_or_else(|| envelope::detect(&sample)).halves(&sample);
        let cursor = Cursor::new(bytes.clone(), syntax, Place::default());
        let readers = Readers {
            envelope,
            tools: Tools::default(),
            outline: Builder::default(),
            evidence: Evidence::new(rules),
            step_names: StepNames::new(source.steps.clone()),
        };
        Self {
            name: source.name().to_owned(),
            path: source.path.clone(),
            member: source.member.clone(),
            text: Text::new(bytes, syntax),
            repairs: source.repairs.clone(),
            notices: source.notices.clone(),
            head_start: None,
            generation: 0,
            analyses: 0,
            conclusion: None,
            source,
            most_bytes: limits.log_bytes,
            pasts: Vec::new(),
            scan: Some(Box::new(Scan { cursor, readers })),
            analysis: None,
        }
    }

    /// What it takes to read this log again.
    pub fn source(&self, is_repaired: bool) -> Source {
        if is_repaired { self.source.clone() } else { self.source.clone().unrepaired() }
    }

    /// The job's name, where a run's archive or a file of many jobs gives it.
    pub fn job(&self) -> Option<&str> {
        self.source.job.as_deref()
    }

    /// What its CI service said, for a job that was fetched.
    pub fn facts(&self) -> Option<&Facts> {
        self.source.facts.as_deref()
    }

    /// Where a restored line starts in the original text. Unlike its number, that outlives changes to the repair.
    /// `None` when no line breaks were restored, or the line is not there.
    pub fn original_offset(&self, line: LineNo) -> Option<u64> {
        self.source.breaks.as_ref()?.offset_of(line).ok()?
    }

    /// The restored line that holds an offset of the original text. `None` when no line breaks were restored,
    /// or the offset has not been reached.
    pub fn line_at_original(&self, offset: u64) -> Option<LineNo> {
        self.source.breaks.as_ref()?.line_at(offset).ok()?
    }

    /// Whether reopening it without repairs shows another text.
    pub fn has_original(&self) -> bool {
        self.source.original.is_some()
    }

    /// Whatever is made from this log passes through it on its way to other people.
    pub fn mask(&self) -> crate::secrets::Mask {
        self.text.mask()
    }

    /// The bytes of its text so far, unpacked.
    pub fn size(&self) -> u64 {
        self.text.bytes.size()
    }

    /// The jobs of a failure report such as Dr. CI's, once it has been read through.
    pub fn jobs(&self) -> Option<&Table> {
        self.analysis()?.jobs.as_deref()
    }

    /// Whether the scan has ended, so that its analysis is no snapshot.
    pub fn is_read_through(&self) -> bool {
        self.scan.is_none()
    }

    /// Whether the two read the same bytes, and know the same about them.
    pub fn has_source_of(&self, other: &Self) -> bool {
        let (own, other) = (&self.source, &other.source);
        own.bytes.is(&other.bytes) && (&own.repairs, &own.notices) == (&other.repairs, &other.notices)
    }

    /// Says how the run ended, which overrules the text. It may come before or after the log is read.
    pub fn conclude(&mut self, conclusion: Conclusion) {
        self.conclusion = Some(conclusion);
        if self.is_read_through()
            && let Some(analysis) = self.analysis.take()
        {
            self.analyse(analysis.outline, analysis.evidence);
        }
    }

    /// What [`Self::conclude`] was told.
    pub fn conclusion(&self) -> Option<Conclusion> {
        self.conclusion
    }

    /// `None` until the log has been read through, or a snapshot has been taken.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_deref()
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.analysis()?.comparison.as_ref()
    }

    /// Keeps a comparison, or drops it, and ranks the causes again in its light.
    pub fn set_comparison(&mut self, comparison: Option<Comparison>, baseline: Option<Baseline>) -> io::Result<()> {
        let Some(analysis) = self.analysis.as_deref_mut() else { return Ok(()) };
        if analysis.jobs.is_none() {
            let facts = self.source.facts.as_deref();
            analysis.diagnosis = diagnose_fetched(&self.text, &analysis.outline, &analysis.evidence, baseline, facts)?;
        }
        analysis.comparison = comparison;
        self.put_new_first();
        Ok(())
    }

    /// Sentences for the reader: faults met and limits reached.
    pub fn notices(&self) -> Vec<String> {
        let later =
            self.analysis().into_iter().flat_map(|found| found.outline.notices.iter().chain(&found.diagnosis.notices));
        self.notices.iter().chain(later).cloned().collect()
    }

    /// The notices that say why its text may be incomplete.
    pub fn intake_notices(&self) -> &[String] {
        &self.notices
    }

    pub fn bytes_read(&self) -> u64 {
        self.scan.as_ref().map_or(self.text.bytes.size(), |scan| scan.cursor.place().offset)
    }

    /// Reads about `budget` more bytes. A fault ends the log early, with a notice.
    pub fn step(&mut self, budget: u64) -> Pause {
        self.read(budget, None)
    }

    /// The same up to the end of a block of its text, with less work.
    pub fn step_through(&mut self, block: &Block) -> Pause {
        self.read(block.end().saturating_sub(self.bytes_read()), Some(block))
    }

    fn read(&mut self, budget: u64, block: Option<&Block>) -> Pause {
        let Some(scan) = self.scan.as_deref_mut() else { return Pause::Finished };
        let allowed = self.most_bytes.saturating_sub(scan.cursor.place().offset);
        if allowed == 0 {
            return self.stop_at_limit();
        }
        let mut is_recoded = false;
        let paused = scan.cursor.read_with(budget.min(allowed), block, &mut |line| {
            self.text.index.record(line);
            is_recoded |= line.is_recoded;
            scan.readers.line(line);
            if let Some(head_start) = self.head_start.as_mut().filter(|_| !line.is_continuation()) {
                head_start.line(line);
            }
            ControlFlow::Continue(())
        });
        if is_recoded {
            self.note_recoding();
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

    fn stop_at_limit(&mut self) -> Pause {
        let is_complete = self.text.bytes.is_complete();
        if self.bytes_read() < self.size() {
            let limit = limits::in_words(self.most_bytes);
            self.notices.push(format!(
                "Only the first {limit} were read, the limit for one log. Split the file to see the rest."
            ));
        } else if !is_complete {
            return Pause::Starved;
        }
        self.finish();
        Pause::Finished
    }

    fn finish(&mut self) {
        let Some(scan) = self.scan.take() else { return };
        self.note_early_end();
        let (outline, evidence) = scan.readers.finish(&scan.cursor.place().clock);
        self.analyse(outline, evidence);
    }

    fn analyse(&mut self, mut outline: Outline, evidence: Evidence) {
        self.analyses += 1;
        let jobs = self.source.jobs.clone();
        let diagnosis = match &jobs {
            Some(table) => Ok(job_table::of(table)),
            None => infer_outcome(&self.text, &mut outline, &evidence).and_then(|()| {
                self.facts().inspect(|facts| facts.apply(&mut outline, self.text.lines().last));
                if let Some(conclusion) = self.conclusion.filter(|_| self.is_read_through()) {
                    outline.conclude(conclusion, self.text.lines().last);
                }
                diagnose_fetched(&self.text, &outline, &evidence, None, self.facts())
            }),
        };
        let diagnosis = diagnosis.unwrap_or_else(|error| {
            self.note_fault(&error);
            Diagnosis::default()
        });
        self.analysis = Some(Box::new(Analysis { outline, evidence, diagnosis, comparison: None, jobs }));
    }

    fn note_recoding(&mut self) {
        if !self.repairs.contains(&Repair::Encoding) {
            self.repairs.push(Repair::Encoding);
        }
    }

    fn note_early_end(&mut self) {
        let fault = self.text.bytes.fault().filter(|fault| !self.notices.contains(fault));
        self.notices.extend(fault);
    }

    fn note_fault(&mut self, error: &io::Error) {
        self.notices.push(format!("The log could not be read to its end: {error}"));
    }
}

/// Draws nothing from the part of a log that could not be fetched.
fn diagnose_fetched(
    text: &Text,
    outline: &Outline,
    evidence: &Evidence,
    baseline: Option<Baseline>,
    facts: Option<&Facts>,
) -> io::Result<Diagnosis> {
    if facts.and_then(Facts::stand_in).is_some() {
        let (verdict, ending) = outline.outcome.map(|it| (it.verdict, Some(it.ending))).unwrap_or_default();
        return Ok(Diagnosis { verdict, ending, ..Diagnosis::default() });
    }
    let mut diagnosis = diagnose(text, outline, evidence, baseline)?;
    // A guess is made from a log's last words, and those of a cut download are not the job's.
    if facts.and_then(Facts::fault).is_some() {
        diagnosis.causes.retain(|cause| !cause.is_guess);
    }
    Ok(diagnosis)
}
