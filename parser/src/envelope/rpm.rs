//! rpmbuild's phases, as steps. mock and the Open Build Service both run it.

use super::scan::between;
use crate::outline::{Builder, Ending, Opening, Outcome, Rank, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

#[derive(Clone, Default)]
pub struct Phases {
    phase: Option<SectionId>,
    /// Whether the phase's last trace was `+ exit 0`. A packaging error after that is not the phase's.
    has_exited: bool,
    is_packaging: bool,
    /// rpmbuild's own failure. What runs it has the last word.
    pub failure: Option<Outcome>,
    /// Whether a binary package was written since the last phase but `%clean`.
    pub has_written: bool,
}

impl Phases {
    pub fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim_end();
        match text.as_bytes().first() {
            Some(b'+') if self.phase.is_some() && !self.is_packaging => self.trace(text, outline),
            Some(b'E' | b'P' | b'R' | b'W' | b'e') => self.message(text, line, outline),
            _ => {}
        }
    }

    /// Whether a phase's script runs, so that the output is not rpmbuild's or mock's own.
    pub fn is_running(&self) -> bool {
        self.phase.is_some() && !self.has_exited
    }

    fn trace(&mut self, text: &str, outline: &mut Builder) {
        self.has_exited = text == "+ exit 0";
        if self.has_exited {
            outline.end_tools(Rank::Phase, outline.here().before());
            outline.may_end(self.phase);
        } else {
            outline.goes_on(self.phase);
        }
    }

    fn message(&mut self, text: &str, line: &Line, outline: &mut Builder) {
        if let Some(name) = text.starts_with("Executing(%").then(|| between(text, "(", "): ")).flatten() {
            // These run while files are processed, which goes on after them.
            let is_part_of_packaging = self.is_packaging && matches!(name, "%doc" | "%license");
            if !is_part_of_packaging {
                self.start(name, outline);
                (self.failure, self.has_written) = (None, self.has_written && name != "%prep");
            }
        } else if text.starts_with("Processing files: ") && !self.is_packaging {
            self.start("Packaging", outline);
            self.is_packaging = true;
        } else if text.starts_with("Wrote: ") && text.ends_with(".rpm") && !text.ends_with("src.rpm") {
            self.has_written = true;
        } else if text.starts_with("error: Bad exit status from ") {
            outline.goes_on(self.phase);
            self.fail(line, outline);
        } else if text == "RPM build errors:" && self.failure.is_none() {
            if self.has_exited {
                self.end(outline);
            }
            self.fail(line, outline);
        }
    }

    fn start(&mut self, title: &str, outline: &mut Builder) {
        outline.close_before(self.phase, Verdict::Passed);
        self.phase = outline.open(Opening::untitled(SectionKind::Step, title));
        (self.has_exited, self.is_packaging) = (false, false);
    }

    fn fail(&mut self, line: &Line, outline: &mut Builder) {
        self.failure = Some(Outcome::failure(Ending::Exited, line.number));
        outline.fail(self.phase);
        outline.close(self.phase.take(), Verdict::Failed);
        (self.has_exited, self.is_packaging) = (false, false);
    }

    /// rpmbuild has ended, before this line.
    pub fn end(&mut self, outline: &mut Builder) {
        let has_passed = self.has_exited || (self.is_packaging && self.has_written);
        outline.close_before(self.phase.take(), if has_passed { Verdict::Passed } else { Verdict::Unknown });
        (self.has_exited, self.is_packaging) = (false, false);
    }

    /// The log has ended.
    pub fn finish(&mut self, outline: &mut Builder) {
        if self.has_exited {
            outline.set_status(self.phase, Verdict::Passed);
        }
    }
}
