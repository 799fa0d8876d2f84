//! Lists an archive, and opens its members one at a time.

use std::collections::VecDeque;
use std::rc::Rc;

use super::examine::Examine;
use super::limits::{Allowance, Limits};
use super::run::{self, Job};
use super::steps::Step;
use super::stream::{Peek, Stream, Window, unstorable};
use super::{Next, Site, Source, Task};
use crate::filter::unreadable;
use crate::store::{Bytes, Spool};
use crate::unpack::{Archive, Listing, Member};
use crate::words::count;
use crate::work::Progress;

/// Where a file stands in the file that the user chose.
#[derive(Clone)]
pub struct Nest {
    pub allowance: Rc<Allowance>,
    /// The archives around it.
    pub depth: u8,
}

impl Nest {
    pub fn new(outermost: &Bytes, limits: Limits) -> Self {
        Self { allowance: Rc::new(Allowance::new(outermost.clone(), limits)), depth: 0 }
    }

    pub fn inner(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }
}

pub struct List {
    source: Source,
    stream: Stream,
    archive: Box<dyn Archive>,
    nest: Nest,
    listing: Listing,
}

impl List {
    pub fn new(source: Source, stream: Stream, archive: Box<dyn Archive>, nest: Nest) -> Self {
        Self { source, stream, archive, nest, listing: Listing::default() }
    }
}

impl Task for List {
    fn step(&mut self, site: &Site) -> Next {
        if !self.stream.bytes.is_complete() {
            return Next::after_feeding(self.stream.feed());
        }
        let listed = self.archive.list(&self.stream.bytes, &mut self.listing);
        let files_left = &self.nest.allowance.files_left;
        let is_over = self.listing.members.len() > files_left.get();
        if matches!(listed, Ok(false)) && !is_over {
            return Next::Again;
        }
        let Listing { mut members, damage } = std::mem::take(&mut self.listing);
        members.truncate(files_left.get());
        files_left.set(files_left.get() - members.len());
        let limit = is_over.then(|| {
            let files = count(site.limits.files as u64, "file");
            format!("Only the first {files} were read, the limit for one archive. Unpack it to see the rest.")
        });
        let trouble = limit.or(listed.err().map(|error| unreadable(&error))).or(self.stream.bytes.fault()).or(damage);
        if let Some(trouble) = trouble {
            if members.is_empty() {
                return Next::Other(self.source.unreadable(trouble));
            }
            self.source.notices.push(trouble);
        }
        Next::Tasks(tasks(&self.source, members, Some(&self.nest)))
    }

    fn progress(&self) -> Progress {
        Progress { done: self.stream.packed_offset(0), total: self.stream.packed_size() }
    }
}

/// One task for each log among the members of `parent`.
pub(super) fn tasks(parent: &Source, members: Vec<Member>, nest: Option<&Nest>) -> Vec<Box<dyn Task>> {
    let open = |job: Job| -> Box<dyn Task> {
        let packed = job.log.as_ref().map_or_else(|| Vec::new().into(), |log| log.packed.clone());
        Box::new(Open {
            source: Source { job: job.name, ..parent.child(&job.path, packed) },
            nest: nest.cloned(),
            log: job.log,
            steps: job.steps.into(),
            is_aside: job.is_aside,
            step: None,
            joined: None,
        })
    };
    run::jobs(members).into_iter().map(open).collect()
}

/// Reads where each of a job's step files starts, and then opens its log. With no log, the steps are joined.
struct Open {
    source: Source,
    nest: Option<Nest>,
    log: Option<Member>,
    steps: VecDeque<(String, Member)>,
    is_aside: bool,
    /// The step file being read, and its name until its start is known.
    step: Option<(Option<String>, Window)>,
    joined: Option<Spool>,
}

impl Task for Open {
    fn step(&mut self, site: &Site) -> Next {
        self.advance(site).unwrap_or_else(|message| {
            if self.step.take().is_none() {
                return Next::Other(self.source.unreadable(message));
            }
            // With the job's own log at hand, a damaged step file costs only the step's name.
            self.source.notices.extend(Some(message).filter(|_| self.log.is_none()));
            Next::Again
        })
    }

    fn progress(&self) -> Progress {
        Progress { done: 0, total: self.source.bytes.size() }
    }
}

impl Open {
    fn advance(&mut self, site: &Site) -> Result<Next, String> {
        if self.step.is_some() {
            return self.read_step(site);
        }
        if let Some((name, file)) = self.steps.pop_front() {
            let stream =
                self.open(&file, site).unwrap_or_else(|fault| Bytes::from(Vec::new()).with_fault(Some(fault)).into());
            self.step = Some((Some(name), Window::new(stream)));
            return Ok(Next::Again);
        }
        let stream = match &self.log {
            Some(log) => self.open(log, site)?,
            None => self.joined.take().map_or_else(|| Vec::new().into(), |joined| joined.bytes()).into(),
        };
        let mut examine = Examine::new(self.source.clone(), stream, self.nest.clone());
        examine.is_aside = self.is_aside;
        Ok(Next::Tasks(vec![Box::new(examine)]))
    }

    fn open(&self, member: &Member, site: &Site) -> Result<Stream, String> {
        let (bytes, filter) = member.open()?;
        let mut stream = Stream::from(bytes);
        if let Some(filter) = filter {
            stream.pipe(filter, &site.store, self.nest.as_ref().map(|nest| nest.allowance.clone()));
        }
        Ok(stream)
    }

    fn read_step(&mut self, site: &Site) -> Result<Next, String> {
        let Some((name, window)) = &mut self.step else { return Ok(Next::Again) };
        let (text, is_last) = match window.peek().map_err(|error| unreadable(&error))? {
            Peek::Ready(text, is_last) => (text, is_last),
            Peek::Later { has_worked } => return Ok(Next::after_feeding(has_worked)),
        };
        self.source.steps.extend(name.take().and_then(|name| Step::of_file(name, text)));
        if self.log.is_none() {
            let joined = self.joined.get_or_insert_with(|| Spool::new(site.store.clone()));
            let ending: &[u8] = if is_last && !text.is_empty() && !text.ends_with(b"\n") { b"\n" } else { b"" };
            joined.write(text).and_then(|()| joined.write(ending)).map_err(|error| unstorable(&error))?;
            let used = text.len();
            window.advance(used);
            if !is_last {
                return Ok(Next::Again);
            }
            self.source.notices.extend(window.stream.bytes.fault());
        }
        self.step = None;
        Ok(Next::Again)
    }
}
