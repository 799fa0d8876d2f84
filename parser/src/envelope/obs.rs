//! The Open Build Service: rpmbuild, or an image build, behind `[  69s] `.

use super::rpm::Phases;
use super::scan::{self, between};
use super::{Format, Parts, Recognizer};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::{Scale, Stamp};
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "obs",
    title: "Open Build Service",
    is_clocked: true,
    detect: |sample| {
        let signs = ["BUILD_ROOT", "Executing(%", " \"build ", "/home/abuild", "VM INTERACTION"];
        scan::share(sample, |line| stamped(line).is_some()) >= 50
            && signs.iter().any(|sign| scan::contains(sample, sign))
    },
    split: |line, _| stamped(line).unwrap_or(Parts::bare(line)),
    recognizer: || Box::<Build>::default(),
};

fn stamped(line: &[u8]) -> Option<Parts<'_>> {
    let inner = line.strip_prefix(b"[")?.trim_ascii_start();
    let (time, length) = scan::seconds(inner)?;
    let rest = inner[length..].strip_prefix(b"s]")?;
    Some(Parts::timed(Stamp::new(Scale::SinceStart, time), &inner[..=length], rest.strip_prefix(b" ").unwrap_or(rest)))
}

#[derive(Clone, Default)]
struct Build {
    step: Option<SectionId>,
    phases: Phases,
    has_begun: bool,
    is_building: bool,
    stuck: Option<Outcome>,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if !self.has_begun && line.time.is_some() {
            self.has_begun = true;
            self.step = outline.open(Opening::untitled(SectionKind::Step, "Set up"));
        }
        let text = line.text.trim_end();
        if let Some(recipe) = text.strip_prefix("----- building ").filter(|_| !self.is_building) {
            self.is_building = true;
            outline.close_before(self.step, Verdict::Passed);
            let recipe = recipe.split(' ').next().unwrap_or(recipe);
            self.step = outline.open(Opening::untitled(SectionKind::Step, &format!("Build {recipe}")));
        } else if text.starts_with("Job seems to be stuck here") || text.starts_with("Logfile got too big") {
            let ending = if text.starts_with('J') { Ending::TimedOut } else { Ending::Killed };
            self.stuck = Some(Outcome::failure(ending, line.number));
            outline.fail(outline.innermost(SectionKind::Step));
        } else if text.ends_with('.') {
            self.ending(text, line, outline);
        }
        self.phases.line(line, outline);
    }

    fn finish(&mut self, outline: &mut Builder) {
        self.phases.finish(outline);
        match self.stuck.or(self.phases.failure) {
            Some(failure) => outline.conclude_with(failure),
            None => outline.cut_off_unless_concluded(),
        }
    }
}

impl Build {
    /// Reads `host failed "build name.spec" at ….`
    fn ending(&mut self, text: &str, line: &Line, outline: &mut Builder) {
        let Some((_, news)) = text.split_once(' ') else { return };
        let outcome = match news.split_once(" \"build ") {
            Some(("failed", _)) => self.stuck.unwrap_or(Outcome::failure(Ending::Exited, line.number)),
            Some(("finished", _)) => Outcome { exit_code: None, ..Outcome::of_exit(0, line.number) },
            _ => return,
        };
        if let Some(package) = between(news, "\"build ", ".spec\"") {
            outline.origin_mut().note_package(package);
        }
        self.phases.end(outline);
        self.phases.failure = None;
        outline.close(self.step.take(), outcome.verdict);
        outline.overrule(outcome);
    }
}
