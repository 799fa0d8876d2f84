//! Travis CI.
//!
//! Each command is a step, between two `travis_time` markers. Only the second tells the time, and the
//! command's exit status comes after it, so a step stays open until the next thing starts.

use whyred_scan::{after, starts_with};

use super::inline::{Marker, Markers};
use super::nest::Nest;
use super::scan::{self, after_escapes, contains, integer_after};
use super::{Format, Parts, Recognizer, Tag};
use crate::outline::{Builder, Ending, Opening, Outcome, Rank, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::Stamp;
use crate::units::{Micros, SECOND};
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "travis",
    title: "Travis CI",
    is_clocked: true,
    detect: |sample| {
        let is_marked = |line: &[u8]| {
            ["travis_fold:start:", "travis_time:start:", "Using worker: "]
                .iter()
                .any(|m| after_escapes(line).starts_with(m.as_bytes()))
        };
        scan::lines(sample).any(is_marked)
    },
    split,
    recognizer: || Box::<Commands>::default(),
};

static MARKERS: Markers = Markers::new("travis_", &["fold:start:", "fold:end:", "time:start:", "time:end:"]);
const FOLD_START: usize = 0;
const FOLD_END: usize = 1;
const TIME_START: usize = 2;
const TIME_END: usize = 3;

const ENDINGS: [(&str, Ending); 6] = [
    ("No output has been received in the last", Ending::TimedOut),
    ("The job exceeded the maximum time limit", Ending::TimedOut),
    ("The job exceeded the maximum log length", Ending::Killed),
    ("The log length has exceeded the limit", Ending::Killed),
    ("Done: Job Cancelled", Ending::Cancelled),
    ("Your build has been stopped", Ending::Exited),
];

fn split<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    let (mut stamp, mut is_marked, mut is_heading) = (None, false, false);
    let body = MARKERS.strip(line, scratch, |marker| {
        is_marked = true;
        is_heading |= marker.kind == FOLD_START;
        if let Some((finish, duration)) = times(marker) {
            let lead_ms = u32::try_from((duration + 999) / 1000).unwrap_or(0);
            stamp = Some(Stamp { lead_ms, ..Stamp::utc(finish) });
        }
    });
    let tag = match after_escapes(body) {
        [] if is_marked => Tag::Marker,
        [b'$', b' ', ..] if is_marked => Tag::Command,
        _ if is_heading => Tag::Heading,
        _ => Tag::None,
    };
    Parts { body, stamp, written_time: b"", tag }
}

/// The job's last line, in today's words or those of 2013.
fn is_farewell(text: &str) -> bool {
    let is_said = |words| contains(text.as_bytes(), words);
    is_said("Done. ")
        && (is_said("Done. Your build exited with ") || is_said("Done. Build script exited with"))
        && text.trim_end_matches('.').ends_with(|last: char| last.is_ascii_digit())
}

/// When a command finished, and how long it took.
fn times(marker: &Marker) -> Option<(Micros, Micros)> {
    let micros = |label| integer_after(marker.fields, label).filter(|&nanos| nanos >= 0).map(|nanos| nanos / 1000);
    // A script's own markers may count from anywhere.
    let finish = micros("finish=").filter(|&finish| marker.kind == TIME_END && finish > 1_000_000_000 * SECOND)?;
    Some((finish, micros("duration=")?))
}

#[derive(Clone, Default)]
struct Commands {
    folds: Nest,
    /// Timers that a command's own script started.
    timers: Nest,
    step: Option<SectionId>,
    /// The id of the step's timer, while that runs.
    running: Option<String>,
    /// The step that the next exit status belongs to.
    last_step: Option<SectionId>,
    /// Whether a command of the `script` phase has reported. Before that, any failure stops the build.
    is_past_set_up: bool,
    /// Whether "The command" has begun, and its closing quote is on a later line.
    is_quoting: bool,
    quote: Option<SectionId>,
}

impl Recognizer for Commands {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if line.body.len() != line.raw.len() {
            let mut markers = MARKERS.find(line.raw).peekable();
            while let Some(marker) = markers.next() {
                self.marker(&marker, markers.peek().map(|next| next.kind), line, outline);
            }
        }
        self.message(line, outline);
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.running.is_some() && outline.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Failed) {
            outline.fail(self.step);
        }
        outline.cut_off_unless_concluded();
    }
}

impl Commands {
    fn marker(&mut self, marker: &Marker, next: Option<usize>, line: &Line, outline: &mut Builder) {
        let name = marker.fields.split(':').next().unwrap_or_default();
        let is_last_word = line.text.is_empty() && next.is_none_or(|kind| kind == FOLD_END);
        let end = if is_last_word { outline.here() } else { outline.here().before() };
        let title = line.text.strip_prefix("$ ").unwrap_or(line.text).trim();
        match marker.kind {
            FOLD_START => {
                self.end_finished_step(outline);
                let is_titled = !title.is_empty() && next.is_none();
                let opening = if is_titled { Opening::headed } else { Opening::untitled };
                self.folds.push(name, outline.open(opening(SectionKind::Group, if is_titled { title } else { name })));
            }
            FOLD_END => {
                let fold = self.folds.take(name);
                let holds_step = fold.is_some() && fold < self.step;
                if holds_step && self.running.is_some() {
                    return;
                } else if holds_step {
                    let status = self.silent_status(outline);
                    outline.close_at(end, self.step.take(), status);
                }
                self.timers.forget_inside(fold);
                outline.close_at(end, fold, Verdict::Unknown);
            }
            TIME_START if self.running.is_some() && line.tag != Tag::Command => {
                let id = (!title.is_empty()).then(|| outline.open(Opening::headed(SectionKind::Group, title)));
                self.timers.push(name, id.flatten());
            }
            TIME_START => {
                self.running = None;
                self.end_finished_step(outline);
                let opening = if line.tag == Tag::Command { Opening::headed } else { Opening::untitled };
                self.step = outline.open(opening(SectionKind::Step, if title.is_empty() { "Command" } else { title }));
                (self.last_step, self.running) = (self.step, Some(name.to_owned()));
            }
            _ if self.running.as_deref() == Some(name) => {
                self.running = None;
                self.timers.clear();
                outline.end_tools(Rank::Phase, outline.here().before());
                if let Some((_, duration)) = times(marker) {
                    outline.took(self.step, duration);
                }
            }
            _ => {
                let timer = self.timers.take(name);
                if let Some((_, duration)) = times(marker) {
                    outline.took(timer, duration);
                }
                self.folds.forget_inside(timer);
                outline.close_at(end, timer, Verdict::Unknown);
            }
        }
    }

    /// The status of a step that reported none.
    fn silent_status(&self, outline: &Builder) -> Verdict {
        let is_undecided = outline.section(self.step).is_some_and(|step| step.status == Verdict::Unknown);
        if is_undecided && !self.is_past_set_up { Verdict::Passed } else { Verdict::Unknown }
    }

    fn end_finished_step(&mut self, outline: &mut Builder) {
        if self.running.is_none() {
            let status = self.silent_status(outline);
            self.folds.forget_inside(self.step);
            outline.close_before(self.step.take(), status);
            self.is_quoting = false;
        }
    }

    fn message(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim_ascii_end();
        // A command that is killed leaves its last line unfinished, and its status follows on it.
        let is_after_marker = line.body.len() != line.raw.len() && self.running.is_none();
        if self.is_quoting || starts_with(text, "The command \"") || is_after_marker && text.contains("The command \"")
        {
            return self.exit_status(text, line, outline);
        }
        if let Some(command) = after(text, "$ git ") {
            if command.starts_with("clone ") {
                command.split(' ').for_each(|word| outline.origin_mut().note_repository(word));
            } else if let Some(commit) = command.strip_prefix("checkout -qf ") {
                outline.origin_mut().note_commit(commit);
            }
        } else if text.len() < 64 && is_farewell(text) {
            self.end_finished_step(outline);
            if let Some(code) = integer_after(text, "exited with ").or_else(|| integer_after(text, "exited with: ")) {
                let outcome = Outcome::of_exit(code, line.number);
                if code == 0 { outline.overrule(outcome) } else { outline.conclude_with(outcome) }
            }
        } else if starts_with(text, "Timeout (") && text.contains(") reached. Terminating ") {
            // `travis_wait` then kills its command.
            outline.fail(self.last_step);
            outline.conclude(Verdict::Failed, Ending::TimedOut);
        } else if let Some(&(_, ending)) = ENDINGS.iter().find(|(words, _)| starts_with(text, words)) {
            if outline.outcome().is_none() {
                outline.fail(self.last_step);
            }
            outline.conclude(Verdict::Failed, ending);
        }
    }

    /// Reads `The command "…" exited with 1.`, which has as many lines as the command.
    fn exit_status(&mut self, text: &str, line: &Line, outline: &mut Builder) {
        let last_words = text.rsplit_once("\" ").map_or("", |(_, words)| words);
        let code =
            ["exited with ", "failed and exited with "].iter().find_map(|s| scan::integer(last_words.strip_prefix(s)?));
        let is_complete = code.is_some() || last_words.starts_with("failed");
        if !is_complete && !self.is_quoting && self.running.is_none() {
            self.is_quoting = true;
            self.quote = outline.open(Opening::untitled(SectionKind::Script, "the command"));
        } else if is_complete {
            self.is_quoting = false;
            outline.close_before(self.quote.take(), Verdict::Unknown);
        }
        match code {
            Some(0) => outline.set_status(self.last_step, Verdict::Passed),
            Some(code) => {
                outline.fail(self.last_step);
                outline.conclude_with(Outcome::of_exit(code, line.number));
            }
            None => return,
        }
        self.is_past_set_up = true;
    }
}
