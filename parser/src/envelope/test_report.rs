//! The text that a JUnit XML or TRX file is laid out as: its suites, and its last line's verdict.

use super::{Format, Parts, Recognizer};
use crate::outline::{Builder, Ending, Opening, SectionId, SectionKind};
use crate::repair::test_report as layout;
use crate::text::Line;
use crate::verdict::Verdict;

pub static JUNIT: Format = Format {
    name: "junit",
    title: "JUnit XML",
    is_clocked: false,
    detect: |sample| sample.starts_with(layout::JUNIT.as_bytes()),
    split: |line, _| Parts::bare(line),
    recognizer: || Box::<Suites>::default(),
};

pub static TRX: Format =
    Format { name: "trx", title: "TRX", detect: |sample| sample.starts_with(layout::TRX.as_bytes()), ..JUNIT };

#[derive(Clone, Default)]
struct Suites {
    open: Option<SectionId>,
    has_failure: bool,
}

impl Recognizer for Suites {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if let Some(name) = line.text.strip_prefix(layout::SUITE) {
            self.close(outline);
            self.open = outline.open(Opening::headed(SectionKind::Group, name));
        } else if [layout::FAILED, layout::PASSED].contains(&line.text) {
            self.close(outline);
            outline
                .conclude(if line.text == layout::FAILED { Verdict::Failed } else { Verdict::Passed }, Ending::Exited);
        }
        self.has_failure |= line.text.starts_with("Test failed: ");
    }
}

impl Suites {
    fn close(&mut self, outline: &mut Builder) {
        let Self { open, has_failure } = std::mem::take(self);
        outline.close_before(open, if has_failure { Verdict::Failed } else { Verdict::Passed });
    }
}
