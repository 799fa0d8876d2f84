//! Sections as rows of bars. What is too small to see is merged, so the bars are bounded by the pixels.

use crate::view::header_key;
use whyred_parser::Verdict;
use whyred_parser::outline::{Section, SectionId, SectionKind};
use whyred_parser::units::Micros;

use super::ruler::Ruler;
use super::{Bar, Kind, Range, Reach, Target};

const MOST_ROWS: usize = 80;
/// Neighbours narrower than this are merged.
const NARROW_PX: f64 = 3.0;
/// Stated durations are rounded, so a section may seem to start this share of itself before the last one ended.
const SLIGHT_OVERLAP: f64 = 0.1;
/// A row with nothing that takes this share of the log gets no room until the reader asks.
const NOTABLE_SHARE: f64 = 0.02;

pub struct Placed {
    pub id: SectionId,
    pub row: u16,
    pub range: Range,
}

/// Puts each section below its parent, and lower still while it overlaps work that ran beside it.
pub fn place(ruler: &Ruler) -> Vec<Placed> {
    let sections = &ruler.outline.sections;
    let mut row_ends = [f64::MIN; MOST_ROWS];
    let (mut rows_below, mut placed) = (vec![0; sections.len()], Vec::new());
    for (index, section) in sections.iter().enumerate() {
        let highest = section.parent.map_or(0, |parent| rows_below[parent.0 as usize]);
        rows_below[index] = highest;
        let is_drawn = |range: &Range| range.len() > 0.0 || section.status == Verdict::Failed;
        let Some(range) = ruler.section(section).filter(is_drawn).filter(|_| section.kind != SectionKind::Script)
        else {
            continue;
        };
        if wraps_all(ruler, index) {
            continue;
        }
        let Some(row) = (highest..MOST_ROWS).find(|&row| row_ends[row] <= range.at(SLIGHT_OVERLAP)) else { continue };
        let range = Range::new(range.from.max(row_ends[row]), range.to);
        (row_ends[row], rows_below[index]) = (range.to, row + 1);
        placed.push(Placed { id: SectionId(index as u32), row: row as u16, range });
    }
    placed
}

/// Whether it is a step that holds all the time there is, and so does a step inside it. Its row would say nothing.
fn wraps_all(ruler: &Ruler, index: usize) -> bool {
    let holds_all = |section: &Section| {
        let timed = section.timed.filter(|_| ruler.is_timed && section.kind == SectionKind::Step);
        timed.is_some_and(|span| span.duration() as f64 >= ruler.measured.len())
    };
    let (section, later) = (&ruler.outline.sections[index], &ruler.outline.sections[index + 1..]);
    holds_all(section) && later.iter().take_while(|inner| inner.depth > section.depth).any(holds_all)
}

pub fn rows(placed: &[Placed]) -> u16 {
    placed.iter().map(|placed| placed.row + 1).max().unwrap_or(0)
}

/// How many rows it takes to show every section that matters at first sight.
pub fn notable_rows(ruler: &Ruler, placed: &[Placed]) -> u16 {
    let notable = placed.iter().filter(|placed| placed.range.len() >= ruler.measured.len() * NOTABLE_SHARE);
    notable.map(|placed| placed.row + 1).max().unwrap_or(rows(placed).min(1))
}

/// Failed sections merge only with each other, and come last, so that none is ever hidden.
pub fn bars(ruler: &Ruler, placed: &[Placed], reach: Reach, finish: &dyn Fn(SectionId, &mut Bar)) -> Vec<Bar> {
    let narrow = NARROW_PX * reach.pixel;
    let mut bars: [Vec<Bar>; 2] = Default::default();
    let mut latest_narrow = [[None::<usize>; MOST_ROWS]; 2];
    for &Placed { id, row, range } in placed.iter().filter(|placed| placed.range.touches(reach.range)) {
        let section = ruler.outline.section(id);
        let layer = usize::from(section.status == Verdict::Failed);
        let (bars, latest) = (&mut bars[layer], &mut latest_narrow[layer][usize::from(row)]);
        let is_narrow = range.len() < narrow;
        if let Some(run) = latest.filter(|&run| is_narrow && range.from - bars[run].range.to < narrow) {
            let run = &mut bars[run];
            (run.range.to, run.lines.last, run.count) = (range.to, section.lines.last, run.count + 1);
            (run.duration, run.twin_duration, run.is_partial) = (None, None, false);
            run.share = (run.range.len() / ruler.measured.len()) as f32;
            run.target = match run.kind {
                Kind::Baseline => Target::Nowhere,
                _ if layer == 1 && run.range.len() < 4.0 * narrow => run.target,
                _ => Target::Pointer,
            };
            continue;
        }
        *latest = is_narrow.then_some(bars.len());
        let duration: Option<Micros> = section.duration.or(section.timed.map(|span| span.duration()));
        let size = if ruler.is_timed { duration.unwrap_or(0) as f64 } else { section.lines.len() as f64 };
        let mut bar = Bar {
            status: section.status,
            row: Some(row),
            title: section.title.clone(),
            duration: duration.filter(|&duration| duration > 0 || section.duration.is_some()),
            is_partial: section.duration.is_none() || (ruler.is_end_unknown && range.to > ruler.measured.to),
            share: (size / ruler.measured.len()) as f32,
            ..Bar::new(Kind::Section, range, section.lines, Target::Header(header_key(ruler.outline, id)))
        };
        finish(id, &mut bar);
        bars.push(bar);
    }
    let [mut bars, failed] = bars;
    bars.extend(failed);
    bars
}
