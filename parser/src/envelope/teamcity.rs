//! TeamCity: the downloaded log, which nests by tabs, and the service messages that a build prints.

use super::nest::Nest;
use super::scan::{self, between, contains, integer_after};
use super::{Format, Parts, Recognizer, Tag, timestamp};
use crate::outline::{Builder, DEEPEST, Ending, Opening, Outcome, Point, SectionId, SectionKind};
use crate::text::Line;
use crate::text::clock::{Scale, Stamp};
use crate::verdict::Verdict;

pub static FORMAT: Format = Format {
    name: "teamcity",
    title: "TeamCity",
    is_clocked: true,
    detect: |sample| {
        scan::share(sample, |line| prefix(line).is_some()) >= 30
            || scan::lines(sample).any(|line| line.starts_with(b"##teamcity["))
            || contains(sample, "\nTeamCity server version is ")
    },
    split,
    recognizer: || Box::<Build>::default(),
};

const PREFIX_BYTES: usize = "[10:00:00]W:".len();

/// The stamp, the status letter and the depth in `[10:00:00]W:⇥⇥ `.
fn prefix(line: &[u8]) -> Option<(Stamp, u8, usize)> {
    let [b'[', time @ .., b']', status, b':'] = line.first_chunk::<PREFIX_BYTES>()? else { return None };
    let depth = line[PREFIX_BYTES..].iter().take_while(|&&byte| byte == b'\t').count();
    Some((Stamp::new(Scale::TimeOfDay, timestamp::time_of_day(time)?.0), *status, depth))
}

fn split<'a>(line: &'a [u8], _: &'a mut Vec<u8>) -> Parts<'a> {
    let Some((stamp, status, depth)) = prefix(line) else { return Parts::bare(line) };
    let mut body = line.get(PREFIX_BYTES + depth + 1..).unwrap_or_default();
    // A nested line repeats its block's name in brackets, which may hold brackets too.
    if depth > 0 && body.starts_with(b"[") {
        let mut open = 0;
        let mut is_closed = |byte: &u8| {
            open += i32::from(*byte == b'[') - i32::from(*byte == b']');
            open == 0
        };
        body = body.iter().position(&mut is_closed).map_or(body, |end| body.get(end + 2..).unwrap_or_default());
    }
    // `W` marks all that a tool wrote to its standard error, so it is no warning.
    let tag = if matches!(status, b'E' | b'F') && depth > 0 { Tag::Error } else { Tag::None };
    Parts::timed(stamp, &line[1..9], body).tagged(tag)
}

#[derive(Clone, Default)]
struct Build {
    /// The open blocks, one for each tab.
    blocks: Vec<Option<SectionId>>,
    /// The line before, which is a block's title if this one is deeper, and its status letter.
    previous: Option<(Point, u8)>,
    previous_text: String,
    named: Nest,
}

impl Recognizer for Build {
    fn line(&mut self, line: &Line, outline: &mut Builder) {
        if let Some((_, status, depth)) = prefix(line.raw) {
            self.indented(status, depth.min(DEEPEST), line, outline);
        } else if let Some(message) = line.text.trim_start().strip_prefix("##teamcity[") {
            self.service_message(message, outline);
        } else if self.previous.is_none() {
            header(line, outline);
        }
    }
}

/// The summary above the log, which gives the verdict first.
fn header(line: &Line, outline: &mut Builder) {
    let text = line.text;
    if let Some((_, status)) = text.split_once(" with status ").filter(|_| text.starts_with("Finished ")) {
        match status.split(' ').next() {
            Some("NORMAL" | "SUCCESS") => outline.conclude(Verdict::Passed, Ending::Exited),
            _ if status.contains("Execution timeout") => outline.conclude(Verdict::Failed, Ending::TimedOut),
            _ if status.contains("Canceled") => outline.conclude(Verdict::Failed, Ending::Cancelled),
            Some("FAILURE" | "ERROR") => outline.conclude(Verdict::Failed, Ending::Exited),
            _ => {}
        }
    } else if let Some(url) = text.strip_prefix("TeamCity URL ") {
        outline.origin_mut().note_url(url.trim());
    } else if let Some(commit) = between(text, "): '", "'").filter(|_| text.starts_with("VCS revisions")) {
        outline.origin_mut().note_commit(commit);
    }
}

impl Build {
    fn indented(&mut self, status: u8, depth: usize, line: &Line, outline: &mut Builder) {
        if let Some((start, status)) = self.previous.filter(|_| depth > self.blocks.len()) {
            let kind = if self.blocks.is_empty() { SectionKind::Step } else { SectionKind::Group };
            let title = match self.previous_text.rsplit_once(" (") {
                Some((title, time)) if scan::duration(time).is_some() => title,
                _ => &self.previous_text,
            };
            let id = outline.open_at(start, Opening::headed(kind, title));
            if matches!(status, b'E' | b'F') {
                outline.fail(id);
            }
            self.blocks.push(id);
            self.blocks.resize(depth, None);
        }
        for id in self.blocks.drain(depth.min(self.blocks.len())..).rev() {
            let is_fine = outline
                .section(id)
                .is_some_and(|block| block.kind == SectionKind::Step && block.status != Verdict::Failed);
            outline.close_before(id, if is_fine { Verdict::Passed } else { Verdict::Unknown });
        }
        let code = line.text.strip_prefix("Process exited with code ").and_then(scan::integer);
        if let Some(code) = code.filter(|&code| code != 0)
            && outline.outcome().is_none_or(|outcome| outcome.verdict == Verdict::Failed)
        {
            outline.fail(self.blocks.first().copied().flatten());
            outline.conclude_with(Outcome::of_exit(code, line.number));
        }
        self.previous = Some((outline.here(), status));
        line.text.clone_into(&mut self.previous_text);
    }

    fn service_message(&mut self, message: &str, outline: &mut Builder) {
        let kind = message.split([' ', ']']).next().unwrap_or_default();
        let name = attribute(message, " name='");
        // Blocks of one name may run at once, each in its own flow.
        let key = format!("{} {name}", attribute(message, " flowId='"));
        match kind {
            "blockOpened" | "testSuiteStarted" => {
                self.named.push(&key, outline.open(Opening::headed(SectionKind::Group, &name)));
            }
            "blockClosed" | "testSuiteFinished" => outline.close(self.named.take(&key), Verdict::Unknown),
            "testFinished" => {
                outline.time_test(&name, integer_after(message, " duration='").unwrap_or(0).saturating_mul(1000));
            }
            "testFailed" | "buildProblem" => {
                outline.fail(self.named.top());
                outline.conclude(Verdict::Failed, Ending::Exited);
            }
            _ => {}
        }
    }
}

/// The value after `label`, with its `|` escapes undone.
fn attribute(message: &str, label: &str) -> String {
    let mut letters = message.split_once(label).map_or("", |(_, rest)| rest).chars();
    let next = || match letters.next()? {
        '\'' => None,
        '|' => letters.next().map(|escaped| if matches!(escaped, 'n' | 'r') { ' ' } else { escaped }),
        letter => Some(letter),
    };
    std::iter::from_fn(next).collect()
}
