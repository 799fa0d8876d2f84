//! What goes to the terminal. In CI a runner reads it too, and obeys the commands that it finds there.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use whyred_parser::intake::NoLog;
use whyred_parser::log::Entry;
use whyred_parser::log::Log;
use whyred_parser::words;

/// GitHub Actions, Azure Pipelines and TeamCity obey these anywhere in a line, after `##`.
const COMMANDS: [&str; 3] = ["[", "vso[", "teamcity["];
/// A warning about more files than this is given once.
const MOST_NAMED: usize = 3;

/// `text` with a space in each command for a runner, so that a log cannot speak through whyred.
pub fn inert(text: &str) -> String {
    // GitHub also obeys a line that starts with `::name::`. Its runner ends a line at `\r` too.
    let defuse = |line: &str| match line.trim_start().strip_prefix("::") {
        Some(rest) if rest.contains("::") => line.replacen("::", ": :", 1),
        _ => line.to_owned(),
    };
    replace_commands(text.split_inclusive(['\n', '\r']).map(defuse).collect(), "## ")
}

/// One line of JSON, whose value is unchanged although a runner finds no command in it.
pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", replace_commands(serde_json::to_string(value)?, "#\\u0023"))
}

fn replace_commands(text: String, marks: &str) -> String {
    COMMANDS.iter().fold(text, |text, command| text.replace(&format!("##{command}"), &format!("{marks}{command}")))
}

/// A line on standard error. File names come from archives too, so they must not reach the terminal as escapes.
pub fn say(message: &str) {
    let message = message.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}");
    // With standard error closed or full, there is nobody to tell, and the work goes on.
    _ = writeln!(io::stderr(), "{}", inert(&message));
}

pub fn complain(message: &str) {
    say(&format!("whyred: {message}"));
}

/// Warnings about files. They are printed when it is dropped, and one that many files share only once.
#[derive(Default)]
pub struct Warnings {
    messages: Vec<String>,
    paths: HashMap<String, Vec<String>>,
}

impl Warnings {
    pub fn add(&mut self, path: &str, message: &str) {
        let paths = self.paths.entry(message.into()).or_default();
        self.messages.extend(paths.is_empty().then(|| message.into()));
        paths.push(path.into());
    }

    /// Notes what was skipped or lost in reading, and returns whether all of it could be read.
    pub fn add_faults(&mut self, entries: &[Entry]) -> bool {
        for log in entries.iter().filter_map(Entry::log) {
            log.intake_notices().iter().filter(|&it| Some(&**it) != fault(log)).for_each(|it| self.add(&log.path, it));
        }
        self.add_losses(entries)
    }

    /// As [`Self::add_faults`], for a report, which gives a log's own notices itself.
    pub fn add_losses(&mut self, entries: &[Entry]) -> bool {
        for entry in entries {
            match entry {
                Entry::Log(log) => fault(log).into_iter().for_each(|fault| self.add(&log.path, fault)),
                Entry::NoLog(NoLog::Skipped { path, message }) => self.add(path, &format!("Skipped. {message}")),
                Entry::NoLog(NoLog::Unreadable { path, message }) => self.add(path, message),
            }
        }
        !entries.iter().any(|entry| {
            matches!(entry, Entry::NoLog(NoLog::Unreadable { .. })) || entry.log().and_then(fault).is_some()
        })
    }
}

/// Why a job's log could not be fetched whole.
fn fault(log: &Log) -> Option<&str> {
    log.facts()?.fault()
}

impl Drop for Warnings {
    fn drop(&mut self) {
        for message in &self.messages {
            match &self.paths[message][..] {
                [first, others @ ..] if others.len() >= MOST_NAMED => {
                    complain(&format!("{first} and {}: {message}", words::count(others.len() as u64, "other")));
                }
                paths => paths.iter().for_each(|path| complain(&format!("{path}: {message}"))),
            }
        }
    }
}
