//! What the first pass remembers about errors and warnings, in bounded memory.

pub mod prefilter;
pub mod rules;

use std::rc::Rc;

use crate::diagnose::{Mark, Severity};
use crate::envelope::Tag;
use crate::outline::{Builder, SectionKind};
use crate::text::Line;
use crate::words::clip;

const MOST_FINDINGS: usize = 10_000;

pub struct Evidence {
    pub findings: Vec<(Mark, String)>,
    pub rules: Rc<rules::Rules>,
}

impl Evidence {
    pub fn new(rules: Rc<rules::Rules>) -> Self {
        Self { findings: Vec::new(), rules }
    }

    /// Call this for each line, after the recognisers.
    #[inline]
    pub fn line(&mut self, line: &Line, outline: &Builder) {
        let severity = match line.tag {
            Tag::Error => Severity::Error,
            _ if line.is_triggered && line.text.contains("error:") => Severity::Error,
            _ if line.is_triggered && line.text.contains("warning:") => Severity::Warning,
            _ => return,
        };
        if self.findings.len() < MOST_FINDINGS && outline.innermost(SectionKind::Script).is_none() {
            let mark = Mark { line: line.number, severity, problem: self.findings.len() as u32 };
            self.findings.push((mark, clip(line.text, 280)));
        }
    }
}
