//! GitLab CI. Section markers carry whole seconds, and newer runners stamp every line. A copy from the web
//! page has neither, and the titles of the runner's stages stand in for the markers.

use super::inline::Markers;
use super::nest::Nest;
use super::scan::{self, after_escapes, between, contains, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "gitlab",
    title: "GitLab CI",
    is_clocked: true,
    detect: |sample| {
        let is_marked = |line| MARKERS.find(line).any(|marker| timestamp::epoch(marker.fields.as_bytes()).is_some());
        scan::opens_with(sample, |line| contains(line, "Running with gitlab-")) || scan::lines(sample).any(is_marked)
    },
    split,
    recognizer: || Box::<Job>::default(),
};

static MARKERS: Markers = Markers::new("section_", &["start:", "end:"]);
const START: usize = 0;

/// The runner's stages after the script. Their failure is not the job's.
const AFTERWARDS: [&str; 4] = ["after_script", "cleanup_", "upload_artifacts_on_failure", "archive_cache"];

/// How each stage's title starts, and the stage's name.
const TITLES: [(&str, &str); 13] = [
    ("Resolving secrets", "resolve_secrets"),
    ("Preparing the \"", "prepare_executor"),
    ("Preparing environment", "prepare_script"),
    ("Getting source from Git repository", "get_sources"),
    ("Restoring cache", "restore_cache"),
    ("Downloading artifacts", "download_artifacts"),
    ("Executing \"step_script\" stage", "step_script"),
    ("Running after_script", "after_script"),
    ("Saving cache for successful job", "archive_cache"),
    ("Saving cache for failed job", "archive_cache_on_failure"),
    ("Uploading artifacts for successful job", "upload_artifacts_on_success"),
    ("Uploading artifacts for failed job", "upload_artifacts_on_failure"),
    ("Cleaning up project directory", "cleanup_file_variables"),
];

fn split<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> Parts<'a> {
    let mut parts = match timestamp::iso(line).map(|(stamp, length)| (stamp, line.split_at(length))) {
        // A piece of a line whose text has been moved to its last.
        Some((stamp, (written, [b' ', _, _, b'O' | b'E', b'+']))) => {
            return Parts::timed(stamp, written, b"").tagged(Tag::Marker);
        }
        Some((stamp, (written, [b' ', _, _, b'O' | b'E', rest @ ..]))) => {
            Parts::timed(stamp, written, rest.get(1..).unwrap_or_default())
        }
        _ => Parts::bare(line),
    };
    let (mut is_marked, mut is_heading) = (false, false);
    parts.body = MARKERS.strip(parts.body, scratch, |marker| {
        is_marked = true;
        is_heading |= marker.kind == START;
        if parts.written_time.is_empty() {
            parts.stamp = timestamp::epoch(marker.fields.as_bytes()).map(|(stamp, _)| stamp);
        }
    });
    parts.tagged(match after_escapes(parts.body) {
        [] if is_marked => Tag::Marker,
        [b'$', b' ', ..] if contains(&parts.body[..parts.body.len().min(24)], "[32;1m") => Tag::Command,
        _ if is_heading => Tag::Heading,
        _ => Tag::None,
    })
}

#[derive(Clone, Default)]
struct Job {
    sections: Nest,
    /// The last stage that could have failed the job.
    suspect: Option<SectionId>,
    /// A section whose title is on the next line, as when a paste turned `\r` into a line break.
    untitled: Option<SectionId>,
    is_marked: bool,
}

impl Recognizer for Job {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let untitled = self.untitled.take();
        if line.body.len() != line.raw.len() {
            self.markers(line, outline);
        }
        let text = line.text.trim();
        if !text.is_empty() && self.untitled.is_none() && line.raw.starts_with(b"\x1b[0K") && line.tag == Tag::None {
            outline.retitle(untitled, text);
        }
        if !self.is_marked {
            self.bare_title(text, outline);
        }
        if let Some(reason) = text.strip_prefix("ERROR: Job failed") {
            outline.fail(self.suspect);
            outline.conclude_with(failure(reason, line));
        } else if text == "Job succeeded" {
            outline.set_status(self.suspect, Verdict::Passed);
            outline.conclude(Verdict::Passed, Ending::Exited);
        } else if text.starts_with("Job's log exceeded limit of ") {
            outline.notice(
                "GitLab stopped keeping this log at the runner's limit, so its end is missing. \
                 Raise `output_limit` in the runner's settings, or print less.",
            );
        } else if let Some(commit) = between(text, "Checking out ", " as ").filter(|_| text.starts_with('C')) {
            outline.origin_mut().note_commit(commit);
        } else if text.starts_with(['I', 'R'])
            && let Some(folder) = between(text, " Git repository in ", "/.git/")
        {
            outline.origin_mut().note_checkout(folder);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        outline.cut_off_unless_concluded();
    }
}

fn failure(reason: &str, line: &Line) -> Outcome {
    let code = ["exit code ", "exit code: ", "exit status "].iter().find_map(|label| integer_after(reason, label));
    match code {
        _ if reason.contains("execution took longer than") => Outcome::failure(Ending::TimedOut, line.number),
        _ if reason.ends_with("canceled") => Outcome::failure(Ending::Cancelled, line.number),
        Some(code) if code != 0 => Outcome::of_exit(code, line.number),
        _ => Outcome::failure(Ending::Exited, line.number),
    }
}

impl Job {
    fn bare_title(&mut self, text: &str, outline: &mut Builder) {
        let is_title =
            |(title, _): &&(&str, &str)| text.starts_with(title) && !text.ends_with("...") && !text.contains("  ");
        if let Some((_, name)) = TITLES.iter().find(is_title) {
            outline.close_before(self.sections.pop(), Verdict::Unknown);
            let id = outline.open(Opening::headed(SectionKind::Step, text));
            self.sections.push(name, id);
            self.start_stage(name, id, outline);
        }
    }

    fn start_stage(&mut self, name: &str, id: Option<SectionId>, outline: &mut Builder) {
        if !AFTERWARDS.iter().any(|stage| name.starts_with(stage)) {
            outline.set_status(std::mem::replace(&mut self.suspect, id), Verdict::Passed);
        }
    }

    fn markers(&mut self, line: &Line, outline: &mut Builder) {
        let mut markers = MARKERS.find(line.raw).peekable();
        while let Some(marker) = markers.next() {
            self.is_marked = true;
            let name = marker.fields.split([':', '[']).nth(1).unwrap_or_default();
            let title = if markers.peek().is_none() { line.text.trim() } else { "" };
            let is_stage = self.sections.is_empty();
            if marker.kind == START {
                let kind = if is_stage { SectionKind::Step } else { SectionKind::Group };
                let is_titled = line.tag == Tag::Heading && !title.is_empty();
                let id =
                    outline.open(if is_titled { Opening::headed(kind, title) } else { Opening::untitled(kind, name) });
                self.untitled = id.filter(|_| line.tag == Tag::Marker);
                self.sections.push(name, id);
                if is_stage {
                    self.start_stage(name, id, outline);
                }
            } else {
                let is_alone = line.tag == Tag::Marker && markers.peek().is_none();
                let end = if is_alone { outline.here() } else { outline.here().before() };
                outline.close_at(end, self.sections.take(name), Verdict::Unknown);
            }
        }
    }
}
