//! Splits what `gh run view --log` prints into its jobs. Each line is `job⇥step⇥line`.

use foldhash::HashMap;

use super::examine::Examine;
use super::steps::Step;
use super::stream::{Peek, Stream, Window, unstorable};
use super::{Next, Site, Source, Task};
use crate::filter::UNIT_BYTES;
use crate::filter::unreadable;
use crate::store::Spool;
use crate::text::encoding::without_mark;
use crate::units::LineNo;
use crate::words::{clip, count};
use crate::work::Progress;

const LONGEST_PREFIX: usize = 1 << 10;
/// A title or a shell prompt may come first.
const MOST_LINES_ABOVE: usize = 5;
const MOST_STEPS: usize = 1000;

/// Whether a file that starts with `head` is such a listing.
pub fn are_in(head: &[u8]) -> bool {
    let lines = head.split(|&byte| byte == b'\n').take(MOST_LINES_ABOVE + 1);
    let mut prefixes = lines.filter_map(Prefix::of);
    prefixes.any(|prefix| prefix.is_stamped)
}

struct Prefix<'a> {
    job: &'a [u8],
    step: &'a [u8],
    length: usize,
    is_stamped: bool,
    /// Whether a garbled byte-order mark took the year's first digit with it.
    has_lost_digit: bool,
}

impl<'a> Prefix<'a> {
    /// `text` may run on past the line's end.
    fn of(text: &'a [u8]) -> Option<Self> {
        let seen = &text[..text.len().min(LONGEST_PREFIX)];
        let mut ends = memchr::memchr2_iter(b'\t', b'\n', seen).take_while(|&at| seen[at] == b'\t');
        let (job, step) = (ends.next().filter(|&at| at > 0)?, ends.next()?);
        // PowerShell reads the mark at the start of each step in the console's code page.
        let rest = &text[step + 1..];
        let mark = rest.iter().take(12).take_while(|&&byte| !byte.is_ascii() || byte == b'?').count();
        let has_year_of = |digits: usize| {
            let date = rest.get(mark + digits - 1..).unwrap_or_default();
            matches!(date, [b'0'..=b'9', b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', _, _, b'.', ..])
        };
        let has_lost_digit = mark > 0 && has_year_of(3);
        let is_stamped = has_lost_digit || has_year_of(4);
        Some(Self {
            job: without_mark(&text[..job]),
            step: &text[job + 1..step],
            length: step + 1 + if is_stamped { mark } else { 0 },
            is_stamped,
            has_lost_digit,
        })
    }
}

pub struct Split {
    source: Source,
    input: Window,
    jobs: Jobs,
}

#[derive(Default)]
struct Jobs {
    all: Vec<Job>,
    places: HashMap<Vec<u8>, usize>,
    current: usize,
    /// Text for the current job that is not stored yet.
    pending: Vec<u8>,
    is_mid_line: bool,
    /// The lines so far above the first job, which become its first lines.
    lines_above: u64,
}

struct Job {
    name: Vec<u8>,
    spool: Spool,
    lines: u64,
    step: Vec<u8>,
    steps: Vec<Step>,
}

impl Split {
    pub fn new(source: Source, stream: Stream) -> Self {
        Self { source, input: Window::new(stream), jobs: Jobs::default() }
    }

    fn finish(&mut self, fault: Option<String>) -> Next {
        let all = std::mem::take(&mut self.jobs.all);
        if let Some(fault) = fault {
            if all.is_empty() {
                return Next::Other(self.source.unreadable(fault));
            }
            self.source.notices.push(fault);
        }
        let is_alone = all.len() == 1;
        let examine = |job: Job| -> Box<dyn Task> {
            let (name, bytes) = (String::from_utf8_lossy(&job.name).into_owned(), job.spool.bytes());
            let source =
                if is_alone { Source { bytes, ..self.source.clone() } } else { self.source.child(&name, bytes) };
            Box::new(Examine::job(Source { job: (!is_alone).then_some(name), steps: job.steps, ..source }))
        };
        Next::Tasks(all.into_iter().map(examine).collect())
    }
}

impl Task for Split {
    fn step(&mut self, site: &Site) -> Next {
        let used = match self.input.peek() {
            Ok(Peek::Ready([], _)) => return self.finish(self.input.stream.bytes.fault()),
            Ok(Peek::Ready(text, _)) => self.jobs.read(text, site),
            Ok(Peek::Later { has_worked }) => return Next::after_feeding(has_worked),
            Err(error) => Err(unreadable(&error)),
        };
        match used {
            Ok(used) => self.input.advance(used),
            Err(fault) => return self.finish(Some(fault)),
        }
        Next::Again
    }

    fn progress(&self) -> Progress {
        Progress { done: self.input.packed_offset(), total: self.input.stream.packed_size() }
    }
}

impl Jobs {
    fn read(&mut self, text: &[u8], site: &Site) -> Result<usize, String> {
        let (mut at, end) = (0, text.len().min(UNIT_BYTES));
        while at < end {
            if !self.is_mid_line {
                at += self.start_line(&text[at..], site)?;
            }
            let rest = &text[at..end.max(at)];
            let newline = memchr::memchr(b'\n', rest);
            let line = &rest[..newline.map_or(rest.len(), |newline| newline + 1)];
            self.pending.extend_from_slice(line);
            (at, self.is_mid_line) = (at + line.len(), newline.is_none());
        }
        self.store().map(|()| at)
    }

    /// Returns the length of the prefix. A line without one belongs to the job above it.
    fn start_line(&mut self, text: &[u8], site: &Site) -> Result<usize, String> {
        let is_current = |prefix: &Prefix| self.all.get(self.current).is_some_and(|job| job.name == prefix.job);
        let prefix = Prefix::of(text).filter(|prefix| prefix.is_stamped || is_current(prefix));
        if let Some(prefix) = prefix.as_ref().filter(|prefix| !is_current(prefix)) {
            self.switch_to(prefix.job, site)?;
        }
        let Some(job) = self.all.get_mut(self.current) else {
            self.lines_above += 1;
            return Ok(0);
        };
        job.lines += 1;
        let Some(prefix) = prefix else { return Ok(0) };
        if job.step != prefix.step && prefix.step != b"UNKNOWN STEP" && job.steps.len() < MOST_STEPS {
            let line = if job.steps.is_empty() && job.lines <= MOST_LINES_ABOVE as u64 + 1 { 1 } else { job.lines };
            job.steps.push(Step::at_line(clip(&String::from_utf8_lossy(prefix.step), 200), LineNo(line)));
            job.step = prefix.step.to_vec();
        }
        self.pending.extend(prefix.has_lost_digit.then_some(b'2'));
        Ok(prefix.length)
    }

    fn switch_to(&mut self, name: &[u8], site: &Site) -> Result<(), String> {
        self.store()?;
        self.current = *self.places.entry(name.to_vec()).or_insert(self.all.len());
        if self.current == site.limits.files {
            let jobs = count(site.limits.files as u64, "job");
            return Err(format!("Only the first {jobs} were read, the limit for one file. Split it to see the rest."));
        }
        if self.current == self.all.len() {
            let (spool, lines) = (Spool::new(site.store.clone()), std::mem::take(&mut self.lines_above));
            self.all.push(Job { name: name.to_vec(), spool, lines, step: Vec::new(), steps: Vec::new() });
        }
        Ok(())
    }

    fn store(&mut self) -> Result<(), String> {
        if let Some(job) = self.all.get_mut(self.current) {
            job.spool.write(&self.pending).map_err(|error| unstorable(&error))?;
            self.pending.clear();
        }
        Ok(())
    }
}
