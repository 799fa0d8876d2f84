//! From whatever the user brought to plain text: containers, encodings and repairs.
//!
//! The work is a queue of tasks. Each does a short piece of work at a time, and may replace itself with others:
//! an archive with its members, a file of many jobs with those jobs.

mod archive;
mod draft;
mod examine;
mod jobs;
pub mod limits;
mod refusal;
mod run;
mod source;
pub mod steps;
pub mod stream;

use std::collections::VecDeque;
use std::sync::Arc;

pub use draft::Draft;
use examine::Examine;
pub use limits::Limits;
pub use refusal::is_rule_file;
pub use source::{NoLog, Repair, Source};
use stream::Stream;

use crate::store::{Bytes, Store};
use crate::unpack::Member;
use crate::work::{Activity, InputId, Progress};

#[allow(clippy::large_enum_variant, reason = "it is returned and taken apart at once, never stored")]
pub enum Found {
    Log(Source),
    Other(NoLog),
}

trait Task {
    fn step(&mut self, site: &Site) -> Next;

    /// In packed bytes.
    fn progress(&self) -> Progress;
}

#[allow(clippy::large_enum_variant, reason = "it is returned and taken apart at once, never stored")]
enum Next {
    Again,
    Waiting,
    Tasks(Vec<Box<dyn Task>>),
    Log(Source, Stream),
    Other(NoLog),
}

impl Next {
    fn after_feeding(has_worked: bool) -> Self {
        if has_worked { Self::Again } else { Self::Waiting }
    }
}

/// What every task works with.
struct Site {
    store: Arc<dyn Store>,
    limits: Limits,
}

struct Input {
    id: InputId,
    path: String,
    tasks: VecDeque<Box<dyn Task>>,
    /// Whether it has given a log, or the reason why not.
    is_answered: bool,
}

pub struct Intake {
    site: Site,
    inputs: VecDeque<Input>,
    /// The text of the log that was found last, until it is closed.
    open: Option<Stream>,
    done: u64,
}

impl Intake {
    pub fn new(store: Arc<dyn Store>, limits: Limits) -> Self {
        Self { site: Site { store, limits }, inputs: VecDeque::new(), open: None, done: 0 }
    }

    pub fn add(&mut self, id: InputId, path: &str, bytes: Bytes) {
        let task = Examine::new(Source::new(path, bytes.clone()), bytes.into(), None);
        self.push(id, path, vec![Box::new(task)]);
    }

    pub fn add_folder(&mut self, id: InputId, path: &str, files: Vec<(String, Bytes)>) {
        let members = files.into_iter().map(|(name, bytes)| Member::plain(name, bytes)).collect();
        self.push(id, path, archive::tasks(&Source::new(path, Vec::new().into()), members, None));
    }

    fn push(&mut self, id: InputId, path: &str, tasks: Vec<Box<dyn Task>>) {
        self.inputs.push_back(Input { id, path: path.into(), tasks: tasks.into(), is_answered: false });
    }

    pub fn is_unfinished(&self, id: InputId) -> bool {
        self.inputs.iter().any(|input| input.id == id)
    }

    /// The packed size of each file that waits for its turn.
    pub fn waiting(&self) -> impl Iterator<Item = u64> {
        self.inputs.iter().flat_map(|input| &input.tasks).map(|task| task.progress().total)
    }

    /// `read` is how far the open log has been read.
    pub fn progress(&self, read: u64) -> Progress {
        let open = self.open.iter().map(|open| Progress { done: open.packed_offset(read), total: open.packed_size() });
        let tasks = self.inputs.iter().flat_map(|input| &input.tasks).map(|task| task.progress());
        open.chain(tasks).fold(Progress { done: self.done, total: self.done }, |sum, part| Progress {
            done: sum.done + part.done,
            total: sum.total + part.total,
        })
    }

    /// Does one piece of work. Once it has found a log, call [`Self::feed`] until that is read, then [`Self::close`].
    pub fn step(&mut self) -> Result<Option<(InputId, Found)>, Activity> {
        let input = self.inputs.front_mut().ok_or(Activity::Idle)?;
        let id = input.id;
        let Some(task) = input.tasks.front_mut() else {
            let message =
                "There is no log in it. Choose an archive or a folder that holds the jobs' text output.".into();
            let entry = self.inputs.pop_front().map(|input| NoLog::Unreadable { path: input.path, message });
            return Ok(entry.map(|entry| (id, Found::Other(entry))));
        };
        let before = task.progress();
        let (found, tasks) = match task.step(&self.site) {
            Next::Again => return Ok(None),
            Next::Waiting => return Err(Activity::Waiting),
            Next::Tasks(tasks) => {
                self.done += before.done;
                (None, tasks)
            }
            Next::Log(source, stream) => {
                self.open = Some(stream);
                (Some(Found::Log(source)), Vec::new())
            }
            Next::Other(entry) => {
                self.done += before.total;
                (Some(Found::Other(entry)), Vec::new())
            }
        };
        input.tasks.pop_front();
        tasks.into_iter().rev().for_each(|task| input.tasks.push_front(task));
        input.is_answered |= matches!(found, Some(Found::Log(_) | Found::Other(NoLog::Unreadable { .. })));
        self.retire_input();
        Ok(found.map(|found| (id, found)))
    }

    /// Does a piece of work towards more of the open log. False when there is none to do for now.
    pub fn feed(&mut self) -> bool {
        self.open.as_mut().is_some_and(Stream::feed)
    }

    pub fn close(&mut self) {
        self.done += self.open.take().map_or(0, |open| open.packed_size());
        self.retire_input();
    }

    fn retire_input(&mut self) {
        self.inputs.pop_front_if(|input| input.tasks.is_empty() && input.is_answered && self.open.is_none());
    }
}
