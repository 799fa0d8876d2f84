//! Owns the section tree while the first pass runs.
//!
//! Recognisers may open and close in any order, and the tree keeps the guarantees of [`Outline::sections`].
//! A section that turns out empty, or a slight one from a tool, is dropped, and its id is used again.

mod facts;
mod unnest;

use super::pace::Pace;
use super::{Outline, Section, SectionId, SectionKind, Span};
use crate::text::Line;
use crate::text::clock::Clock;
use crate::units::{LineNo, LineRange, Micros, SECOND};
use crate::verdict::Verdict;
use crate::words::number;

pub const MOST_SECTIONS: usize = 200_000;
/// Tools stop earlier, to leave room for the steps that carry the verdict.
const MOST_WITH_TOOLS: usize = 150_000;
pub const DEEPEST: usize = 64;
const TITLE_BYTES: usize = 200;
/// A tool's section with fewer lines is worth a fold only if it took a second or failed.
const FEWEST_TOOL_LINES: u64 = 5;
/// A log whose last stamp is this near its end, ends at that time.
const TRAILING_LINES: u64 = 3;

pub struct Opening<'a> {
    kind: SectionKind,
    title: &'a str,
    is_headed: bool,
}

impl<'a> Opening<'a> {
    /// A section whose first line is its title.
    pub fn headed(kind: SectionKind, title: &'a str) -> Self {
        Self { kind, title, is_headed: true }
    }

    /// A section whose first line is ordinary output.
    pub fn untitled(kind: SectionKind, title: &'a str) -> Self {
        Self { kind, title, is_headed: false }
    }
}

/// A line, and its time if it has one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Point {
    pub line: LineNo,
    pub time: Option<Micros>,
}

impl Point {
    /// Where a section ends if the next thing starts here.
    pub fn before(self) -> Self {
        Self { line: self.line - 1, ..self }
    }
}

/// How tools' sections nest: each ends those of its own rank and below.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A phase of a package build.
    Phase,
    /// A command that a shell traced.
    Command,
    /// One run of a tool.
    Run,
    /// An edge, a goal, a task.
    Item,
}

#[derive(Clone)]
struct Open {
    id: SectionId,
    kind: SectionKind,
    rank: Option<Rank>,
    /// Where it ends, unless more of it follows.
    rest: Option<Point>,
    /// The latest time when `rest` was set.
    seen_at_rest: Option<Micros>,
}

#[derive(Clone, Default)]
pub struct Builder {
    outline: Outline,
    pace: Pace,
    open: Vec<Open>,
    here: Point,
    /// The first line that no closed section holds.
    floor: LineNo,
    /// Whether an open section has yet to see a timed line.
    awaits_time: bool,
    /// The title of the last dropped section, whose allocation the next one takes.
    spare_title: String,
    is_full: bool,
    is_too_deep: bool,
}

impl Builder {
    /// Call this for each line before any recogniser sees it.
    #[inline(always)]
    pub fn advance(&mut self, line: &Line) {
        self.here = Point { line: line.number, time: line.time };
        self.pace.line(line);
        if self.awaits_time
            && let Some(time) = line.time
        {
            self.start_timing(time);
        }
    }

    #[cold]
    fn start_timing(&mut self, time: Micros) {
        self.awaits_time = false;
        for open in &self.open {
            self.outline.sections[open.id.0 as usize].timed.get_or_insert(Span { start: time, end: time });
        }
    }

    pub fn here(&self) -> Point {
        self.here
    }

    /// Opens a section at this line, inside the innermost open one that is not a tool's. `None` past the limits.
    pub fn open(&mut self, opening: Opening) -> Option<SectionId> {
        self.open_at(self.here, opening)
    }

    /// Opens a section at the next line.
    pub fn open_after(&mut self, opening: Opening) -> Option<SectionId> {
        self.open_at(Point { line: self.here.line + 1, ..self.here }, opening)
    }

    /// Opens a section at a line that proved to be a heading only later.
    pub fn open_at(&mut self, start: Point, opening: Opening) -> Option<SectionId> {
        self.end_tools(Rank::Phase, start.before());
        self.push(start, opening, None)
    }

    /// Opens a tool's section at this line.
    pub fn open_tool(&mut self, rank: Rank, title: &str, is_headed: bool) -> Option<SectionId> {
        self.end_tools(rank, self.here.before());
        self.push(self.here, Opening { kind: SectionKind::Tool, title, is_headed }, Some(rank))
    }

    fn push(&mut self, start: Point, opening: Opening, rank: Option<Rank>) -> Option<SectionId> {
        let is_full = self.outline.sections.len() >= if rank.is_some() { MOST_WITH_TOOLS } else { MOST_SECTIONS };
        let is_too_deep = self.open.len() >= DEEPEST;
        self.is_full |= is_full;
        self.is_too_deep |= is_too_deep;
        if is_full || is_too_deep {
            return None;
        }
        let parent = self.open.last_mut().map(|parent| {
            parent.rest = None;
            parent.id
        });
        let parent_first = parent.map_or(LineNo::FIRST, |id| self.outline.section(id).lines.first);
        let first = start.line.max(self.floor).max(parent_first);
        let id = SectionId(self.outline.sections.len() as u32);
        let mut title = std::mem::take(&mut self.spare_title);
        set_title(&mut title, opening.title);
        self.outline.sections.push(Section {
            title,
            kind: opening.kind,
            lines: LineRange::new(first, LineNo::END),
            is_headed: opening.is_headed && first == start.line,
            parent,
            depth: self.open.len() as u8,
            status: Verdict::Unknown,
            start: start.time,
            duration: None,
            timed: start.time.map(|time| Span { start: time, end: time }),
        });
        self.awaits_time |= start.time.is_none();
        self.open.push(Open { id, kind: opening.kind, rank, rest: None, seen_at_rest: None });
        Some(id)
    }

    /// Ends a section with this line, and whatever is still open inside it.
    pub fn close(&mut self, id: Option<SectionId>, status: Verdict) {
        self.close_at(self.here, id, status);
    }

    /// Ends a section with the line before this one.
    pub fn close_before(&mut self, id: Option<SectionId>, status: Verdict) {
        self.close_at(self.here.before(), id, status);
    }

    /// A status of `Unknown` keeps one that was set earlier.
    pub fn close_at(&mut self, end: Point, id: Option<SectionId>, status: Verdict) {
        let Some(depth) = self.open.iter().rposition(|open| Some(open.id) == id) else { return };
        if status != Verdict::Unknown {
            self.set_status(id, status);
        }
        while self.open.len() > depth {
            self.pop(end);
        }
    }

    /// Ends the open tool sections of this rank and below.
    pub fn end_tools(&mut self, rank: Rank, end: Point) {
        while self.open.last().is_some_and(|open| open.rank >= Some(rank)) {
            self.pop(end);
        }
    }

    fn pop(&mut self, end: Point) {
        let Some(open) = self.open.pop() else { return };
        let (end, seen) = match open.rest.filter(|rest| rest.line <= end.line) {
            Some(rest) => (rest, open.seen_at_rest),
            None => (end, end.time.or(self.pace.latest.map(|latest| latest.time))),
        };
        let is_childless = open.id.0 as usize + 1 == self.outline.sections.len();
        let section = &mut self.outline.sections[open.id.0 as usize];
        section.lines.last = end.line.max(self.floor - 1);
        if section.duration.is_none() {
            section.duration = end.time.zip(section.start).map(|(end, start)| (end - start).max(0));
            let timed = section.timed.zip(seen).filter(|(span, seen)| *seen >= span.start);
            section.timed = timed.map(|(span, seen)| Span { end: seen, ..span });
        }
        let is_slight = open.rank > Some(Rank::Phase)
            && section.lines.len() < FEWEST_TOOL_LINES
            && section.duration.is_none_or(|duration| duration < SECOND)
            && section.status != Verdict::Failed;
        if is_childless && (is_slight || section.lines.is_empty()) {
            self.spare_title = std::mem::take(&mut section.title);
            self.outline.sections.pop();
        } else {
            self.floor = section.lines.last + 1;
        }
    }

    /// The tool section of this rank that is open in the innermost step or group.
    pub fn tool(&self, rank: Rank) -> Option<SectionId> {
        let tools = self.open.iter().rev().take_while(|open| open.rank.is_some());
        tools.filter(|open| open.rank == Some(rank)).map(|open| open.id).next()
    }

    /// Says that a section ends with this line unless another opens inside it, for tools that print no last line.
    pub fn may_end(&mut self, id: Option<SectionId>) {
        if let Some(open) = self.open.iter_mut().rfind(|open| Some(open.id) == id) {
            (open.rest, open.seen_at_rest) = (Some(self.here), self.pace.latest.map(|latest| latest.time));
        }
    }

    /// Takes back [`Self::may_end`].
    pub fn goes_on(&mut self, id: Option<SectionId>) {
        if let Some(open) = self.open.iter_mut().rfind(|open| Some(open.id) == id) {
            open.rest = None;
        }
    }

    /// The innermost open section of this kind.
    pub fn innermost(&self, kind: SectionKind) -> Option<SectionId> {
        self.open.iter().rfind(|open| open.kind == kind).map(|open| open.id)
    }

    /// Whether this line is echoed script.
    #[inline]
    pub fn is_in_script(&self) -> bool {
        matches!(self.open.as_slice(), [.., Open { kind: SectionKind::Script, .. }])
    }

    pub fn finish(mut self, clock: &Clock) -> Outline {
        self.pace.settle(clock);
        let near_end = self.pace.latest.filter(|latest| latest.line + TRAILING_LINES >= self.here.line);
        let end = Point { line: self.here.line, time: near_end.map(|latest| latest.time) };
        while !self.open.is_empty() {
            self.pop(end);
        }
        self.pardon_tools();
        let mut outline = Outline { epoch: clock.epoch(), is_clock_broken: clock.is_broken(), ..self.outline };
        self.pace.finish(end.line, &mut outline);
        if outline.duration.is_none() {
            outline.epoch = None;
            outline.sections.iter_mut().for_each(|section| (section.start, section.timed) = (None, None));
        }
        if self.is_full {
            let kept = number(outline.sections.len() as u64);
            let limit = number(MOST_SECTIONS as u64);
            outline.notices.push(format!(
                "The log has too many sections: the limit is {limit}, and {kept} are shown. The rest join their parent."
            ));
        }
        if self.is_too_deep {
            outline
                .notices
                .push(format!("Sections nest deeper than the limit of {DEEPEST}. The rest join their parent."));
        }
        if clock.is_broken() {
            outline.notices.push(
                "The clock steps back, or the log has more than one. The time across each break is not counted.".into(),
            );
        }
        outline
    }
}

fn set_title(title: &mut String, text: &str) {
    let text = text.trim_ascii();
    title.clear();
    title.push_str(&text[..text.floor_char_boundary(TITLE_BYTES)]);
    if text.len() > TITLE_BYTES {
        title.push('…');
    }
}
