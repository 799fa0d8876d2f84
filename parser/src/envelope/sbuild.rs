//! Debian's sbuild. Each stage has a boxed title, which newer versions date.

use super::scan::{self, contains};
use super::{Format, Parts, Recognizer, timestamp};
use crate::outline::{Builder, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::Stamp;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "sbuild",
    title: "Debian sbuild",
    is_clocked: true,
    detect: |sample| {
        scan::opens_with(sample, |line| line.starts_with(b"sbuild (Debian sbuild)"))
            || ["/<<PKGBUILDDIR>>", "sbuild-build-depends-"].iter().any(|sign| contains(sample, sign))
    },
    split: |line, _| stamp(line).map_or(Parts::bare(line), |(stamp, written)| Parts::timed(stamp, written, line)),
    recognizer: || Box::<Stages>::default(),
};

const DATE_BYTES: usize = "Sun, 01 Mar 2026 10:00:00 +0000".len();

fn stamp(line: &[u8]) -> Option<(Stamp, &[u8])> {
    if let Some(written) = line.strip_prefix(b"Build finished at ").or(line.strip_prefix(b"Finished at ")) {
        return Some((timestamp::iso(written)?.0, written));
    }
    let written = line.strip_prefix(b"| ")?.strip_suffix(b" |")?.last_chunk::<DATE_BYTES>()?;
    Some((timestamp::rfc_2822(written)?.0, written))
}

#[derive(Clone, Default)]
struct Stages {
    stage: Option<SectionId>,
    /// The top of a box, on the line before.
    border: Option<Point>,
    /// The last stage before the cleanup.
    suspect: Option<SectionId>,
    is_winding_up: bool,
    has_begun: bool,
    stopped: Option<Outcome>,
}

impl Recognizer for Stages {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        let (text, border) = (line.text.trim_end(), self.border.take());
        if text.len() == 80 && (text.starts_with("+---") || text.starts_with("+===")) {
            self.border = Some(outline.here());
        } else if let Some((border, title)) =
            border.zip(text.strip_prefix("| ").and_then(|rest| rest.strip_suffix('|')))
        {
            let title = title.trim_end();
            let title = if stamp(line.raw).is_some() {
                title.get(..title.len().saturating_sub(DATE_BYTES)).unwrap_or(title)
            } else {
                title
            };
            self.start(Point { time: line.time, ..border }, title.trim_end(), outline);
        } else if text.starts_with("E: Build killed with signal") {
            self.stopped = Some(Outcome::failure(Ending::TimedOut, line.number));
        } else if text.starts_with("dpkg-buildpackage: error: ") || text.starts_with("E: Build failure") {
            self.stopped.get_or_insert(Outcome::failure(Ending::Exited, line.number));
        } else if let Some(status) = text.strip_prefix("Status: ").filter(|_| self.is_winding_up) {
            let outcome = match status {
                "successful" => Outcome { exit_code: None, ..Outcome::of_exit(0, line.number) },
                "skipped" => return,
                _ => self.stopped.unwrap_or(Outcome::failure(Ending::Exited, line.number)),
            };
            outline.set_status(self.suspect, outcome.verdict);
            outline.overrule(outcome);
        } else if let Some(package) = text.strip_prefix("Package: ").filter(|_| self.has_begun) {
            outline.origin_mut().note_package(package);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if let Some(failure) = self.stopped.filter(|_| outline.outcome().is_none()) {
            outline.fail(self.suspect);
            outline.conclude_with(failure);
        } else if self.has_begun {
            outline.cut_off_unless_concluded();
        }
    }
}

impl Stages {
    fn start(&mut self, start: Point, title: &str, outline: &mut Builder) {
        self.has_begun = true;
        self.is_winding_up |= matches!(title, "Cleanup" | "Summary") || title.starts_with("Finished Timed Build");
        let status = if self.is_winding_up || self.stopped.is_some() { Verdict::Unknown } else { Verdict::Passed };
        outline.close_at(start.before(), self.stage, status);
        self.stage = outline.open_at(start, Opening::untitled(SectionKind::Step, title));
        if !self.is_winding_up && self.stopped.is_none() {
            self.suspect = self.stage;
        }
    }
}
