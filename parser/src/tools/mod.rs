//! Structure that build tools print, inside any envelope.
//!
//! Every line of a log passes through here, so one look at its first letter picks the few readers that may
//! want it. Sections nest by [`Rank`], and the outline drops those too slight to fold.

mod buildkit;
mod java;
mod native;
mod packages;
mod shell;
mod suites;
mod test_times;

use crate::outline::{Builder, Rank, SectionId, SectionKind};
use crate::text::Line;
use crate::text::Tag;
use crate::verdict::Verdict;

/// A heading does not scroll sideways, so a longer line keeps a row of its own.
const HEADING_BYTES: usize = 160;

#[derive(Clone, Default)]
pub struct Tools {
    shell: shell::Shell,
    progress: native::Progress,
    buildkit: buildkit::Steps,
    /// Whose run was opened last.
    program: Option<Program>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Program {
    Ninja,
    Make,
    CMake,
    Configure,
    Pip,
    Cargo,
    Maven,
    Gradle,
    /// One test binary.
    Tests,
    /// A test runner that always prints a last line.
    Session,
    BuildKit,
}

/// The outline, as a tool sees it.
struct Runs<'a> {
    outline: &'a mut Builder,
    program: &'a mut Option<Program>,
}

impl Tools {
    #[inline]
    pub fn line(&mut self, line: &Line, outline: &mut Builder) {
        let text = line.text.trim_ascii_start();
        let is_wanted = match *text.as_bytes() {
            [] => return,
            // Many logs are mostly `copying`, `creating` and `compiling`, and only configure's lines are wanted.
            [b'c', second, third, ..] => second == b'h' || third == b'n',
            [first, ..] => IS_WANTED[usize::from(first)],
        };
        if (is_wanted || line.tag == Tag::Command || self.shell.is_in_diff)
            && !matches!(line.tag, Tag::Heading | Tag::Marker)
            && !outline.is_in_script()
        {
            self.look(text.as_bytes()[0], text.trim_ascii_end(), line, outline);
        }
    }

    #[inline(never)]
    fn look(&mut self, first: u8, text: &str, line: &Line, outline: &mut Builder) {
        if self.program == Some(Program::Session) && outline.tool(Rank::Run).is_some() && !ends_session(text, line) {
            // Tests print traces and run tools of their own, and none of that ends the session.
            test_times::line(text, outline);
            return suites::line(text, &mut Runs { outline, program: &mut self.program });
        }
        if self.shell.line(line, outline) {
            return;
        }
        test_times::line(text, outline);
        let runs = &mut Runs { outline, program: &mut self.program };
        let is_indented = line.text.starts_with(' ');
        match first {
            b'[' => match text.as_bytes().get(1) {
                Some(b'I') => java::maven(text, runs),
                Some(b'=') => suites::line(text, runs),
                _ => self.progress.line(text, runs),
            },
            b'#' => self.buildkit.line(text, line.number, runs),
            b'>' => java::gradle(text, runs),
            b'-' => {
                native::cmake(text, runs);
                suites::line(text, runs);
            }
            b'=' | b'T' | b't' => suites::line(text, runs),
            b'c' | b'm' | b'n' => native::message(text, runs),
            b'B' | b'C' | b'D' | b'F' | b'I' | b'O' | b'R' | b'S' => {
                packages::pip(text, runs);
                if is_indented {
                    packages::cargo(text, runs);
                } else {
                    native::message(text, runs);
                    java::gradle(text, runs);
                }
            }
            _ => {}
        }
        if matches!(first, b'E' | b'e') {
            rpm_phase(text, runs.outline);
        }
    }
}

/// The first bytes that some reader wants. The last starts a test runner's tick.
static IS_WANTED: [bool; 256] = {
    let (letters, mut table, mut index) = (b"+@[#>-=TtmnBCDFIOPRSEe0123456789/\xe2", [false; 256], 0);
    while index < letters.len() {
        table[letters[index] as usize] = true;
        index += 1;
    }
    table
};

/// Whether the script has moved on from a runner that died before its last line.
fn ends_session(text: &str, line: &Line) -> bool {
    line.tag == Tag::Command || starts_with_any(text, &["+ exit ", "Executing(%", "error: Bad exit status from "])
}

/// rpmbuild inside some CI system's step. Where it is the format itself, its phases are steps already.
fn rpm_phase(text: &str, outline: &mut Builder) {
    if let Some((phase, _)) = text.strip_prefix("Executing(").and_then(|rest| rest.split_once("): ")) {
        if !starts_step(outline) {
            outline.set_status(outline.tool(Rank::Phase), Verdict::Passed);
            outline.open_tool(Rank::Phase, phase, false);
        }
    } else if text.starts_with("error: Bad exit status from ") {
        outline.close(outline.tool(Rank::Phase), Verdict::Failed);
    }
}

/// Whether the envelope has opened a step at this line.
fn starts_step(outline: &Builder) -> bool {
    outline.section(outline.innermost(SectionKind::Step)).is_some_and(|step| step.lines.first >= outline.here().line)
}

impl Runs<'_> {
    /// The open run, if it is this program's.
    fn of(&self, program: Program) -> Option<SectionId> {
        if *self.program == Some(program) { self.outline.tool(Rank::Run) } else { None }
    }

    fn start(&mut self, program: Program, title: &str, is_headed: bool) -> Option<SectionId> {
        *self.program = Some(program);
        self.outline.open_tool(Rank::Run, title, is_headed)
    }

    /// The program's open run, or a new one.
    fn join(&mut self, program: Program, title: &str) -> Option<SectionId> {
        self.of(program).or_else(|| self.start(program, title, false))
    }

    /// Starts a piece of work that this line names.
    fn item(&mut self, title: &str) -> Option<SectionId> {
        self.outline.open_tool(Rank::Item, title, false)
    }

    /// Starts a piece of work whose name ends this line. One row then serves as both, if it can show the name whole.
    fn named_item(&mut self, name: &str) -> Option<SectionId> {
        self.outline.open_tool(Rank::Item, name, name.len() <= HEADING_BYTES)
    }

    /// Ends the piece of work with the line before this one.
    fn end_item(&mut self) {
        self.outline.end_tools(Rank::Item, self.outline.here().before());
    }

    /// Ends the program's run with this line.
    fn end(&mut self, program: Program, status: Verdict) {
        if let run @ Some(_) = self.of(program) {
            self.end_item();
            self.outline.close(run, status);
        }
    }
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    let first = text.as_bytes().first();
    starts.iter().any(|start| start.as_bytes().first() == first && text.starts_with(start))
}

#[cfg(test)]
mod tests;
