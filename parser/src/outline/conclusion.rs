//! How a run ended, by a firmer source than its text: an exit status, or the CI service's own record.

use serde::{Deserialize, Serialize};

use super::{Ending, Outcome, Outline, SectionKind};
use crate::units::LineNo;
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conclusion {
    pub verdict: Verdict,
    pub ending: Ending,
    pub exit_code: Option<i64>,
}

impl Conclusion {
    pub fn of_exit(code: i64) -> Self {
        let Outcome { verdict, ending, exit_code, .. } = Outcome::of_exit(code, LineNo::FIRST);
        Self { verdict, ending, exit_code }
    }
}

impl Outline {
    /// Overrules the log, whose last line is `last`. Where the two agree, what the log adds is kept.
    pub fn conclude(&mut self, conclusion: Conclusion, last: LineNo) {
        let Conclusion { verdict, ending, exit_code } = conclusion;
        let agreed = self.outcome.filter(|stated| stated.verdict == verdict);
        // No line says so, and none may be quoted as if it did.
        let unwritten = Outcome { verdict, exit_code, ..Outcome::failure(ending, last + 1) };
        self.outcome = Some(match agreed {
            Some(stated) if ending == Ending::Exited || ending == stated.ending => {
                Outcome { ending: stated.ending, line: stated.line, exit_code: stated.exit_code, ..unwritten }
            }
            _ => unwritten,
        });
        let steps = || self.sections.iter().filter(|section| section.kind == SectionKind::Step);
        let is_blame_placed = steps().any(|step| step.status == Verdict::Failed);
        for section in &mut self.sections {
            let is_contradicted = match (verdict, section.status) {
                (Verdict::Passed, Verdict::Failed) => true,
                // A step that merely ended was taken to have passed, and one of them did not.
                (Verdict::Failed, Verdict::Passed) => {
                    section.kind == SectionKind::Step && agreed.is_none() && !is_blame_placed
                }
                _ => false,
            };
            if is_contradicted {
                section.status = Verdict::Unknown;
            }
        }
    }
}
