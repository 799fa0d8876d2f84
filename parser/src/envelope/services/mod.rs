//! Services whose logs are a prefix and a few markers. Each is described as data, and one recogniser reads them all.

pub mod builders;
pub mod hosts;
mod run;

use memchr::memmem;

use super::template::{self, Holes};
use super::{records, scan, workflow};
use crate::outline::Ending;
use crate::text::terminal::Screen;
use crate::text::{Parts, Tag, encoding};

/// Patterns are those of [`template`].
pub struct Service {
    /// What may start a line, in order. Each is taken off if it is there.
    prefixes: &'static [&'static str],
    /// Lines that only this service prints, with or without their prefixes.
    signs: &'static [&'static str],
    /// The first that matches a line, without its prefixes and the space around it, says what the line means.
    markers: &'static [(&'static str, Means)],
    /// Whether it says how every run ends, so that a log without that is cut off.
    always_ends: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    /// Only what its holes hold.
    Origin,
    /// The service echoes a command.
    Command,
    Debug,
    /// A step starts. Its title is the `<title>`, or else the line.
    Step,
    /// A step with this title starts.
    StepNamed(&'static str),
    /// A step starts, and its command is on the next line.
    Script,
    /// Tidying up starts, which follows a failure too.
    Afterwards(&'static str),
    StepPassed,
    StepFailed,
    /// The step has ended. It passed if the run goes on.
    StepEnded,
    /// The main work succeeded.
    Built,
    /// The run passed, if no step or trouble follows. Where a service has [`Self::Built`], that must have been seen too.
    PassedSoFar,
    Passed,
    /// The run failed, in the step of the `<lane>` or else in the one that is running.
    Failed(Ending),
    /// The same, but printed out of turn, before the output that failed.
    WillFail,
    /// The run failed if it stops here.
    Error,
}

const FAILED: Means = Means::Failed(Ending::Exited);
const TIMED_OUT: Means = Means::Failed(Ending::TimedOut);
const CANCELLED: Means = Means::Failed(Ending::Cancelled);
const KILLED: Means = Means::Failed(Ending::Killed);

/// The format that reads a [`Service`].
macro_rules! format_of {
    ($name:literal, $title:literal, $service:expr) => {{
        static SERVICE: Service = $service;
        Format {
            name: $name,
            title: $title,
            is_clocked: false,
            detect: |sample| SERVICE.is_in(sample),
            split: |line, scratch| SERVICE.split(line, scratch),
            recognizer: || Box::new(super::run::Run::of(&SERVICE)),
        }
    }};
}
use format_of;

impl Service {
    fn is_in(&self, sample: &[u8]) -> bool {
        const MOST_TRIES: usize = 20;
        let is_shown = |sign: &&str| {
            let mut places = memmem::find_iter(sample, template::longest_literal(sign)).take(MOST_TRIES);
            places.any(|at| self.is_sign(sign, line_around(sample, at)))
        };
        self.signs.iter().any(is_shown)
    }

    fn is_sign(&self, sign: &str, line: &[u8]) -> bool {
        let (mut screen, mut scratch) = (Screen::default(), Vec::new());
        let body = self.unprefixed(line).1;
        screen.draw(records::within(body, &mut scratch).map_or(body, |parts| parts.body), <_>::default());
        [line, screen.text().trim().as_bytes()].iter().any(|text| template::whole(sign, text).is_some())
    }

    fn unprefixed<'a>(&self, line: &'a [u8]) -> (Holes<'a>, &'a [u8]) {
        let start = (Holes::default(), line);
        self.prefixes.iter().fold(start, |(holes, rest), it| {
            template::start(it, scan::after_escapes(rest), holes).unwrap_or((holes, rest))
        })
    }

    fn split<'a>(&self, line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
        let (holes, body) = self.unprefixed(line);
        let tag_of = |&(pattern, means): &(&str, Means)| match means {
            Means::Command => template::whole(pattern, body).map(|_| Tag::Command),
            Means::Debug => template::whole(pattern, body).map(|_| Tag::Debug),
            _ => None,
        };
        let parts = match self.markers.iter().find_map(tag_of) {
            None if body.starts_with(b"::") => workflow::split(body, scratch),
            tag => Parts::bare(body).tagged(tag.unwrap_or_default()),
        };
        holes.time.map_or(parts, |(stamp, written_time)| Parts { stamp: Some(stamp), written_time, ..parts })
    }

    fn has(&self, is_wanted: fn(Means) -> bool) -> bool {
        self.markers.iter().any(|&(_, means)| is_wanted(means))
    }
}

fn line_around(text: &[u8], at: usize) -> &[u8] {
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline);
    encoding::without_mark(&text[start..end]).trim_ascii_end()
}
