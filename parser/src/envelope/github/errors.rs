//! What a step's errors mean. The runner tags its own failures and a step's mere annotations alike.

use crate::envelope::{scan, workflow};
use crate::outline::{Ending, Outcome, Point};
use crate::units::LineNo;

pub const EXIT: &str = "Process completed with exit code ";

/// What the runner says when it ends a step, apart from an exit code.
const ENDINGS: [(&str, Ending); 10] = [
    ("has timed out", Ending::TimedOut),
    ("has exceeded the maximum execution time", Ending::TimedOut),
    ("The operation was canceled", Ending::Cancelled),
    ("A task was canceled", Ending::Cancelled),
    ("The runner has received a shutdown signal", Ending::Killed),
    ("lost communication with the server", Ending::Killed),
    ("Executing the custom container implementation failed", Ending::Exited),
    ("An error occurred trying to start process", Ending::Exited),
    ("Unable to process file command", Ending::Exited),
    ("Unable to process command", Ending::Exited),
];

/// The commonest things that the runner says of a step before it has printed its heading.
const CANNOT_START: [&str; 4] =
    ["Can't find 'action.yml'", "The template is not valid", "Missing download info for ", "Failed to load "];

#[derive(Clone, Copy)]
pub enum Said {
    Ending(Outcome),
    CannotStart,
    /// A line of a tool's output that a problem matcher picked.
    Diagnostic,
    Other,
}

pub fn read(message: &str, line: LineNo) -> Said {
    let exit = [EXIT, "Docker build failed with exit code "].iter().find_map(|start| message.strip_prefix(start));
    if let Some(code) = exit {
        // The code may be masked, and is never 0.
        let code = scan::integer(code).filter(|&code| code != 0);
        Said::Ending(code.map_or(Outcome::failure(Ending::Exited, line), |code| Outcome::of_exit(code, line)))
    } else if let Some(&(_, ending)) = ENDINGS.iter().find(|(words, _)| is_said_by_runner(message, words)) {
        Said::Ending(Outcome::failure(ending, line))
    } else if CANNOT_START.iter().any(|start| message.starts_with(start)) {
        Said::CannotStart
    } else if message.starts_with([' ', '\t']) || starts_with_place(message) {
        Said::Diagnostic
    } else {
        Said::Other
    }
}

/// The message of a line that may be an error which lost its tag.
pub fn unmarked(text: &str, is_log_marked: bool) -> Option<&str> {
    let is_bare = text.starts_with(EXIT) || !is_log_marked && matches!(read(text, LineNo::FIRST), Said::Ending(_));
    let on_page = workflow::past(b"Error: ", text.as_bytes()).filter(|_| !is_log_marked);
    let on_page = on_page.map(|message| &text[text.len() - message.len()..]);
    on_page.or(text.strip_prefix("##[***]")).or(is_bare.then_some(text))
}

/// A test's own "has timed out" is an annotation. The runner's sentences start with these words.
fn is_said_by_runner(text: &str, words: &str) -> bool {
    let subjects = ["The action ", "The job ", "The self-hosted runner", "The hosted runner"];
    text.starts_with(words) || (subjects.iter().any(|subject| text.starts_with(subject)) && text.contains(words))
}

/// `a.c:3:` or `a.ts(3,1)`.
fn starts_with_place(message: &str) -> bool {
    let word = message.split(' ').next().unwrap_or_default();
    word.as_bytes().windows(2).any(|pair| matches!(pair, [b':' | b'(', b'0'..=b'9']))
}

/// One step's errors.
#[derive(Clone, Default)]
pub struct Errors {
    /// A script fails by its exit code. An action's is not logged, so it fails by any error.
    pub is_script: bool,
    ending: Option<Outcome>,
    last: Option<Outcome>,
    /// The last error that may or may not have failed the job.
    pub doubted: Option<LineNo>,
    /// The first of those that no output has followed.
    pub trailing: Option<Point>,
}

impl Errors {
    pub fn failure(&self) -> Option<Outcome> {
        self.ending.or(self.last.filter(|_| !self.is_script))
    }

    pub fn note(&mut self, said: Said, at: Point) {
        match said {
            Said::Ending(outcome) => {
                // A signal makes the script exit first, and the runner says why afterwards.
                let explains = |earlier: Outcome| earlier.exit_code.is_some() || earlier.ending == Ending::Cancelled;
                let is_reason = outcome.exit_code.is_none() && outcome.ending != Ending::Exited;
                if self.ending.is_none_or(|earlier| is_reason && explains(earlier)) {
                    self.ending = Some(outcome);
                }
            }
            Said::Diagnostic if self.is_script => self.note_output(),
            _ if self.is_script => self.doubt(at),
            _ => self.last = Some(Outcome::failure(Ending::Exited, at.line)),
        }
    }

    /// Any program may print `Error: `, so it is no more than a doubt.
    pub fn note_unmarked(&mut self, message: &str, at: Point) {
        if !self.is_script || !matches!(read(message, at.line), Said::Diagnostic) {
            self.doubt(at);
        }
    }

    pub fn note_output(&mut self) {
        self.trailing = None;
    }

    fn doubt(&mut self, at: Point) {
        self.doubted = Some(at.line);
        self.trailing.get_or_insert(at);
    }
}
