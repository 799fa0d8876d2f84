//! What GitHub's runner tells a step, and takes from it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::{env, path::Path};

use serde_json::Value;
use whyred_parser::report::annotations;

use crate::viewer::about;

/// What set the workflow off. Only numbers are taken from it, since its texts are anyone's.
pub struct Event(Value);

impl Event {
    pub fn read() -> io::Result<Self> {
        let Ok(path) = variable("GITHUB_EVENT_PATH") else { return Ok(Self(Value::Null)) };
        Ok(Self(serde_json::from_slice(&fs::read(&path).map_err(about(Path::new(&path)))?)?))
    }

    fn number(&self, pointer: &str) -> Option<u64> {
        self.0.pointer(pointer)?.as_u64()
    }

    /// The run to report on.
    pub fn run_address(&self) -> io::Result<String> {
        if let Some(address) = input("RUN") {
            return Ok(address);
        }
        let id = self.number("/workflow_run/id").map_or_else(|| variable("GITHUB_RUN_ID"), |id| Ok(id.to_string()))?;
        Ok(format!("{}/{}/actions/runs/{id}", variable("GITHUB_SERVER_URL")?, variable("GITHUB_REPOSITORY")?))
    }

    /// `workflow_run` lists none for a fork, and for any other run it may list those of other repositories.
    pub fn pull_request(&self) -> Option<u64> {
        let base = self.number("/workflow_run/pull_requests/0/base/repo/id");
        let is_here = base.is_none() || base == self.number("/repository/id");
        self.number("/pull_request/number").or(self.number("/workflow_run/pull_requests/0/number").filter(|_| is_here))
    }
}

pub fn variable(name: &str) -> io::Result<String> {
    let value = env::var(name).ok().filter(|value| !value.trim().is_empty());
    value.ok_or_else(|| {
        io::Error::other(format!("{name} is not set. This command is a step of whyred's GitHub Action."))
    })
}

pub fn input(name: &str) -> Option<String> {
    variable(&format!("INPUT_{name}")).ok().map(|value| value.trim().to_owned())
}

pub fn is_on(name: &str, default: bool) -> bool {
    input(name).map_or(default, |value| value.eq_ignore_ascii_case("true"))
}

/// `level` is `notice` or `warning`.
pub fn tell(level: &str, message: &str) {
    _ = writeln!(io::stdout(), "::{level} title=whyred::{}", annotations::data(message));
}

pub fn add_to_summary(markdown: &str) -> io::Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

/// `value` is one line, and holds no text from a log.
pub fn set_output(name: &str, value: &str) -> io::Result<()> {
    append("GITHUB_OUTPUT", &format!("{name}={value}"))
}

fn append(file: &str, text: &str) -> io::Result<()> {
    let path = variable(file)?;
    let mut file = OpenOptions::new().create(true).append(true).open(&path).map_err(about(Path::new(&path)))?;
    writeln!(file, "{text}")
}
