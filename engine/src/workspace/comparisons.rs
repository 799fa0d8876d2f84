//! The comparisons that a workspace was asked for.

use std::io;

use crate::workspace::{Entry, LogId, Progress};
use whyred_parser::baseline::Job;
use whyred_parser::log::Log;

#[derive(Default)]
pub struct Comparisons {
    /// At most one for each log, in the order asked.
    requests: Vec<Request>,
}

struct Request {
    log: LogId,
    /// `None` takes the comparison away.
    baseline: Option<LogId>,
    job: Option<Job>,
    /// The error is a sentence for the user.
    result: Option<Result<(), String>>,
}

impl Comparisons {
    /// Replaces the log's baseline, or drops it. The work starts once both logs are read through.
    pub fn request(&mut self, log: LogId, baseline: Option<LogId>) {
        if self.baseline_of(log) != baseline || self.fault(log).is_some() {
            self.requests.retain(|request| request.log != log);
            self.requests.push(Request { log, baseline, job: None, result: None });
        }
    }

    pub fn baseline_of(&self, log: LogId) -> Option<LogId> {
        self.find(log)?.baseline
    }

    /// The log's baseline, once the two have been compared.
    pub fn compared_with(&self, log: LogId) -> Option<LogId> {
        self.find(log).filter(|request| request.result == Some(Ok(())))?.baseline
    }

    /// While this holds, the log's comparison and diagnosis are yet to change.
    pub fn is_pending(&self, log: LogId) -> bool {
        self.find(log).is_some_and(|request| request.result.is_none())
    }

    /// Why the log could not be compared, as a sentence for the user.
    pub fn fault(&self, log: LogId) -> Option<&str> {
        self.find(log)?.result.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// The bytes of both logs, for every comparison that is pending.
    pub fn progress(&self, entries: &[Entry]) -> Progress {
        let mut progress = Progress::default();
        for request in self.requests.iter().filter(|request| request.result.is_none()) {
            let logs = request.baseline.into_iter().flat_map(|baseline| [request.log, baseline]);
            progress.total += logs.filter_map(|id| log(entries, id).ok()).map(Log::size).sum::<u64>();
            progress.done += request.job.as_ref().map_or(0, Job::bytes_read);
        }
        progress
    }

    /// Does about `budget` bytes' worth of work and returns its cost, or `None` when none can be done yet.
    pub fn step(&mut self, entries: &mut [Entry], budget: u64) -> Option<u64> {
        let is_read = |id: LogId| log(entries, id).map_or(true, Log::is_read_through);
        let is_ready = |request: &&mut Request| is_read(request.log) && request.baseline.is_none_or(is_read);
        let request = self.requests.iter_mut().filter(|request| request.result.is_none()).find(is_ready)?;
        Some(request.step(entries, budget).unwrap_or_else(|error| {
            request.result = Some(Err(format!("The logs could not be compared: {error}")));
            request.job = None;
            budget
        }))
    }

    fn find(&self, log: LogId) -> Option<&Request> {
        self.requests.iter().find(|request| request.log == log)
    }
}

impl Request {
    fn step(&mut self, entries: &mut [Entry], budget: u64) -> io::Result<u64> {
        let Some(baseline) = self.baseline else {
            log_mut(entries, self.log)?.set_comparison(None, None)?;
            self.result = Some(Ok(()));
            return Ok(budget);
        };
        let (compared, baseline) = (log(entries, self.log)?, log(entries, baseline)?);
        let job = self.job.get_or_insert_with(|| Job::new(compared, baseline));
        if !job.is_done() {
            let before = job.bytes_read();
            job.step(budget)?;
            return Ok(job.bytes_read().saturating_sub(before));
        }
        let comparison = job.comparison(compared, baseline);
        job.apply(comparison, log_mut(entries, self.log)?)?;
        (self.job, self.result) = (None, Some(Ok(())));
        // Ranking reads parts of the log again, so the host gets its turn now.
        Ok(budget)
    }
}

fn log(entries: &[Entry], id: LogId) -> io::Result<&Log> {
    match entries.get(id.0 as usize) {
        Some(Entry::Log(log)) => Ok(log),
        _ => Err(no_log()),
    }
}

fn log_mut(entries: &mut [Entry], id: LogId) -> io::Result<&mut Log> {
    match entries.get_mut(id.0 as usize) {
        Some(Entry::Log(log)) => Ok(log),
        _ => Err(no_log()),
    }
}

fn no_log() -> io::Error {
    io::Error::other("one of the two is no log. Choose another file.")
}
