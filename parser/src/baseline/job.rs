//! One comparison, in short steps: a pass over the baseline, then one over the log.

use std::io;
use std::ops::ControlFlow;

use crate::compare::lines::Lines;
use crate::compare::{Comparison, HeadStart, sections};
use crate::log::Log;
use crate::text::{Cursor, Line, Pause};
use crate::units::LineNo;
use crate::verdict::Verdict;

/// Compares in one go. Both logs must be read through.
pub fn run(log: &mut Log, baseline: &Log) -> io::Result<()> {
    let mut job = match take_checked(log, baseline) {
        Some(lines) => Job { lines, baseline: Pass::of(baseline, true), log: Pass::of(log, true) },
        None => Job::new(log, baseline),
    };
    while !job.is_done() {
        job.step(u64::MAX)?;
    }
    let comparison = job.comparison(log, baseline);
    job.apply(comparison, log)
}

/// `None` unless the baseline had a head start of its own.
pub fn head_start_against(baseline: &Log) -> Option<HeadStart> {
    Some(HeadStart { lines: learnt(baseline)?, baseline: Some(baseline.path.clone()) })
}

fn learnt(baseline: &Log) -> Option<Lines> {
    let own = baseline.head_start.as_ref().filter(|own| own.baseline.is_none() && baseline.analysis().is_some());
    Some(own?.lines.clone())
}

fn take_checked(log: &mut Log, baseline: &Log) -> Option<Lines> {
    Some(log.head_start.take_if(|own| own.baseline.as_ref() == Some(&baseline.path))?.lines)
}

pub struct Job {
    lines: Lines,
    baseline: Pass,
    log: Pass,
}

struct Pass {
    cursor: Cursor,
    /// The first pass may have stopped here at a limit or a fault.
    last: LineNo,
    size: u64,
    is_done: bool,
}

impl Job {
    pub fn new(log: &Log, baseline: &Log) -> Self {
        let learnt = learnt(baseline);
        Self {
            baseline: Pass::of(baseline, learnt.is_some()),
            log: Pass::of(log, false),
            lines: learnt.unwrap_or_default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.baseline.is_done && self.log.is_done
    }

    pub fn bytes_read(&self) -> u64 {
        self.baseline.bytes_read() + self.log.bytes_read()
    }

    /// Reads about `budget` more bytes.
    pub fn step(&mut self, budget: u64) -> io::Result<()> {
        if self.baseline.is_done {
            self.log.read(budget, |line| self.lines.check(line))
        } else {
            self.baseline.read(budget, |line| self.lines.learn(line))
        }
    }

    pub fn comparison(&mut self, log: &Log, baseline: &Log) -> Comparison {
        let outlines = log.analysis().zip(baseline.analysis()).map(|(log, other)| (&log.outline, &other.outline));
        Comparison {
            baseline: baseline.path.clone(),
            baseline_duration: outlines.and_then(|(_, baseline)| baseline.duration),
            has_baseline_failed: baseline.analysis().is_some_and(|it| it.diagnosis.verdict == Verdict::Failed),
            new_lines: self.lines.take_new_lines(),
            overlap: self.lines.overlap(),
            versions: self.lines.changed_versions(),
            sections: outlines
                .map(|(log, baseline)| sections::compare(log, baseline, &|text| self.lines.is_in_both(text)))
                .unwrap_or_default(),
            slower_tests: outlines
                .map(|(log, baseline)| crate::compare::slower_tests(log, baseline))
                .unwrap_or_default(),
        }
    }

    /// Gives the log its comparison, and ranks its causes again.
    pub fn apply(&self, comparison: Comparison, log: &mut Log) -> io::Result<()> {
        log.set_comparison(Some(comparison), Some(&|text| self.lines.is_in_baseline(text)))
    }
}

impl Pass {
    fn of(log: &Log, is_spared: bool) -> Self {
        let lines = log.text.lines();
        Self {
            cursor: log.text.cursor_at(lines.first).without_triggers(),
            last: lines.last,
            size: log.size(),
            is_done: is_spared || lines.is_empty(),
        }
    }

    fn bytes_read(&self) -> u64 {
        if self.is_done { self.size } else { self.cursor.place().offset }
    }

    #[inline]
    fn read(&mut self, budget: u64, mut visit: impl FnMut(&Line)) -> io::Result<()> {
        if !self.is_done {
            let pause = self.cursor.read(budget, |line| {
                visit(line);
                if line.number >= self.last && line.is_last_part {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            self.is_done = pause != Pause::BudgetSpent;
        }
        Ok(())
    }
}
