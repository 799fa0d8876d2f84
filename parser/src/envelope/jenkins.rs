//! Jenkins: pipelines and freestyle jobs.
//!
//! A pipeline does not say which stage failed. It is the last one that ran before stages were skipped, or
//! before the post actions, unless one caught an error. Parallel branches print at once and unmarked, so they share
//! one section.

use super::nest::Nest;
use super::scan::{self, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, Ending, Opening, Outcome, Rank, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::Scale;
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "jenkins",
    title: "Jenkins",
    is_clocked: false,
    detect: |sample| {
        let starts = |line: &[u8], starts: &[&str]| {
            let mut scratch = Vec::new();
            let body = split(line, &mut scratch).body;
            starts.iter().any(|start| body.starts_with(start.as_bytes()))
        };
        let openers = ["Started by ", "Running as SYSTEM", "Building in workspace ", "Building remotely on "];
        let anywhere =
            ["[Pipeline] ", "Finished: SUCCESS", "Finished: FAILURE", "Finished: UNSTABLE", "Finished: ABORTED"];
        scan::opens_with(sample, |line| starts(line, &openers))
            || scan::lines(sample).any(|line| starts(line, &anywhere))
    },
    split,
    recognizer: || Box::<Build>::default(),
};

/// Jenkins hides serialised links and annotations between these. Those later in a line are left to the terminal.
const NOTE_START: &[u8] = b"\x1b[8mha:";
const NOTE_END: &[u8] = b"\x1b[0m";

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    let stamped = timestamp::prefix(line, false).filter(|found| found.rest.len() < line.len());
    let mut parts = match stamped {
        Some(found) if line[0] == b'[' && found.stamp.scale == Scale::Utc => {
            Parts::timed(found.stamp.styled(0), found.written, found.rest)
        }
        // Timestamper's own export, like the page, puts two spaces after a time.
        Some(found) if line[0] != b'[' && found.stamp.scale == Scale::TimeOfDay => {
            Parts::timed(found.stamp, found.written, found.rest.strip_prefix(b" ").unwrap_or(found.rest))
        }
        _ if line.starts_with(b"  [Pipeline] ")
            || line.starts_with(b"  Started by ")
            || line.starts_with(b"  Finished: ") =>
        {
            Parts::bare(&line[2..])
        }
        _ => Parts::bare(line),
    };
    while let [0x1b, ..] = parts.body
        && let Some(note) = parts.body.strip_prefix(NOTE_START)
    {
        parts.body = whyred_scan::find(note, NOTE_END).map_or(&[], |end| &note[end + NOTE_END.len()..]);
    }
    if parts.body.starts_with(b"[Pipeline] { (") { parts.tagged(Tag::Heading) } else { parts }
}

#[derive(Clone, Default)]
struct Build {
    blocks: Nest,
    /// The step of a freestyle job.
    step: Option<SectionId>,
    /// The last stage or step that ran something, and so the one to blame.
    suspect: Option<SectionId>,
    is_suspect_certain: bool,
    is_in_post_actions: bool,
    is_skipping: bool,
    /// The section of the branches that are running, and how many `parallel` steps are open.
    parallel: Option<SectionId>,
    parallel_depth: usize,
    failed_branches: Vec<SectionId>,
    /// Whether a branch failed where its section is not known.
    has_branch_failed: bool,
    /// Whether an error has been printed since the last block ended.
    has_new_error: bool,
    /// The stages that caught an error and went on.
    caught: Vec<SectionId>,
    has_seen_start: bool,
    exit: Option<Outcome>,
    time_out: Option<Outcome>,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if !matches!(line.text.as_bytes(), [b'[' | b'A'..=b'Z', ..]) {
            self.has_new_error |= line.is_triggered;
            return;
        }
        let text = line.text.trim_ascii_end();
        if let Some(step) = text.strip_prefix("[Pipeline] ") {
            self.pipeline(without_branch(step), outline);
            self.has_new_error = false;
        } else if let Some(command) = freestyle_command(text).filter(|_| self.blocks.is_empty()) {
            outline.close_before(self.step, Verdict::Passed);
            self.step = outline.open(Opening::headed(SectionKind::Step, command));
            self.suspect(self.step);
        } else if !text.starts_with('[') || self.parallel_depth > 0 {
            self.message(without_branch(text), line, outline);
            self.has_new_error |= line.is_triggered;
        }
    }

    fn finish(&mut self, outline: &mut Builder) {
        if self.has_seen_start {
            outline.cut_off_unless_concluded();
        }
    }
}

/// Reads `[workspace] $ command`.
fn freestyle_command(text: &str) -> Option<&str> {
    let end = text.strip_prefix('[')?.bytes().take(200).position(|byte| byte == b']')?;
    text[end + "[]".len()..].strip_prefix(" $ ")
}

/// Jenkins used to put `[branch] ` before a branch's lines.
fn without_branch(text: &str) -> &str {
    text.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(text, |(_, rest)| rest)
}

impl Build {
    fn suspect(&mut self, id: Option<SectionId>) {
        if !self.is_suspect_certain && !self.is_in_post_actions && id.is_some() {
            self.suspect = id;
        }
    }

    fn pipeline(&mut self, step: &str, outline: &mut Builder) {
        outline.end_tools(Rank::Phase, outline.here().before());
        if matches!(step, "// catchError" | "// warnError") && self.has_new_error {
            self.caught.append(&mut self.failed_branches);
            let stage = self.parallel.or(self.blocks.top());
            self.caught.extend(stage.filter(|stage| self.caught.last() != Some(stage)));
        } else if step == "parallel" || self.parallel_depth > 0 {
            self.branch(step, outline);
        } else if let Some(name) = step.strip_prefix("{ (") {
            let name = name.strip_suffix(')').unwrap_or(name);
            self.is_in_post_actions |= name == "Declarative: Post Actions";
            self.blocks.push("", outline.open(Opening::headed(SectionKind::Step, name)));
            self.is_skipping = false;
        } else if step == "{" {
            self.blocks.push("", None);
        } else if step == "}" {
            let is_unknown = self.is_skipping || self.is_in_post_actions;
            outline.close(self.blocks.pop(), if is_unknown { Verdict::Unknown } else { Verdict::Passed });
        } else if !step.starts_with("//") && !["stage", "getContext", "End of Pipeline"].contains(&step) {
            self.suspect(self.blocks.top());
        }
    }

    fn branch(&mut self, step: &str, outline: &mut Builder) {
        if step == "parallel" {
            self.parallel_depth += 1;
            if self.parallel_depth == 1 {
                self.parallel = outline.open(Opening::untitled(SectionKind::Step, "In parallel"));
                self.suspect(self.parallel);
            }
        } else if step == "// parallel" || step == "End of Pipeline" {
            self.parallel_depth = if step == "// parallel" { self.parallel_depth - 1 } else { 0 };
            let is_over = self.parallel_depth == 0;
            let status = if self.is_in_post_actions { Verdict::Unknown } else { Verdict::Passed };
            outline.close(self.parallel.take_if(|_| is_over), status);
        } else if let Some(name) = step.strip_prefix("{ (Branch: ").and_then(|name| name.strip_suffix(')'))
            && let Some(title) = outline.section(self.parallel).map(|section| &section.title)
        {
            let title = format!("{title}{} {name}", if title.contains(':') { ',' } else { ':' });
            outline.retitle(self.parallel, &title);
        }
    }

    /// A branch's error is just above its end, so what the others print later is set apart from it.
    fn end_branch(&mut self, name: &str, outline: &mut Builder) {
        let Some(section) = self.parallel else {
            self.has_branch_failed |= !self.is_suspect_certain;
            return;
        };
        // After a failure, Jenkins says the same of each branch that it skips.
        if self.is_suspect_certain || self.is_in_post_actions {
            return;
        }
        outline.retitle(self.parallel, &format!("In parallel, until {name} failed"));
        outline.close(self.parallel, Verdict::Unknown);
        self.failed_branches.push(section);
        self.parallel = outline.open_after(Opening::untitled(SectionKind::Step, "In parallel"));
    }

    fn message(&mut self, text: &str, line: &Line, outline: &mut Builder) {
        if let Some(result) = text.strip_prefix("Finished: ") {
            self.conclude(result, line, outline);
        } else if text.starts_with("Stage \"") && text.contains("\" skipped due to ") {
            self.is_skipping = true;
            self.is_suspect_certain |= text.contains("earlier failure");
        } else if text.starts_with("Build step '") && (text.contains("as failure") || text.contains("build result to"))
        {
            if text.contains("as failure") && !self.is_suspect_certain {
                self.is_suspect_certain = true;
                self.suspect = self.step.or(self.suspect);
                outline.close(self.step.take(), Verdict::Failed);
            }
        } else if text.starts_with("Performing Post build task") {
            self.is_in_post_actions = true;
        } else if text.starts_with("ERROR: script returned exit code ") {
            self.exit = integer_after(text, "code ").map(|code| Outcome::of_exit(code, line.number));
        } else if ["Build timed out", "Timeout has been exceeded", "Cancelling nested steps due to timeout"]
            .iter()
            .any(|words| text.starts_with(words))
        {
            self.time_out.get_or_insert(Outcome::failure(Ending::TimedOut, line.number));
            self.is_suspect_certain = true;
        } else if let Some(branch) = text.strip_prefix("Failed in branch ") {
            self.end_branch(branch, outline);
        } else if text.starts_with("Started by ") {
            self.has_seen_start = true;
        } else if let Some(address) =
            ["Cloning repository ", "Fetching upstream changes from "].iter().find_map(|s| text.strip_prefix(s))
        {
            outline.origin_mut().note_repository(address);
        } else if let Some(commit) = text.strip_prefix("Checking out Revision ") {
            outline.origin_mut().note_commit(commit);
        } else if let Some((_, folder)) =
            text.strip_prefix("Building ").and_then(|rest| rest.split_once("in workspace "))
        {
            outline.origin_mut().note_checkout(folder);
        } else if let Some(node) = text.strip_prefix("Running on ")
            && let Some(end) = node.rfind(" in ").filter(|&end| node[end..].contains(['/', '\\']))
        {
            outline.origin_mut().note_checkout(&node[end + " in ".len()..]);
        }
    }

    fn conclude(&mut self, result: &str, line: &Line, outline: &mut Builder) {
        let failure = |ending| Outcome::failure(ending, line.number);
        let outcome = match result {
            "SUCCESS" => Outcome { verdict: Verdict::Passed, ..failure(Ending::Exited) },
            "FAILURE" => self.time_out.or(self.exit).unwrap_or(failure(Ending::Exited)),
            "UNSTABLE" => failure(Ending::Exited),
            "ABORTED" => self.time_out.unwrap_or(failure(Ending::Cancelled)),
            "NOT_BUILT" => Outcome { verdict: Verdict::Unknown, ..failure(Ending::Cancelled) },
            _ => return,
        };
        let has_passed = outcome.verdict == Verdict::Passed;
        outline.close_before(self.step.take(), if has_passed { Verdict::Passed } else { Verdict::Unknown });
        // An error that stopped the pipeline is printed after its end. Without one, those that were caught failed it.
        let was_stopped = self.has_new_error || self.is_suspect_certain || result == "ABORTED";
        if outcome.verdict == Verdict::Failed && !self.failed_branches.is_empty() {
            self.failed_branches.iter().for_each(|&branch| outline.fail(Some(branch)));
        } else if outcome.verdict == Verdict::Failed && !self.caught.is_empty() && !was_stopped {
            self.caught.iter().for_each(|&stage| outline.fail(Some(stage)));
        } else if outcome.verdict == Verdict::Failed && (result == "UNSTABLE" || self.has_branch_failed) {
            // Tests that make a build unstable may have run in any stage.
            outline.forget_passes();
        } else if outcome.verdict == Verdict::Failed {
            outline.fail(self.suspect);
        }
        outline.overrule(outcome);
    }
}
