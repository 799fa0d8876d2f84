//! Looks at the start of a file and takes off one layer at a time, until a log is left.

use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::archive::{List, Nest};
use super::stream::Stream;
use super::{Next, Repair, Site, Source, Task, jobs, refusal, run};
use crate::envelope::{self, SAMPLE_BYTES};
use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::filter::unreadable;
use crate::repair::flattened::{Breaks, Census};
use crate::repair::margin::Margin;
use crate::repair::{continued, json, line_ends, spaces, spelled, test_report};
use crate::service::Facts;
use crate::text::encoding;
use crate::triage::drci;
use crate::unpack;
use crate::work::Progress;

pub struct Examine {
    source: Source,
    stream: Stream,
    /// `None` for a file that is in no archive and has not been unpacked.
    nest: Option<Nest>,
    layers: u8,
    stage: Stage,
    /// The start of the stream, once it is there.
    head: Option<Rc<[u8]>>,
    census: Census,
    /// The breaks to restore, if the census finds one line.
    breaks: Option<Arc<Breaks>>,
    /// Whether a run's archive holds it beside the jobs.
    pub is_aside: bool,
}

/// In the order of the work.
#[derive(Clone, Copy)]
enum Stage {
    Containers,
    Facts,
    Encoding,
    LineEnds,
    Margin,
    Jobs,
    Report,
    Spaces,
    LineBreaks,
    Escapes,
    ContinuedLines,
    Ready,
}

impl Task for Examine {
    fn step(&mut self, site: &Site) -> Next {
        loop {
            match self.advance(site) {
                Ok(Some(next)) => return next,
                Ok(None) => {}
                Err(error) => return Next::Other(self.source.unreadable(unreadable(&error))),
            }
        }
    }

    fn progress(&self) -> Progress {
        Progress { done: 0, total: self.stream.packed_size() }
    }
}

impl Examine {
    pub fn new(source: Source, stream: Stream, nest: Option<Nest>) -> Self {
        Self {
            source,
            stream,
            nest,
            layers: 0,
            stage: Stage::Containers,
            head: None,
            census: Census::default(),
            breaks: None,
            is_aside: false,
        }
    }

    /// For one job out of a file that was examined as a whole.
    pub fn job(source: Source) -> Self {
        let stream = source.bytes.clone().into();
        Self { stage: Stage::Escapes, ..Self::new(source, stream, None) }
    }

    /// `None` to go straight on.
    fn advance(&mut self, site: &Site) -> io::Result<Option<Next>> {
        let Some(head) = self.head.clone() else {
            if self.stream.bytes.size() <= SAMPLE_BYTES as u64 && !self.stream.bytes.is_complete() {
                return Ok(Some(self.feed()));
            }
            self.head = Some(self.stream.bytes.head(SAMPLE_BYTES)?.into());
            return Ok(None);
        };
        let (stop, following) = match self.stage {
            // Whatever the command printed, its recording is one log, with its lines as they are.
            Stage::LineEnds if envelope::recorded::starts(&head) => (None, Stage::Ready),
            Stage::Containers => (self.open_container(&head, site), Stage::Facts),
            Stage::Facts => (self.take_facts(&head), Stage::Encoding),
            Stage::Encoding => {
                if let Some(decoder) = encoding::ToUtf8::detect(&head) {
                    self.source.repairs.push(Repair::Encoding);
                    self.pipe(Box::new(decoder), site);
                }
                (None, Stage::LineEnds)
            }
            Stage::LineEnds => {
                let refusal = self.refuse(&head)?;
                if refusal.is_none() && line_ends::CarriageReturns::end_lines(&head) {
                    self.pipe(Box::<line_ends::CarriageReturns>::default(), site);
                }
                (refusal, Stage::Margin)
            }
            Stage::Margin if let Some(layout) = test_report::Layout::detect(&head) => {
                self.repair(Repair::TestReport, Box::new(layout), site);
                (None, Stage::Ready)
            }
            Stage::Margin => {
                let is_whole = self.stream.bytes.size() == head.len() as u64;
                let hides_a_format = |margin: &Margin| !envelope::detect(&margin.taken_off(&head)).is_plain();
                if let Some(margin) = Margin::detect(&head, is_whole).filter(|it| it.is_certain || hides_a_format(it)) {
                    self.repair(Repair::Margin, Box::new(margin), site);
                }
                (None, Stage::Jobs)
            }
            Stage::Jobs => {
                let has_jobs = self.source.facts.is_none() && jobs::are_in(&head);
                let mut split = || jobs::Split::new(self.source.clone(), self.stream.take());
                (has_jobs.then(|| Next::Tasks(vec![Box::new(split())])), Stage::Report)
            }
            Stage::Report => (self.read_report(&head)?, Stage::Spaces),
            Stage::Spaces => {
                if let Some(spaces) = spaces::NoBreakSpaces::detect(&head, self.stream.bytes.size()) {
                    self.repair(Repair::Spaces, Box::new(spaces), site);
                }
                (None, Stage::LineBreaks)
            }
            Stage::LineBreaks => (self.restore_lines(&head, site)?, Stage::Escapes),
            Stage::Escapes => {
                if let Some(escapes) = spelled::Escapes::detect(&head) {
                    self.repair(Repair::Escapes, Box::new(escapes), site);
                }
                (None, Stage::ContinuedLines)
            }
            Stage::ContinuedLines => {
                if let Some(pieces) = continued::Pieces::detect(&head) {
                    self.repair(Repair::ContinuedLines, Box::new(pieces), site);
                }
                (None, Stage::Ready)
            }
            Stage::Ready => {
                let source = Source { bytes: self.stream.bytes.clone(), ..self.source.clone() };
                (Some(Next::Log(source, self.stream.take())), Stage::Ready)
            }
        };
        if stop.is_none() {
            self.stage = following;
        }
        Ok(stop)
    }

    fn feed(&mut self) -> Next {
        Next::after_feeding(self.stream.feed())
    }

    fn pipe(&mut self, filter: Box<dyn Filter>, site: &Site) {
        self.stream.pipe(filter, &site.store, None);
        self.head = None;
    }

    fn repair(&mut self, repair: Repair, filter: Box<dyn Filter>, site: &Site) {
        self.source.repairs.push(repair);
        self.source.original.get_or_insert(self.stream.bytes.clone());
        self.pipe(filter, site);
    }

    fn take_facts(&mut self, head: &[u8]) -> Option<Next> {
        let (facts, length) = Facts::of_header(head)?;
        if !self.stream.bytes.is_complete() {
            return Some(self.feed());
        }
        let bytes = &self.stream.bytes;
        (self.stream, self.head) = (bytes.slice(length as u64, u64::MAX).with_fault(bytes.fault()).into(), None);
        self.source.notices.extend(facts.missing.as_ref().map(|missing| missing.message.clone()));
        (self.source.job, self.source.facts) = (Some(facts.name.clone()), Some(Arc::new(facts)));
        None
    }

    fn open_container(&mut self, head: &[u8], site: &Site) -> Option<Next> {
        let nest = self.nest.get_or_insert_with(|| Nest::new(&self.stream.bytes, site.limits));
        let too_deep = |what: &str, limit: u8| {
            let message = format!("whyred opens {what} {limit} deep, and this is deeper. Unpack the outer file first.");
            Some(Next::Other(self.source.unreadable(message)))
        };
        if let Some(decompressor) = unpack::decompressor(head) {
            if self.layers == site.limits.layers {
                return too_deep("compressed files", site.limits.layers);
            }
            self.stream.pipe(decompressor, &site.store, Some(nest.allowance.clone()));
            (self.head, self.layers) = (None, self.layers + 1);
            return Some(Next::Again);
        }
        let archive =
            unpack::archive(head).or_else(|| unpack::zip_behind_stub(head).filter(|_| refusal::is_binary(head)))?;
        if nest.depth == site.limits.nested_archives {
            return too_deep("archives", site.limits.nested_archives);
        }
        Some(Next::Tasks(vec![Box::new(List::new(self.source.clone(), self.stream.take(), archive, nest.inner()))]))
    }

    fn refuse(&mut self, head: &[u8]) -> io::Result<Option<Next>> {
        let bytes = self.stream.bytes.clone();
        let is_whole = bytes.size() == head.len() as u64;
        let refusal = if !is_whole && head.iter().all(|&byte| byte == 0) {
            // A log that was truncated under its writer starts with a hole, so its end must tell.
            if !bytes.is_complete() {
                return Ok(Some(self.feed()));
            }
            refusal::of(&bytes.read(bytes.size() - head.len() as u64, head.len())?, false)
        } else {
            refusal::of(head, is_whole)
                .or_else(|| run::refusal(head).filter(|_| self.is_aside))
                .or_else(|| refusal::rule_file(self.source.member.as_ref()?, head))
        };
        Ok(refusal.map(|message| match bytes.fault().filter(|_| is_whole) {
            Some(fault) => Next::Other(self.source.unreadable(fault)),
            None => Next::Other(self.source.refused(message)),
        }))
    }

    fn read_report(&mut self, head: &[u8]) -> io::Result<Option<Next>> {
        let bytes = self.stream.bytes.clone();
        if !drci::starts(head) || bytes.size() > drci::LARGEST_BYTES as u64 {
            return Ok(None);
        }
        if !bytes.is_complete() {
            return Ok(Some(self.feed()));
        }
        let Some(report) = drci::read(&bytes.head(drci::LARGEST_BYTES)?) else { return Ok(None) };
        self.source.repairs.push(if report.was_damaged { Repair::Json } else { Repair::Layout });
        self.source.notices.extend(report.notice.into_iter().chain(bytes.fault()));
        self.source.jobs = Some(Arc::new(report.table));
        let source = Source { bytes: report.text.into_bytes().into(), original: Some(bytes), ..self.source.clone() };
        Ok(Some(Next::Log(source, self.stream.take())))
    }

    /// Only a file that is all one line is touched: a long line in an ordinary log was written that way.
    fn restore_lines(&mut self, head: &[u8], site: &Site) -> io::Result<Option<Next>> {
        let bytes = self.stream.bytes.clone();
        if self.census.bytes == 0 {
            self.census.count(head);
            if !self.census.is_one_line() {
                return Ok(None);
            }
            if !json::is_minified(head) {
                let Some(breaks) = Breaks::detect(head, &bytes) else { return Ok(None) };
                self.breaks = Some(breaks);
            } else if head.len() < SAMPLE_BYTES && envelope::detect(head).name == "json-lines" {
                return Ok(None);
            }
        }
        if self.census.has_many_lines() {
            return Ok(None);
        }
        if self.census.bytes < bytes.size() {
            self.census.count(&bytes.read(self.census.bytes, 4 * UNIT_BYTES)?);
            return Ok(Some(Next::Again));
        }
        if !bytes.is_complete() {
            return Ok(Some(self.feed()));
        }
        if !self.census.is_one_line() {
            return Ok(None);
        }
        if let Some(breaks) = self.breaks.take() {
            self.repair(Repair::LineBreaks, Box::new(breaks.restorer()), site);
            self.source.breaks = Some(breaks);
        } else if self.census.filled_lines() == 1 {
            self.repair(Repair::Layout, Box::<json::Layout>::default(), site);
        }
        Ok(None)
    }
}
