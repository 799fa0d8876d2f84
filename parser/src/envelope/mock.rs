//! mock, as Koji and Copr run it, and rpmbuild by itself.
//!
//! `Finish:` prints on failure too, so a stage passes only once the next has started with no error between.

use super::nest::Nest;
use super::rpm::Phases;
use super::scan::{self, between, contains, integer};
use super::{Format, Parts, Recognizer, Tag, plain};
use crate::outline::{Builder, Ending, Opening, Outcome, SectionId, SectionKind};
use crate::text::Line;
use crate::verdict::Verdict;

pub static COPR: Format = Format {
    name: "copr",
    title: "Copr",
    is_clocked: false,
    detect: |sample| ["/usr/bin/copr-rpmbuild ", "/var/lib/copr-rpmbuild/"].iter().any(|sign| contains(sample, sign)),
    split,
    recognizer: || Box::<Stages>::default(),
};

pub static MOCK: Format = Format {
    name: "mock",
    title: "mock or Koji",
    is_clocked: false,
    detect: |sample| {
        ["Mock Version: ", "INFO: mock.py version ", "\nDEBUG util.py:", "\nStart: chroot init"]
            .iter()
            .any(|sign| contains(sample, sign))
    },
    split,
    recognizer: || Box::<Stages>::default(),
};

pub static RPMBUILD: Format = Format {
    name: "rpmbuild",
    title: "rpmbuild",
    is_clocked: false,
    detect: |sample| scan::lines(sample).any(|line| line.starts_with(b"Executing(%")),
    split,
    recognizer: || Box::<Stages>::default(),
};

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    match after_source(line) {
        Some(body) => Parts::bare(body),
        // A level here is some tool's word on its own work, and the rules judge those.
        None => plain::stamped(line, false).tagged(Tag::None),
    }
}

/// What follows `DEBUG util.py:461:  ` in `root.log`.
fn after_source(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"DEBUG ").or(line.strip_prefix(b"INFO "))?;
    let colon = rest.iter().take(40).position(|&byte| byte == b':').filter(|&colon| rest[..colon].ends_with(b".py"))?;
    let rest = rest[colon + 1..][scan::digits(&rest[colon + 1..])..].strip_prefix(b":")?;
    Some(rest.strip_prefix(b"  ").unwrap_or(rest.trim_ascii_start()))
}

#[derive(Clone, Default)]
struct Stages {
    stages: Nest,
    phases: Phases,
    /// The stages that ended since the last one started, innermost first.
    just_ended: Vec<Option<SectionId>>,
    /// A command in `root.log` or `build.log`, and how the last ones ended.
    command: Option<SectionId>,
    is_command_vital: bool,
    failed_command: Option<Outcome>,
    done: Option<Outcome>,
    is_copr: bool,
}

impl Recognizer for Stages {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        self.phases.line(line, outline);
        let text = line.text.trim();
        if let Some(b'S' | b'F' | b'I' | b'E' | b'C' | b'R' | b'm' | b'!' | b'/') = text.as_bytes().first() {
            self.message(text, line, outline);
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        self.phases.finish(outline);
        let is_bare = self.stages.is_empty() && self.just_ended.is_empty();
        if let Some(outcome) = self.phases.failure.or(self.failed_command).or(self.done) {
            outline.conclude_with(outcome);
        } else if self.phases.has_written && is_bare {
            outline.conclude(Verdict::Passed, Ending::Exited);
        } else if self.is_copr {
            outline.cut_off_unless_concluded();
        }
    }
}

/// The name in `Start: name` or `Start(bootstrap): name`.
fn stage(text: &str, word: &str) -> Option<String> {
    let rest = text.strip_prefix(word)?;
    rest.strip_prefix(": ")
        .map(str::to_owned)
        .or_else(|| Some(format!("{} (bootstrap)", rest.strip_prefix("(bootstrap): ")?)))
}

impl Stages {
    fn message(&mut self, text: &str, line: &Line, outline: &mut Builder) {
        let failure = |ending| Outcome::failure(ending, line.number);
        if let Some(name) = stage(text, "Start") {
            // Copr's `run` holds everything and never finishes.
            if name != "run" && !self.phases.is_running() {
                self.settle(Verdict::Passed, outline);
                self.stages.push(&name, outline.open(Opening::headed(SectionKind::Step, &name)));
            }
        } else if let Some(name) = stage(text, "Finish") {
            // Where line breaks were restored, either marker may have the next line joined to it.
            if let id @ Some(_) = self.stages.take(&name).or_else(|| self.stages.take_alike(&name)) {
                self.phases.end(outline);
                outline.close(id, Verdict::Unknown);
                self.just_ended.push(id);
            }
        } else if let Some(package) = text.strip_prefix("INFO: Start(").and_then(|rest| Some(rest.split_once(')')?.0)) {
            self.done = None;
            if let Some(package) = package.rsplit('/').next().and_then(|file| file.strip_suffix(".src.rpm")) {
                outline.origin_mut().note_package(package);
            }
        } else if text.starts_with("INFO: Done(") {
            self.settle(Verdict::Passed, outline);
            self.done = Some(Outcome { verdict: Verdict::Passed, ..failure(Ending::Exited) });
        } else if text.starts_with("ERROR: Exception(") || text.starts_with("mockbuild.exception.") {
            self.settle(Verdict::Failed, outline);
            let ending = if text.contains("Timeout") { Ending::TimedOut } else { Ending::Exited };
            outline.conclude_with(self.phases.failure.filter(|_| ending == Ending::Exited).unwrap_or(failure(ending)));
        } else if text.starts_with("!! Copr timeout") || text.starts_with("ERROR: Timeout(") {
            outline.fail(outline.innermost(SectionKind::Step));
            outline.overrule(failure(Ending::TimedOut));
        } else if text.starts_with("Copr build error") {
            outline.conclude_with(self.phases.failure.unwrap_or(failure(Ending::Exited)));
        } else if let Some(command) = text.strip_prefix("Executing command: ").filter(|_| self.stages.is_empty()) {
            self.start_command(command, outline);
        } else if let Some(code) = text.strip_prefix("Child return code was: ").and_then(integer) {
            self.end_command(Outcome::of_exit(code, line.number), outline);
        } else if let Some(url) = text.strip_prefix("/usr/bin/copr").and_then(|rest| between(rest, "--task-url ", " "))
        {
            self.is_copr = true;
            if let Some((site, task)) = url.split_once("/backend/get-build-task/") {
                let build = task.split('-').next().unwrap_or(task);
                outline.origin_mut().note_url(&format!("{site}/coprs/build/{build}"));
            }
        } else if let Some(commit) = text.strip_prefix("Running: git checkout ") {
            outline.origin_mut().note_commit(commit);
        }
    }

    /// Gives the stages that just ended their status, unless they have one.
    fn settle(&mut self, status: Verdict, outline: &mut Builder) {
        for id in self.just_ended.drain(..) {
            if outline.section(id).is_some_and(|stage| stage.status == Verdict::Unknown) {
                outline.set_status(id, status);
            }
        }
    }

    /// `command` is a Python list, followed by its environment.
    fn start_command(&mut self, command: &str, outline: &mut Builder) {
        let list = command.split(" with env ").next().unwrap_or(command).trim_matches(['[', ']', '\'']);
        let words: Vec<&str> = list.split("', '").collect();
        let is_builder = |word: &&str| {
            ["dnf", "yum", "rpmbuild"].iter().any(|name| word.starts_with("/usr/bin/") && word[9..].starts_with(name))
        };
        let builder = words.iter().position(is_builder);
        outline.close_before(self.command, Verdict::Unknown);
        // The rest, such as unmounting, is housekeeping whose failures mock ignores.
        self.is_command_vital = builder.is_some();
        self.command =
            builder.and_then(|at| outline.open(Opening::untitled(SectionKind::Step, &words[at..].join(" "))));
    }

    fn end_command(&mut self, outcome: Outcome, outline: &mut Builder) {
        self.phases.end(outline);
        // rpmbuild exits with 11 to ask for generated build requirements.
        let is_asking = outcome.exit_code == Some(11);
        outline.close(self.command.take(), if is_asking { Verdict::Unknown } else { outcome.verdict });
        if std::mem::take(&mut self.is_command_vital) {
            self.failed_command = Some(outcome).filter(|outcome| outcome.verdict == Verdict::Failed && !is_asking);
        }
    }
}
