//! Many logs and the work on them. The worker and the command line only supply bytes and storage.

mod comparisons;
mod following;
mod lending;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use comparisons::Comparisons;
pub use lending::{Loan, work_of};
pub use whyred_parser::intake::NoLog;
pub use whyred_parser::log::{Entry, Options};
pub use whyred_parser::work::{Activity, InputId, LogId, Progress};

use whyred_parser::compare::HeadStart;
use whyred_parser::envelope::Format;
use whyred_parser::filter::UNIT_BYTES;
use whyred_parser::intake::{Found, Intake, Limits, Source};
use whyred_parser::log::Log;
use whyred_parser::outline::Conclusion;
use whyred_parser::store::{Bytes, MemoryStore, Spool, Store};
use whyred_parser::text::Pause;

pub struct Workspace {
    store: Arc<dyn Store>,
    options: Options,
    limits: Limits,
    intake: Intake,
    entries: Vec<Entry>,
    /// One for each entry.
    inputs: Vec<InputId>,
    next_input: InputId,
    /// The log that the intake is feeding.
    reading: Option<LogId>,
    lent: Vec<LogId>,
    reopened: Vec<Reopened>,
    aside: Vec<InputId>,
    head_start: Option<(InputId, Box<HeadStart>)>,
    comparisons: Comparisons,
    followed: Vec<following::Followed>,
    conclusions: Vec<(InputId, Conclusion)>,
}

struct Reopened {
    id: LogId,
    from: LogId,
    format: Option<&'static str>,
    is_repaired: bool,
}

/// With its scratch space in memory.
impl Default for Workspace {
    fn default() -> Self {
        Self::new(Arc::new(MemoryStore::default()), Options::default())
    }
}

impl Workspace {
    pub fn new(store: Arc<dyn Store>, options: Options) -> Self {
        Self::with_limits(store, options, Limits::default())
    }

    pub fn with_limits(store: Arc<dyn Store>, options: Options, limits: Limits) -> Self {
        Self {
            intake: Intake::new(store.clone(), limits),
            store,
            options,
            limits,
            entries: Vec::new(),
            inputs: Vec::new(),
            next_input: InputId(0),
            reading: None,
            lent: Vec::new(),
            reopened: Vec::new(),
            aside: Vec::new(),
            head_start: None,
            comparisons: Comparisons::default(),
            followed: Vec::new(),
            conclusions: Vec::new(),
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Somewhere to write a download or a pipe. Pass its bytes to [`Self::add`] at once.
    pub fn spool(&self) -> Spool {
        Spool::new(self.store.clone())
    }

    /// The id that the next input will have.
    pub fn next_input(&self) -> InputId {
        self.next_input
    }

    /// Inputs are read in the order they were added, and their entries come in that order. Each gives one or more.
    pub fn add(&mut self, path: &str, bytes: Bytes) {
        self.intake.add(self.next_input, path, bytes);
        self.next_input.0 += 1;
    }

    /// Adds a folder as one input, read like an archive: an unzipped run lists each job once, and files that
    /// are no logs are skipped. Each file comes with its path inside the folder, and all its bytes.
    pub fn add_folder(&mut self, path: &str, files: Vec<(String, Bytes)>) {
        self.intake.add_folder(self.next_input, path, files);
        self.next_input.0 += 1;
    }

    /// Says how the run in an input ended, which overrules its text. It may be called at any time.
    pub fn conclude(&mut self, input: InputId, conclusion: Conclusion) {
        self.conclusions.push((input, conclusion));
        for (entry, _) in self.entries.iter_mut().zip(&self.inputs).filter(|(_, owner)| **owner == input) {
            if let Entry::Log(log) = entry {
                log.conclude(conclusion);
            }
        }
    }

    /// Reads a log again as a new entry, which [`Self::logs`] leaves out. It is read before anything else.
    ///
    /// Without `format`, it is detected. Without repairs, the text is only unpacked and decoded. Asking for the
    /// same again gives the same entry, and an entry that is no log gives itself.
    pub fn reopen(&mut self, id: LogId, format: Option<&'static Format>, is_repaired: bool) -> LogId {
        let from = self.reopened_from(id).unwrap_or(id);
        let name = format.map(|format| format.name);
        let is_same = |known: &&Reopened| (known.from, known.format, known.is_repaired) == (from, name, is_repaired);
        if let Some(known) = self.reopened.iter().find(is_same) {
            return known.id;
        }
        let Some(log) = self.log(from) else { return id };
        let input = self.inputs[from.0 as usize];
        let id = self.push(input, Entry::Log(self.new_log(input, log.source(is_repaired), format)));
        self.reopened.push(Reopened { id, from, format: name, is_repaired });
        id
    }

    /// The listed log that [`Self::reopen`] made this entry from.
    pub fn reopened_from(&self, id: LogId) -> Option<LogId> {
        self.reopened.iter().find(|known| known.id == id).map(|known| known.from)
    }

    /// Compares a log with a baseline once both are read through, or with `None` stops doing so. The result is
    /// [`Log::comparison`], and the log's causes are ranked again.
    pub fn compare(&mut self, log: LogId, baseline: Option<LogId>) {
        self.comparisons.request(log, baseline);
    }

    /// Gives the next input a head start on a comparison. An input that holds many logs goes without.
    pub fn give_head_start(&mut self, head_start: HeadStart) {
        self.head_start = Some((self.next_input, Box::new(head_start)));
    }

    /// Frees what a baseline has learnt, once no more logs will be compared with it.
    pub fn drop_head_start(&mut self, id: LogId) {
        if let Some(log) = self.log_mut(id) {
            log.head_start = None;
        }
    }

    pub fn comparisons(&self) -> &Comparisons {
        &self.comparisons
    }

    /// Every entry, reopened logs included.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn input_of(&self, id: LogId) -> Option<InputId> {
        self.inputs.get(id.0 as usize).copied()
    }

    /// Whether all the entries of an input are there, and its logs are read through.
    pub fn has_read(&self, input: InputId) -> bool {
        let is_lent = self.lent.iter().any(|&id| self.input_of(id) == Some(input));
        input < self.next_input && !self.intake.is_unfinished(input) && !self.is_followed(input) && !is_lent
    }

    /// Whether that holds for every input that was not set aside.
    pub fn has_read_listed(&self) -> bool {
        (0..self.next_input.0).map(InputId).all(|input| self.has_read(input) || self.aside.contains(&input))
    }

    pub fn log(&self, id: LogId) -> Option<&Log> {
        match self.entries.get(id.0 as usize)? {
            Entry::Log(log) => Some(log),
            _ => None,
        }
    }

    pub fn log_mut(&mut self, id: LogId) -> Option<&mut Log> {
        match self.entries.get_mut(id.0 as usize)? {
            Entry::Log(log) => Some(log),
            _ => None,
        }
    }

    /// Keeps an input, such as a baseline, out of [`Self::logs`]. It is still read.
    pub fn set_aside(&mut self, input: InputId) {
        self.aside.push(input);
    }

    pub fn is_aside(&self, input: InputId) -> bool {
        self.aside.contains(&input)
    }

    /// False for an entry that was reopened, or whose input was set aside.
    pub fn is_listed(&self, id: LogId) -> bool {
        self.reopened_from(id).is_none() && self.input_of(id).is_some_and(|input| !self.is_aside(input))
    }

    /// The logs that are listed.
    pub fn logs(&self) -> impl Iterator<Item = (LogId, &Log)> {
        let listed = (0..self.entries.len() as u32).map(LogId).filter(|&id| self.is_listed(id));
        listed.filter_map(|id| Some((id, self.log(id)?)))
    }

    pub fn progress(&self) -> Progress {
        let mut progress = self.intake.progress(self.reading.and_then(|id| self.log(id)).map_or(0, Log::bytes_read));
        for log in self.reopened.iter().filter_map(|known| self.log(known.id)) {
            progress.done += log.bytes_read();
            progress.total += log.size();
        }
        let comparing = self.comparisons.progress(&self.entries);
        Progress { done: progress.done + comparing.done, total: progress.total + comparing.total }
    }

    /// Does about `budget` bytes' worth of work, and returns early when there is a new entry.
    pub fn step(&mut self, mut budget: u64) -> Activity {
        let entries = self.entries.len();
        loop {
            let spent = match self.advance(budget.max(1)) {
                Ok(spent) => spent,
                Err(activity) => return activity,
            };
            budget = budget.saturating_sub(spent.max(1));
            if budget == 0 || self.entries.len() > entries {
                return Activity::Working;
            }
        }
    }

    /// Works until there is nothing to do, or nothing until more bytes arrive.
    pub fn run(&mut self) {
        while self.step(u64::MAX) == Activity::Working {}
    }

    /// Does one piece of work and returns its cost, or says why there is none.
    fn advance(&mut self, budget: u64) -> Result<u64, Activity> {
        for index in (0..self.reopened.len()).rev() {
            if let Some(spent) = self.read(self.reopened[index].id, budget) {
                return Ok(spent);
            }
        }
        if let Some(spent) = self.comparisons.step(&mut self.entries, budget) {
            return Ok(spent);
        }
        // A followed log may never leave time for anything else, so it goes last.
        self.take_in(budget).or_else(|activity| match self.step_followed(budget) {
            Some(spent) => Ok(spent),
            None if self.is_following() || !self.lent.is_empty() => Err(Activity::Waiting),
            None => Err(activity),
        })
    }

    fn take_in(&mut self, budget: u64) -> Result<u64, Activity> {
        if let Some(id) = self.reading {
            let is_lent = self.lent.last() == Some(&id);
            let spent = if is_lent { None } else { self.read(id, budget) };
            if self.log(id).is_some_and(|log| log.is_read_through() || is_lent && log.text.bytes.is_complete()) {
                self.reading = None;
                self.intake.close();
                return Ok(spent.unwrap_or(0));
            }
            return spent.or_else(|| self.intake.feed().then_some(UNIT_BYTES as u64)).ok_or(Activity::Waiting);
        }
        match self.intake.step()? {
            Some((input, Found::Log(source))) => {
                let mut log = self.new_log(input, source, self.options.format);
                let given = self.head_start.take_if(|(owner, _)| *owner == input).filter(|_| log.member.is_none());
                log.head_start = given.map(|(_, head_start)| head_start);
                self.reading = Some(match self.take_draft(input) {
                    Some(draft) => self.succeed(draft, log),
                    None => self.push(input, Entry::Log(log)),
                });
            }
            Some((input, Found::Other(entry))) => {
                self.end_draft(input);
                self.push(input, Entry::NoLog(entry));
            }
            None => {}
        }
        Ok(UNIT_BYTES as u64)
    }

    /// The bytes read, or `None` when the log is read through or waits for more.
    fn read(&mut self, id: LogId, budget: u64) -> Option<u64> {
        let log = self.log_mut(id).filter(|log| !log.is_read_through())?;
        let before = log.bytes_read();
        let pause = log.step(budget);
        let spent = log.bytes_read().saturating_sub(before);
        (pause != Pause::Starved || spent > 0).then_some(spent)
    }

    fn new_log(&self, input: InputId, source: Source, format: Option<&'static Format>) -> Log {
        let mut log = Log::new(source, format, self.options.rules.clone(), self.limits);
        self.conclusions.iter().filter(|(owner, _)| *owner == input).for_each(|&(_, known)| log.conclude(known));
        log
    }

    fn push(&mut self, input: InputId, entry: Entry) -> LogId {
        self.inputs.push(input);
        self.entries.push(entry);
        LogId(self.entries.len() as u32 - 1)
    }
}
