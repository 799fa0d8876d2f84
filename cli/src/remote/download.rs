//! Jobs into one nameless temporary file: a job's own file, or a tar archive of several.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use whyred_connect::{Client, Job, Service, file_names, finish};
use whyred_parser::service::Facts;
use whyred_parser::words;

use super::Http;
use crate::archive::append;
use crate::print::say;

/// GitHub asks for few requests at once.
const AT_ONCE: usize = 6;

/// A job's facts, and the bytes of its log.
type Fetched = (Facts, File);

/// One log. A plain file stays as it is.
pub fn one(client: &Client<Http>, job: Job) -> io::Result<File> {
    if client.can_follow(&job) {
        say(&format!("{} is still running. Following it to its end; press Ctrl+C to stop.", job.facts.name));
    }
    let (facts, mut log) = fetch(client, job)?;
    let is_plain = client.address.service() == Service::File;
    match facts.stand_in().or(facts.fault().filter(|_| is_plain)) {
        Some(message) => Err(io::Error::other(message)),
        None if is_plain => Ok(log),
        None => {
            let mut file = tempfile::tempfile()?;
            file.write_all(facts.header().as_bytes())?;
            io::copy(&mut log, &mut file)?;
            file.rewind().map(|()| file)
        }
    }
}

/// The jobs in their order. It fails only if none has a log.
pub fn archive(client: &Client<Http>, jobs: Vec<Job>) -> io::Result<File> {
    if io::stderr().is_terminal() {
        say(&format!("Fetching {}…", words::count(jobs.len() as u64, "job")));
    }
    let mut tar = tar::Builder::new(BufWriter::new(tempfile::tempfile()?));
    let (names, mut jobs) = (file_names(&jobs), jobs.into_iter());
    let mut reasons = Vec::new();
    thread::scope(|scope| {
        let mut fetching = VecDeque::new();
        for name in &names {
            let more = jobs.by_ref().take(AT_ONCE - fetching.len());
            fetching.extend(more.map(|job| scope.spawn(|| fetch(client, job))));
            let Some(next) = fetching.pop_front() else { break };
            let (facts, log) = next.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            let start = facts.start_of_file();
            let size = start.len() as u64 + log.metadata()?.len();
            append(&mut tar, Path::new(name), start.as_bytes().chain(log), size)?;
            reasons.extend(facts.stand_in().map(str::to_owned));
        }
        io::Result::Ok(())
    })?;
    if reasons.len() == names.len() {
        return Err(io::Error::other(reasons.swap_remove(0)));
    }
    let mut file = tar.into_inner()?.into_inner()?;
    file.rewind().map(|()| file)
}

fn fetch(client: &Client<Http>, mut job: Job) -> io::Result<Fetched> {
    let mut log = tempfile::tempfile()?;
    if client.can_follow(&job) {
        finish(client.follow(&mut job, &mut log));
    } else {
        finish(client.download(&mut job, &mut log));
    }
    log.rewind().map(|()| (job.facts, log))
}

/// A running job's log, as it grows. It has no facts, since its own last lines will say how it ended.
pub fn follow(client: Arc<Client<Http>>, mut job: Job) -> io::Result<io::PipeReader> {
    let (reader, mut writer) = io::pipe()?;
    thread::spawn(move || {
        if let Some(fault) = finish(client.follow(&mut job, &mut writer)) {
            crate::complain(&format!("{}: {fault}", client.address.label()));
        }
    });
    Ok(reader)
}

/// One reading of a download from its start. Several may go on at once.
pub struct Replay {
    file: Arc<Mutex<File>>,
    offset: u64,
}

impl Replay {
    /// Also gives its size.
    pub fn of(file: &Arc<Mutex<File>>) -> io::Result<(Self, u64)> {
        let size = file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len();
        Ok((Self { file: file.clone(), offset: 0 }, size))
    }
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(io::SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}
