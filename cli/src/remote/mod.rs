//! Addresses as inputs. What one names is fetched into a temporary file, which is then read like any other.

mod checkout;
mod download;
mod http;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whyred_connect::{Address, Client, Environment, Fault, Job, Run, Service, finish};
use whyred_parser::Verdict;
use whyred_parser::service::State;
use whyred_parser::words::is_web_address;

use crate::print::{complain, say};
pub use download::Replay;
pub use http::Http;

const ENVIRONMENT: Environment = Environment(&|name| std::env::var(name).ok());

/// The runs that an address names, or others of their workflow.
pub struct Remote {
    pub client: Arc<Client<Http>>,
    /// Never empty.
    pub runs: Vec<Run>,
    /// What its logs' paths start with.
    pub label: String,
    /// Those of `runs`, once they are listed.
    jobs: Option<Vec<Job>>,
}

/// Which jobs of a passing run are worth fetching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    /// Those that failed now. All, if none did.
    Failed,
}

/// The address that an argument is, if it is one.
pub fn address(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| is_web_address(text))
}

/// What to call an address in a message: without its password or its query.
pub fn label(address: &str) -> String {
    Address::parse(address, ENVIRONMENT).map_or_else(|_| "The address".into(), |address| address.label())
}

/// Whether `--baseline` asks for the last run that passed. A file of that name is still a file.
pub fn is_auto(baseline: &Path) -> bool {
    baseline == Path::new("auto") && !baseline.exists()
}

/// The address of the current checkout's branch.
pub fn current_branch() -> io::Result<PathBuf> {
    checkout::branch(ENVIRONMENT).map(PathBuf::from)
}

/// For `--baseline auto`: the last passing run before the first address among `files`.
pub fn baseline_for(files: &[PathBuf]) -> io::Result<Option<Remote>> {
    let found = files.iter().find_map(|path| address(path)).ok_or_else(auto_needs_address)?;
    // If the run itself cannot be found, reading it will say why.
    Ok(Remote::find(found).ok().and_then(|mut remote| remote.baseline(Wanted::All)))
}

pub fn auto_needs_address() -> io::Error {
    io::Error::other(
        "--baseline auto needs the address of a run, to find the runs before it. For a file, name its baseline.",
    )
}

fn failed(fault: Fault) -> io::Error {
    io::Error::other(fault.message)
}

impl Remote {
    pub fn find(text: &str) -> io::Result<Self> {
        let mut address = Address::parse(text, ENVIRONMENT).map_err(failed)?;
        if let Some(token) = address.may_ask_gh().then(|| checkout::stored_token(address.url.authority())).flatten() {
            address.sign_in(&token, "the token of `gh auth token`");
        }
        let (label, client) = (address.label(), Arc::new(Client::new(Http::new()?, address)));
        Ok(Self { runs: finish(client.runs()).map_err(failed)?, client, label, jobs: None })
    }

    fn of(&self, runs: Vec<Run>) -> Self {
        Self { client: self.client.clone(), label: runs[0].url.clone(), runs, jobs: None }
    }

    /// The workflow's last few runs that passed or failed, oldest first.
    pub fn recent(&self, count: usize) -> io::Result<Vec<Self>> {
        let run = self.troubled()[0];
        if self.runs.len() > 1 {
            say(&format!("It names {} workflows. This is the history of {}.", self.runs.len(), run.name));
        }
        Ok(self.each(finish(self.client.recent(run, count)).map_err(failed)?))
    }

    /// The last few runs that can tell whether a failure of these is new.
    pub fn leading_here(&self, count: usize) -> io::Result<Vec<Self>> {
        let mut runs = Vec::new();
        for run in self.troubled() {
            runs.extend(finish(self.client.leading_to(run, count)).map_err(failed)?);
        }
        Ok(self.each(runs))
    }

    /// The runs that have not passed, or else the first.
    fn troubled(&self) -> Vec<&Run> {
        let runs: Vec<&Run> =
            self.runs.iter().filter(|run| ![State::Passed, State::Skipped].contains(&run.state)).collect();
        if runs.is_empty() { vec![&self.runs[0]] } else { runs }
    }

    fn each(&self, runs: Vec<Run>) -> Vec<Self> {
        runs.into_iter().map(|run| self.of(vec![run])).collect()
    }

    /// The failed tries of jobs that then passed, if there are any.
    pub fn failed_tries(&self) -> io::Result<Option<Self>> {
        let jobs = finish(self.client.failed_tries(&self.runs[0])).map_err(failed)?;
        Ok((!jobs.is_empty()).then(|| Self { jobs: Some(jobs), ..self.of(self.runs.clone()) }))
    }

    /// Failed first. A caller may drop some before they are fetched.
    pub fn jobs(&mut self) -> io::Result<&mut Vec<Job>> {
        let jobs = match self.jobs.take() {
            Some(jobs) => jobs,
            None => finish(self.client.jobs(&self.runs)).map_err(failed)?,
        };
        Ok(self.jobs.insert(jobs))
    }

    /// The same jobs in the last run that passed. Where there is none, it says so, and the work goes on without.
    pub fn baseline(&mut self, wanted: Wanted) -> Option<Self> {
        let found = self.find_baseline(wanted);
        found.inspect_err(|why| complain(&format!("{}: Nothing is compared. {why}", self.label))).ok()
    }

    fn find_baseline(&mut self, wanted: Wanted) -> io::Result<Self> {
        let mut own = self.jobs()?.clone();
        let has_failed = |job: &Job| job.facts.state.verdict() == Verdict::Failed;
        if wanted == Wanted::Failed && own.iter().any(has_failed) {
            own.retain(has_failed);
        }
        let (runs, jobs) = finish(self.client.baseline(&self.runs, &own)).map_err(failed)?;
        Ok(Self { jobs: Some(jobs), ..self.of(runs) })
    }

    /// One file that holds all its logs. It waits for the end of a job that can be followed.
    pub fn download(&mut self) -> io::Result<File> {
        let mut jobs = self.jobs()?.clone();
        match jobs.len() {
            0 => Err(io::Error::other("No other job has run.")),
            1 if self.client.address.is_job() => download::one(&self.client, jobs.remove(0)),
            _ => download::archive(&self.client, jobs),
        }
    }

    /// A running job's log, as it grows. `None` for anything else.
    pub fn follow(&mut self) -> io::Result<Option<io::PipeReader>> {
        let job = self.jobs()?.first().cloned().filter(|job| self.client.can_follow(job));
        job.map(|job| download::follow(self.client.clone(), job)).transpose()
    }

    /// A name for what [`Self::download`] gives.
    pub fn file_name(&self) -> String {
        let (run, address) = (&self.runs[0], &self.client.address);
        let name = match address.service() {
            Service::File => self.label.rsplit('/').next().unwrap_or_default().to_owned(),
            _ if address.is_job() => {
                format!("{} {}.log", run.number, self.jobs.iter().flatten().next().map_or("job", |job| &job.facts.name))
            }
            _ if run.attempt > 1 => format!("{} {}, attempt {}.tar", run.name, run.number, run.attempt),
            _ => format!("{} {}.tar", run.name, run.number),
        };
        name.replace(|mark: char| !mark.is_alphanumeric() && !" .,()-".contains(mark), "_")
            .trim_start_matches('.')
            .into()
    }
}
