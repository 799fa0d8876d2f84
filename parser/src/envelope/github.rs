//! GitHub Actions.
//!
//! The log has no step marker. `##[group]Run …` holds only the echoed script and environment, and the
//! step's output follows its `endgroup`, up to the next step.

use memchr::memmem;

use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Ending, Opening, SectionId, SectionKind};
use crate::report::schema::Verdict;
use crate::text::Line;

pub static FORMAT: Format = Format {
    name: "github-actions",
    title: "GitHub Actions",
    detect: |sample| {
        memmem::find(sample, b"Z ##[").is_some() || memmem::find(sample, b"Z Current runner version").is_some()
    },
    split,
    recognizer: || Box::<Steps>::default(),
};

const TAGS: [(&str, Tag); 8] = [
    ("##[group]", Tag::Heading),
    ("##[endgroup]", Tag::Marker),
    ("##[error]", Tag::Error),
    ("##[warning]", Tag::Warning),
    ("##[notice]", Tag::Notice),
    ("##[debug]", Tag::Debug),
    ("##[command]", Tag::Command),
    ("[command]", Tag::Command),
];

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    let mut parts = Parts::bare(line);
    if let Some((stamp, length)) = timestamp::iso(line) {
        (parts.stamp, parts.written_time) = (Some(stamp), &line[..length]);
        parts.body = line.get(length + 1..).unwrap_or_default();
    }
    if let [b'#' | b'[', ..] = parts.body
        && let Some((marker, tag)) = TAGS.iter().find(|(marker, _)| parts.body.starts_with(marker.as_bytes()))
    {
        (parts.body, parts.tag) = (&parts.body[marker.len()..], *tag);
    }
    parts
}

#[derive(Default)]
struct Steps {
    step: Option<SectionId>,
    groups: Vec<Option<SectionId>>,
    has_step_failed: bool,
    has_job_ended: bool,
}

impl Steps {
    fn start(&mut self, opening: Opening, outline: &mut Builder) {
        self.end(outline);
        self.step = outline.open(opening);
    }

    fn end(&mut self, outline: &mut Builder) {
        self.groups.clear();
        let status = if std::mem::take(&mut self.has_step_failed) { Verdict::Failed } else { Verdict::Passed };
        outline.close_before(self.step.take(), status);
    }
}

impl Recognizer for Steps {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        match (line.tag, line.text) {
            (Tag::Heading, title) if title.starts_with("Run ") => {
                self.start(Opening::headed(SectionKind::Step, title), outline);
                self.groups.push(outline.open_after(Opening::untitled(SectionKind::Script, "script and environment")));
            }
            (Tag::Heading, title) => self.groups.push(outline.open(Opening::headed(SectionKind::Group, title.trim()))),
            (Tag::Marker, _) => outline.close(self.groups.pop().flatten(), Verdict::Unknown),
            (Tag::Error, text) if text.starts_with("Process completed with exit code") => {
                self.has_step_failed = true;
                outline.conclude(Verdict::Failed, Ending::Exited);
            }
            (Tag::None, "Post job cleanup.") => {
                self.start(Opening::headed(SectionKind::Step, "Post job cleanup"), outline)
            }
            (Tag::None, "Cleaning up orphan processes") => {
                self.start(Opening::untitled(SectionKind::Step, "Complete job"), outline);
                self.has_job_ended = true;
            }
            _ if line.number.0 == 1 => self.start(Opening::untitled(SectionKind::Step, "Set up job"), outline),
            _ => {}
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.has_job_ended && outline.outcome().is_none() {
            outline.conclude(Verdict::Passed, Ending::Exited);
        }
        outline.close(self.step, if self.has_step_failed { Verdict::Failed } else { Verdict::Unknown });
    }
}
