//! The chart of one log: its sections, the baseline's above them, and a strip of silences, output and problems.

use whyred_parser::Verdict;
use whyred_parser::compare;
use whyred_parser::diagnose::{Diagnosis, Mark, Severity};
use whyred_parser::log::Log;
use whyred_parser::outline::{SectionId, Span};
use whyred_parser::timing;
use whyred_parser::units::{LineRange, Micros, SECOND};
use whyred_parser::words;

use super::ruler::{Ruler, clocked};
use super::stack::{self, Placed};
use super::{Bar, Chart, Frame, Kind, Mode, Range, Reach, Target, tasks};

const MOST_BASELINE_ROWS: u16 = 2;
const NARROWEST_BAND_PX: f64 = 3.0;
const MARK_PX: f64 = 4.0;
const DENSITY_PX: f64 = 3.0;
const MARK_TEXT_BYTES: usize = 160;

/// `None` until the log has been read through.
pub fn of(log: &Log, baseline: Option<&Log>, frame: Frame) -> Option<Chart> {
    let ruler = Ruler::new(log, frame.mode)?;
    let frame = Frame { mode: if ruler.is_timed { Mode::Time } else { Mode::Lines }, ..frame };
    let (is_compared, baseline) = (baseline.is_some(), baseline_ruler(&ruler, baseline));
    let (mut whole, mut measured) = (ruler.whole(), ruler.measured);
    if let Some(baseline) = &baseline {
        whole.to = whole.to.max(baseline.measured.to);
        measured.to = if ruler.margins[1].is_some() { measured.to } else { whole.to };
    }
    let reach = frame.reach(whole);
    let mut chart = Chart { mode: frame.mode, whole, measured, origin: Some(0.0), ..Chart::default() };
    match &baseline {
        Some(baseline) => add_baseline(&mut chart, log, baseline, reach),
        None if is_compared => chart.note = "The baseline has no clock".into(),
        None => {}
    }
    let (placed, above) = (stack::place(&ruler), chart.rows);
    let twins = twins(log, &ruler, false);
    let added = log.comparison().map_or(&[][..], |comparison| &comparison.sections.added);
    chart.bars.extend(stack::bars(&ruler, &placed, reach, &|id, bar| {
        bar.row = bar.row.map(|row| row + above);
        bar.twin_duration = twin(&twins, id).and_then(|twin| twin.duration);
        bar.is_added = added.binary_search_by_key(&id, |section| section.id).is_ok();
    }));
    let lanes = tasks::place(&ruler, &placed);
    chart.bars.extend(tasks::bars(&ruler, &lanes, reach, above));
    chart.rows += stack::rows(&placed).max(tasks::rows(&lanes));
    if let Some(baseline) = baseline.filter(|_| placed.is_empty()) {
        add_whole_run(&mut chart, Kind::Section, &ruler, clocked(baseline.outline));
    }
    add_bands(&mut chart, &ruler, reach);
    add_marks(&mut chart, &log.analysis()?.diagnosis, &ruler, reach);
    if ruler.is_timed {
        add_density(&mut chart, &ruler, reach);
    }
    Some(chart)
}

/// Draws on through the silence since the last line of a build that still runs.
pub fn go_on(chart: &mut Chart, log: &Log, silence: Micros) {
    let Some(ruler) = Ruler::new(log, chart.mode).filter(|ruler| ruler.is_timed && ruler.margins[1].is_none()) else {
        return;
    };
    let (last, range) = (log.text.lines().last, Range::new(ruler.measured.to, ruler.measured.to + silence as f64));
    (chart.whole.to, chart.measured.to) = (chart.whole.to.max(range.to), chart.measured.to.max(range.to));
    for bar in &mut chart.bars {
        if bar.kind == Kind::Section && bar.status == Verdict::Unknown && bar.lines.contains(last) {
            (bar.range.to, bar.duration) = (range.to, Some((range.to - bar.range.from) as Micros));
        }
    }
    let band = Bar::new(Kind::Silence, range, LineRange::single(last), Target::Line(last));
    chart.bars.insert(0, Bar { duration: Some(silence), share: (range.len() / range.to) as f32, ..band });
}

/// How many rows to make room for: the baseline's, and the log's own.
pub fn wanted_rows(log: &Log, baseline: Option<&Log>) -> (u16, u16) {
    let Some(ruler) = Ruler::new(log, Mode::Time) else { return (0, 0) };
    let above =
        baseline_ruler(&ruler, baseline).map_or(0, |baseline| stack::rows(&baseline_sections(&baseline)).max(1));
    let placed = stack::place(&ruler);
    let lanes = tasks::rows(&tasks::place(&ruler, &placed));
    (above, stack::notable_rows(&ruler, &placed).max(lanes).max(above.min(1)))
}

/// On the log's scale and with no margins, or `None` when only the log has a clock.
fn baseline_ruler<'a>(ruler: &Ruler, baseline: Option<&'a Log>) -> Option<Ruler<'a>> {
    let mode = if ruler.is_timed { Mode::Logs } else { Mode::Lines };
    Ruler::new(baseline?, mode).filter(|baseline| baseline.is_timed == ruler.is_timed)
}

fn baseline_sections(baseline: &Ruler) -> Vec<Placed> {
    let mut placed = stack::place(baseline);
    let rows = stack::notable_rows(baseline, &placed).min(MOST_BASELINE_ROWS);
    placed.retain(|placed| placed.row < rows);
    placed
}

/// Its rows grow upwards, so that the steps of the two runs lie side by side.
fn add_baseline(chart: &mut Chart, log: &Log, baseline: &Ruler, reach: Reach) {
    let (placed, twins) = (baseline_sections(baseline), twins(log, baseline, true));
    let rows = stack::rows(&placed);
    chart.rows = rows;
    chart.bars = stack::bars(baseline, &placed, reach, &|id, bar| {
        let twin = twin(&twins, id);
        (bar.kind, bar.row) = (Kind::Baseline, bar.row.map(|row| rows - 1 - row));
        bar.twin_duration = twin.and_then(|twin| twin.duration);
        bar.target = twin.map_or(Target::Nowhere, |twin| Target::Line(twin.line));
    });
    if rows == 0 {
        add_whole_run(chart, Kind::Baseline, baseline, log.analysis().and_then(|analysis| clocked(&analysis.outline)));
    }
    chart.note = "Outlined: the baseline".into();
}

/// A row with one bar, so that a run with no sections can still be held against the other.
fn add_whole_run(chart: &mut Chart, kind: Kind, run: &Ruler, twin_duration: Option<Micros>) {
    let bar = Bar::new(kind, run.measured, run.log.text.lines(), Target::Pointer);
    let (row, title, duration) = (Some(chart.rows), run.log.name.clone(), clocked(run.outline));
    chart.bars.push(Bar { row, title, duration, twin_duration, share: 1.0, ..bar });
    chart.rows += 1;
}

/// For each section of one run, the section of the other run that it was matched with.
fn twins<'a>(log: &'a Log, run: &Ruler, is_baseline: bool) -> Vec<Option<&'a compare::Span>> {
    let Some(comparison) = log.comparison() else { return Vec::new() };
    let mut twins = vec![None; run.outline.sections.len()];
    for pair in &comparison.sections.matched {
        let (own, other) = if is_baseline { (&pair.baseline, &pair.log) } else { (&pair.log, &pair.baseline) };
        if let Some(twin) = twins.get_mut(own.id.0 as usize) {
            *twin = Some(other);
        }
    }
    twins
}

fn twin<'a>(twins: &[Option<&'a compare::Span>], id: SectionId) -> Option<&'a compare::Span> {
    *twins.get(id.0 as usize)?
}

/// Silences, and output with no clock.
fn add_bands(chart: &mut Chart, ruler: &Ruler, reach: Reach) {
    let outline = ruler.outline;
    let mut add = |kind, range: Range, lines: LineRange, duration: Option<Micros>| {
        if range.touches(reach.range) && range.len() >= NARROWEST_BAND_PX * reach.pixel {
            let share = duration.map_or(0.0, |duration| (duration as f64 / ruler.measured.len()) as f32);
            chart.bars.push(Bar { duration, share, ..Bar::new(kind, range, lines, Target::Line(lines.first)) });
        }
    };
    if !ruler.is_timed {
        return outline.untimed.iter().for_each(|it| add(Kind::Untimed, ruler.place(it.lines), it.lines, None));
    }
    let range = |span: Span| Range::new(span.start as f64, span.end as f64);
    for gap in outline.gaps.iter().filter(|gap| gap.duration >= SECOND && gap.is_silence()) {
        let is_silent = timing::is_silent(outline, gap, &ruler.log.text);
        let (kind, lines) = if is_silent { (Kind::Silence, 1) } else { (Kind::Untimed, gap.untimed_lines) };
        let span = Span { start: gap.start, end: gap.start + gap.duration };
        add(kind, range(span), LineRange::new(gap.line + 1 - lines, gap.line), Some(gap.duration));
    }
    for stretch in &outline.untimed {
        if let Some(span) = stretch.between {
            add(Kind::Untimed, range(span), stretch.lines, Some(span.duration()));
        }
    }
    for (margin, is_unknown) in ruler.margins.into_iter().zip([false, ruler.is_end_unknown]) {
        if let Some(margin) = margin {
            add(if is_unknown { Kind::Unknown } else { Kind::Untimed }, margin.range, margin.lines, None);
        }
    }
}

fn add_marks(chart: &mut Chart, diagnosis: &Diagnosis, ruler: &Ruler, reach: Reach) {
    let position = |mark: &Mark| ruler.place(LineRange::single(mark.line)).at(0.5);
    let mut marks = &diagnosis.marks[diagnosis.marks.partition_point(|mark| position(mark) < reach.range.from)..];
    let mut layers: [Vec<Bar>; 3] = Default::default();
    while let Some(at) = marks.first().map(position).filter(|&at| at <= reach.range.to) {
        // Spreading marks across output with no clock would claim to know when each was printed.
        let untimed_end = if ruler.is_timed { ruler.outline.untimed_end(marks[0].line) } else { marks[0].line };
        let is_near = |mark: &Mark| mark.line <= untimed_end || position(mark) < at + MARK_PX * reach.pixel;
        let near = marks.partition_point(is_near).max(1);
        let starts = layers.each_ref().map(Vec::len);
        for mark in &marks[..near] {
            let (layer, kind) = match mark.severity {
                Severity::Warning => (0, Kind::Warning),
                _ if mark.is_harmless || diagnosis.verdict == Verdict::Passed => (1, Kind::HarmlessError),
                _ => (2, Kind::Error),
            };
            if let Some(bar) = layers[layer].get_mut(starts[layer]) {
                (bar.count, bar.lines.last) = (bar.count + 1, mark.line);
                continue;
            }
            let problem = diagnosis.problems.get(mark.problem as usize);
            let title = problem.map(|problem| words::clip(&problem.text, MARK_TEXT_BYTES)).unwrap_or_default();
            let (range, lines) = (Range::new(position(mark), position(mark)), LineRange::single(mark.line));
            layers[layer].push(Bar { title, ..Bar::new(kind, range, lines, Target::Line(mark.line)) });
        }
        marks = &marks[near..];
    }
    chart.bars.extend(layers.into_iter().flatten());
}

fn add_density(chart: &mut Chart, ruler: &Ruler, reach: Reach) {
    // Slices stay on one grid, so that they do not shimmer during a pan.
    let slice = (DENSITY_PX * reach.pixel).ceil().max(1.0);
    let (first, last) = ((reach.range.from / slice).floor(), (reach.range.to / slice).ceil());
    chart.density_range = Range::new(first * slice, last * slice);
    let span = Span { start: chart.density_range.from as Micros, end: chart.density_range.to as Micros };
    chart.density = ruler.outline.density(span, (last - first) as usize).iter().map(|slice| slice.lines).collect();
}
