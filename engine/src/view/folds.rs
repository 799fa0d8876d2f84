//! Which sections, folds and long lines are open.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::layout::{RowKey, SpanKind};
use super::{FoldKind, View};
use whyred_parser::log::Log;
use whyred_parser::outline::{Outline, SectionId, SectionKind};
use whyred_parser::units::{LineNo, LineRange};

/// A section with no more lines than this is not worth a click.
const SHORT_SECTION_LINES: u64 = 4;

/// What the reader has opened and closed. Everything is named by line, so that it can go in a link.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folds {
    pub base: FoldBase,
    /// Whether a section is open, by its header's key.
    pub sections: BTreeMap<RowKey, bool>,
    /// A fold of noise is open when it holds one of these lines.
    pub noise: BTreeSet<LineNo>,
    /// Long lines that are shown in full.
    pub long_lines: BTreeSet<LineNo>,
}

/// The state of everything that the reader has not touched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldBase {
    /// Open at the causes, and folded elsewhere.
    #[default]
    Automatic,
    Open,
    Closed,
}

impl Folds {
    pub fn all(base: FoldBase) -> Self {
        Self { base, ..Self::default() }
    }
}

pub fn header_key(outline: &Outline, id: SectionId) -> RowKey {
    let line = outline.section(id).lines.first;
    let ancestors = std::iter::successors(outline.section(id).parent, |&parent| outline.section(parent).parent);
    RowKey::header(line, ancestors.take_while(|&parent| outline.section(parent).lines.first == line).count() as u32)
}

impl View {
    pub(super) fn is_open(&self, log: &Log, outline: &Outline, id: SectionId) -> bool {
        if let Some(&is_open) = self.folds.sections.get(&header_key(outline, id)) {
            return is_open;
        }
        let section = outline.section(id);
        let around = section.parent.map_or(log.text.lines(), |parent| outline.section(parent).lines);
        // Folding the only thing there is would leave an empty screen.
        let is_nearly_all = section.lines.len() * 10 >= around.len() * 9 && !has_sibling_steps(outline, id);
        let is_short = section.kind == SectionKind::Tool && section.lines.len() <= SHORT_SECTION_LINES;
        let is_watched = self.growth.watched_from.is_some_and(|line| section.lines.last >= line);
        match self.folds.base {
            FoldBase::Automatic if self.marks.as_ref().is_some_and(|marks| marks.open_at_first.contains(&id)) => true,
            FoldBase::Automatic => section.kind != SectionKind::Script && (is_nearly_all || is_short || is_watched),
            base => base == FoldBase::Open,
        }
    }

    pub(super) fn toggle(&mut self, log: &Log, key: RowKey) {
        let Some(span) = self.lay_out(log).span_at(key) else { return };
        match (span.kind, log.analysis()) {
            (SpanKind::Header { id, is_open, .. }, Some(analysis)) if key.piece().is_none() => {
                self.folds.sections.insert(header_key(&analysis.outline, id), !is_open);
            }
            (SpanKind::Fold { kind: FoldKind::Filtered, .. }, _) => toggle_range(&mut self.unfiltered, span.lines),
            (SpanKind::Fold { .. }, _) => toggle_range(&mut self.folds.noise, span.lines),
            _ => toggle_range(&mut self.folds.long_lines, LineRange::single(key.line)),
        }
    }

    pub(super) fn reveal(&mut self, log: &Log, key: RowKey) {
        if key.piece().is_some_and(|piece| piece > 0) {
            self.folds.long_lines.insert(key.line);
        }
        self.lay_out(log);
        if let Some(outline) = log.analysis().map(|analysis| &analysis.outline) {
            for id in outline.enclosing(key.line) {
                let (header, section) = (header_key(outline, id), outline.section(id));
                let is_shown = header >= key || (section.is_headed && key == RowKey::line(header.line));
                if !is_shown && !self.is_open(log, outline, id) {
                    self.folds.sections.insert(header, true);
                }
            }
            self.noise.examine(&log.text, key.line);
        }
        self.layout = None;
        match self.lay_out(log).span_at(key).map(|span| span.kind) {
            Some(SpanKind::Fold { kind: FoldKind::Filtered, is_open: false }) => self.visited.insert(key.line),
            Some(SpanKind::Fold { is_open: false, .. }) => self.folds.noise.insert(key.line),
            _ => false,
        };
    }
}

fn has_sibling_steps(outline: &Outline, id: SectionId) -> bool {
    let section = outline.section(id);
    let is_sibling = |other: SectionId| {
        outline.section(other).depth == section.depth && outline.section(other).kind == SectionKind::Step
    };
    [section.lines.first - 1, section.lines.last + 1].into_iter().any(|line| outline.enclosing(line).any(is_sibling))
}

pub fn holds_any(opened: &BTreeSet<LineNo>, lines: LineRange) -> bool {
    opened.range(lines.first..).next().is_some_and(|&line| line <= lines.last)
}

fn toggle_range(opened: &mut BTreeSet<LineNo>, lines: LineRange) {
    if holds_any(opened, lines) {
        opened.retain(|&line| !lines.contains(line));
    } else {
        opened.insert(lines.first);
    }
}
