//! The lines that the second pass reads: all of a step, or of a long one its end and its first errors.

use std::borrow::Cow;
use std::io;
use std::ops::{ControlFlow, Range};

use super::{Severity, scope};
use crate::evidence::prefix::{self, Level};
use crate::evidence::{self, Evidence};
use crate::outline::Outline;
use crate::outline::tasks::TaskId;
use crate::shape::Shape;
use crate::text::Tag;
use crate::text::terminal::{Colour, Screen};
use crate::text::{Line, Text};
use crate::units::{LineNo, LineRange};

/// Shared by the steps that are read.
const MOST_LINES: u64 = 60_000;
const MOST_BYTES: u64 = 5 << 20;
const MOST_LEADS: usize = 48;
const LINES_BEFORE_LEAD: u64 = 60;
const LINES_AFTER_LEAD: u64 = 120;
/// Others may print much after a task has failed, so this many lines up to its end are read too.
const LINES_BEFORE_TASK_END: u64 = 2000;

/// A stretch of lines, or those of it that one task printed.
#[derive(Default)]
pub struct Excerpt {
    text: String,
    pub rows: Vec<Row>,
    /// How many lines just before it were left unread, for the budget.
    pub unread_before: u64,
}

#[derive(Clone)]
pub struct Row {
    pub line: LineNo,
    /// The task whose prefix it has.
    pub task: Option<TaskId>,
    shown: Range<usize>,
    bare: Range<usize>,
    pub indent: usize,
    pub level: Level,
    /// Whether the CI system itself flagged it as an error.
    pub is_tagged: bool,
    /// Whether it is an annotation that repeats the output for the CI system's summary.
    pub is_notice: bool,
    pub is_red: bool,
    /// The group that the first pass counted it in.
    pub counted: Option<(Severity, Shape)>,
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub text: &'a Text,
    pub outline: &'a Outline,
    pub evidence: &'a Evidence,
    /// False where the CI system never said which steps passed, and the outline could only assume it.
    pub trusts_passes: bool,
}

impl Reader<'_> {
    /// In order. `lines` gets one of `shares` equal parts of the budget.
    pub fn excerpts(&self, lines: LineRange, shares: usize) -> io::Result<Vec<Excerpt>> {
        let lines = lines.intersection(self.text.lines());
        let (most_lines, most_bytes) = (MOST_LINES / shares as u64, MOST_BYTES / shares as u64);
        let checkpoints = self.text.index.checkpoints();
        let earliest = self.text.index.place_before(lines.last).offset.saturating_sub(most_bytes);
        let by_bytes = checkpoints.get(checkpoints.partition_point(|place| place.offset < earliest));
        let tail = lines.first.max(lines.last - most_lines).max(by_bytes.map_or(lines.first, |place| place.line));

        let leads = &self.evidence.leads[self.evidence.leads.partition_point(|&lead| lead < lines.first)..];
        let leads = leads.iter().take_while(|&&lead| lead < tail).filter(|&&lead| !self.is_cleared(lead));
        let around = |&lead: &LineNo| LineRange::new(lead - LINES_BEFORE_LEAD, lead + LINES_AFTER_LEAD);
        let mut wanted: Vec<LineRange> = leads.take(MOST_LEADS / shares).map(around).collect();
        let ends = scope::failed_tasks(self.outline, lines).into_iter().map(|id| self.outline.tasks.get(id).lines);
        let ends = ends.map(|task| LineRange::new(task.first.max(task.last - LINES_BEFORE_TASK_END), task.last));
        wanted.extend(ends.filter(|end| end.first < tail).chain([LineRange::new(tail, lines.last)]));
        wanted.sort_by_key(|range| range.first);
        let mut ranges: Vec<LineRange> = Vec::new();
        for range in wanted {
            match ranges.last_mut() {
                Some(last) if range.first <= last.last + 1 => last.last = last.last.max(range.last),
                _ => ranges.push(range),
            }
        }
        let mut next = lines.first;
        let read = |range: LineRange| {
            let unread_before = LineRange::new(std::mem::replace(&mut next, range.last + 1), range.first - 1).len();
            Ok(Excerpt { unread_before, ..self.read(range.intersection(lines))? })
        };
        ranges.into_iter().map(read).collect()
    }

    pub fn is_cleared(&self, line: LineNo) -> bool {
        let Outline { tasks, tests, .. } = self.outline;
        scope::is_script(self.outline, line)
            || self.trusts_passes && scope::has_passed(self.outline, line)
            || tasks.is_cleared(line)
            || tests.is_cleared(tasks, line)
    }

    fn read(&self, lines: LineRange) -> io::Result<Excerpt> {
        let mut excerpt = Excerpt::default();
        let mut screen = Screen::default();
        self.text.skim(lines, &mut |line| {
            if !line.is_continuation() {
                excerpt.rows.pop_if(|overdrawn| overdrawn.line == line.number);
                self.push(line, &mut screen, &mut excerpt);
            }
            ControlFlow::Continue(())
        })?;
        // A colour that was never reset says nothing.
        if excerpt.rows.iter().filter(|row| row.is_red).count() > 100.max(excerpt.rows.len() / 2) {
            excerpt.rows.iter_mut().for_each(|row| row.is_red = false);
        }
        Ok(excerpt)
    }

    /// What cannot be a cause is kept as a blank row, unless it may stand in the middle of another task's block.
    fn push(&self, line: &Line, screen: &mut Screen, excerpt: &mut Excerpt) {
        let tasks = &self.outline.tasks;
        let task = tasks.prefixed_at(line.number);
        if tasks.ancestry(task).any(|id| !tasks.get(id).outcome.may_be_at_fault()) {
            return;
        }
        let is_mute = matches!(line.tag, Tag::Heading | Tag::Command | Tag::Marker)
            || line.tag == Tag::Debug && !relays_error(evidence::seen(line.text))
            || self.is_cleared(line.number);
        let seen = if is_mute { "" } else { evidence::seen(line.text) };
        let shown = without_spelled_colours(seen);
        let own = tasks.without_prefixes(task, &shown);
        let split = prefix::split(own);
        let start = excerpt.text.len();
        let bare = start + shown.len() - own.len() + split.start;
        excerpt.text.push_str(&shown);
        let label = self.evidence.is_worth_a_look(line).then(|| self.evidence.label(seen, line.tag));
        excerpt.rows.push(Row {
            line: line.number,
            task,
            shown: start..excerpt.text.len(),
            bare: bare..bare + split.bare.len(),
            indent: split.indent,
            level: match line.tag {
                Tag::Warning if split.level == Level::None => Level::Warning,
                _ => split.level,
            },
            is_tagged: line.tag == Tag::Error,
            is_notice: line.tag == Tag::Notice,
            is_red: !is_mute && is_red(line, shown.len() - own.len(), screen),
            counted: label.flatten().map(|label| (label.severity, label.shape(seen))),
        });
    }
}

impl Excerpt {
    pub fn shown(&self, row: usize) -> &str {
        &self.text[self.rows[row].shown.clone()]
    }

    /// Adds a row of another excerpt.
    pub fn copy(&mut self, other: &Self, row: usize) {
        let (from, start) = (&other.rows[row], self.text.len());
        let moved = |range: &Range<usize>| range.start - from.shown.start + start..range.end - from.shown.start + start;
        self.text.push_str(other.shown(row));
        self.rows.push(Row { shown: moved(&from.shown), bare: moved(&from.bare), ..from.clone() });
    }

    /// Empty past the end.
    pub fn bare(&self, row: usize) -> &str {
        self.rows.get(row).map_or("", |row| &self.text[row.bare.clone()])
    }
}

/// Some downloads spell the escape character as `^[`.
fn without_spelled_colours(text: &str) -> Cow<'_, str> {
    if !text.contains("^[[") {
        return text.into();
    }
    let mut pieces = text.split("^[[");
    let first = pieces.next().unwrap_or_default().to_owned();
    let plain = pieces.map(|piece| piece.trim_start_matches(|code: char| code.is_ascii_digit() || code == ';'));
    plain.fold(first, |text, piece| text + piece.strip_prefix(['m', 'K']).unwrap_or(piece)).into()
}

/// A logger may pass on all that a tool printed at its lowest level.
fn relays_error(text: &str) -> bool {
    let split = prefix::split(text);
    split.level == Level::Info && evidence::severity::of(split.bare).is_some_and(|it| it.severity == Severity::Error)
}

/// Whether the line starts in red, or is mostly red. The colour of its task's prefix says nothing.
fn is_red(line: &Line, prefix_bytes: usize, screen: &mut Screen) -> bool {
    let is_red = |colour| matches!(colour, Colour::Indexed(1 | 9 | 160 | 196));
    let body = &line.body[..line.body.len().min(evidence::SEEN_BYTES)];
    if memchr::memchr(0x1b, body).is_none() {
        return is_red(line.style.foreground);
    }
    screen.draw(body, line.style);
    let runs = screen.runs();
    let own = runs.iter().filter(|run| run.range.end > prefix_bytes);
    let inked = own.filter(|run| !screen.text()[run.range.clone()].trim().is_empty());
    let mut red = inked.clone().filter(|run| is_red(run.style.foreground) || is_red(run.style.background)).peekable();
    red.peek().is_some_and(|&first| Some(first) == inked.clone().next())
        || red.map(|run| run.range.len()).sum::<usize>() * 2 + prefix_bytes > screen.text().len()
}
