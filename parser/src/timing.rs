//! Where the time went. Every figure is the difference of two stamps, or a duration that the log states.

use std::io;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::largest::keep_largest;
use crate::log::Log;
pub use crate::outline::short_name;
use crate::outline::{Ending, Gap, Outline, Section, SectionId, SectionKind, TestTime};
use crate::text::Text;
use crate::units::{LineNo, LineRange, Micros, SECOND};
use crate::verdict::Verdict;
use crate::words::{self, clip};

const MOST_LISTED: usize = 20;
const QUOTE_BYTES: usize = 240;
const NAME_BYTES: usize = 70;
/// How far to look past blank lines for something to quote.
const QUOTE_REACH: u64 = 8;

/// The Slowest panel, and the same in `whyred report`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// "Passed in 36m 52s."
    pub summary: String,
    /// "28m 46s of it was one silence, in `./run`", and a second that rivals it. Empty when nothing stands out.
    pub highlights: Vec<Highlight>,
    /// By own time, longest first.
    pub sections: Vec<SlowSection>,
    /// Longest first. Jumps of the clock across real output are not here: see [`Outline::untimed`].
    pub silences: Vec<Silence>,
    pub tests: Vec<TestTime>,
    /// For a run that was stopped.
    pub interrupted: Option<Interrupted>,
    /// A sentence on how much of the log has no clock, when that is much.
    pub caveat: Option<String>,
}

/// A sentence that may end in a name from the log, which is set as code. It has no full stop.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub words: String,
    pub name: Option<String>,
    pub line: LineNo,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SlowSection {
    pub section: Named,
    /// Without the time of the sections inside it.
    pub own: Micros,
    pub total: Micros,
    /// Whether the clock saw only part of it, so that both figures are lower bounds.
    pub is_partial: bool,
    /// Whether the clock cannot tell it from the sections inside it, so that `own` includes them.
    pub is_undivided: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Silence {
    pub gap: Gap,
    pub before: Option<Quote>,
    pub after: Option<Quote>,
    /// The line before a silence is often innocent, so this names the command, edge or step.
    pub running: Option<Named>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Interrupted {
    /// The sections still open, outermost first.
    pub running: Vec<Named>,
    pub last_output: Option<Quote>,
    /// How long nothing was printed before the end. `None` when the ending has no time: that is then unknown.
    pub silent_for: Option<Micros>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub id: SectionId,
    pub title: String,
    pub line: LineNo,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub line: LineNo,
    pub text: String,
}

impl Timing {
    /// Empty until the log has been read through. It reads a few dozen lines again.
    pub fn of(log: &Log) -> io::Result<Self> {
        let Some(analysis) = log.analysis() else { return Ok(Self::default()) };
        let (outline, diagnosis, text) = (&analysis.outline, &analysis.diagnosis, &log.text);
        let gaps = outline.gaps.iter().filter(|gap| gap.duration >= SECOND && is_silent(outline, gap, text));
        let is_stopped = diagnosis.ending.is_some_and(|ending| ending != Ending::Exited);
        let mut timing = Self {
            summary: match outline.outcome {
                None if !log.is_read_through() => "Still running.".into(),
                _ => summary(diagnosis.verdict, diagnosis.ending, outline, text),
            },
            highlights: Vec::new(),
            sections: slowest(outline),
            silences: gaps.take(MOST_LISTED).map(|gap| silence(outline, text, *gap)).collect::<io::Result<_>>()?,
            tests: outline.slowest_tests.iter().take(MOST_LISTED).cloned().collect(),
            interrupted: is_stopped.then(|| interrupted(outline, text)).transpose()?,
            caveat: caveat(outline, text),
        };
        timing.highlights = timing.find_highlights(outline);
        Ok(timing)
    }

    /// The summary and the highlights as plain text.
    pub fn headline(&self) -> String {
        let sentence = |Highlight { words, name, .. }: &Highlight| match name {
            Some(name) => format!("{words} `{name}`"),
            None => words.clone(),
        };
        let highlights: Vec<String> = self.highlights.iter().map(sentence).collect();
        format!("{} {}", self.summary, highlights.join(". ")).trim_end().into()
    }

    fn find_highlights(&self, outline: &Outline) -> Vec<Highlight> {
        let Some(total) = outline.duration.filter(|&total| total >= SECOND) else { return Vec::new() };
        let least = (total / 4).max(self.sections.first().map_or(0, |slow| slow.own / 5 * 3));
        let mut long = self.silences.iter().filter(|silence| silence.gap.duration >= least);
        let Some(longest) = long.next() else { return Vec::from_iter(self.section_highlight(outline, total)) };
        let what = format!("of it was one {}", longest.noun());
        [longest.highlight(&what)].into_iter().chain(long.next().map(|next| next.highlight("was another"))).collect()
    }

    fn section_highlight(&self, outline: &Outline, total: Micros) -> Option<Highlight> {
        let slowest = self.sections.first();
        // Many quick parts may add up to one slow whole, so this takes the innermost section that holds much.
        let holds_much = |(_, section): &(SectionId, &Section)| known_time(section) >= total / 5 * 2;
        let (id, section) = (sections(outline).filter(holds_much))
            .max_by_key(|(_, section)| (section.depth, known_time(section)))
            .or(slowest.map(|slow| (slow.section.id, outline.section(slow.section.id))))?;
        let time = words::duration(known_time(section));
        let words = match section.duration {
            _ if known_time(section) < total / 10 => return None,
            Some(_) => format!("{time} of it was in"),
            None => format!("At least {time} of it was in"),
        };
        Some(Highlight { words, name: Some(short_name(&section.title)), line: outline.section(id).lines.first })
    }
}

impl Silence {
    /// A few lines with no stamp may have been printed at any time in it, and then it is only a wait.
    pub fn noun(&self) -> &'static str {
        if self.gap.untimed_lines == 0 { "silence" } else { "wait" }
    }

    fn highlight(&self, what: &str) -> Highlight {
        let lead = format!("{} {what}", words::duration(self.gap.duration));
        let (words, name) = match (&self.running, &self.before) {
            (Some(running), _) => (format!("{lead}, in"), Some(short_name(&running.title))),
            (None, Some(before)) => (format!("{lead}, after"), Some(clip(&before.text, NAME_BYTES))),
            (None, None) => (lead, None),
        };
        Highlight { words, name, line: self.gap.line }
    }
}

fn sections(outline: &Outline) -> impl Iterator<Item = (SectionId, &Section)> {
    (0..).map(SectionId).zip(&outline.sections).filter(|(_, section)| section.kind != SectionKind::Script)
}

fn named(outline: &Outline, id: SectionId) -> Named {
    let section = outline.section(id);
    Named { id, title: section.title.clone(), line: section.lines.first }
}

fn known_time(section: &Section) -> Micros {
    section.duration.or(section.timed.map(|span| span.duration())).unwrap_or(0)
}

/// Whether most of the log has no stamps, as when only markers carry them.
fn is_sparse(outline: &Outline, text: &Text) -> bool {
    outline.timed_lines < text.line_count() / 2
}

/// Where few lines have a stamp, a jump across a few untimed lines says nothing about when they were printed.
pub fn is_silent(outline: &Outline, gap: &Gap, text: &Text) -> bool {
    gap.untimed_lines == 0 || (gap.is_silence() && !is_sparse(outline, text))
}

/// Whether the clock starts late or stops early, so that the run took longer than the clock shows.
fn has_untimed_ends(outline: &Outline, text: &Text) -> bool {
    let outside = outline.untimed.iter().filter(|stretch| stretch.between.is_none());
    outside.map(|stretch| stretch.lines.len()).sum::<u64>() > text.line_count() / 50 && !text.format.is_clocked
}

fn summary(verdict: Verdict, ending: Option<Ending>, outline: &Outline, text: &Text) -> String {
    let (alone, timed) = match (verdict, ending) {
        (_, Some(Ending::TimedOut)) => ("Timed out", "Timed out after"),
        (_, Some(Ending::Cancelled)) => ("Cancelled", "Cancelled after"),
        (_, Some(Ending::Killed)) => ("Killed", "Killed after"),
        (Verdict::Failed, _) => ("Failed", "Failed after"),
        (Verdict::Passed, _) => ("Passed", "Passed in"),
        (_, Some(Ending::CutOff)) => ("Cut off", "Cut off after"),
        (Verdict::Unknown, _) => ("No verdict in the log", "No verdict in the log. It ran for"),
    };
    let flaky = outline.tests.flaky_count();
    let despite =
        (alone == "Passed" && flaky > 0).then(|| format!("Passed, with {}", words::count(flaky, "flaky test")));
    let timed = despite.as_ref().map_or(timed.into(), |despite| format!("{despite}, in"));
    let Some(duration) = outline.duration else { return format!("{}.", despite.as_deref().unwrap_or(alone)) };
    let is_stopped_untimed = outline.outcome.is_some_and(|outcome| {
        outcome.ending == Ending::TimedOut && outline.ticks.last().is_some_and(|tick| tick.line < outcome.line)
    });
    let is_partial = outline.is_clock_broken || is_stopped_untimed || has_untimed_ends(outline, text);
    format!("{timed} {}{}.", if is_partial { "at least " } else { "" }, words::duration(duration))
}

fn caveat(outline: &Outline, text: &Text) -> Option<String> {
    outline.duration?;
    (is_sparse(outline, text) && !text.format.is_clocked).then(|| {
        let (timed, all) = (words::number(outline.timed_lines), words::count(text.line_count(), "line"));
        format!("Only {timed} of {all} have a time. The rest is output with no clock, not silence.")
    })
}

/// What the sections directly inside one took.
#[derive(Clone, Copy, Default)]
struct Parts {
    time: Micros,
    /// What the clock missed of a part may be all that seems left for the whole.
    is_partial: bool,
}

fn slowest(outline: &Outline) -> Vec<SlowSection> {
    let mut parts = vec![Parts::default(); outline.sections.len()];
    for (_, section) in sections(outline) {
        if let Some(parts) = section.parent.map(|parent| &mut parts[parent.0 as usize]) {
            parts.time = parts.time.saturating_add(known_time(section));
            parts.is_partial |= section.duration.is_none() && section.timed.is_some();
        }
    }
    let own = |id: SectionId| match (known_time(outline.section(id)), parts[id.0 as usize]) {
        (total, Parts { time, is_partial: false }) => total.saturating_sub(time),
        // Unless its parts account for most of it, the time would be listed nowhere.
        (total, Parts { time, .. }) if time < total / 2 => total,
        _ => 0,
    };
    let mut ranked: Vec<(Micros, SectionId)> = Vec::new();
    for section in sections(outline).map(|(id, _)| (own(id), id)).filter(|(own, _)| *own > 0) {
        keep_largest(&mut ranked, MOST_LISTED, section, |(own, _)| *own);
    }
    let slow = |&(own, id): &(Micros, SectionId)| {
        let section = outline.section(id);
        SlowSection {
            section: named(outline, id),
            own,
            total: known_time(section),
            is_partial: section.duration.is_none(),
            is_undivided: parts[id.0 as usize].is_partial,
        }
    };
    ranked.iter().map(slow).collect()
}

fn silence(outline: &Outline, text: &Text, gap: Gap) -> io::Result<Silence> {
    let covers = |id: &SectionId| {
        let section = outline.section(*id);
        let is_spanned =
            section.timed.is_some_and(|span| span.start <= gap.start && span.end >= gap.start + gap.duration);
        is_spanned && section.kind != SectionKind::Script
    };
    // Some tools name a piece of work when it starts, and some when it ends.
    let candidates = [gap.line, gap.line + 1].map(|line| outline.enclosing(line).find(covers));
    let running = candidates.into_iter().flatten().max_by_key(|&id| outline.section(id).depth);
    Ok(Silence {
        gap,
        before: quote_before(text, gap.line)?,
        after: quotes(text, LineRange::new(gap.line + 1, gap.line + QUOTE_REACH))?.into_iter().next(),
        running: running.map(|id| named(outline, id)),
    })
}

fn interrupted(outline: &Outline, text: &Text) -> io::Result<Interrupted> {
    let said_at = outline.outcome.filter(|outcome| !matches!(outcome.ending, Ending::CutOff | Ending::Exited));
    let last = said_at.map_or(text.lines().last, |outcome| outcome.line - 1);
    let last_output = quote_before(text, last)?;
    let holders = outline.enclosing(last_output.as_ref().map_or(last, |quote| quote.line));
    let mut running: Vec<Named> =
        holders.filter(|&id| outline.section(id).kind != SectionKind::Script).map(|id| named(outline, id)).collect();
    running.reverse();
    let (mut before, mut at_end) = (None, None);
    text.skim(LineRange::new(last - QUOTE_REACH, last + 1), &mut |line| {
        if line.number > last {
            at_end = line.time
        } else {
            before = line.time.or(before)
        }
        ControlFlow::Continue(())
    })?;
    Ok(Interrupted { running, last_output, silent_for: at_end.zip(before).map(|(end, before)| end - before) })
}

fn quote_before(text: &Text, last: LineNo) -> io::Result<Option<Quote>> {
    Ok(quotes(text, LineRange::new(last - QUOTE_REACH, last))?.pop())
}

/// The lines that are not blank.
fn quotes(text: &Text, lines: LineRange) -> io::Result<Vec<Quote>> {
    let mut quotes = Vec::new();
    text.skim(lines, &mut |line| {
        if !line.is_continuation() && !line.text.trim().is_empty() {
            quotes.push(Quote { line: line.number, text: clip(line.text.trim(), QUOTE_BYTES) });
        }
        ControlFlow::Continue(())
    })?;
    Ok(quotes)
}
