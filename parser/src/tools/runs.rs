//! The sections that tools open. They nest by [`Rank`], and the outline drops those too slight to fold.

use super::starts_with_any;
use crate::envelope::scan;
use crate::outline::{Builder, Rank, SectionId, SectionKind};
use crate::text::Line;
use crate::text::Tag;
use crate::verdict::Verdict;

/// A heading does not scroll sideways, so a longer line keeps a row of its own.
const HEADING_BYTES: usize = 160;

/// Whose run a section is.
pub type Program = &'static str;
/// A test runner that always prints a last line.
pub const SESSION: Program = "test session";
/// One test binary.
pub const TESTS: Program = "tests";

/// The outline, as a tool sees it.
pub struct Runs<'a> {
    pub outline: &'a mut Builder,
    pub program: &'a mut Option<Program>,
}

pub fn is_in_session(program: Option<Program>, outline: &Builder) -> bool {
    program == Some(SESSION) && outline.tool(Rank::Run).is_some()
}

/// Whether the script has moved on from a runner that died before its last line.
pub fn ends_session(line: &Line) -> bool {
    line.tag == Tag::Command || starts_with_any(line.text, &["+ exit "])
}

/// Whether the envelope has opened a step at this line.
pub fn starts_step(outline: &Builder) -> bool {
    outline.section(outline.innermost(SectionKind::Step)).is_some_and(|step| step.lines.first >= outline.here().line)
}

impl Runs<'_> {
    /// The open run, if it is this program's.
    pub fn of(&self, program: Program) -> Option<SectionId> {
        if *self.program == Some(program) { self.outline.tool(Rank::Run) } else { None }
    }

    pub fn start(&mut self, program: Program, title: &str, is_headed: bool) -> Option<SectionId> {
        *self.program = Some(program);
        self.outline.open_tool(Rank::Run, title, is_headed)
    }

    /// The program's open run, or a new one that is named after it.
    pub fn join(&mut self, program: Program) -> Option<SectionId> {
        self.of(program).or_else(|| self.start(program, program, false))
    }

    /// Starts a piece of work that this line names.
    pub fn item(&mut self, title: &str) -> Option<SectionId> {
        self.outline.open_tool(Rank::Item, title, false)
    }

    /// Starts a piece of work whose name ends this line. One row then serves as both, if it can show the name whole.
    pub fn named_item(&mut self, name: &str) -> Option<SectionId> {
        self.outline.open_tool(Rank::Item, name, name.len() <= HEADING_BYTES)
    }

    /// Ends the piece of work with the line before this one.
    pub fn end_item(&mut self) {
        self.outline.end_tools(Rank::Item, self.outline.here().before());
    }

    /// Ends the program's run with this line.
    pub fn end(&mut self, program: Program, status: Verdict) -> Option<()> {
        let run = self.of(program)?;
        self.end_item();
        self.outline.close(Some(run), status);
        Some(())
    }

    /// As [`Self::end`]. Where the log has no clock, the program's own figure stands in.
    pub fn end_after(&mut self, program: Program, time: &str, status: Verdict) -> Option<()> {
        if let Some(duration) = scan::duration(time).filter(|_| self.outline.here().time.is_none()) {
            self.outline.took(self.of(program), duration);
        }
        self.end(program, status)
    }
}
