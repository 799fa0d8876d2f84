//! TheRock's teatime: one command's output between `BEGIN` and `END`, or `[label] ` lines on a console.

use super::scan::{self, between, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::{Scale, Stamp};
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "teatime",
    title: "TheRock teatime",
    is_clocked: true,
    detect: |sample| {
        scan::opens_with(sample, |line| line.strip_prefix(b"BEGIN\t").and_then(timestamp::epoch).is_some())
            || scan::lines(sample).any(|line| line.starts_with(b"[") && scan::contains(line, " FAILED WITH CODE "))
    },
    split,
    recognizer: || Box::<Command>::default(),
};

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    if let Some((time, length)) = scan::seconds(line)
        && let [b'\t', body @ ..] = &line[length..]
    {
        return Parts::timed(Stamp::new(Scale::SinceStart, time), &line[..length], body);
    }
    let fields = line.strip_prefix(b"BEGIN\t").or(line.strip_prefix(b"END\t")).unwrap_or_default();
    match timestamp::epoch(fields) {
        Some((stamp, length)) => Parts::timed(stamp, &fields[..length], line),
        None if line.starts_with(b"EXEC\t") => Parts::bare(line).tagged(Tag::Command),
        None => Parts::bare(line),
    }
}

#[derive(Clone, Default)]
struct Command {
    step: Option<SectionId>,
    begun: Option<Point>,
}

impl Recognizer for Command {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if line.raw.starts_with(b"BEGIN\t") {
            self.begun = Some(outline.here());
        } else if line.tag == Tag::Command {
            let mut fields = line.text.splitn(3, '\t').skip(1);
            let (folder, command) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
            outline.origin_mut().note_checkout(folder);
            outline.close_before(self.step, Verdict::Unknown);
            // The command is named a line after its start is stamped.
            let start = Point { line: line.number, time: self.begun.and_then(|begun| begun.time) };
            self.step = outline.open_at(start, Opening::untitled(SectionKind::Step, without_environment(command)));
        } else if line.raw.starts_with(b"END\t") {
            if let Some(code) = line.text.rsplit('\t').next().and_then(scan::integer) {
                let outcome = Outcome::of_exit(code, line.number);
                outline.close(self.step.take(), outcome.verdict);
                outline.conclude_with(outcome);
            }
        } else if line.raw.starts_with(b"[")
            && let Some(code) = integer_after(line.text, " FAILED WITH CODE ")
        {
            outline.origin_mut().note_package(between(line.text, "[", " FAILED").unwrap_or_default());
            outline.conclude_with(Outcome::of_exit(code, line.number));
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.begun.is_some() {
            outline.cut_off_unless_concluded();
        }
    }
}

/// The command that `cmake -E env … --` runs.
fn without_environment(command: &str) -> &str {
    command.split_once(" -E env ").and_then(|(_, rest)| rest.split_once(" -- ")).map_or(command, |(_, command)| command)
}
